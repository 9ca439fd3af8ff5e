/** Go's `math.Log` and `math.Pow` on x86-64. They round differently from JavaScript's, and every digit gets printed. */

import { bitLength, nearestFloat, ratioOf, roundRatio, scale } from '../../semantics/numbers/ratio.js';

/** fdlibm's series for the logarithm, and ln 2 in two parts. */
const ODD_TERMS = [0.6666666666666735, 0.2857142874366239, 0.1818357216161805, 0.14798198605116586];
const EVEN_TERMS = [0.3999999999940942, 0.22222198432149784, 0.15313837699209373];
const LN2_HIGH = 0.6931471803691238;
const LN2_LOW = 1.9082149292705877e-10;
const EXP_LN2_HIGH = 0.693147180559663;
const EXP_LN2_LOW = 2.8235290563031577e-13;
const FACTORIALS = [40320, 5040, 720, 120, 24, 6, 2, 1];
const OUT_OF_RANGE = 4096;

/** A positive float as a fraction from 0.5 up to 1, and a power of two. */
function frexp(value: number): [fraction: number, power: number] {
  const [top, bottom] = ratioOf(value);
  const power = bitLength(top) - bitLength(bottom) + 1;
  return [ldexp(value, -power), power];
}

function ldexp(value: number, power: number): number {
  return nearestFloat(scale(ratioOf(value), 2n, power));
}

export function goLog(value: number): number {
  if (value <= 0 || value === Infinity) return Math.log(value);
  const [fraction, power] = frexp(value);
  const [f, k] = fraction < Math.SQRT1_2 ? [fraction * 2 - 1, power - 1] : [fraction - 1, power];
  const s = f / (2 + f);
  const square = s * s;
  const fourth = square * square;
  const series = (terms: number[]): number => terms.reduceRight((sum, term) => term + fourth * sum);
  const rest = square * series(ODD_TERMS) + fourth * series(EVEN_TERMS);
  const half = 0.5 * f * f;
  return k * LN2_HIGH - (half - (s * (half + rest) + k * LN2_LOW) - f);
}

/** `a * b + c`, rounded once. */
function fused(a: number, b: number, c: number): number {
  const [[aTop, aBottom], [bTop, bBottom], [cTop, cBottom]] = [a, b, c].map(ratioOf);
  return nearestFloat([aTop * bTop * cBottom + cTop * aBottom * bBottom, aBottom * bBottom * cBottom]);
}

/** Taylor's series for a sixteenth of what is left beside a power of two, squared four times. */
function goExp(value: number): number {
  const power = Number(roundRatio(ratioOf(value * Math.LOG2E)));
  const x = fused(-power, EXP_LN2_LOW, fused(-power, EXP_LN2_HIGH, value)) / 16;
  let excess = x * FACTORIALS.map((factorial) => 1 / factorial).reduce((sum, term) => fused(sum, x, term));
  for (let squarings = 0; squarings < 3; squarings++) excess *= excess + 2;
  return ldexp(fused(excess, excess + 2, 1), power);
}

export function goPow(base: number, exponent: number): number {
  if (base === 1 || (base === -1 && !Number.isFinite(exponent))) return 1;
  if (base === 0 || !Number.isFinite(base) || Math.abs(exponent) >= 2 ** 63) return base ** exponent;
  if (Math.abs(exponent) === 0.5) return exponent > 0 ? Math.sqrt(base) : 1 / Math.sqrt(base);
  if (base < 0 && !Number.isInteger(exponent)) return Number.NaN;
  const whole = Math.trunc(Math.abs(exponent)) + (Math.abs(exponent) % 1 > 0.5 ? 1 : 0);
  // Squares and multiplies, with the powers of two kept apart so that nothing overflows on the way.
  let [square, squarePower] = frexp(Math.abs(base));
  let [product, power] = [goExp((Math.abs(exponent) - whole) * goLog(Math.abs(base))), 0];
  for (let bits = whole; bits > 0; bits = Math.floor(bits / 2)) {
    if (Math.abs(squarePower) > OUT_OF_RANGE) return base ** exponent;
    if (bits % 2 === 1) [product, power] = [product * square, power + squarePower];
    [square, squarePower] = [square * square, squarePower * 2];
    if (square < 0.5) [square, squarePower] = [square * 2, squarePower - 1];
  }
  const size = exponent < 0 ? ldexp(1 / product, -power) : ldexp(product, power);
  return base < 0 && exponent % 2 !== 0 ? -size : size;
}
