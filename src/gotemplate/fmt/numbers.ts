/** The verbs for numbers. Each function gives nothing if the verb is not one for its type. */
import { floatDigits } from '../../semantics/numbers/digits.js';
import { hex, isPrint, runeBytes } from '../bytes.js';
import type { Complex } from '../values.js';
import { pad, type Spec } from './spec.js';
import { quote } from './strings.js';

const RADIXES: Readonly<Record<string, number>> = { v: 10, d: 10, b: 2, o: 8, O: 8, x: 16, X: 16 };
const SHORTEST_PLAIN_DIGITS = 6;
const FRACTION_BITS = 52n;

function signOf(negative: boolean, { plus, space }: Spec): string {
  if (negative) return '-';
  return plus ? '+' : space ? ' ' : '';
}

export function formatInteger(value: bigint, spec: Spec): string | undefined {
  const { verb, precision, width = 0 } = spec;
  if (verb === 'c') return pad(runeBytes(Number(value)), spec);
  if (verb === 'q') return pad(quote(runeBytes(Number(value)), "'", spec), spec);
  if (verb === 'U') return pad(codePoint(value, spec), spec, false);
  if (!(verb in RADIXES)) return undefined;
  if (precision === 0 && value === 0n) return pad('', spec, false);
  const sign = signOf(value < 0, spec);
  const least = precision ?? (spec.zero && !spec.minus ? width - sign.length : 0);
  const digits = (value < 0 ? -value : value).toString(RADIXES[verb]).padStart(least, '0');
  const number = (spec.sharp ? prefixOf(RADIXES[verb], digits) : '') + digits;
  return pad(sign + (verb === 'O' ? '0o' : '') + (verb === 'X' ? number.toUpperCase() : number), spec, false);
}

function prefixOf(radix: number, digits: string): string {
  if (radix === 8) return digits[0] === '0' ? '' : '0';
  return { 2: '0b', 16: '0x' }[radix] ?? '';
}

function codePoint(value: bigint, { precision = 0, sharp }: Spec): string {
  const code = `U+${hex(BigInt.asUintN(64, value), Math.max(precision, 4)).toUpperCase()}`;
  return sharp && isPrint(Number(value)) ? `${code} '${runeBytes(Number(value))}'` : code;
}

export function formatComplex({ real, imaginary }: Complex, spec: Spec): string | undefined {
  const first = formatFloat(real, spec);
  return first && `(${first}${formatFloat(imaginary, { ...spec, plus: true })}i)`;
}

export function formatFloat(value: number, spec: Spec): string | undefined {
  if (!/^[vbeEfFgGxX]$/.test(spec.verb)) return undefined;
  const sign = signOf(value < 0 || Object.is(value, -0), spec);
  if (Number.isNaN(value)) return pad(`${sign}NaN`, spec, false);
  if (!Number.isFinite(value)) return pad(`${sign || '+'}Inf`, spec, false);
  const plain = digitsOf(Math.abs(value), spec);
  const full = spec.sharp && spec.verb !== 'b' ? withPoint(plain, spec) : plain;
  const digits = spec.verb < 'a' ? full.toUpperCase() : full;
  const least = spec.zero && !spec.minus ? (spec.width ?? 0) - sign.length : 0;
  return pad(sign + digits.padStart(least, '0'), spec);
}

function digitsOf(size: number, { verb, precision }: Spec): string {
  const type = verb === 'v' ? 'g' : verb.toLowerCase();
  if (type === 'x') return hexadecimal(size, precision);
  if (type === 'b') {
    const [mantissa, exponent] = partsOf(size);
    return mantissa + power('p', exponent, 1);
  }
  if (type !== 'g' || precision !== undefined) return floatDigits(size, type, precision, false);
  const [mantissa, exponent] = size.toExponential().split('e');
  const isPlain = Number(exponent) >= -4 && Number(exponent) < SHORTEST_PLAIN_DIGITS;
  return isPlain ? String(size) : mantissa + power('e', Number(exponent), 2);
}

function power(letter: string, exponent: number, least: number): string {
  return letter + (exponent < 0 ? '-' : '+') + String(Math.abs(exponent)).padStart(least, '0');
}

/** `size` is `mantissa * 2 ** exponent`, as its bits have them. */
function partsOf(size: number): [mantissa: bigint, exponent: number] {
  const [bits] = new BigUint64Array(Float64Array.of(size).buffer);
  const biased = Number(bits >> FRACTION_BITS);
  const fraction = BigInt.asUintN(Number(FRACTION_BITS), bits);
  return biased === 0 ? [fraction, -1074] : [fraction | (1n << FRACTION_BITS), biased - 1075];
}

/** As `0x1.8p+00`. Ties round to even. */
function hexadecimal(size: number, precision: number | undefined): string {
  let [mantissa, exponent] = partsOf(size);
  const spare = Number(FRACTION_BITS) + 1 - mantissa.toString(2).length;
  mantissa <<= BigInt(spare);
  exponent = size === 0 ? 0 : exponent - spare + Number(FRACTION_BITS);
  const dropped = FRACTION_BITS - 4n * BigInt(precision ?? 13);
  if (dropped > 0) {
    const odd = (mantissa >> dropped) & 1n;
    mantissa = ((mantissa + (1n << (dropped - 1n)) - 1n + odd) >> dropped) << dropped;
    if (mantissa >> (FRACTION_BITS + 1n)) [mantissa, exponent] = [mantissa >> 1n, exponent + 1];
  }
  const digits = hex(mantissa, 14);
  const fraction = digits
    .slice(1)
    .replace(/0+$/, '')
    .padEnd(precision ?? 0, '0');
  return `0x${digits[0]}${fraction && `.${fraction}`}${power('p', exponent, 2)}`;
}

/** The flag `#`: always a point, and for `%g` and `%x` the zeros that fill the precision. Go counts the x of 0x as a digit. */
function withPoint(digits: string, { verb, precision = SHORTEST_PLAIN_DIGITS }: Spec): string {
  const [mantissa, exponent = ''] = digits.split(/^x$/i.test(verb) ? /(?=p)/ : /(?=e)/);
  const significant = mantissa === '0' ? 1 : mantissa.replace('.', '').replace(/^0+/, '').length;
  const missing = 'vgGx'.includes(verb) ? Math.max(precision - significant, 0) : 0;
  return `${mantissa}${mantissa.includes('.') ? '' : '.'}${'0'.repeat(missing)}${exponent}`;
}
