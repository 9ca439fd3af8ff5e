/** `salt.utils.dictupdate`. Values of the newer dict are shared with the result, never copied. */

import { unsupported } from '../../base/fault.js';
import { checkSize, spend } from '../../base/limits.js';
import { say } from '../../base/message.js';
import { contains } from '../../semantics/operations/iterate.js';
import { deepCopy } from '../../semantics/values/copy.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import type { Unseen } from '../../semantics/values/types.js';
import { aggregate, asAggregate } from '../../yaml/aggregate.js';
import { requireDict } from './arguments.js';

/** Merges `upd` into `dest`, in place, and returns `dest`. */
export function update(dest: Value, upd: Value, recursive = true, mergeLists = false): Dict {
  const target = requireDict(dest, say`the value merged into`);
  const source = requireDict(upd, say`the value to merge`);
  spend(source.size);
  if (!recursive) return target.update(source);
  source.each((value, key) => {
    const older = typeof value === 'object' ? target.get(key) : undefined;
    if (value instanceof Dict && older instanceof Dict) update(older, value, true, mergeLists);
    else if (mergeLists && Array.isArray(value) && Array.isArray(older)) {
      target.adopt(source, key, extended(older, value));
    } else target.adopt(source, key, value);
  });
  if (source.unseen) markUnseen(target, source.unseen);
  return target;
}

/** What we could not see of a merged dict may have added keys at any depth of `target`. */
export function markUnseen(target: Dict, unseen: Unseen, seen = new Set<Dict>()): Dict {
  target.unseen ??= unseen;
  seen.add(target);
  spend(target.size);
  for (const value of target.values())
    if (value instanceof Dict && !seen.has(value)) markUnseen(value, unseen, seen);
  return target;
}

/** A deep copy of `older`, followed by the items of `newer` that it lacks. */
export function extended(older: Value[], newer: readonly Value[]): Value[] {
  checkSize(older.length + newer.length);
  spend(older.length + newer.length);
  const merged = deepCopy(older);
  for (const item of newer) if (!contains(older, item)) merged.push(item);
  return merged;
}

/** `smart` stands for another strategy, by the default renderer. */
export function strategyFor(strategy: string, renderer: string): string {
  if (strategy !== 'smart') return strategy;
  return /(?:^|\|)yamlex$|^yamlex_/.test(renderer) ? 'aggregate' : 'recurse';
}

/** A new dict. Only the strategy `overwrite` changes `a`; one that Salt doesn't know acts as `none`. */
export function merge(a: Value, b: Value, strategy = 'smart', renderer = 'yaml', mergeLists = false): Dict {
  switch (strategyFor(strategy, renderer)) {
    case 'recurse':
      return update(deepCopy(a), b, true, mergeLists);
    case 'overwrite':
      overwrite(requireDict(a, say`the value merged into`), requireDict(b, say`the value to merge`));
      return update(deepCopy(a), b, true, mergeLists);
    case 'list':
      return pairUp(requireDict(a, say`the value merged into`), requireDict(b, say`the value to merge`));
    case 'aggregate':
      return aggregateAll(a, b);
    default:
      return update(deepCopy(a), b);
  }
}

function overwrite(a: Dict, b: Dict): void {
  b.each((value, key) => {
    if (a.has(key)) a.adopt(b, key, value);
  });
}

function pairUp(a: Dict, b: Dict): Dict {
  const paired = new Dict().update(a);
  a.each((older, key) => {
    const newer = b.get(key);
    if (newer !== undefined) paired.adopt(b, key, [older, newer]);
  });
  return paired;
}

/** The top level aggregates, and below it what yamlex's `!aggregate` has marked. */
function aggregateAll(a: Value, b: Value): Dict {
  if (!(a instanceof Dict && b instanceof Dict)) {
    throw unsupported(say`the merge strategy "aggregate" is supported for dicts only`);
  }
  return aggregate(asAggregate(a), asAggregate(b)) as Dict;
}
