/** Filters that measure a sequence, take one item of it, or cut it up. */

import { spend } from '../../base/limits.js';
import { say, term } from '../../base/message.js';
import { add, multiply, subtract } from '../../semantics/operations/arithmetic.js';
import { equals, less } from '../../semantics/operations/compare.js';
import { toIndex } from '../../semantics/operations/convert.js';
import { iterate, len, toList } from '../../semantics/operations/iterate.js';
import { getSlice, requireItem } from '../../semantics/operations/subscript.js';
import { type Builtins, builtin } from '../../semantics/values/builtin.js';
import { Dict } from '../../semantics/values/dict.js';
import { pyError, typeError } from '../../semantics/values/exceptions.js';
import { PyObject, typeName, type Value } from '../../semantics/values/object.js';
import { Bytes, itemsOf, PyIterator, Tuple, textOf } from '../../semantics/values/types.js';
import type { EvalContext } from '../eval-context.js';
import { Undefined } from '../undefined.js';
import { textLike } from './arguments.js';

// [4, 5] | length -> 2
const length = builtin<EvalContext>('obj, /', (_, value) => len(value));

export const SEQUENCE_FILTERS: Builtins<EvalContext> = {
  length,
  count: length,
  // 'ab' | list -> ['a', 'b']
  list: builtin('value', (_, value) => toList(value)),
  // {'a': 1} | items | list -> [('a', 1)]
  items: builtin('value', (_, value) => new PyIterator(pairs(value))),

  // [4, 5] | first -> 4
  first: builtin('seq', (context, value) => {
    for (const item of iterate(value)) return item;
    return context.undefined(say`No first item, sequence was empty.`);
  }),

  // [4, 5] | last -> 5
  last: builtin('seq', (context, value) => {
    if (!isReversible(value)) throw typeError(say`'${term(typeName(value))}' object is not reversible`);
    const item = (itemsOf(value) ?? toList(value)).at(-1);
    if (item === undefined) return context.undefined(say`No last item, sequence was empty.`);
    return typeof item === 'string' ? textLike(value, item) : item;
  }),

  // [4, 5] | random -> 4 or 5
  random: builtin('seq', (context, value) => {
    const count = len(value);
    if (count === 0 && isSequence(value) && !(value instanceof Dict || value instanceof Undefined)) {
      return context.undefined(say`No random item, sequence was empty.`);
    }
    return requireItem(value, count === 0 ? 0 : context.random().randbelow(count));
  }),

  // 'abc' | reverse -> 'cba'
  reverse: builtin('value', (_, value) => {
    if (textOf(value) !== undefined) return getSlice(value, null, null, -1);
    if (Array.isArray(value)) return new PyIterator(backwards(value, value.length), 'list_reverseiterator');
    const items = toList(value).reverse();
    return isReversible(value) ? new PyIterator(items.values(), 'reversed') : items;
  }),

  // [1, 2, 3] | batch(2, 0) | list -> [[1, 2], [3, 0]]
  batch: builtin(
    'value, linecount, fill_with?',
    (_, value, size, fill = null) => new PyIterator(batches(value, size, fill)),
  ),

  // [1, 2, 3] | slice(2) | list -> [[1, 2], [3]]
  slice: builtin(
    'value, slices, fill_with?',
    (_, value, count, fill = null) => new PyIterator(columns(value, count, fill)),
  ),
};

/** Whether the value has a length and can be subscripted, as a dict can. */
export function isSequence(value: Value): boolean {
  if (value instanceof Undefined) return !value.strict;
  if (value instanceof Dict || value instanceof Bytes || (itemsOf(value) ?? textOf(value)) !== undefined)
    return true;
  return value instanceof PyObject && value.len !== undefined && value.getitem !== undefined;
}

function isReversible(value: Value): boolean {
  return (
    isSequence(value) || value instanceof Undefined || /^o?dict_(keys|values|items)$/.test(typeName(value))
  );
}

/** Like Python's, it sees changes to the list, and ends if the list shrinks below it. */
function* backwards(list: readonly Value[], count: number): Generator<Value> {
  for (let index = count - 1; index >= 0 && index < list.length; index--) yield list[index];
}

function* pairs(mapping: Value): Generator<Value> {
  if (mapping instanceof Undefined) return;
  if (!(mapping instanceof Dict))
    throw typeError(say`items needs a mapping, not '${term(typeName(mapping))}'`);
  for (const key of iterate(mapping)) yield new Tuple([key, mapping.get(key) as Value]);
}

function* batches(value: Value, size: Value, fill: Value): Generator<Value> {
  let batch: Value[] = [];
  for (const item of iterate(value)) {
    spend(1);
    if (equals(batch.length, size)) {
      yield batch;
      batch = [];
    }
    batch.push(item);
  }
  if (batch.length === 0) return;
  const isShort = fill !== null && less('<', batch.length, size);
  yield isShort ? add(batch, multiply([fill], subtract(size, batch.length))) : batch;
}

function* columns(value: Value, slices: Value, fill: Value): Generator<Value> {
  const items = toList(value);
  const count = toIndex(slices);
  if (count === 0) throw pyError('ZeroDivisionError', say`cannot slice into 0 parts`);
  const size = Math.floor(items.length / count);
  const longer = items.length % count;
  for (let index = 0; index < count; index++) {
    spend(1);
    const start = index * size + Math.min(index, longer);
    const column = items.slice(start, start + size + (index < longer ? 1 : 0));
    if (fill !== null && index >= longer) column.push(fill);
    yield column;
  }
}
