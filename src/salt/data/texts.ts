import { spend } from '../../base/limits.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import { itemsOf } from '../../semantics/values/types.js';

/** Each text among the values of `data`, at any depth, once. The data may hold itself. */
export function textsIn(data: Value): string[] {
  if (typeof data !== 'object' || data === null) return typeof data === 'string' ? [data] : [];
  // A Set also visits what is added while it is walked.
  const reached = new Set<Value>([data]);
  for (const value of reached) {
    spend(1);
    if (value instanceof Dict) value.each((item) => reached.add(item));
    else for (const item of itemsOf(value) ?? []) reached.add(item);
  }
  return [...reached].filter((value) => typeof value === 'string');
}

/** Whether any of those texts has `part` in it. */
export function mentions(data: Value, part: string): boolean {
  return typeof data === 'string' ? data.includes(part) : textsIn(data).some((text) => text.includes(part));
}
