import { spend } from '../../base/limits.js';
import { say, term } from '../../base/message.js';
import { distinct, equals, identity } from '../values/compare.js';
import { convert } from '../values/convert.js';
import { invalid } from '../values/faults.js';
import { Num } from '../values/number.js';
import { graphemes } from '../values/text.js';
import { BOOL, collectionType, DYNAMIC, NUMBER } from '../values/types.js';
import { unify } from '../values/unify.js';
import {
  Computed,
  describe,
  type HclValue,
  isKnown,
  Mapping,
  Null,
  Sequence,
  typeOf,
} from '../values/value.js';
import {
  ANY,
  ANY_OR_NULL,
  type Functions,
  fixed,
  INT,
  LIST,
  ORDERED,
  orUnknown,
  partial,
  SEQUENCE,
  STRING_LIST,
  TEXT_LIST,
  typed,
  variadic,
} from './define.js';

const BOOLS = typed<Sequence>(collectionType('list', BOOL));

/** Other items in the same kind of sequence. A set has no order to keep, and becomes a list. */
function like({ kind, element }: Sequence, items: readonly HclValue[]): Sequence {
  return new Sequence(kind === 'tuple' ? kind : 'list', items, element);
}

function length(value: HclValue): Num {
  if (typeof value === 'string') return Num.whole(graphemes(value).length);
  if (value instanceof Sequence) return Num.whole(value.items.length);
  if (value instanceof Mapping) return Num.whole(value.entries.size);
  throw invalid(say`a string or a collection is required, not ${term(describe(value))}`);
}

function chunklist(list: Sequence, size: number): Sequence {
  if (size < 0) throw invalid(say`the size must not be negative`);
  const chunks: Sequence[] = [];
  const step = size || list.items.length;
  for (let at = 0; at < list.items.length; at += step)
    chunks.push(like(list, list.items.slice(at, at + step)));
  return new Sequence('list', chunks, list.type);
}

function coalesce(args: HclValue[]): HclValue {
  const type = unify(args.map(typeOf));
  if (!type) throw invalid(say`the arguments must have a type in common`);
  for (const arg of args) {
    const value = arg instanceof Computed ? new Computed(type) : convert(arg, type);
    if (!(value instanceof Null) && (value !== '' || type === DYNAMIC)) return value;
  }
  throw invalid(say`every argument is null or an empty string`);
}

function coalescelist(args: HclValue[]): HclValue {
  const isList = (arg: HclValue): boolean =>
    arg instanceof Computed || ['list', 'tuple'].includes(typeOf(arg).kind);
  if (!args.every(isList)) throw invalid(say`every argument must be a list`);
  const found = args.find(
    (arg) => arg instanceof Computed || (arg instanceof Sequence && arg.items.length > 0),
  );
  if (found === undefined) throw invalid(say`every list is empty`);
  return found instanceof Computed ? new Computed() : found;
}

function concat(lists: Sequence[]): Sequence {
  spend(lists.reduce((size, { items }) => size + items.length, 0));
  const type = lists.every(({ kind }) => kind === 'list') ? unify(lists.map(typeOf)) : undefined;
  if (!type)
    return new Sequence(
      'tuple',
      lists.flatMap(({ items }) => items),
    );
  const converted = lists.map((list) => convert(list, type) as Sequence);
  return like(
    converted[0],
    converted.flatMap(({ items }) => items),
  );
}

function contains({ items }: Sequence, wanted: HclValue): HclValue {
  spend(items.length);
  const answers = items.map((item) => equals(item, wanted));
  return answers.includes(true) || (answers.find((answer) => answer !== false) ?? false);
}

function flatten(list: Sequence): HclValue {
  const flat = (value: HclValue): readonly HclValue[] => {
    spend(1);
    return value instanceof Sequence ? value.items.flatMap(flat) : [value];
  };
  const items = flat(list);
  const mayBeList = (item: HclValue): boolean =>
    item instanceof Computed && ['dynamic', 'list', 'set', 'tuple'].includes(item.type.kind);
  return items.some(mayBeList) ? new Computed() : new Sequence('tuple', items);
}

function index({ items }: Sequence, wanted: HclValue): HclValue {
  spend(items.length);
  const at = items.findIndex((item) => equals(item, wanted) !== false);
  if (at < 0) throw invalid(say`the list has no such item`);
  return isKnown(items[at]) && isKnown(wanted) ? Num.whole(at) : new Computed(NUMBER);
}

function matchkeys(values: Sequence, keys: Sequence, wanted: Sequence): Sequence {
  const type = unify([keys.type, wanted.type]);
  if (!type) throw invalid(say`the keys and those to search for must have a type in common`);
  if (values.items.length !== keys.items.length) throw invalid(say`the values and the keys differ in length`);
  const [own, sought] = [keys, wanted].map((list) => (convert(list, type) as Sequence).items.map(identity));
  const found = new Set(sought);
  return like(
    values,
    values.items.filter((_, at) => found.has(own[at])),
  );
}

export const listFunctions: Functions = {
  alltrue: fixed([BOOLS], BOOL, ({ items }) => items.every((item) => item === true)),
  anytrue: fixed([BOOLS], BOOL, ({ items }) => items.includes(true)),
  /** chunklist([1, 2, 3], 2) is [[1, 2], [3]] */
  chunklist: partial(fixed([LIST, INT], DYNAMIC, chunklist)),
  /** The first argument that is neither null nor an empty string. */
  coalesce: variadic([], orUnknown(ANY_OR_NULL), DYNAMIC, coalesce),
  coalescelist: variadic([], orUnknown(ANY_OR_NULL), DYNAMIC, coalescelist),
  /** Drops nulls and empty strings. */
  compact: fixed([TEXT_LIST], STRING_LIST, (list) =>
    like(
      list,
      list.items.filter((item) => item && !(item instanceof Null)),
    ),
  ),
  concat: partial(variadic([ORDERED], ORDERED, DYNAMIC, (others, first) => concat([first, ...others]))),
  contains: partial(fixed([SEQUENCE, ANY], BOOL, contains)),
  distinct: fixed([LIST], DYNAMIC, (list) => like(list, distinct(list.items))),
  /** element(["a", "b"], 3) is "b": the index wraps around. */
  element: partial(
    fixed([ORDERED, INT], DYNAMIC, ({ items }, at) => {
      if (items.length === 0) throw invalid(say`the list is empty`);
      return items.at(at % items.length) as HclValue;
    }),
  ),
  flatten: partial(fixed([SEQUENCE], DYNAMIC, flatten)),
  index: partial(fixed([ORDERED, ANY], NUMBER, index)),
  length: partial(fixed([ANY], NUMBER, length)),
  /** matchkeys(["a", "b"], ["x", "y"], ["y"]) is ["b"] */
  matchkeys: fixed([LIST, LIST, LIST], DYNAMIC, matchkeys),
  /** The only item, or null. */
  one: partial(
    fixed([SEQUENCE], DYNAMIC, ({ items, element }) => {
      if (items.length > 1) throw invalid(say`the list has more than one item`);
      return items[0] ?? new Null(element);
    }),
  ),
  reverse: partial(fixed([SEQUENCE], DYNAMIC, (list) => like(list, list.items.toReversed()))),
  slice: partial(
    fixed([ORDERED, INT, INT], DYNAMIC, (list, start, end) => {
      if (start < 0 || start > end || end > list.items.length)
        throw invalid(say`the start and the end must be in order, and from 0 to ${list.items.length}`);
      return like(list, list.items.slice(start, end));
    }),
  ),
};
