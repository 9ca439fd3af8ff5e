import { checkSize, spend } from '../../base/limits.js';
import { say, term } from '../../base/message.js';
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

/** Past so many keys, too many of them share a bucket. */
const MOST_BUCKETED = 128;
/** For each bucket, the last call of `hasDistinctTexts` that put a key in it. */
const buckets = new Int32Array(512);
let call = 0;

/** Whether the keys among `pairs` are strings, each there only once. It may also say no if there are many. */
export function hasDistinctTexts(pairs: readonly Value[]): boolean {
  if (pairs.length === 2) return typeof pairs[0] === 'string';
  if (pairs.length > 2 * MOST_BUCKETED) return false;
  call = (call + 1) & 0xfffffff;
  for (let at = 0; at < pairs.length; at += 2) {
    const key = pairs[at];
    if (typeof key !== 'string' || key === '') return false;
    // A Map would first have to hash all of each new string.
    const bucket = (key.length * 113 + key.charCodeAt(0) * 29 + key.charCodeAt(key.length - 1)) & 511;
    if (buckets[bucket] === call)
      for (let earlier = 0; earlier < at; earlier += 2) if (pairs[earlier] === key) return false;
    buckets[bucket] = call;
  }
  return true;
}

export function unhashable(value: Value): Error {
  return typeError(say`unhashable type: '${term(typeName(value))}'`);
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
