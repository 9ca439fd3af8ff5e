/** The bridge to JavaScript's own data, for settings, schemas and libraries. */

import { spend } from '../../base/limits.js';
import { checkDepth } from '../json/dump.js';
import { keyText, standIn } from '../json/reply.js';
import { Dict } from './dict.js';
import { PyObject, type Value } from './object.js';
import { Float, int } from './types.js';

/** Whole numbers become ints, `undefined` members are left out, and our own values pass through. */
export function fromPlain(plain: unknown): Value {
  switch (typeof plain) {
    case 'string':
    case 'boolean':
      return plain;
    case 'bigint':
      return int(plain);
    case 'number':
      return Number.isSafeInteger(plain) ? plain || 0 : new Float(plain);
  }
  if (plain === null || typeof plain !== 'object') return null;
  if (plain instanceof PyObject) return plain;
  if (Array.isArray(plain)) return plain.map(fromPlain);
  const dict = new Dict();
  for (const [key, member] of Object.entries(plain))
    if (member !== undefined) dict.set(key, fromPlain(member));
  return dict;
}

/** As a reply would read after `JSON.parse`: it loses `1.0`, huge ints and the order of numeric keys. */
export function toPlain(value: Value): unknown {
  return convert(value, 0);
}

function convert(value: Value, depth: number): unknown {
  if (typeof value === 'bigint') return Number(value);
  if (typeof value !== 'object' || value === null) return value;
  if (value instanceof Float) return value.value;
  checkDepth(depth);
  spend(1);
  if (Array.isArray(value)) return value.map((item) => convert(item, depth + 1));
  if (!(value instanceof Dict)) return convert(standIn(value), depth);
  // Unlike assignment, fromEntries makes a key named __proto__ an ordinary member.
  return Object.fromEntries(value.entries().map(([key, item]) => [keyText(key), convert(item, depth + 1)]));
}
