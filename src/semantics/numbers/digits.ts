/** The digits of numbers, for `%` and `format`. Signs and padding are left to those. */

import { checkSize } from '../../base/limits.js';
import { say } from '../../base/message.js';
import { floatRepr, repr } from '../operations/print.js';
import { rstrip } from '../text/strings.js';
import { pyError } from '../values/exceptions.js';
import { abs, ratioOf, roundRatio, scale } from './ratio.js';

const RADIXES: Readonly<Record<string, number>> = { b: 2, o: 8, x: 16, X: 16 };

/** The digits of an int's size, for the type `b`, `o`, `x`, `X` or a decimal one. */
export function intDigits(value: number | bigint, type: string): string {
  const size = abs(BigInt(value));
  const digits = type in RADIXES ? size.toString(RADIXES[type]) : repr(size);
  return type === 'X' ? digits.toUpperCase() : digits;
}

/** What the alternate form puts before an int's digits. */
export function radixPrefix(type: string): string {
  return type in RADIXES ? `0${type}` : '';
}

/** Python's `chr`, with the error that the type `c` gives. */
export function character(code: number | bigint): string {
  if (code < 0 || code > 0x10ffff) throw pyError('OverflowError', say`%c arg not in range(0x110000)`);
  return String.fromCodePoint(Number(code));
}

/** The digits of a float's size, for the type `e`, `f`, `g`, their capitals, or none. */
export function floatDigits(
  value: number,
  type: string,
  precision: number | undefined,
  alternate: boolean,
): string {
  checkSize(precision ?? 0);
  const size = Math.abs(value);
  const lower = type.toLowerCase();
  let text: string;
  if (!Number.isFinite(size) || (type === '' && precision === undefined)) text = floatRepr(size);
  else if (lower === 'f') text = fixed(size, precision ?? 6);
  else if (lower === 'e') text = scientific(size, precision ?? 6);
  else text = general(size, Math.max(precision ?? 6, 1), alternate, type === '');
  if (alternate) text = text.replace(/^\d+(?=e|$)/, '$&.');
  return type === lower ? text : text.toUpperCase();
}

/** A float's exact decimal form ends within this many places, so that any further ones are zeros. */
const EXACT_PLACES = 1100;

/** The digits of `size * 10 ** places`, rounded to a whole number. */
function shifted(size: number, places: number): string {
  const exact = Math.min(places, EXACT_PLACES);
  return roundRatio(scale(ratioOf(size), 10n, exact)) + '0'.repeat(places - exact);
}

function withPoint(digits: string, places: number): string {
  const padded = digits.padStart(places + 1, '0');
  return places === 0 ? padded : `${padded.slice(0, -places)}.${padded.slice(-places)}`;
}

function fixed(size: number, places: number): string {
  return withPoint(shifted(size, places), places);
}

function scientific(size: number, places: number): string {
  // Thirty digits never round up to a power of ten, as the shortest digits can.
  let exponent = Number(size.toExponential(30).split('e')[1]);
  let digits = shifted(size, places - exponent);
  if (digits.length > places + 1) {
    exponent++;
    digits = digits.slice(0, -1);
  }
  return `${withPoint(digits, places)}e${exponent < 0 ? '-' : '+'}${String(Math.abs(exponent)).padStart(2, '0')}`;
}

/** The type `g`. Without a type, a whole number ends in `.0`, and that zero counts as a digit. */
function general(size: number, significant: number, keepZeros: boolean, typeless: boolean): string {
  const [mantissa, power] = scientific(size, significant - 1).split('e');
  const exponent = Number(power);
  const plain = exponent >= -4 && exponent < significant - (typeless ? 1 : 0);
  let text = plain ? fixed(size, significant - 1 - exponent) : mantissa;
  if (!keepZeros && text.includes('.')) text = rstrip(rstrip(text, '0'), '.');
  if (!plain) return `${text}e${power}`;
  return typeless && !text.includes('.') ? `${text}.0` : text;
}
