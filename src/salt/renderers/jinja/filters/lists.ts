import { checkSize, spend } from '../../../../base/limits.js';
import { say } from '../../../../base/message.js';
import { callMethod } from '../../../../jinja/arguments.js';
import { Undefined } from '../../../../jinja/undefined.js';
import { less, sorted } from '../../../../semantics/operations/compare.js';
import { toIndex, toInt } from '../../../../semantics/operations/convert.js';
import { contains, isIterable, iterate, toList } from '../../../../semantics/operations/iterate.js';
import { truthy } from '../../../../semantics/operations/truth.js';
import { doubtOfMembers } from '../../../../semantics/operations/undecided.js';
import { type Builtins, builtin } from '../../../../semantics/values/builtin.js';
import { Dict } from '../../../../semantics/values/dict.js';
import { pyError, typeError } from '../../../../semantics/values/exceptions.js';
import type { Value } from '../../../../semantics/values/object.js';
import { PySet } from '../../../../semantics/values/set.js';
import { itemsOf, textOf, Unknown } from '../../../../semantics/values/types.js';
import type { SaltContext } from '../../../context/minion.js';

const NULLS: Value[] = [null, 'None', 'null'];

function isCollection(value: Value): boolean {
  if (value instanceof Undefined && value.strict) value.fail();
  return textOf(value) === undefined && !(value instanceof Unknown) && isIterable(value);
}

function flatten(data: Value, depth: Value, preserveNulls: Value): Value[] {
  const flat: Value[] = [];
  const entered = new Set<Value>();
  const enter = (items: Value, levels: Value): void => {
    // Salt's `flatten` never forgets a list, so it takes one that merely occurs twice for a cycle.
    if (entered.has(items)) throw pyError('RecursionError', say`flatten meets the same list twice`);
    entered.add(items);
    for (const item of iterate(items)) {
      spend(1);
      if (!truthy(preserveNulls) && contains(NULLS, item)) continue;
      if (!isCollection(item) || (levels !== null && !less('>=', levels, 1))) checkSize(flat.push(item));
      else enter(item, levels === null ? null : Number(toInt(levels)) - 1);
    }
  };
  enter(data, depth);
  return flat;
}

function exactlyTrue(values: Value, amount: Value): boolean {
  const items = iterate(values);
  let missing = Math.max(toIndex(amount), 0);
  for (const item of items) if (truthy(item) && --missing < 0) break;
  return missing === 0;
}

function compareLists(older: Value, newer: Value): Dict {
  const onlyIn = (items: Value, others: Value): Value[] | undefined => {
    const own = toList(items).filter((item) => !contains(others, item));
    return own.length > 0 ? own : undefined;
  };
  return Dict.of({ new: onlyIn(newer, older), old: onlyIn(older, newer) });
}

export const LIST_FILTERS: Builtins<SaltContext> = {
  // [1] | is_list -> True
  is_list: builtin('value', (_, value) => Array.isArray(value)),
  // 'text' | is_iter -> False
  is_iter: builtin('thing, ignore?', (_, thing, ignore: Value | undefined) => {
    if (ignore !== undefined && truthy(ignore)) throw typeError(say`is_iter's ignore must be a type`);
    return isCollection(thing) || (ignore !== undefined && isIterable(thing));
  }),
  // 'a' | sequence -> ['a']
  sequence: builtin('data', (_, data) =>
    itemsOf(data) || data instanceof Dict || data instanceof PySet ? data : [data],
  ),
  // [1, [2, [None]]] | flatten -> [1, 2]
  flatten: builtin('data, levels?, preserve_nulls?', (_, data, levels = null, preserveNulls = false) =>
    flatten(data, levels, preserveNulls),
  ),
  // ['b', 'C', 'a'] | sorted_ignorecase -> ['a', 'b', 'C']
  sorted_ignorecase: builtin('to_sort', (_, items) =>
    sorted(iterate(items), (item) => callMethod(item, 'lower')),
  ),
  // 'eb' | substring_in_list(['web', 'db']) -> True
  substring_in_list: builtin(
    'string_to_search_for, list_to_search',
    (_, part, items) => {
      for (const item of iterate(items)) if (contains(item, part)) return true;
      return false;
    },
    { doubt: doubtOfMembers },
  ),
  // [1, 0, 1] | exactly_n_true(2) -> True
  exactly_n_true: builtin('iterable, amount?', (_, values, amount = 1) => exactlyTrue(values, amount), {
    doubt: doubtOfMembers,
  }),
  // [1, 0, 1] | exactly_one_true -> False
  exactly_one_true: builtin('iterable', (_, values) => exactlyTrue(values, 1), { doubt: doubtOfMembers }),
  // [1, 2] | compare_lists([2, 3]) -> {'new': [3], 'old': [1]}
  compare_lists: builtin('old, new?', (_, older, newer = null) => compareLists(older, newer), {
    doubt: doubtOfMembers,
  }),
};
