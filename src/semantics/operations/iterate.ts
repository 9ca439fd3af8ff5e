import { unsupported } from '../../base/fault.js';
import { checkSize, spend } from '../../base/limits.js';
import { say, term } from '../../base/message.js';
import { codePoints, textLength } from '../text/strings.js';
import { Dict } from '../values/dict.js';
import { pyError, typeError, valueError } from '../values/exceptions.js';
import { PyObject, typeName, type Value } from '../values/object.js';
import { Bytes, Float, itemsOf, numberOf, Tuple, textOf, Unknown } from '../values/types.js';
import { same } from './compare.js';

const TEXTS_PER_STEP = 64;

function tryIterate(value: Value): Iterable<Value> | undefined {
  if (Array.isArray(value)) return value;
  if (value instanceof Dict) return new DictWalk(value);
  if (value instanceof Tuple) return value.items;
  if (value instanceof Bytes) return value.data;
  return textOf(value) ?? (value instanceof PyObject ? value.iter?.() : undefined);
}

/** Python's `iter(value)`. It sees changes to a list, and fails on a dict that grows or shrinks meanwhile. */
export function iterate(value: Value): Iterable<Value> {
  const items = tryIterate(value);
  if (items === undefined) throw typeError(say`'${term(typeName(value))}' object is not iterable`);
  return items;
}

/** Whether `iter(value)` works. A strict Undefined fails instead. */
export function isIterable(value: Value): boolean {
  return value instanceof Dict || tryIterate(value) !== undefined;
}

/** Python's `list(value)`: a fresh array. */
export function toList(value: Value): Value[] {
  const text = textOf(value);
  const ready = value instanceof Dict ? value.keys() : text ? codePoints(text) : itemsOf(value)?.slice();
  if (ready !== undefined) {
    spend(ready.length);
    return ready;
  }
  const list: Value[] = [];
  for (const item of iterate(value)) {
    spend(1);
    checkSize(list.push(item));
  }
  return list;
}

/** Python's `len(value)`. */
export function len(value: Value): number {
  if (Array.isArray(value)) return value.length;
  if (value instanceof Dict) return value.size;
  const text = textOf(value);
  if (text !== undefined) return textLength(text);
  if (value instanceof Tuple) return value.items.length;
  if (value instanceof Bytes) return value.data.length;
  if (value instanceof PyObject && value.len) return value.len();
  throw typeError(say`object of type '${term(typeName(value))}' has no len()`);
}

/** Python's `item in container`. */
export function contains(container: Value, item: Value): boolean {
  if (container instanceof Dict) return container.has(item);
  const text = textOf(container);
  if (text !== undefined) {
    const part = textOf(item);
    if (part !== undefined) return text.includes(part);
    if (item instanceof Unknown) return false;
    throw typeError(say`'in <string>' requires string as left operand, not ${term(typeName(item))}`);
  }
  if (container instanceof Bytes) return container.data.includes(bytesOrByte(item));
  if (container instanceof PyObject && container.contains) return container.contains(item);
  const items = tryIterate(container);
  if (items === undefined)
    throw typeError(say`argument of type '${term(typeName(container))}' is not iterable`);
  return includes(items, item);
}

/** Whether any of `items` equals `wanted`. */
export function includes(items: Iterable<Value>, wanted: Value): boolean {
  if (typeof wanted === 'string' && Array.isArray(items)) return includesText(items, wanted);
  for (const item of items) {
    if (same(item, wanted)) return true;
    spend(1);
  }
  return false;
}

/** Templates look for each of many names among as many others, and comparing two is far less than a step's work. */
function includesText(items: readonly Value[], wanted: string): boolean {
  let at = 0;
  for (; at < items.length; at++) {
    const item = items[at];
    if (typeof item === 'string' ? item === wanted : same(item, wanted)) break;
  }
  spend(Math.ceil(at / TEXTS_PER_STEP));
  return at < items.length;
}

/** What a search in bytes takes: bytes, or one byte as an int. */
export function bytesOrByte(value: Value): Buffer {
  if (value instanceof Bytes) return value.data;
  const byte = value instanceof Float ? undefined : numberOf(value);
  if (byte === undefined)
    throw typeError(say`a bytes-like object is required, not '${term(typeName(value))}'`);
  if (byte < 0 || byte > 255) throw valueError(say`byte must be in range(0, 256)`);
  return Buffer.of(Number(byte));
}

function keyOnly(key: Value): Value {
  return key;
}

/** A walk over a dict that yields `pick(key, dict)` and, like Python's, notices when the keys change. */
export class DictWalk implements IterableIterator<Value> {
  private readonly keys: Value[];
  private readonly version: number;
  private index = 0;

  constructor(
    private readonly dict: Dict,
    private readonly pick: (key: Value, dict: Dict) => Value = keyOnly,
  ) {
    this.keys = dict.keys();
    this.version = dict.version;
  }

  [Symbol.iterator](): this {
    return this;
  }

  next(): IteratorResult<Value> {
    const { dict, keys } = this;
    const index = this.index++;
    // An OrderedDict's iterator looks one key ahead, so it never sees a change made in the last round.
    if (index >= keys.length + (dict.ordered ? 0 : 1)) return { done: true, value: undefined };
    if (dict.size !== keys.length) {
      throw pyError('RuntimeError', say`dictionary changed size during iteration`);
    }
    const done = index === keys.length;
    if (dict.version !== this.version && this.lostKey(index)) {
      throw unsupported(
        say`a dict's keys were replaced in a loop over it, where Python's result is accidental`,
      );
    }
    return done ? { done, value: undefined } : { done, value: this.pick(keys[index], dict) };
  }

  private lostKey(index: number): boolean {
    const { dict, keys } = this;
    return index < keys.length
      ? !dict.has(keys[index])
      : dict.keys().some((key, i) => !Object.is(key, keys[i]));
  }
}
