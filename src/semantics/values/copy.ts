import { spend } from '../../base/limits.js';
import { itemOrigins } from '../../base/origin.js';
import { Dict } from './dict.js';
import type { Value } from './object.js';
import { PySet } from './set.js';
import { Tuple } from './types.js';

/** Python's `copy.deepcopy`, with origins. A container that occurs twice is copied once, as there. */
export function deepCopy<T extends Value>(value: T): T {
  if (typeof value !== 'object' || value === null) return value;
  const copies = new Map<Value, Value>();
  const visit = (item: Value): Value => {
    if (typeof item !== 'object' || item === null) return item;
    let copy = copies.get(item);
    if (copy === undefined) {
      copy = copyWith(item, visit);
      copies.set(item, copy);
    }
    return copy;
  };
  return copyWith(value, visit) as T;
}

function copyWith(value: Value, visit: (item: Value) => Value): Value {
  if (value instanceof Dict) {
    spend(value.size);
    return value.untouched ? value.lazyCopy() : value.copy(visit);
  }
  if (Array.isArray(value)) return copyList(value, visit);
  if (value instanceof Tuple && value.constructor === Tuple) return new Tuple(copyList(value.items, visit));
  return value instanceof PySet ? new PySet(value.iter()) : value;
}

/** A shallow copy, or one with each item passed through `convert`. Origins come along. */
export function copyList(list: readonly Value[], convert?: (item: Value, index: number) => Value): Value[] {
  spend(list.length);
  const copy = convert ? list.map(convert) : list.slice();
  const origins = itemOrigins.get(list);
  if (origins) itemOrigins.set(copy, origins.slice());
  return copy;
}
