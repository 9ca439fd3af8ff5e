/** Values between processes. JSON would lose what a YAML body can hold, such as keys that are not strings. */
import { deserialize, serialize } from 'node:v8';
import { Fault } from '../base/fault.js';
import { loadJson } from '../semantics/json/index.js';
import { Dict } from '../semantics/values/dict.js';
import { typeName, type Value } from '../semantics/values/object.js';
import { Bytes, Float, Tuple } from '../semantics/values/types.js';

/** A structured clone, or JSON text where a value came as that. */
export type Packed = string | Uint8Array;

type Scalar = null | boolean | number | bigint | string;
type Wire = Scalar | Wire[] | Map<Wire, Wire> | Uint8Array | { float: number } | { tuple: Wire[] };

/** Takes what JSON and YAML load, sets aside. Fails with `bad_request`. */
export function pack(value: Value): Packed {
  return serialize(toWire(value));
}

/** A fresh copy of what was packed. */
export function unpack(packed: Packed): Value {
  return typeof packed === 'string' ? loadJson(packed) : fromWire(deserialize(packed));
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
