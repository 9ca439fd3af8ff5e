/** Ways to find an unknown value inside a container that could change a result. Builtins name them as their `doubt`. */

import { spend } from '../../base/limits.js';
import { Dict } from '../values/dict.js';
import type { Value } from '../values/object.js';
import { SetLike } from '../values/set.js';
import type { Doubt } from '../values/traits.js';
import { isComputed, itemsOf, PyIterator, Tuple, Unknown } from '../values/types.js';
import { DictValues } from '../values/views.js';
import { same } from './compare.js';
import { contains, len, toList } from './iterate.js';

/** `in` is one step for a dict or a set of any size. Searching a large one for unknown keys would make loops slow. */
const MOST_KEYS_SEARCHED = 256;

type Verdict = boolean | Unknown;

/** `[u] == [1]` is in doubt, and `[u, 1] == [2, 3]` and `[u] == []` are not. */
export const doubtOfEquality: Doubt = (a, b, latest) => unknownOf(equality(a, b, latest));

/** Sequences are ordered by the first items that may differ. */
export const doubtOfOrder: Doubt = (a, b, latest) => {
  const [left, right] = sequences(a, b) ?? [];
  if (!left || !right) return gapIn(a, latest) ?? gapIn(b, latest);
  for (let i = 0; i < Math.min(left.length, right.length); i++) {
    const verdict = equality(left[i], right[i], latest);
    if (verdict !== true) return verdict || doubtOfOrder(left[i], right[i], latest);
  }
  return undefined;
};

/** `item in container` is in doubt if no member is known to be the item, and one may be. */
export const doubtOfMembership: Doubt = (item, container, latest) => {
  if (container instanceof Dict || container instanceof SetLike) {
    if (len(container) > MOST_KEYS_SEARCHED || contains(container, item)) return undefined;
    if (container instanceof Dict) return gapInKeys(container, latest);
  }
  return unknownOf(decide(membersOf(container), true, (member) => equality(item, member, latest)));
};

/** `count` looks at every member. */
export const doubtOfCount: Doubt = (sequence, item, latest) =>
  (itemsOf(sequence) ?? []).map((member) => unknownOf(equality(item, member, latest))).find(Boolean);

/** `index` and `remove` stop at the first member that may be the item. */
export const doubtOfPosition: Doubt = (sequence, item, latest) => {
  for (const member of itemsOf(sequence) ?? []) {
    const verdict = equality(item, member, latest);
    if (verdict !== false) return unknownOf(verdict);
  }
  return undefined;
};

/**
 * For a builtin that compares all members with one another, and may leave the unknown one out of its result.
 * `unique`, `union` and `sort` need no doubt, since an unknown member still shows in their results.
 */
export const doubtOfMembers: Doubt = (a, b, latest) => {
  const seen = new Set<Value>();
  const within = (value: Value): Unknown | undefined => {
    if (seen.has(value)) return undefined;
    if (typeof value === 'object') seen.add(value);
    spend(1);
    const parts = value instanceof Dict ? value.entries().flat() : membersOf(value);
    return gapIn(value, latest) ?? parts.map(within).find(Boolean);
  };
  const operands = [a, b].map((value) => (value instanceof PyIterator ? value.lookAhead(toList) : value));
  return operands.map(within).find(Boolean);
};

function equality(a: Value, b: Value, latest: Unknown): Verdict {
  spend(1);
  const gap = gapIn(a, latest) ?? gapIn(b, latest);
  if (gap || a === b) return gap ?? true;
  const [left, right] = sequences(a, b) ?? [];
  if (left && right) {
    return (
      left.length === right.length && decide(left.keys(), false, (i) => equality(left[i], right[i], latest))
    );
  }
  if (!(a instanceof Dict && b instanceof Dict)) return same(a, b);
  if (a.size !== b.size) return false;
  const byValues = ([key, value]: [Value, Value]): Verdict => {
    const other = b.get(key);
    return other !== undefined && equality(value, other, latest);
  };
  return gapInKeys(a, latest) ?? gapInKeys(b, latest) ?? decide(a.entries(), false, byValues);
}

/** `decisive` if any part gives it. Otherwise the first unknown verdict, and with none the opposite. */
function decide<Part>(parts: Iterable<Part>, decisive: boolean, judge: (part: Part) => Verdict): Verdict {
  let unknown: Unknown | undefined;
  for (const part of parts) {
    const verdict = judge(part);
    if (verdict === decisive) return decisive;
    unknown ??= unknownOf(verdict);
  }
  return unknown ?? !decisive;
}

/** None for an iterator, which a look would use up. */
function membersOf(value: Value): readonly Value[] {
  return value instanceof SetLike || value instanceof DictValues ? toList(value) : (itemsOf(value) ?? []);
}

/** The items of two lists, or of two tuples. */
function sequences(a: Value, b: Value): [readonly Value[], readonly Value[]] | undefined {
  if (Array.isArray(a) && Array.isArray(b)) return [a, b];
  return a instanceof Tuple && b instanceof Tuple ? [a.items, b.items] : undefined;
}

/** Text that an unknown value was printed into no longer says which, so it counts as the latest. */
function gapIn(value: Value, latest: Unknown): Unknown | undefined {
  if (value instanceof Unknown) return value;
  return isComputed(value, latest) ? latest : undefined;
}

function gapInKeys(dict: Dict, latest: Unknown): Unknown | undefined {
  return gapIn(dict.keys().find((key) => gapIn(key, latest)) ?? null, latest);
}

function unknownOf(verdict: Verdict): Unknown | undefined {
  return verdict instanceof Unknown ? verdict : undefined;
}
