/** Filters that compare items with one another. All ignore the case of text unless told not to. */

import { spend } from '../../base/limits.js';
import { say } from '../../base/message.js';
import { equals, less, same, sorted } from '../../semantics/operations/compare.js';
import { toIndex } from '../../semantics/operations/convert.js';
import { iterate, toList } from '../../semantics/operations/iterate.js';
import { requireItem } from '../../semantics/operations/subscript.js';
import { truthy } from '../../semantics/operations/truth.js';
import { doubtOfMembers } from '../../semantics/operations/undecided.js';
import { type Builtin, type Builtins, builtin } from '../../semantics/values/builtin.js';
import { hashKey, type Key } from '../../semantics/values/hash.js';
import type { Value } from '../../semantics/values/object.js';
import { PyIterator, Tuple, textOf } from '../../semantics/values/types.js';
import { callMethod } from '../arguments.js';
import type { EvalContext } from '../eval-context.js';
import { argumentError, attributeGetter, counted } from './arguments.js';

type Getter = (item: Value) => Value;

/** One result of `groupby`: a pair whose items also have names. */
class GroupTuple extends Tuple {
  override get typeName(): string {
    return '_GroupTuple';
  }

  override getattr(name: string): Value | undefined {
    return this.items[['grouper', 'list'].indexOf(name)];
  }
}

export const ORDER_FILTERS: Builtins<EvalContext> = {
  // ['b', 'A'] | sort -> ['A', 'b']; users | sort(attribute='group,name')
  sort: builtin(
    'value, reverse?, case_sensitive?, attribute?',
    (context, value, reverse = false, caseSensitive = false, attribute = null) => {
      const paths = textOf(attribute)?.split(',') ?? [attribute];
      const getters = paths.map((path) => folding(attributeGetter(context, path), caseSensitive));
      // A key is a list even for one attribute, so equal items such as two Nones need no order.
      return sorted(toList(value), (item) => getters.map((get) => get(item)), toIndex(reverse) !== 0);
    },
  ),

  // {'b': 1, 'a': 2} | dictsort -> [('a', 2), ('b', 1)]
  dictsort: builtin(
    'value, case_sensitive?, by?, reverse?',
    (_, value, caseSensitive = false, by = 'key', reverse = false) => {
      const position = ['key', 'value'].findIndex((name) => equals(by, name));
      if (position < 0) throw argumentError(say`dictsort sorts by 'key' or by 'value'`);
      const get: Getter = (pair) => requireItem(pair, position);
      const key: Getter = (pair) => (truthy(caseSensitive) ? get(pair) : ignoreCase(get(pair)));
      return sorted(toList(callMethod(value, 'items')), key, toIndex(reverse) !== 0);
    },
  ),

  // [{'os': 'a'}] | groupby('os') -> [('a', [{'os': 'a'}])]
  groupby: builtin(
    'value, attribute, default?, case_sensitive?',
    (context, value, attribute, fallback = null, caseSensitive = false) => {
      const get = attributeGetter(context, attribute, fallback);
      const key = folding(get, caseSensitive);
      const groups: Value[][] = [];
      for (const item of sorted(toList(value), key)) {
        const group = groups.at(-1);
        if (group && same(key(group[0]), key(item))) group.push(item);
        else groups.push([item]);
      }
      return groups.map((group) => new GroupTuple([get(group[0]), group]));
    },
  ),

  // ['a', 'A', 'b'] | unique | list -> ['a', 'b']
  unique: builtin(
    'value, case_sensitive?, attribute?',
    (context, value, caseSensitive = false, attribute = null) =>
      new PyIterator(distinct(value, folding(attributeGetter(context, attribute), caseSensitive))),
  ),

  // [2, 1] | min -> 1
  min: extreme('<'),
  // [2, 1] | max -> 2
  max: extreme('>'),
};

function folding(get: Getter, caseSensitive: Value): Getter {
  return truthy(caseSensitive) ? get : (item) => ignoreCase(get(item));
}

function ignoreCase(key: Value): Value {
  const text = textOf(key);
  return text === undefined ? key : counted(text).toLowerCase();
}

function* distinct(value: Value, get: Getter): Generator<Value> {
  const seen = new Set<Key>();
  for (const item of iterate(value)) {
    spend(1);
    const key = hashKey(get(item));
    if (seen.has(key)) continue;
    seen.add(key);
    yield item;
  }
}

function extreme(operator: '<' | '>'): Builtin<EvalContext> {
  return builtin(
    'value, case_sensitive?, attribute?',
    (context, value, caseSensitive = false, attribute = null) => {
      const items = toList(value);
      if (items.length === 0) return context.undefined(say`No aggregated item, sequence was empty.`);
      const keys = items.map(folding(attributeGetter(context, attribute), caseSensitive));
      let best = 0;
      for (let index = 1; index < keys.length; index++)
        if (less(operator, keys[index], keys[best])) best = index;
      return items[best];
    },
    { doubt: doubtOfMembers },
  );
}
