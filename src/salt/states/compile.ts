import { Fault } from '../../base/fault.js';
import { str } from '../../python/operations/print.js';
import { Dict } from '../../python/values/dict.js';
import { itemsOf } from '../../python/values/types.js';
import { Faults } from '../files/faults.js';
import { expandSls } from '../files/globs.js';
import { findSls, missingSls } from '../files/sls.js';
import type { Session } from '../session/session.js';
import type { Matches } from '../top/file.js';
import { loadTop, topMatches } from '../top/matches.js';
import { compileChunks } from './chunks.js';
import { applyExclude, applyExtensions } from './extend.js';
import { HighState } from './render.js';
import { type Dropped, reverseRequisites } from './requisites.js';
import { verifyHigh } from './verify.js';

/** The request's `sls` list, if it has one. Fails with `not_found` for a name that fits no file. */
export function requestedMatches(session: Session): Matches | undefined {
  const patterns = itemsOf(session.request.get('sls'))?.map((name) => str(name));
  if (!patterns) return undefined;
  const saltenv = session.requestedSaltenv ?? 'base';
  const tree = session.requireTree(saltenv);
  const faults = new Faults();
  for (const sls of patterns.flatMap((pattern) => expandSls(tree, pattern))) {
    if (findSls(tree, sls)) continue;
    const { message, suggestions } = missingSls(tree, { sls, saltenv });
    faults.add(new Fault('not_found', message, { suggestions }));
  }
  faults.throwIfAny();
  return new Map([[saltenv, patterns.map((sls) => ({ sls }))]]);
}

/** The high data of the request's `sls`, or of its highstate. Fails with every SLS's fault in `errors`. */
export function highData(session: Session): Dict {
  const faults = new Faults();
  const requested = requestedMatches(session);
  // A pillar that fails does so once, here, and not again in each SLS.
  void session.pillar;
  const matches = requested ?? topMatches(session, loadTop(session));
  const high = new HighState(session, matches, faults).render();
  verifyHigh(high, faults);
  faults.throwIfAny();
  return high;
}

/** The request's low chunks, as `state.show_lowstate` gives them. Fails as `highData` does. */
export function lowChunks(session: Session): Dict[] {
  const faults = new Faults();
  const { chunks } = lower(session, highData(session), faults);
  faults.throwIfAny();
  return chunks;
}

/** Applies `extend`, the reversed requisites and `exclude` to `high`, which it changes. */
export function lower(session: Session, high: Dict, faults: Faults): { chunks: Dict[]; dropped: Dropped[] } {
  const extensions = itemsOf(high.get('__extend__'))?.filter((extension) => extension instanceof Dict);
  if (extensions) {
    high.delete('__extend__');
    applyExtensions(high, extensions, false, faults);
    verifyHigh(high, faults);
  }
  const dropped = reverseRequisites(high, session.opts, faults);
  applyExclude(high);
  return { chunks: compileChunks(high, faults), dropped };
}
