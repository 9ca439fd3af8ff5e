/** Go compares only like with like: an int with a float is an error. */
import { say, term } from '../../base/message.js';
import { Dict } from '../../semantics/values/dict.js';
import { Complex, execError, type GoValue, integerOf, Slice, typeOf } from '../values.js';

export function equal(a: GoValue, b: GoValue): boolean {
  if (a === undefined || b === undefined) return a === b;
  const [left, right] = alike(a, b);
  if (left instanceof Slice || left instanceof Dict)
    throw execError(say`${term(typeOf(a))} cannot be compared`);
  if (left instanceof Complex && right instanceof Complex) {
    return left.real === right.real && left.imaginary === right.imaginary;
  }
  return left === right;
}

export function less(a: GoValue, b: GoValue): boolean {
  const [left, right] = alike(a, b);
  if (!isOrdered(left) || !isOrdered(right)) throw execError(say`${term(typeOf(a))} has no order`);
  return left < right;
}

function isOrdered(value: GoValue): value is bigint | number | string {
  return typeof value === 'bigint' || typeof value === 'number' || typeof value === 'string';
}

function alike(a: GoValue, b: GoValue): [GoValue, GoValue] {
  const [left, right] = [integerOf(a) ?? a, integerOf(b) ?? b];
  if (typeOf(left) !== typeOf(right))
    throw execError(say`${term(typeOf(a))} cannot be compared with ${term(typeOf(b))}`);
  return [left, right];
}
