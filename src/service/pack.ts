/** Values between processes. JSON is quickest, but would lose what a YAML body can hold, such as keys that are not strings. */
import { deserialize, serialize } from 'node:v8';
import { Fault } from '../base/fault.js';
import { encodeReply, loadJson } from '../python/json/index.js';
import { Dict } from '../python/values/dict.js';
import { typeName, type Value } from '../python/values/object.js';
import { Bytes, Float, Tuple } from '../python/values/types.js';

/** JSON text, or else a structured clone. */
export type Packed = string | Uint8Array;

/** The limits on JSON differ from place to place, and these values are far within any. */
const SMALL = { depth: 8, size: 16 * 1024 };

type Scalar = null | boolean | number | bigint | string;
type Wire = Scalar | Wire[] | Map<Wire, Wire> | Uint8Array | { float: number } | { tuple: Wire[] };

/** Takes what JSON and YAML load, sets aside. Fails with `bad_request`. */
export function pack(value: Value): Packed {
  return sizeAsJson(value, 0) <= SMALL.size ? encodeReply(value) : serialize(toWire(value));
}

/** A fresh copy of what was packed. */
export function unpack(packed: Packed): Value {
  return typeof packed === 'string' ? loadJson(packed) : fromWire(deserialize(packed));
}

/** Characters, roughly. Infinite if JSON would not give the value back. */
function sizeAsJson(value: Value, depth: number): number {
  if (typeof value === 'string') return value.length + 3;
  if (typeof value !== 'object' || value === null) return typeof value === 'bigint' ? Infinity : 8;
  if (value instanceof Float) return Number.isFinite(value.value) ? 8 : Infinity;
  if (depth >= SMALL.depth) return Infinity;
  let size = 2;
  if (Array.isArray(value)) for (const item of value) size += sizeAsJson(item, depth + 1);
  else if (!(value instanceof Dict)) return Infinity;
  else {
    value.each((item, key) => {
      size += typeof key === 'string' ? key.length + sizeAsJson(item, depth + 1) : Infinity;
    });
  }
  return size;
}

function toWire(value: Value): Wire {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(toWire);
  if (value instanceof Dict)
    return new Map(value.entries().map(([key, item]) => [toWire(key), toWire(item)]));
  if (value instanceof Float) return { float: value.value };
  if (value instanceof Tuple) return { tuple: value.items.map(toWire) };
  if (value instanceof Bytes) return value.data;
  throw new Fault('bad_request', `a YAML ${typeName(value)} cannot be used here`);
}

function fromWire(wire: Wire): Value {
  if (typeof wire !== 'object' || wire === null) return wire;
  if (Array.isArray(wire)) return wire.map(fromWire);
  if (wire instanceof Map) {
    const dict = new Dict();
    for (const [key, item] of wire) dict.set(fromWire(key), fromWire(item));
    return dict;
  }
  if (wire instanceof Uint8Array) return new Bytes(Buffer.from(wire));
  return 'float' in wire ? new Float(wire.float) : new Tuple(wire.tuple.map(fromWire));
}
