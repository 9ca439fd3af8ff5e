/**
 * Values as Go has them.
 *
 *   bool     boolean    string      a string of bytes (bytes.ts)    []interface {}           Slice
 *   int      bigint     uint8       Byte                            map[string]interface {}  Dict
 *   float64  number     complex128  Complex                         no value, or nil         undefined
 *
 * Lists and dicts keep their items as Python has them, and each item is converted when it is read.
 */

import { Fault, unsupported } from '../base/fault.js';
import { spend } from '../base/limits.js';
import { type Message, say } from '../base/message.js';
import { keyText, standIn } from '../semantics/json/reply.js';
import { Dict } from '../semantics/values/dict.js';
import { PyObject, type Value } from '../semantics/values/object.js';
import { Bytes, Float, int, Unknown } from '../semantics/values/types.js';
import { bytesOf, decoded, notText } from './bytes.js';

export type GoValue =
  undefined | boolean | bigint | number | string | Byte | Complex | Slice | Dict | Unknown;

/** What `index` gives for a string. */
export class Byte {
  constructor(readonly value: bigint) {}
}

export class Complex {
  constructor(
    readonly real: number,
    readonly imaginary: number,
  ) {}
}

/** A view of a list. Slicing it again can reach past its `length`, up to its `capacity`. */
export class Slice {
  constructor(
    readonly list: readonly Value[],
    readonly start = 0,
    readonly length = list.length,
    readonly capacity = length,
  ) {}

  at(index: number): GoValue {
    return fromValue(this.list[this.start + index]);
  }

  items(): Value[] {
    spend(this.length);
    return this.list.slice(this.start, this.start + this.length);
  }
}

/**
 * An item of a map or a list, still in its `interface {}`. The end of a command takes it out. Until then a nil has no
 * fields, whereas a missing value has, and `slice` refuses the item as an index.
 */
export class Item {
  constructor(readonly value: GoValue) {}
}

/** An entry of the outermost dict that is worked out only if the template reads it. */
export class Lazy extends PyObject {
  constructor(readonly read: () => Value) {
    super();
  }

  get typeName(): string {
    return 'lazy';
  }
}

export type Operand = GoValue | Item;

export function concrete(operand: Operand): GoValue {
  return operand instanceof Item ? operand.value : operand;
}

export function fitsInt(value: bigint): boolean {
  return BigInt.asIntN(64, value) === value;
}

/** What JSON lacks is read as a reply would show it: a tuple or a set as a list, and a date as text. */
export function fromValue(value: Value): GoValue {
  switch (typeof value) {
    case 'string':
      return bytesOf(value);
    case 'boolean':
      return value;
    case 'number':
      return BigInt(value);
    case 'bigint':
      if (!fitsInt(value)) throw unsupported(say`a whole number in the data does not fit Go's 64-bit int`);
      return value;
  }
  if (value === null) return undefined;
  if (Array.isArray(value)) return new Slice(value);
  if (value instanceof Dict || value instanceof Unknown) return value;
  if (value instanceof Lazy) return fromValue(value.read());
  if (value instanceof Bytes) return value.data.toString('latin1');
  return value instanceof Float ? value.value : fromValue(standIn(value));
}

export function toValue(value: GoValue): Value {
  if (typeof value === 'string') {
    const text = decoded(value);
    if (text === undefined) throw notText();
    return text;
  }
  if (typeof value === 'bigint') return int(value);
  if (typeof value === 'number') return new Float(value);
  if (value instanceof Byte) return Number(value.value);
  if (value instanceof Complex) throw unsupported(say`a complex number cannot leave the template`);
  if (value instanceof Dict && value.values().some((item) => item instanceof Lazy)) {
    return value.copy((item) => (item instanceof Lazy ? item.read() : item));
  }
  return value instanceof Slice ? value.items() : (value ?? null);
}

/** The type, as `%T` prints it. */
export function typeOf(value: Operand): string {
  switch (typeof value) {
    case 'undefined':
      return '<nil>';
    case 'boolean':
      return 'bool';
    case 'bigint':
      return 'int';
    case 'number':
      return 'float64';
    case 'string':
      return 'string';
  }
  if (value instanceof Byte) return 'uint8';
  if (value instanceof Complex) return 'complex128';
  if (value instanceof Slice) return '[]interface {}';
  return value instanceof Dict ? 'map[string]interface {}' : 'interface {}';
}

/** The number in an int or a uint8. */
export function integerOf(value: Operand): bigint | undefined {
  if (value instanceof Byte) return value.value;
  return typeof value === 'bigint' ? value : undefined;
}

/** Nothing for a type that has no length. */
export function lengthOf(value: GoValue): number | undefined {
  if (typeof value === 'string' || value instanceof Slice) return value.length;
  return value instanceof Dict ? value.size : undefined;
}

export function isTrue(value: GoValue): boolean {
  if (typeof value === 'number') return value !== 0;
  if (value instanceof Complex) return value.real !== 0 || value.imaginary !== 0;
  return typeof value === 'boolean' ? value : Boolean(integerOf(value) ?? lengthOf(value));
}

/** The key of `dict` that JSON would write as `name`. YAML also has keys such as 80 and true. */
export function keyNamed(dict: Dict, name: string): Value {
  if (!/^(-?(\d|Infinity$)|(true|false|null|NaN)$)/.test(name) || dict.has(name)) return name;
  spend(dict.size);
  const key = dict.keys().find((candidate) => keyText(candidate) === name);
  return key === undefined ? name : key;
}

/** A map's entries, in the order of their keys. */
export function sortedEntries(dict: Dict): [string, Value][] {
  spend(dict.size);
  return dict
    .entries()
    .map(([key, value]): [string, Value] => [bytesOf(keyText(key)), value])
    .sort(([a], [b]) => (a < b ? -1 : Number(a > b)));
}

/** A template that Go would stop. The message names types and never values, which may be secret. */
export function execError(detail: Message): Fault {
  return new Fault('runtime', detail);
}
