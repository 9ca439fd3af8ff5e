/** Salt's set filters. They keep order for lists, but give a real set for a tuple, a string or a generator. */

import { spend } from '../../../../base/limits.js';
import { say } from '../../../../base/message.js';
import { callMethod } from '../../../../jinja/arguments.js';
import { add, divide } from '../../../../semantics/operations/arithmetic.js';
import { less, type Ordering } from '../../../../semantics/operations/compare.js';
import { toFloat } from '../../../../semantics/operations/convert.js';
import { contains, iterate, len, toList } from '../../../../semantics/operations/iterate.js';
import { doubtOfMembers } from '../../../../semantics/operations/undecided.js';
import { type Builtin, type Builtins, builtin } from '../../../../semantics/values/builtin.js';
import { Dict } from '../../../../semantics/values/dict.js';
import { valueError } from '../../../../semantics/values/exceptions.js';
import type { Value } from '../../../../semantics/values/object.js';
import { PySet, SetLike } from '../../../../semantics/values/set.js';
import type { Doubt } from '../../../../semantics/values/traits.js';
import { textOf } from '../../../../semantics/values/types.js';
import type { SaltContext } from '../../../context/minion.js';

/** `isinstance(value, Hashable)`, which looks at the type and not at the items. */
export function isHashable(value: Value): boolean {
  return !(Array.isArray(value) || value instanceof Dict || value instanceof SetLike);
}

function unique(values: Value): Value {
  if (isHashable(values)) return new PySet(iterate(values));
  const kept: Value[] = [];
  const texts = new Set<string>();
  for (const value of iterate(values)) {
    spend(1);
    const text = textOf(value);
    if (text === undefined ? contains(kept, value) : texts.has(text)) continue;
    if (text !== undefined) texts.add(text);
    kept.push(value);
  }
  return kept;
}

function union(a: Value, b: Value): Value {
  return unique(add(a, b));
}

function intersect(a: Value, b: Value): Value {
  return unique(toList(a).filter((item) => contains(b, item)));
}

function difference(a: Value, b: Value): Value {
  return unique(toList(a).filter((item) => !contains(b, item)));
}

function setFilter(
  method: string,
  inOrder: (a: Value, b: Value) => Value,
  doubt?: Doubt,
): Builtin<SaltContext> {
  return builtin(
    'lst1, lst2',
    (_, a, b) => (isHashable(a) && isHashable(b) ? callMethod(unique(a), method, b) : inOrder(a, b)),
    { doubt },
  );
}

/** Python's `min` (`<`) or `max` (`>`): the first of the items whose key no other's beats. */
export function extreme(
  operator: Ordering,
  items: readonly Value[],
  key = (item: Value): Value => item,
): Value {
  if (items.length === 0) throw valueError(say`an empty sequence has no least or greatest item`);
  const keys = items.map(key);
  return items[
    keys.reduce<number>(
      (best, own, index) => (index > 0 && less(operator, own, keys[best]) ? index : best),
      0,
    )
  ];
}

export function sum(items: readonly Value[]): Value {
  return items.reduce((total, item) => add(total, item), 0);
}

/** A float. As in Salt, a hashable value, such as a number or a tuple, is only converted. */
export function average(values: Value): Value {
  return toFloat(isHashable(values) ? values : divide(sum(toList(values)), len(values)));
}

/** `unique`, `min` and `max` replace Jinja's filters of those names, and take none of their arguments. */
export const SET_FILTERS: Builtins<SaltContext> = {
  // [2, 1, 2] | unique -> [2, 1]
  unique: builtin('values', (_, values) => unique(values)),
  // [1, 2] | union([2, 3]) -> [1, 2, 3]
  union: setFilter('union', union),
  // [1, 2] | intersect([2, 3]) -> [2]
  intersect: setFilter('intersection', intersect, doubtOfMembers),
  // [1, 2] | difference([2, 3]) -> [1]
  difference: setFilter('difference', difference, doubtOfMembers),
  // [1, 2] | symmetric_difference([2, 3]) -> [1, 3]
  symmetric_difference: setFilter(
    'symmetric_difference',
    (a, b) => difference(union(a, b), intersect(a, b)),
    doubtOfMembers,
  ),
  // [2, 1] | min -> 1
  min: builtin('obj', (_, values) => extreme('<', toList(values)), { doubt: doubtOfMembers }),
  // [2, 1] | max -> 2
  max: builtin('obj', (_, values) => extreme('>', toList(values)), { doubt: doubtOfMembers }),
  // [1, 2] | avg -> 1.5
  avg: builtin('lst', (_, values) => average(values)),
};
