import { unsupported } from '../../base/fault.js';
import { checkSize, spend } from '../../base/limits.js';
import { say } from '../../base/message.js';
import { pyError } from '../values/exceptions.js';
import { abs, bitLength, nearestFloat, type Ratio, ratioOf, scale } from './ratio.js';

/** Call before making an int of `bits`. Big ints are slow, so each bit counts as a character. */
export function checkBits(bits: number): void {
  checkSize(bits);
  spend(bits >> 3);
}

/** `base ** exponent`, for an exponent that is not negative. */
export function intPower(base: bigint, exponent: bigint): bigint {
  if (abs(base) <= 1n) return exponent === 0n ? 1n : base ** (2n - (exponent % 2n));
  checkBits(bitLength(abs(base) - 1n) * Number(exponent));
  return base ** exponent;
}

/** Python's float `**`. It is rounded correctly, as C's `pow` all but always is and `Math.pow` often is not. */
export function floatPower(base: number, exponent: number): number {
  if (base === 1 || (base === -1 && Math.abs(exponent) === Infinity)) return 1;
  if (!Number.isFinite(base) || !Number.isFinite(exponent)) return base ** exponent;
  if (base === 0) {
    if (exponent < 0) throw pyError('ZeroDivisionError', say`0.0 cannot be raised to a negative power`);
    return base ** exponent;
  }
  if (base < 0 && !Number.isInteger(exponent)) throw unsupported(say`complex numbers are not supported`);
  const size = positivePower(Math.abs(base), exponent);
  if (size === Infinity) throw pyError('OverflowError', say`Numerical result out of range`);
  return base < 0 && exponent % 2 !== 0 ? -size : size;
}

/** Fixed-point numbers here have this many bits after the point. */
const POINT = 192n;
const ONE = 1n << POINT;
/** Up to here a whole exponent may land exactly between two floats, which only exact arithmetic settles. */
const EXACT_EXPONENT = 64;
const OUT_OF_RANGE_BITS = 1100;

function positivePower(base: number, exponent: number): number {
  const bits = Math.log2(base) * exponent;
  if (Math.abs(bits) > OUT_OF_RANGE_BITS) return bits > 0 ? Infinity : 0;
  spend(100);
  const ratio = ratioOf(base);
  if (Number.isInteger(exponent) && Math.abs(exponent) <= EXACT_EXPONENT) {
    const [top, bottom] = ratio.map((part) => part ** BigInt(Math.abs(exponent)));
    return nearestFloat(exponent < 0 ? [bottom, top] : [top, bottom]);
  }
  const ln2 = logarithm([2n, 1n]);
  const doublings = Math.round(Math.log2(base));
  const [top, bottom] = ratioOf(exponent);
  const product = ((logarithm(scale(ratio, 2n, -doublings)) + BigInt(doublings) * ln2) * top) / bottom;
  return nearestFloat(scale([exponential(product % ln2), ONE], 2n, Number(product / ln2)));
}

/** The natural logarithm of a fraction near 1, by the series of `2 atanh((x - 1) / (x + 1))`. */
function logarithm([top, bottom]: Ratio): bigint {
  let term = ((top - bottom) * ONE) / (top + bottom);
  const square = (term * term) / ONE;
  let sum = 0n;
  for (let odd = 1n; term !== 0n; odd += 2n) {
    sum += term / odd;
    term = (term * square) / ONE;
  }
  return 2n * sum;
}

function exponential(small: bigint): bigint {
  let sum = 0n;
  for (let term = ONE, n = 1n; term !== 0n; n++) {
    sum += term;
    term = (term * small) / ONE / n;
  }
  return sum;
}
