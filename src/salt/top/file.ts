/**
 * Top files. file.ts has what those of states and pillar share, merge.ts the merging strategies,
 * matches.ts the states' SLS names for a minion, and external.ts those that the `master_tops` add.
 */

import { type Fault, type Place, unsupported } from '../../base/fault.js';
import { type Message, say, term } from '../../base/message.js';
import { nearMatches } from '../../base/near.js';
import { str } from '../../semantics/operations/print.js';
import { truthy } from '../../semantics/operations/truth.js';
import { Dict } from '../../semantics/values/dict.js';
import { isPyError } from '../../semantics/values/exceptions.js';
import type { Value } from '../../semantics/values/object.js';
import { isComputed, Unknown } from '../../semantics/values/types.js';
import { renderSls } from '../context/jobs.js';
import type { Minion } from '../context/minion.js';
import type { RenderContext } from '../context/render-context.js';
import { placeOf, StateFault, startOf, valuePlaceOf } from '../files/faults.js';
import type { SourceFile, Tree } from '../files/site.js';
import { findMatcher, MATCHERS } from '../match/matchers.js';

/** SLS names and patterns by environment, in the order in which they apply. */
export type Matches = Map<string, Wanted[]>;

export interface Wanted {
  readonly sls: string;
  /** The line that asks for it. A request's own names have none. */
  readonly place?: Place;
}

/** Matchers that read a minion's own storage or ask a server. */
const REFUSED_MATCHERS = new Set(['data', 'range', 'cache', 'compound_pillar_exact']);

/** The file that `state_top` names. */
export function findTopFile(minion: Minion, tree: Tree | undefined): SourceFile | undefined {
  return tree?.file(str(minion.opts.get('state_top') ?? 'top.sls').replace(/^(salt:\/\/|\/)/, ''));
}

/** Fails with a StateFault unless it gives a mapping or nothing. `pillarTree` is for the pillar's top file. */
export function renderTopFile(
  context: RenderContext,
  saltenv: string,
  file: SourceFile,
  pillarTree?: Tree,
): Dict {
  const { data, text } = renderSls(context, { saltenv, sls: '', file, pillarTree });
  if (data instanceof Dict) return context.journal.unknown ? shapeComputed(context, data) : data;
  if (!truthy(data ?? text ?? null)) return new Dict();
  throw new StateFault(say`a top file must be a mapping of environments to targets`, startOf(file));
}

/** A computed section is empty, a computed target matches nobody, and a computed list has one computed name. */
function shapeComputed(context: RenderContext, top: Dict): Dict {
  const leftOut = (dict: Dict, key: Value): void =>
    context.warn('unknown_branch', say`this is computed, and was taken as empty`, placeOf(dict, key));
  top.each((targets, saltenv) => {
    if (targets === Unknown.text) {
      leftOut(top, saltenv);
      top.delete(saltenv);
    }
    if (!(targets instanceof Dict)) return;
    targets.each((entries, target) => {
      if (isComputed(target, context.journal.unknown)) {
        leftOut(targets, target);
        targets.delete(target);
      } else if (entries === Unknown.text) targets.adopt(targets, target, [entries]);
    });
  });
  return top;
}

/** The targets under one environment of a top file. */
export function targetsOf(top: Dict, saltenv: Value): Dict {
  const targets = top.get(saltenv);
  if (targets instanceof Dict) return targets;
  if (targets === '' || (Array.isArray(targets) && targets.length === 0)) return new Dict();
  throw new StateFault(
    say`the top file's environment '${str(saltenv)}' has no targets`,
    placeOf(top, saltenv),
  );
}

/** Whether `target` takes in the minion, by the last `match` among its entries. Warns of one that never can. */
export function confirmTop(minion: Minion, target: Value, entries: readonly Value[], place?: Place): boolean {
  const option = entries.findLast((entry) => entry instanceof Dict && entry.has('match'));
  const name = option instanceof Dict ? (option.get('match') ?? null) : 'compound';
  const matcher = findMatcher(name, minion.release);
  if (!matcher) throw unknownMatcher(str(name), valuePlaceOf(option, 'match') ?? place);
  let reason: Message | undefined;
  const complain = (why: Message): void => {
    reason ??= why;
  };
  try {
    const verdict = matcher({ minion, complain }, target);
    if (reason)
      minion.warn('bad_target', say`the target '${str(target)}' cannot be parsed: ${reason}`, place);
    return verdict === true;
  } catch (error) {
    if (!isPyError(error)) throw error;
    throw new StateFault(say`the target '${str(target)}' fails: ${error.detail}`, place, 'bad_target');
  }
}

function unknownMatcher(name: string, place: Place | undefined): Fault {
  const fault = REFUSED_MATCHERS.has(name)
    ? unsupported(say`the matcher '${name}' needs the real minion or master`)
    : new StateFault(say`there is no matcher '${name}'`, place, 'bad_target');
  return Object.assign(fault, { place, suggestions: nearMatches(name, Object.keys(MATCHERS)).map(term) });
}
