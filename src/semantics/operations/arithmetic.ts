/** Python's arithmetic operators. Each starts with the case of two small ints. */

import { checkSize, spend } from '../../base/limits.js';
import { say, term } from '../../base/message.js';
import { checkBits, floatPower, intPower } from '../numbers/power.js';
import { bitLength, isNegative, nearestFloat } from '../numbers/ratio.js';
import { latin1Bytes } from '../text/codec.js';
import { percentBytes, percentFormat, percentMarkup } from '../text/percent.js';
import { repeat } from '../text/strings.js';
import { pyError, typeError } from '../values/exceptions.js';
import { escape as escapeHtml } from '../values/markup.js';
import { PyObject, typeName, type Value } from '../values/object.js';
import { Bytes, Float, int, itemsOf, Markup, numberOf, Tuple, textOf } from '../values/types.js';
import { intOf, toIndex, widen } from './convert.js';

interface Operator {
  readonly symbol: string;
  ints(a: bigint, b: bigint): Value;
  floats(a: number, b: number): number;
}

/** The operator on numbers, or else by the hook of either side. */
function apply(operator: Operator, a: Value, b: Value): Value {
  const x = numberOf(a);
  const y = numberOf(b);
  if (x !== undefined && y !== undefined) {
    if (a instanceof Float || b instanceof Float) return new Float(operator.floats(widen(x), widen(y)));
    return operator.ints(BigInt(x), BigInt(y));
  }
  const { symbol } = operator;
  const result = hook(a, symbol, b, false) ?? hook(b, symbol, a, true);
  if (result !== undefined) return result;
  throw typeError(
    say`unsupported operand type(s) for ${term(symbol)}: '${term(typeName(a))}' and '${term(typeName(b))}'`,
  );
}

function hook(owner: Value, symbol: string, other: Value, reflected: boolean): Value | undefined {
  return owner instanceof PyObject ? owner.binary?.(symbol, other, reflected) : undefined;
}

const ADD: Operator = { symbol: '+', ints: (a, b) => int(a + b), floats: (a, b) => a + b };

export function add(a: Value, b: Value): Value {
  if (typeof a === 'string' && typeof b === 'string') return concatenate(a, b);
  if (typeof a === 'number' && typeof b === 'number' && Number.isSafeInteger(a + b)) return a + b;
  if (Array.isArray(a) && Array.isArray(b)) return chain(a, b);
  if (textOf(a) !== undefined && textOf(b) !== undefined) {
    return new Markup(concatenate(escapeHtml(a).text, escapeHtml(b).text));
  }
  if (a instanceof Tuple && b instanceof Tuple) return new Tuple(chain(a.items, b.items));
  if (a instanceof Bytes && b instanceof Bytes) {
    checkSize(a.data.length + b.data.length);
    return new Bytes(Buffer.concat([a.data, b.data]));
  }
  return apply(ADD, a, b);
}

function concatenate(a: string, b: string): string {
  checkSize(a.length + b.length);
  return a + b;
}

function chain(a: readonly Value[], b: readonly Value[]): Value[] {
  checkSize(a.length + b.length);
  spend((a.length + b.length) >> 4);
  return a.concat(b);
}

const SUBTRACT: Operator = { symbol: '-', ints: (a, b) => int(a - b), floats: (a, b) => a - b };

export function subtract(a: Value, b: Value): Value {
  if (typeof a === 'number' && typeof b === 'number' && Number.isSafeInteger(a - b)) return a - b;
  return apply(SUBTRACT, a, b);
}

const MULTIPLY: Operator = {
  symbol: '*',
  ints(a, b) {
    checkBits(bitLength(a) + bitLength(b));
    return int(a * b);
  },
  floats: (a, b) => a * b,
};

export function multiply(a: Value, b: Value): Value {
  // Adding zero turns -0 into 0.
  if (typeof a === 'number' && typeof b === 'number' && Number.isSafeInteger(a * b)) return a * b + 0;
  return repetition(a, b) ?? repetition(b, a) ?? apply(MULTIPLY, a, b);
}

function repetition(sequence: Value, times: Value): Value | undefined {
  if (intOf(times) === undefined) return undefined;
  if (typeof sequence === 'string') return repeat(sequence, toIndex(times));
  if (sequence instanceof Markup) return new Markup(repeat(sequence.text, toIndex(times)));
  if (sequence instanceof Bytes) {
    return latin1Bytes(repeat(sequence.data.toString('latin1'), toIndex(times)));
  }
  const items = itemsOf(sequence);
  if (items === undefined) return undefined;
  const length = items.length * Math.max(toIndex(times), 0);
  checkSize(length);
  spend(length);
  const repeated = Array.from({ length }, (_, index) => items[index % items.length]);
  return sequence instanceof Tuple ? new Tuple(repeated) : repeated;
}

function divisor<T extends number | bigint>(value: T): T {
  if (Number(value) === 0) throw pyError('ZeroDivisionError', say`division by zero`);
  return value;
}

const DIVIDE: Operator = {
  symbol: '/',
  ints(a, b) {
    const quotient = nearestFloat([a, divisor(b)]);
    if (Number.isFinite(quotient)) return new Float(quotient);
    throw pyError('OverflowError', say`integer division result too large for a float`);
  },
  floats: (a, b) => a / divisor(b),
};

export function divide(a: Value, b: Value): Value {
  if (typeof a === 'number' && typeof b === 'number') return new Float(a / divisor(b));
  return apply(DIVIDE, a, b);
}

/** The remainder with the sign of the divisor. */
function intRemainder(a: bigint, b: bigint): bigint {
  spend(bitLength(a) >> 6);
  return ((a % divisor(b)) + b) % b;
}

const FLOOR_DIVIDE: Operator = {
  symbol: '//',
  ints: (a, b) => int((a - intRemainder(a, b)) / b),
  floats(a, b) {
    const rest = a % divisor(b);
    const quotient = (a - rest) / b - (rest !== 0 && rest < 0 !== b < 0 ? 1 : 0);
    if (quotient === 0) return isNegative(a / b) ? -0 : 0;
    // The quotient is within a rounding error of a whole number.
    const floor = Math.floor(quotient);
    return quotient - floor > 0.5 ? floor + 1 : floor;
  },
};

export function floorDivide(a: Value, b: Value): Value {
  if (typeof a === 'number' && typeof b === 'number' && a >= 0 && b > 0) return (a - (a % b)) / b;
  return apply(FLOOR_DIVIDE, a, b);
}

const MODULO: Operator = {
  symbol: '%',
  ints: (a, b) => int(intRemainder(a, b)),
  floats(a, b) {
    const rest = a % divisor(b);
    if (rest === 0) return b < 0 ? -0 : 0;
    return rest < 0 !== b < 0 ? rest + b : rest;
  },
};

export function modulo(a: Value, b: Value): Value {
  if (typeof a === 'number' && typeof b === 'number' && a >= 0 && b > 0) return a % b;
  if (typeof a === 'string') return percentFormat(a, b);
  if (a instanceof Markup) return percentMarkup(a, b);
  return a instanceof Bytes ? percentBytes(a, b) : apply(MODULO, a, b);
}

const POWER: Operator = {
  symbol: '**',
  ints: (a, b) => (b < 0n ? new Float(floatPower(widen(a), widen(b))) : int(intPower(a, b))),
  floats: (a, b) => floatPower(a, b),
};

export function power(a: Value, b: Value): Value {
  return apply(POWER, a, b);
}

export function negate(a: Value): Value {
  if (a instanceof Float) return new Float(-a.value);
  const number = intOf(a);
  if (number === undefined) return hook(a, '*', -1, false) ?? badOperand('-', a);
  return typeof number === 'bigint' ? -number : 0 - number;
}

export function positive(a: Value): Value {
  return a instanceof Float ? a : (intOf(a) ?? hook(a, '*', 1, false) ?? badOperand('+', a));
}

function badOperand(symbol: string, value: Value): never {
  throw typeError(say`bad operand type for unary ${term(symbol)}: '${term(typeName(value))}'`);
}
