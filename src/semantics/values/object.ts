/**
 * Values as Python has them.
 *
 *   None   null        int    number while it is a safe integer (never -0), else bigint
 *   bool   boolean     float  Float, always boxed, so that 1.0 is not 1
 *   str    string      list   an array
 *
 * Tuple, Markup, Bytes, Dict and all others extend PyObject. JavaScript's `undefined` is never a
 * value: it means "absent".
 *
 *   values/       the types, Python's exceptions, and how a builtin is declared
 *   operations/   truth, comparing, printing, iterating, arithmetic and subscripts. Each is defined
 *                 once, and reaches other classes through the hooks below
 *   methods/      the methods of str, bytes, list, dict, set and the numbers
 *   text/         code points, case, encodings, and formatting by `%` and `format`
 *   numbers/      exact digits, powers and ratios
 *   json/         reading and writing JSON
 *   regex/        the `re` module
 *   library/      other parts of the standard library, a file for each module
 *
 * Faults, limits, origins and near matches are not Python's. They are in src/base, the layer below.
 */
import type { Dict } from './dict.js';

export type Value = null | boolean | number | bigint | string | Value[] | PyObject;

/** A hook that is absent, or that returns `undefined`, means that the type lacks the operation. */
export abstract class PyObject {
  /** Python's `type(x).__name__`. */
  abstract get typeName(): string;

  /** Python's `__html__`: the object prints as HTML that needs no escaping. */
  declare readonly isHtml?: true;

  bool?(): boolean;
  len?(): number;
  /** The items, which the caller must not change. An iterator is used up by this. */
  iter?(): Iterable<Value>;
  contains?(item: Value): boolean;
  str?(): string;
  repr?(): string;
  eq?(other: Value): boolean;
  /** Negative, zero or positive. NaN where neither is below the other, as with two sets. */
  order?(other: Value, askedIfBelow: boolean): number | undefined;
  /** A string that equal values share. Without it an object is its own key. */
  hash?(): string;
  getattr?(name: string): Value | undefined;
  getitem?(key: Value): Value | undefined;
  getslice?(start: Value, stop: Value, step: Value): Value;
  /** `int(this)` or `float(this)`. */
  toNumber?(type: 'int' | 'float'): Value | undefined;
  /** `format(this, spec)`. */
  format?(spec: string): string;
  /** `this OP other`, or `other OP this` if `reflected`. */
  binary?(operator: string, other: Value, reflected: boolean): Value | undefined;
  /** The callee owns `args` and `kwargs`. */
  call?(args: Value[], kwargs?: Dict): Value;
}

export function typeName(value: Value): string {
  switch (typeof value) {
    case 'string':
      return 'str';
    case 'boolean':
      return 'bool';
    case 'number':
    case 'bigint':
      return 'int';
  }
  if (value === null) return 'NoneType';
  return Array.isArray(value) ? 'list' : value.typeName;
}
