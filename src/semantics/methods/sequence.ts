import { checkSize, spend } from '../../base/limits.js';
import { say, term } from '../../base/message.js';
import { itemOrigins } from '../../base/origin.js';
import { same, sorted } from '../operations/compare.js';
import { toIndex, toUnboundedIndex } from '../operations/convert.js';
import { toList } from '../operations/iterate.js';
import { doubtOfCount, doubtOfPosition } from '../operations/undecided.js';
import { type Builtin, type Builtins, builtin } from '../values/builtin.js';
import { copyList } from '../values/copy.js';
import { pyError, typeError, valueError } from '../values/exceptions.js';
import { PyObject, typeName, type Value } from '../values/object.js';
import { Range } from '../values/range.js';
import type { Traits } from '../values/traits.js';
import { itemsOf } from '../values/types.js';

function position(
  sequence: Value,
  wanted: Value,
  start: Value = 0,
  stop: Value = Number.MAX_SAFE_INTEGER,
): number {
  const items = itemsOf(sequence) ?? toList(sequence);
  const [from, to] = [start, stop].map((bound) => {
    const index = toUnboundedIndex(bound);
    return index < 0 ? Math.max(index + items.length, 0) : index;
  });
  const found = items.findIndex((item, index) => index >= from && index < to && same(item, wanted));
  spend(found < 0 ? items.length : found);
  if (found < 0) throw valueError(say`the value is not in the ${term(typeName(sequence))}`);
  return found;
}

/** The methods of a tuple or a range, which a list has too. */
export const SEQUENCE_METHODS: Builtins<Value> = {
  count: builtin(
    'value, /',
    (sequence, wanted) => toList(sequence).filter((item) => same(item, wanted)).length,
    { needs: 'first', doubt: doubtOfCount },
  ),
  index: builtin(
    'value, start?, stop?, /',
    (sequence, wanted, start, stop) => {
      if (sequence instanceof Range && start !== undefined)
        throw typeError(say`a range's index() takes one argument`);
      return position(sequence, wanted, start, stop);
    },
    // With a start, it may pass over a known match.
    { needs: 'first', doubt: doubtOfPosition, doubtWithMore: doubtOfCount },
  ),
};

/** A method that changes the list and returns None. */
function mutator(
  signature: string,
  change: (list: Value[], ...args: Value[]) => unknown,
  traits?: Traits,
): Builtin<Value[]> {
  return builtin(
    signature,
    (list, ...args) => {
      change(list, ...args);
      checkSize(list.length);
      return null;
    },
    traits,
  );
}

/** `Array.splice`, which keeps the origins beside their items. */
function splice(list: Value[], start: number, count: number, ...added: Value[]): Value[] {
  spend((list.length - start) >> 6);
  itemOrigins.get(list)?.splice(start, count, ...added.map(() => undefined));
  return list.splice(start, count, ...added);
}

function extend(list: Value[], more: Value): void {
  const items = toList(more);
  checkSize(list.length + items.length);
  const origins = Array.isArray(more) ? itemOrigins.get(more) : undefined;
  if (origins) {
    const own = itemOrigins.get(list);
    itemOrigins.set(list, Array.from(list, (_, index) => own?.[index]).concat(origins));
  }
  for (const item of items) list.push(item);
}

function reorder(list: Value[], indexes: readonly number[]): void {
  const items = copyList(list);
  const origins = itemOrigins.get(items);
  if (origins)
    itemOrigins.set(
      list,
      indexes.map((index) => origins[index]),
    );
  for (const [to, from] of indexes.entries()) list[to] = items[from];
}

/** Python empties a list while it sorts, so `key` finds nothing in it, and must leave nothing. */
function sortKeys(list: Value[], key: Value): Value[] {
  const items = list.splice(0);
  try {
    const keys = items.map((item) => {
      if (key instanceof PyObject && key.call) return key.call([item]);
      throw typeError(say`'${term(typeName(key))}' object is not callable`);
    });
    if (list.length > 0) throw valueError(say`list modified during sort`);
    return keys;
  } finally {
    list.length = 0;
    for (const item of items) list.push(item);
  }
}

function sort(list: Value[], key: Value = null, reverse: Value = false): void {
  const descending = toIndex(reverse) !== 0;
  const keys = key === null ? list : sortKeys(list, key);
  reorder(list, sorted(list.keys(), (index) => keys[index as number], descending) as number[]);
}

export const LIST_METHODS: Builtins<Value[]> = {
  ...SEQUENCE_METHODS,
  append: builtin('object, /', (list, item) => {
    checkSize(list.push(item));
    return null;
  }),
  extend: mutator('iterable, /', extend, { needs: 'first', changesSubject: true }),
  insert: mutator('index, object, /', (list, index, item) => {
    const place = toIndex(index);
    splice(list, place < 0 ? Math.max(place + list.length, 0) : Math.min(place, list.length), 0, item);
  }),
  remove: mutator('value, /', (list, item) => splice(list, position(list, item), 1), {
    needs: 'first',
    doubt: doubtOfPosition,
    changesSubject: true,
  }),
  clear: mutator('', (list) => splice(list, 0, list.length)),
  reverse: mutator('', (list) => reorder(list, [...list.keys()].reverse())),
  sort: mutator('*, key?, reverse?', sort),
  copy: builtin('', (list) => copyList(list)),
  pop: builtin(
    'index?, /',
    (list, index = -1) => {
      const given = toIndex(index);
      const place = given < 0 ? given + list.length : given;
      if (list.length === 0) throw pyError('IndexError', say`pop from empty list`);
      if (place < 0 || place >= list.length) throw pyError('IndexError', say`pop index out of range`);
      return splice(list, place, 1)[0];
    },
    { needs: 'first', changesSubject: true },
  ),
};
