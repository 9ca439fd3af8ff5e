/** How `salt.pillar.stack` merges a file into the stack. A key `__` chooses the strategy of its dict or list. */

import { Fault, type Place } from '../../../base/fault.js';
import { checkSize, spend } from '../../../base/limits.js';
import { say, term } from '../../../base/message.js';
import { itemOrigins, overriding } from '../../../base/origin.js';
import { contains } from '../../../semantics/operations/iterate.js';
import { Dict } from '../../../semantics/values/dict.js';
import type { Value } from '../../../semantics/values/object.js';
import { placeOf } from '../../files/faults.js';

const STRATEGIES = ['merge-last', 'merge-first', 'overwrite', 'remove'] as const;
type Strategy = (typeof STRATEGIES)[number];

const MARKER = '__';

/** Changes both dicts, and gives one of them. Fails with `runtime` for an unknown strategy. */
export function mergeDict(stack: Dict, newer: Dict): Dict {
  const strategy = newer.has(MARKER) ? strategyOf(newer) : 'merge-last';
  newer.delete(MARKER);
  if (strategy === 'overwrite') return withoutMarkers(newer);
  spend(newer.size);
  for (const [key, value] of newer.entries()) {
    const older = stack.get(key);
    if (strategy === 'remove') stack.delete(key);
    else if (older === undefined) stack.adopt(newer, key, withoutMarkers(value));
    else if (strategy === 'merge-last') stack.adopt(newer, key, mergeValue(older, value));
    else {
      const [winner, loser] = [stack.originOf(key), newer.originOf(key)];
      stack.set(key, mergeValue(withoutMarkers(value), older));
      if (winner) stack.setOrigin(key, overriding(winner, loser));
    }
  }
  return stack;
}

function mergeValue(older: Value, newer: Value): Value {
  if (older instanceof Dict && newer instanceof Dict) return mergeDict(older, newer);
  return Array.isArray(older) && Array.isArray(newer) ? mergeList(older, newer) : withoutMarkers(newer);
}

function mergeList(stack: Value[], newer: Value[]): Value[] {
  const marker = takeMarker(newer);
  const strategy = marker ? strategyOf(marker) : 'merge-last';
  if (strategy === 'overwrite') return newer;
  if (strategy === 'remove') return joined([stack], (item) => !contains(newer, item));
  return joined(strategy === 'merge-first' ? [newer, stack] : [stack, newer]);
}

/** The items of `lists` that `keep` takes, each with its origin. */
function joined(lists: readonly Value[][], keep: (item: Value) => boolean = () => true): Value[] {
  const size = lists.reduce((sum, list) => sum + list.length, 0);
  checkSize(size);
  spend(size);
  const kept = lists
    .flatMap((list) => list.map((item, index) => ({ item, origin: itemOrigins.get(list)?.[index] })))
    .filter(({ item }) => keep(item));
  const items = kept.map(({ item }) => item);
  const origins = kept.map(({ origin }) => origin);
  if (origins.some(Boolean)) itemOrigins.set(items, origins);
  return items;
}

/** Removes a list's first item if that names a strategy. */
function takeMarker(list: Value[]): Dict | undefined {
  const [first] = list;
  if (!(first instanceof Dict && first.has(MARKER))) return undefined;
  list.shift();
  itemOrigins.get(list)?.shift();
  return first;
}

/** As in Salt's `_cleanup`, the markers inside a list's items stay. */
function withoutMarkers<T extends Value>(value: T): T {
  if (Array.isArray(value)) takeMarker(value);
  else if (value instanceof Dict) {
    spend(value.size);
    value.delete(MARKER);
    value.each(withoutMarkers);
  }
  return value;
}

function strategyOf(marked: Dict): Strategy {
  const strategy = STRATEGIES.find((name) => name === marked.get(MARKER));
  if (strategy) return strategy;
  const place: Place | undefined = placeOf(marked, MARKER);
  throw new Fault('runtime', say`a stack's strategy must be one of ${term(STRATEGIES.join(', '))}`, {
    place,
  });
}
