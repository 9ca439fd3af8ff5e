import { spend } from '../../base/limits.js';
import { say, term } from '../../base/message.js';
import { compareText } from '../text/strings.js';
import { Dict } from '../values/dict.js';
import { typeError } from '../values/exceptions.js';
import { PyObject, typeName, type Value } from '../values/object.js';
import { Bytes, numberOf, Tuple, textOf, Unknown } from '../values/types.js';

export type Ordering = '<' | '<=' | '>' | '>=';

/** Python's `a == b`. */
export function equals(a: Value, b: Value): boolean {
  if (typeof a === typeof b && typeof a !== 'object') return a === b;
  if (a instanceof PyObject && a.eq) return a.eq(b) || (b instanceof PyObject && b.eq?.(a) === true);
  if (b instanceof PyObject && b.eq) return b.eq(a);
  const text = textOf(a);
  if (text !== undefined) return text === textOf(b);
  if (Array.isArray(a)) return Array.isArray(b) && sameItems(a, b);
  if (a instanceof Dict) return b instanceof Dict && sameEntries(a, b);
  const number = numberOf(a);
  if (number !== undefined) return compareNumbers(number, numberOf(b) ?? Number.NaN) === 0;
  if (a instanceof Tuple) return b instanceof Tuple && sameItems(a.items, b.items);
  if (a instanceof Bytes) return b instanceof Bytes && a.data.equals(b.data);
  return a === b;
}

/** How containers compare their items: an object is itself, even a NaN or an Undefined. */
export function same(a: Value, b: Value): boolean {
  return a === b || equals(a, b);
}

function sameItems(a: readonly Value[], b: readonly Value[]): boolean {
  return a.length === b.length && firstDifference(a, b) === a.length;
}

function firstDifference(a: readonly Value[], b: readonly Value[]): number {
  const shared = Math.min(a.length, b.length);
  let index = 0;
  while (index < shared && same(a[index], b[index])) index++;
  spend(index + 1);
  return index;
}

function sameEntries(a: Dict, b: Dict): boolean {
  if (a.size !== b.size) return false;
  spend(a.size + 1);
  for (const [key, value] of a.entries()) {
    const other = b.get(key);
    if (other === undefined || !same(value, other)) return false;
  }
  return !(a.ordered && b.ordered) || sameItems(a.keys(), b.keys());
}

/** Python's `a < b` and its like. Fails with a TypeError for types that have no order. */
export function less(operator: Ordering, a: Value, b: Value): boolean {
  const sign = order(operator, a, b);
  switch (operator) {
    case '<':
      return sign < 0;
    case '<=':
      return sign <= 0;
    case '>':
      return sign > 0;
    case '>=':
      return sign >= 0;
  }
}

/** Negative, zero, positive, or NaN where every comparison is false. */
function order(operator: Ordering, a: Value, b: Value): number {
  const x = numberOf(a);
  const y = numberOf(b);
  if (x !== undefined && y !== undefined) return compareNumbers(x, y);
  const left = textOf(a);
  const right = textOf(b);
  if (left !== undefined && right !== undefined) return compareText(left, right);
  if (Array.isArray(a) && Array.isArray(b)) return orderItems(operator, a, b);
  if (a instanceof Tuple && b instanceof Tuple) return orderItems(operator, a.items, b.items);
  if (a instanceof Bytes && b instanceof Bytes) return a.data.compare(b.data);
  const direct = a instanceof PyObject ? a.order?.(b, operator[0] === '<') : undefined;
  if (direct !== undefined) return direct;
  const reflected = b instanceof PyObject ? b.order?.(a, operator[0] === '>') : undefined;
  if (reflected !== undefined) return -reflected;
  if (a instanceof Unknown || b instanceof Unknown) return Number.NaN;
  throw typeError(
    say`'${operator}' not supported between instances of '${term(typeName(a))}' and '${term(typeName(b))}'`,
  );
}

function compareNumbers(a: number | bigint, b: number | bigint): number {
  if (a < b) return -1;
  if (a > b) return 1;
  return a >= b ? 0 : Number.NaN;
}

function orderItems(operator: Ordering, a: readonly Value[], b: readonly Value[]): number {
  const index = firstDifference(a, b);
  return index < a.length && index < b.length ? order(operator, a[index], b[index]) : a.length - b.length;
}

/** Python's `sorted`: a fresh list, stable in both directions. */
export function sorted(items: Iterable<Value>, key?: (item: Value) => Value, reverse = false): Value[] {
  if (!key && !reverse && Array.isArray(items) && items.length <= SHORT_LIST) {
    const texts = sortedTexts(items);
    if (texts) return texts;
  }
  const pairs = Array.from(items, (item) => ({ item, key: key ? key(item) : item }));
  if (reverse) pairs.reverse();
  // V8's sort is CPython's timsort, and like it only ever asks whether `a` is below `b`.
  pairs.sort((a, b) => {
    spend(1);
    return order('<', a.key, b.key) < 0 ? -1 : 0;
  });
  if (reverse) pairs.reverse();
  return pairs.map((pair) => pair.item);
}

/** Sorting a dict's keys is the common case, and for so few an insertion sort beats the general one. */
const SHORT_LIST = 64;

function sortedTexts(items: readonly Value[]): string[] | undefined {
  const texts: string[] = [];
  for (const item of items) {
    if (typeof item !== 'string') return undefined;
    let low = 0;
    for (let high = texts.length; low < high; ) {
      const middle = (low + high) >> 1;
      if (compareText(texts[middle], item) > 0) high = middle;
      else low = middle + 1;
    }
    for (let at = texts.length; at > low; at--) texts[at] = texts[at - 1];
    texts[low] = item;
  }
  spend(texts.length);
  return texts;
}
