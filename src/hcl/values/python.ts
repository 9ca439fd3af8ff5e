/** The edge of the layer: from and to the values that the rest of the program has. */

import { spend } from '../../base/limits.js';
import { checkDepth } from '../../semantics/json/dump.js';
import { keyText, standIn } from '../../semantics/json/reply.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import { Float, int, Unknown } from '../../semantics/values/types.js';
import { Num, WRITTEN } from './number.js';
import { STRING } from './types.js';
import { Computed, type HclValue, Mapping, NULL, Null, Sequence, stringOf } from './value.js';

export interface Watcher {
  /** Whether an unknown value was printed into this text. */
  isComputed(text: string): boolean;
  lookedUp?(dict: Dict, key: string): void;
}

/** As `jsondecode` would read the value's JSON: lists become tuples, and dicts objects. */
export function fromPython(value: Value, watcher: Watcher, depth = 0): HclValue {
  if (value === null) return NULL;
  if (typeof value === 'boolean') return value;
  if (typeof value === 'string')
    return watcher.isComputed(value) ? new Computed(STRING, value) : stringOf(value);
  if (typeof value !== 'object') return Num.whole(value, WRITTEN);
  if (value instanceof Float) return Num.parse(`${value.value}`) ?? Num.fromFloat(value.value);
  if (value instanceof Unknown) return new Computed();
  checkDepth(depth);
  const inner = (item: Value): HclValue => fromPython(item, watcher, depth + 1);
  if (Array.isArray(value)) return new Sequence('tuple', value.map(inner));
  if (!(value instanceof Dict)) return inner(standIn(value));
  const entries = value.entries().map(([key, item]) => [stringOf(keyText(key)), inner(item)] as const);
  if (entries.some(([key]) => watcher.isComputed(key))) return new Computed();
  const object = new Mapping('object', entries);
  object.onRead = watcher.lookedUp?.bind(watcher, value);
  return object;
}

/** A fraction becomes the nearest float. */
export function toPython(value: HclValue): Value {
  spend(1);
  if (typeof value !== 'object') return value;
  if (value instanceof Null) return null;
  if (value instanceof Computed) return value.shown;
  if (value instanceof Num)
    return value.integer === undefined ? new Float(value.toFloat()) : int(value.integer);
  if (value instanceof Sequence) return value.items.map(toPython);
  return Dict.from([...value.entries].map(([key, item]) => [key, toPython(item)]));
}
