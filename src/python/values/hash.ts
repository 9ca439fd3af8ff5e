import { checkSize, spend } from '../../base/limits.js';
import { typeError } from './exceptions.js';
import { type PyObject, typeName, type Value } from './object.js';
import { Bytes, Float, int, Markup, Tuple } from './types.js';

/** A JavaScript Map key that values equal in Python share, as `1`, `1.0` and `True` do. */
export type Key = null | number | bigint | string | PyObject;

// Two lone surrogates, which no decoded text holds, keep composite keys apart from strings.
const COMPOSITE = '\udc00\ud800';

const identities = new WeakMap<PyObject, number>();
let identityCount = 0;

/** Fails with a TypeError for a list, a dict and their like. */
export function hashKey(value: Value): Key {
  if (typeof value === 'boolean') return value ? 1 : 0;
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) throw unhashable(value);
  if (value instanceof Markup) return value.text;
  if (value instanceof Float) return Number.isInteger(value.value) ? int(BigInt(value.value)) : value.value;
  if (value instanceof Tuple) return `${COMPOSITE}(${value.items.map(spelled).join()})`;
  if (value instanceof Bytes) return `${COMPOSITE}b${value.data.toString('latin1')}`;
  return value.hash ? `${COMPOSITE}:${value.hash()}` : value;
}

export function unhashable(value: Value): Error {
  return typeError(`unhashable type: '${typeName(value)}'`);
}

function spelled(item: Value): string {
  const key = hashKey(item);
  if (typeof key === 'string') {
    // A tuple that holds one tuple twice, over and over, is small to make and huge to spell.
    spend(1 + (key.length >> 6));
    checkSize(key.length);
    return `${key.length}:${key}`;
  }
  if (typeof key !== 'object' || key === null) return String(key);
  if (!identities.has(key)) identities.set(key, ++identityCount);
  return `#${identities.get(key)}`;
}
