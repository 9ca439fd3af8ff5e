import { Dict } from '../values/dict.js';
import type { Value } from '../values/object.js';
import { Bytes, Float, Markup, Tuple } from '../values/types.js';

/** Python's `bool(value)`. */
export function truthy(value: Value): boolean {
  if (typeof value !== 'object' || value === null) return Boolean(value);
  if (Array.isArray(value)) return value.length > 0;
  if (value instanceof Dict) return value.size > 0;
  if (value instanceof Markup) return value.text !== '';
  if (value instanceof Float) return value.value !== 0;
  if (value instanceof Tuple) return value.items.length > 0;
  if (value instanceof Bytes) return value.data.length > 0;
  if (value.bool) return value.bool();
  return value.len ? value.len() > 0 : true;
}
