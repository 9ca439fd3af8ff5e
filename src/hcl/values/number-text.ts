/** The digits of a number, as Go's `big.Float` writes them. */
import { checkSize } from '../../base/limits.js';
import { checkBits } from '../../semantics/numbers/power.js';
import { bitLength } from '../../semantics/numbers/ratio.js';
import { rstrip } from '../../semantics/text/strings.js';
import type { Num } from './number.js';

/** `0.digits * 10 ** point`, without zeros at the end. Zero has no digits. */
interface Decimal {
  readonly digits: string;
  readonly point: number;
}

/** As an interpolation prints it: the fewest digits that read back the same, and never an exponent. */
export function numberText(number: Num): string {
  const { integer, size, precision } = number;
  return integer && size >> BigInt(precision) === 0n ? `${integer}` : floatText(number, 'f');
}

/** By one of printf's verbs. Without a `precision`, the fewest digits that read back the same. */
export function floatText(number: Num, verb: 'e' | 'f' | 'g', precision?: number): string {
  if (number.infinite) return number.negative ? '-Inf' : '+Inf';
  checkSize(precision ?? 0);
  return (number.negative ? '-' : '') + unsigned(number, verb, precision);
}

function unsigned(number: Num, verb: string, precision: number | undefined): string {
  const exact = decimalOf(number.size, number.exponent);
  if (precision === undefined) return layOut(shortest(number, exact), verb, 6);
  if (verb === 'e') return scientific(round(exact, precision + 1), precision);
  if (verb === 'f') return fixed(round(exact, exact.point + precision), precision);
  return layOut(round(exact, precision || 1), verb, precision || 1);
}

function layOut(decimal: Decimal, verb: string, mostWholeDigits: number): string {
  const { digits, point } = decimal;
  const plain = verb === 'f' || (point > -4 && point <= mostWholeDigits);
  return plain ? fixed(decimal, Math.max(digits.length - point, 0)) : scientific(decimal, digits.length - 1);
}

function fixed({ digits, point }: Decimal, places: number): string {
  const whole = point > 0 ? digits.slice(0, point).padEnd(point, '0') : '0';
  const fraction = point < 0 ? '0'.repeat(-point) + digits : digits.slice(point);
  return places > 0 ? `${whole}.${fraction.padEnd(places, '0').slice(0, places)}` : whole;
}

function scientific({ digits, point }: Decimal, places: number): string {
  const power = digits ? point - 1 : 0;
  return `${fixed({ digits, point: 1 }, places)}e${power < 0 ? '-' : '+'}${`${Math.abs(power)}`.padStart(2, '0')}`;
}

function decimalOf(size: bigint, exponent: number): Decimal {
  if (size === 0n) return { digits: '', point: 0 };
  checkBits(bitLength(size) + 3 * Math.abs(exponent));
  const text = `${exponent < 0 ? size * 5n ** BigInt(-exponent) : size << BigInt(exponent)}`;
  return { digits: rstrip(text, '0'), point: text.length + Math.min(exponent, 0) };
}

function round(decimal: Decimal, count: number): Decimal {
  const { digits } = decimal;
  if (count < 0 || count >= digits.length) return decimal;
  const rest = digits.slice(count);
  return cut(decimal, count, rest === '5' ? Number(digits[count - 1]) % 2 === 1 : rest > '5');
}

function cut({ digits, point }: Decimal, count: number, up: boolean): Decimal {
  const kept = rstrip(digits.slice(0, count), up ? '9' : '0');
  if (!up) return { digits: kept, point: kept ? point : 0 };
  return kept
    ? { digits: kept.slice(0, -1) + (Number(kept.at(-1)) + 1), point }
    : { digits: '1', point: point + 1 };
}

/** Stops at the first digit that tells the number from the halfway points to its two neighbours. */
function shortest({ size, exponent, precision }: Num, exact: Decimal): Decimal {
  if (size === 0n) return exact;
  const shift = precision + 1 - bitLength(size);
  const halves = size << BigInt(shift);
  const [below, above] = [halves - 1n, halves + 1n].map((bound) => decimalOf(bound, exponent - shift).digits);
  const boundsReadBack = (halves & 2n) === 0n;
  for (let count = 1; count <= exact.digits.length; count++) {
    const [low, own, high] = [below, exact.digits, above].map((digits) => Number(digits[count - 1] ?? 0));
    const down = low !== own || (boundsReadBack && count === below.length);
    const up = high !== own && (boundsReadBack || own + 1 < high || count < above.length);
    if (down || up) return down && up ? round(exact, count) : cut(exact, count, up);
  }
  return exact;
}
