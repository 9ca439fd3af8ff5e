import { spend } from '../../base/limits.js';
import { say, term } from '../../base/message.js';
import { isNegative, ratioOf, roundRatio, scale } from '../numbers/ratio.js';
import { strip } from '../text/strings.js';
import { pyError, typeError, valueError } from '../values/exceptions.js';
import { PyObject, typeName, type Value } from '../values/object.js';
import { Bytes, Float, int, numberOf, textOf, Unknown } from '../values/types.js';
import { MAX_INT_DIGITS, tooManyDigits } from './print.js';

/** The number in an int or a bool, which is Python's `isinstance(value, int)`. */
export function intOf(value: Value | undefined): number | bigint | undefined {
  return value instanceof Float ? undefined : numberOf(value);
}

/** An int or a bool as a position or count. A huge one loses digits, which no position can notice. */
export function indexOf(value: Value): number | undefined {
  const number = intOf(value);
  return number === undefined ? undefined : Number(number);
}

/** Python's `operator.index(value)`, for arguments that must be ints. */
export function toIndex(value: Value): number {
  const index = indexOf(value);
  if (index === undefined)
    throw typeError(say`'${term(typeName(value))}' object cannot be interpreted as an integer`);
  if (index >= 2 ** 63 || index < -(2 ** 63))
    throw pyError('OverflowError', say`Python int too large to convert`);
  return index;
}

/** `toIndex`, where Python takes an int of any size. */
export function toUnboundedIndex(value: Value): number {
  return indexOf(value) ?? toIndex(value);
}

/** The text of an argument that must be a str. */
export function readStr(value: Value): string {
  const text = textOf(value);
  if (text === undefined) throw typeError(say`must be str, not ${term(typeName(value))}`);
  return text;
}

/** Python's `int(value)` or `int(value, base)`. */
export function toInt(value: Value, base?: number): number | bigint {
  const text = numeral(value);
  if (text !== undefined) return parseInteger(text, base ?? 10);
  if (base !== undefined) throw typeError(say`int() can't convert non-string with explicit base`);
  if (value instanceof Float) return int(BigInt(Math.trunc(finite(value.value))));
  return numberOf(value) ?? converted('int', value);
}

/** Python's `float(value)`. */
export function toFloat(value: Value): Float {
  if (value instanceof Float) return value;
  const text = numeral(value);
  if (text !== undefined) return new Float(parseDecimal(text));
  return new Float(widen(numberOf(value) ?? converted('float', value)));
}

/** An int as a float. Fails with an OverflowError if it is too large. */
export function widen(number: number | bigint): number {
  if (typeof number === 'number') return number;
  const result = Number(number);
  if (!Number.isFinite(result)) throw pyError('OverflowError', say`int too large to convert to float`);
  return result;
}

/** Fails as Python does for a float that has no integer. */
export function finite(number: number): number {
  if (Number.isNaN(number)) throw valueError(say`cannot convert float NaN to integer`);
  if (!Number.isFinite(number)) throw pyError('OverflowError', say`cannot convert float infinity to integer`);
  return number;
}

function converted(conversion: 'int' | 'float', value: Value): number | bigint {
  const number = value instanceof PyObject ? numberOf(value.toNumber?.(conversion)) : undefined;
  if (number !== undefined) return number;
  // Lets an Undefined fail in its own words.
  if (value instanceof PyObject) value.getattr?.(`__${conversion}__`);
  throw typeError(
    say`${term(conversion)}() argument must be a string or a real number, not '${term(typeName(value))}'`,
  );
}

/** The text of a str or bytes, trimmed, with the digits of every script as ASCII. */
function numeral(value: Value): string | undefined {
  const text =
    value instanceof Bytes ? value.data.toString('latin1').replace(/[\x80-\xff]/g, '?') : textOf(value);
  if (text === undefined) return undefined;
  const plain = text.replace(/[^\0-\x7f]/gu, (found) => (strip(found) === '' ? ' ' : asciiDigit(found)));
  return strip(plain, ' \t\n\v\f\r');
}

/** Each script's digits are a run of ten, and runs that touch are whole. Any other character stays. */
function asciiDigit(character: string): string {
  const code = character.codePointAt(0) as number;
  let first = code + 1;
  while (/\p{Nd}/u.test(String.fromCodePoint(first - 1))) first--;
  return first > code ? character : String((code - first) % 10);
}

const PREFIXES = new Map([
  ['0b', 2],
  ['0o', 8],
  ['0x', 16],
]);

function parseInteger(text: string, base: number): number | bigint {
  if (base === 10 && /^\d{1,15}$/.test(text)) return Number(text);
  if (base !== 0 && (base < 2 || base > 36)) throw valueError(say`int() base must be >= 2 and <= 36, or 0`);
  const unsigned = text.replace(/^[+-]/, '');
  const implied = PREFIXES.get(unsigned.slice(0, 2).toLowerCase());
  const radix = base || (implied ?? 10);
  const body = implied === radix ? unsigned.replace(/^.._?/, '') : unsigned;
  spend(body.length);
  const digits = Array.from(body.replaceAll('_', ''), (digit) => Number.parseInt(digit, radix));
  const oldOctal = base === 0 && implied === undefined && /^0.*[1-9]/.test(body);
  if (body === '' || /^_|__|_$/.test(body) || digits.some(Number.isNaN) || oldOctal) {
    throw valueError(say`invalid literal for int() with base ${base}`);
  }
  if (digits.length > MAX_INT_DIGITS && !Number.isInteger(Math.log2(radix))) throw tooManyDigits();
  const size = fromDigits(digits, BigInt(radix));
  return int(text[0] === '-' ? -size : size);
}

/** By halves, so that a long hexadecimal number does not take quadratic time. */
function fromDigits(digits: readonly number[], radix: bigint): bigint {
  if (digits.length <= 32) return digits.reduce((sum, digit) => sum * radix + BigInt(digit), 0n);
  const half = digits.length >> 1;
  const high = fromDigits(digits.slice(0, -half), radix);
  return high * radix ** BigInt(half) + fromDigits(digits.slice(-half), radix);
}

function parseDecimal(text: string): number {
  const bare = text.replace(/(?<=\d)_(?=\d)/g, '');
  if (/^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(bare)) return Number(bare);
  if (/^[+-]?inf(inity)?$/i.test(bare)) return bare[0] === '-' ? -Infinity : Infinity;
  if (/^[+-]?nan$/i.test(bare)) return Number.NaN;
  throw valueError(say`could not convert string to float`);
}

/** No float has a digit further than this from the point. */
const FLOAT_PLACES = 400;

/** Python's `round(value)` or `round(value, digits)`: exact, with ties to even. */
export function round(value: Value, digits: Value = null): Value {
  if (value instanceof Unknown) return value;
  const number = numberOf(value);
  if (number === undefined)
    throw typeError(say`type ${term(typeName(value))} doesn't define __round__ method`);
  const places = digits === null ? 0 : toUnboundedIndex(digits);
  if (!(value instanceof Float)) {
    if (places >= 0) return number;
    const dropped = Math.min(-places, number.toString(16).length * 2);
    return int(roundRatio(scale([BigInt(number), 1n], 10n, -dropped)) * 10n ** BigInt(dropped));
  }
  if (digits === null) return int(roundRatio(ratioOf(finite(value.value))));
  if (!Number.isFinite(value.value) || places > FLOAT_PLACES) return value;
  const kept = Math.max(places, -FLOAT_PLACES);
  const size = Number(`${roundRatio(scale(ratioOf(Math.abs(value.value)), 10n, kept))}e${-kept}`);
  if (size === Infinity) throw pyError('OverflowError', say`rounded value too large to represent`);
  return new Float(isNegative(value.value) ? -size : size);
}
