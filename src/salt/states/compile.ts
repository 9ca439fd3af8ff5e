import { Fault } from '../../base/fault.js';
import { say } from '../../base/message.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Key } from '../../semantics/values/hash.js';
import { JoinedDict } from '../../semantics/values/joined.js';
import { itemsOf } from '../../semantics/values/types.js';
import { isSlsElsewhere } from '../context/elsewhere.js';
import type { RenderContext } from '../context/render-context.js';
import { storeForMany } from '../context/reuse.js';
import { Faults } from '../files/faults.js';
import { expandSls } from '../files/globs.js';
import type { SharedStore } from '../files/reuse/store.js';
import { findSls, missingSls } from '../files/sls.js';
import type { Matches } from '../top/file.js';
import { highstateMatches } from '../top/kept.js';
import { compileChunks, type Ordered, orderByNumber } from './chunks.js';
import { applyExclude, applyExtensions } from './extend.js';
import { orderByGraph } from './graph-order.js';
import type { Pieces } from './pieces.js';
import { HighState } from './render.js';
import { type Dropped, reverseRequisites } from './requisites.js';
import { Stretches } from './stretches.js';
import { verifyHigh, verifyPieces } from './verify.js';

/** SLS names and globs. Absent: the highstate. */
export type Patterns = readonly string[] | undefined;

/** What `patterns` ask for. Fails with `not_found` for a name that fits no file. */
export function requestedMatches(context: RenderContext, patterns: Patterns): Matches | undefined {
  if (!patterns) return undefined;
  const saltenv = context.request.saltenv ?? 'base';
  const tree = context.requireTree(saltenv);
  const faults = new Faults();
  for (const pattern of patterns) {
    for (const sls of expandSls(tree, pattern)) {
      if (findSls(tree, sls) || isSlsElsewhere(context, tree, sls)) continue;
      const { message, suggestions } = missingSls(tree, { sls, saltenv });
      faults.add(new Fault('not_found', message, { suggestions }));
    }
  }
  faults.throwIfAny();
  return new Map([[saltenv, patterns.map((sls) => ({ sls }))]]);
}

export interface Compiled {
  readonly high: Dict;
  /** `saltenv:sls` of each file that was rendered, also of one that gave no state. */
  readonly rendered: readonly string[];
}

/** The high data of `patterns`, else of `top`. Fails with every SLS's fault in `errors`. */
export function highData(context: RenderContext, patterns: Patterns, top?: Matches): Compiled {
  const faults = new Faults();
  const requested = requestedMatches(context, patterns);
  // A pillar that fails does so once, here, and not again in each SLS.
  void context.pillar;
  const matches = requested ?? top ?? highstateMatches(context);
  const { pieces, highState } = renderPieces(context, matches, faults, storeForMany(context));
  const row = pieces.withNames(context).finish(context, faults);
  verifyPieces(row, faults, context.journal.unknown, context.release);
  faults.throwIfAny();
  return { high: new JoinedDict(row), rendered: highState.rendered };
}

/** Renders as much as it can. With a `store`, stretches of files are kept there. */
export function renderPieces(
  context: RenderContext,
  matches: Matches,
  faults: Faults,
  store: SharedStore | undefined,
): { pieces: Pieces; highState: HighState } {
  const stretches = store && new Stretches(context, store, matches, faults);
  if (stretches) return { pieces: stretches.render(), highState: stretches.highState };
  const highState = new HighState(context, matches, faults);
  return { pieces: highState.renderPieces(), highState };
}

/** The low chunks of `high`, which it changes, as `state.show_lowstate` gives them. Fails as `highData` does. */
export function lowChunks(context: RenderContext, high: Dict): Dict[] {
  const faults = new Faults();
  const { listed, refusals } = lower(context, high, faults);
  refuse(context, refusals, faults);
  faults.throwIfAny();
  return listed;
}

/** After an unknown value a requisite may only seem to be missing, so that is then a warning. */
export function refuse(context: RenderContext, refusals: Ordered['refusals'], faults: Faults): void {
  for (const fault of refusals) {
    if (context.journal.unknown && fault.finding === 'missing_requisite') {
      context.warn('unknown_branch', say`${fault.detail}, unless an unknown value hides it`, fault.place);
    } else faults.add(fault);
  }
}

export interface Lowered extends Ordered {
  readonly dropped: readonly Dropped[];
  /** The values by which a state was looked for among all arguments. */
  readonly sought: ReadonlySet<Key>;
}

/** Applies `extend`, the reversed requisites and `exclude` to `high`, which it changes. */
export function lower(context: RenderContext, high: Dict, faults: Faults): Lowered {
  const sought = new Set<Key>();
  const extensions = itemsOf(high.get('__extend__'))?.filter((extension) => extension instanceof Dict);
  if (extensions) {
    high.delete('__extend__');
    applyExtensions(high, extensions, false, faults, sought);
    verifyHigh(high, faults, context.journal.unknown, context.release);
  }
  const dropped = reverseRequisites(context, high, faults, sought);
  applyExclude(high);
  const chunks = compileChunks(high, faults);
  return {
    ...(context.release.ordersByRequisites ? orderByGraph(context, chunks) : orderByNumber(chunks)),
    dropped,
    sought,
  };
}
