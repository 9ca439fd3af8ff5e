import type { Fault } from '../../base/fault.js';
import { spend } from '../../base/limits.js';
import { say, term } from '../../base/message.js';
import { charactersOf, sliceText } from '../text/positions.js';
import { Dict } from '../values/dict.js';
import { isPyError, pyError, typeError, valueError } from '../values/exceptions.js';
import { PyObject, typeName, type Value } from '../values/object.js';
import { Range } from '../values/range.js';
import { Bytes, Markup, Tuple, Unknown } from '../values/types.js';
import { indexOf } from './convert.js';
import { repr } from './print.js';

/** Python's `obj[key]`, or `undefined` where that raises a LookupError or a TypeError. */
export function getItem(obj: Value, key: Value): Value | undefined {
  if (obj instanceof Dict && typeof key === 'string') return entryOf(obj, key);
  if (key instanceof Unknown) return key;
  if (Array.isArray(obj)) return itemAt(obj, key);
  if (typeof obj === 'string') return itemAt(charactersOf(obj), key);
  if (!(obj instanceof PyObject)) return undefined;
  if (obj instanceof Tuple) return itemAt(obj.items, key);
  if (obj instanceof Bytes) return itemAt(obj.data, key);
  if (obj instanceof Markup) {
    const character = itemAt(charactersOf(obj.text), key);
    return character === undefined ? undefined : new Markup(character);
  }
  try {
    return obj instanceof Dict ? entryOf(obj, key) : obj.getitem?.(key);
  } catch (error) {
    if (isPyError(error, 'TypeError', 'KeyError', 'IndexError')) return undefined;
    throw error;
  }
}

/** A subclass may have a value for a missing key, as a `defaultdict` does. */
function entryOf(dict: Dict, key: Value): Value | undefined {
  const value = dict.get(key);
  return value === undefined ? dict.getitem?.(key) : value;
}

/** Whether the type has `__getitem__`. */
export function hasItems(obj: Value): boolean {
  if (!(obj instanceof PyObject)) return typeof obj === 'string' || Array.isArray(obj);
  return obj.getitem !== undefined || [Dict, Tuple, Markup, Bytes].some((type) => obj instanceof type);
}

/** Python's `obj[key]`, with its errors. */
export function requireItem(obj: Value, key: Value): Value {
  const item = obj instanceof Dict ? obj.get(key) : getItem(obj, key);
  if (item !== undefined) return item;
  if (obj instanceof Dict) throw keyError(key);
  throw typeError(say`'${term(typeName(obj))}' object has no item ${repr(key)}`);
}

export function keyError(key: Value): Fault {
  return pyError('KeyError', say`${repr(key)}`);
}

/** A list, bytes, or a text's characters. */
interface Indexed<Item> {
  readonly length: number;
  at(index: number): Item | undefined;
}

function itemAt<Item>(items: Indexed<Item>, key: Value): Item | undefined {
  const index = indexOf(key);
  if (index === undefined) return undefined;
  const place = index < 0 ? index + items.length : index;
  return place >= 0 && place < items.length ? items.at(place) : undefined;
}

/** Python's `obj[start:stop:step]`, with null for a bound that is left out. */
export function getSlice(obj: Value, start: Value, stop: Value, step: Value): Value {
  const unknown = [obj, start, stop, step].find((part) => part instanceof Unknown);
  if (unknown) return unknown;
  const pick = <Item>(items: Indexed<Item>): Item[] => {
    const span = sliceOf(items.length, start, stop, step);
    spend(span.len());
    return Array.from(span.iter() as Iterable<number>, (index) => items.at(index) as Item);
  };
  const cut = (text: string): string =>
    step === null ? sliceText(text, sliceBound(start), sliceBound(stop)) : pick(charactersOf(text)).join('');
  if (typeof obj === 'string') return cut(obj);
  if (Array.isArray(obj)) return pick(obj);
  if (obj instanceof Markup) return new Markup(cut(obj.text));
  if (obj instanceof Tuple) return new Tuple(pick(obj.items));
  if (obj instanceof Bytes) return new Bytes(Buffer.from(pick(obj.data)));
  if (obj instanceof Range) return obj.slice(sliceOf(obj.len(), start, stop, step));
  if (obj instanceof Dict) throw typeError(say`unhashable type: 'slice'`);
  if (obj instanceof PyObject && obj.getslice) return obj.getslice(start, stop, step);
  // Lets an Undefined fail in its own words.
  if (obj instanceof PyObject) obj.getitem?.(start);
  throw typeError(say`'${term(typeName(obj))}' object is not subscriptable`);
}

/** One bound of a slice, or of `find` and its like. `undefined` if it is left out or None. */
export function sliceBound(bound: Value | undefined): number | undefined {
  if (bound === null || bound === undefined) return undefined;
  const index = indexOf(bound);
  if (index === undefined) throw typeError(say`slice indices must be integers or None`);
  return index;
}

/** The indexes that a slice picks: `range(*slice.indices(length))`. */
function sliceOf(length: number, start: Value, stop: Value, step: Value): Range {
  const stride = sliceBound(step) ?? 1;
  if (stride === 0) throw valueError(say`slice step cannot be zero`);
  const [low, high] = stride > 0 ? [0, length] : [-1, length - 1];
  const clamp = (bound: Value, absent: number): number => {
    const index = sliceBound(bound);
    return index === undefined ? absent : Math.min(Math.max(index < 0 ? index + length : index, low), high);
  };
  const [from, to] = stride > 0 ? [low, high] : [high, low];
  const most = Number.MAX_SAFE_INTEGER;
  return new Range(clamp(start, from), clamp(stop, to), Math.min(Math.max(stride, -most), most));
}
