/** Numbers as Go's `big.Float` has them: binary, each with a precision of its own, rounded to the even neighbour. */

import { spend } from '../../base/limits.js';
import { say } from '../../base/message.js';
import { checkBits } from '../../semantics/numbers/power.js';
import {
  abs,
  bitLength,
  nearestFloat,
  type Ratio,
  ratioOf,
  roundRatio,
  scale,
} from '../../semantics/numbers/ratio.js';
import { invalid } from './faults.js';

/** The precision of a number that was written down. One that was counted has 64 bits, and `pow` gives 53. */
export const WRITTEN = 512;
export const COUNTED = 64;
const FLOAT = 53;

const FITS_ANY_PRECISION = 1n << BigInt(FLOAT);
const DECIMAL = /^([-+]?)(?:(?=\.?\d)(\d*)(?:\.(\d*))?(?:([eEpP])([-+]?\d+))?|([iI]nf))$/;

/** `size * 2 ** exponent`. The sign stands apart, since there is a negative zero. */
export class Num {
  private constructor(
    readonly negative: boolean,
    readonly size: bigint,
    /** Never positive, and 0 for a whole number. */
    readonly exponent: number,
    readonly precision: number,
    readonly infinite = false,
  ) {}

  static whole(value: number | bigint, precision = COUNTED): Num {
    return Num.rounded(value < 0, abs(BigInt(value)), 0, precision);
  }

  static infinity(negative: boolean): Num {
    return new Num(negative, 1n, 0, FLOAT, true);
  }

  static fromFloat(value: number): Num {
    if (Number.isNaN(value)) throw invalid(say`the result is not a number`);
    if (!Number.isFinite(value)) return Num.infinity(value < 0);
    return Num.nearest(value < 0 || Object.is(value, -0), ratioOf(Math.abs(value)), FLOAT);
  }

  /** Nothing if `text` is not a decimal number. */
  static parse(text: string): Num | undefined {
    const match = DECIMAL.exec(text);
    if (!match) return undefined;
    const [, sign, whole, fraction = '', letter = 'e', power = '0', infinite] = match;
    if (infinite) return Num.infinity(sign === '-');
    checkBits(4 * (text.length + Math.abs(Number(power))));
    const digits = scale([BigInt(whole + fraction), 1n], 10n, -fraction.length);
    return Num.nearest(sign === '-', scale(digits, /e/i.test(letter) ? 10n : 2n, Number(power)), WRITTEN);
  }

  private static nearest(negative: boolean, [top, bottom]: Ratio, precision: number): Num {
    if (bottom === 1n) return Num.rounded(negative, top, 0, precision);
    // Two spare bits, and a last one that tells whether anything was cut off, settle the rounding.
    const shift = precision + 2 - bitLength(top) + bitLength(bottom);
    const [over, under] = scale([top, bottom], 2n, shift);
    return Num.rounded(negative, (over / under) * 2n + (over % under ? 1n : 0n), -shift - 1, precision);
  }

  private static rounded(negative: boolean, size: bigint, exponent: number, precision: number): Num {
    if (size === 0n || (exponent === 0 && size < FITS_ANY_PRECISION))
      return new Num(negative, size, 0, precision);
    const bits = bitLength(size);
    checkBits(bits + Math.abs(exponent));
    const excess = Math.max(bits - precision, 0);
    const kept = roundRatio([size, 1n << BigInt(excess)]);
    const shift = Math.min(bitLength(kept & -kept) - 1, -exponent - excess);
    return new Num(negative, kept >> BigInt(shift), exponent + excess + shift, precision);
  }

  get isZero(): boolean {
    return this.size === 0n;
  }

  /** Its value, if that is a whole number. */
  get integer(): bigint | undefined {
    return this.exponent === 0 && !this.infinite ? this.scaledTo(0) : undefined;
  }

  toFloat(): number {
    const size = this.infinite ? Infinity : nearestFloat(scale([this.size, 1n], 2n, this.exponent));
    return this.negative ? -size : size;
  }

  negate(): Num {
    return new Num(!this.negative, this.size, this.exponent, this.precision, this.infinite);
  }

  compare(other: Num): number {
    if (this.infinite || other.infinite) return this.side - other.side;
    const exponent = Math.min(this.exponent, other.exponent);
    const gap = this.scaledTo(exponent) - other.scaledTo(exponent);
    return gap < 0n ? -1 : gap > 0n ? 1 : 0;
  }

  add(other: Num, precision = Math.max(this.precision, other.precision)): Num {
    if (this.side * other.side < 0) throw invalid(say`opposite infinities have no sum`);
    if (this.infinite || other.infinite) return this.infinite ? this : other;
    const exponent = Math.min(this.exponent, other.exponent);
    const sum = this.scaledTo(exponent) + other.scaledTo(exponent);
    return Num.rounded(sum < 0n || (this.negative && other.negative), abs(sum), exponent, precision);
  }

  /** The product takes as many bits as it needs, up to those of a written number. */
  multiply(other: Num): Num {
    const { negative, size, exponent, infinite } = this.times(other, WRITTEN);
    const least = Math.max(this.precision, other.precision);
    const needed = least >= WRITTEN ? 0 : bitLength(size) - bitLength(size & -size) + 1;
    return new Num(negative, size, exponent, Math.max(least, needed), infinite);
  }

  divide(other: Num): Num {
    if ((this.isZero && other.isZero) || (this.infinite && other.infinite))
      throw invalid(say`zero cannot be divided by zero, nor infinity by infinity`);
    const negative = this.negative !== other.negative;
    const precision = Math.max(this.precision, other.precision);
    if (this.infinite || other.isZero) return Num.infinity(negative);
    if (other.infinite) return new Num(negative, 0n, 0, precision);
    return Num.nearest(
      negative,
      scale([this.size, other.size], 2n, this.exponent - other.exponent),
      precision,
    );
  }

  /** Has the sign of `this`. Each step is rounded to the precision of `this`, as in cty's `Modulo`. */
  modulo(other: Num): Num {
    if (other.isZero) return this;
    if (this.infinite || other.infinite) throw invalid(say`infinity has no remainder`);
    const times = Num.whole(this.divide(other).truncated(), this.precision);
    return this.add(other.times(times, this.precision).negate(), this.precision);
  }

  /** The next whole number up, or down. */
  toWhole(up: boolean): Num {
    if (this.infinite) return this;
    const step = this.exponent === 0 || up === this.negative ? 0n : up ? 1n : -1n;
    return Num.whole(this.truncated() + step, this.precision);
  }

  /** Which infinity this is, or 0. */
  private get side(): number {
    return this.infinite ? (this.negative ? -1 : 1) : 0;
  }

  private times(other: Num, precision: number): Num {
    const negative = this.negative !== other.negative;
    if (!this.infinite && !other.infinite)
      return Num.rounded(negative, this.size * other.size, this.exponent + other.exponent, precision);
    if (this.isZero || other.isZero) throw invalid(say`zero cannot be multiplied by infinity`);
    return Num.infinity(negative);
  }

  private truncated(): bigint {
    return this.scaledTo(this.exponent) / (1n << BigInt(-this.exponent));
  }

  private scaledTo(exponent: number): bigint {
    spend(-exponent >> 6);
    return (this.negative ? -this.size : this.size) << BigInt(this.exponent - exponent);
  }
}
