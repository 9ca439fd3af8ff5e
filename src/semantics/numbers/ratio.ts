/** Floats as exact fractions, for the results that Python rounds correctly and JavaScript does not. */

export type Ratio = readonly [numerator: bigint, denominator: bigint];

export function abs(value: bigint): bigint {
  return value < 0n ? -value : value;
}

/** Python's `int.bit_length`: the sign does not count, and 0 has no bits. */
export function bitLength(value: bigint): number {
  const hex = abs(value).toString(16);
  return hex.length * 4 + 28 - Math.clz32(Number.parseInt(hex[0], 16));
}

/** Whether the sign bit is set, as it is for -0.0. */
export function isNegative(value: number | bigint): boolean {
  return value < 0 || Object.is(value, -0);
}

/** A finite float in lowest terms. */
export function ratioOf(value: number): Ratio {
  let scaled = value;
  let doublings = 0n;
  for (; !Number.isInteger(scaled); doublings++) scaled *= 2;
  return [BigInt(scaled), 1n << doublings];
}

/** The integer nearest to a fraction with a positive denominator. Ties go to the even one. */
export function roundRatio([numerator, denominator]: Ratio): bigint {
  if (numerator < 0n) return -roundRatio([-numerator, denominator]);
  const whole = numerator / denominator;
  const twiceRest = (numerator % denominator) * 2n;
  return twiceRest > denominator || (twiceRest === denominator && whole % 2n === 1n) ? whole + 1n : whole;
}

/** The fraction times `base ** exponent`. */
export function scale([numerator, denominator]: Ratio, base: bigint, exponent: number): Ratio {
  const factor = base ** BigInt(Math.abs(exponent));
  return exponent < 0 ? [numerator, denominator * factor] : [numerator * factor, denominator];
}

const MANTISSA_BITS = 53;
const LOWEST_EXPONENT = -1074;

/** The float nearest to a fraction, or an infinity. */
export function nearestFloat([numerator, denominator]: Ratio): number {
  const size: Ratio = [abs(numerator), abs(denominator)];
  const estimate = bitLength(numerator) - bitLength(denominator);
  const [top, bottom] = scale(size, 2n, -estimate);
  const exponent = Math.max(estimate + (top >= bottom ? 1 : 0) - MANTISSA_BITS, LOWEST_EXPONENT);
  // Two factors, since 2 ** exponent alone may be out of range.
  const half = Math.trunc(exponent / 2);
  const result = Number(roundRatio(scale(size, 2n, -exponent))) * 2 ** half * 2 ** (exponent - half);
  return numerator < 0n !== denominator < 0n ? -result : result;
}
