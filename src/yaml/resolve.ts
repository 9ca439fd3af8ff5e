/** The types that PyYAML gives to plain scalars (YAML 1.1, more or less), and their values. */
import { say } from '../base/message.js';
import { toFloat, toInt } from '../semantics/operations/convert.js';
import { valueError } from '../semantics/values/exceptions.js';
import type { Value } from '../semantics/values/object.js';
import { Float, int } from '../semantics/values/types.js';

const WORDS = new Map([
  ['', 'null'],
  ['~', 'null'],
  ['<<', 'merge'],
  ['=', 'value'],
]);
const BOOLS = new Map([
  ['yes', true],
  ['true', true],
  ['on', true],
  ['no', false],
  ['false', false],
  ['off', false],
]);
for (const word of ['null', ...BOOLS.keys()]) {
  for (const spelling of [word, word[0].toUpperCase() + word.slice(1), word.toUpperCase()]) {
    WORDS.set(spelling, word === 'null' ? 'null' : 'bool');
  }
}

/** For each first letter, a bit for each second one. Both count modulo 32, and so in either case. */
const SECOND_LETTERS = new Int32Array(32);
for (const word of WORDS.keys()) SECOND_LETTERS[word.charCodeAt(0) & 0x1f] |= 1 << word.charCodeAt(1);

// Python's `$` also matches before a last line feed.
const INT = /^[-+]?(?:0b[01_]+|0[0-7_]*|0x[\da-fA-F_]+|[1-9][\d_]*(?::[0-5]?\d)*)\n?$/;
const FLOAT =
  /^(?:(?:[-+]?\d[\d_]*\.|\.\d)[\d_]*(?:[eE][-+]\d+)?|[-+]?\d[\d_]*(?::[0-5]?\d)+\.[\d_]*|[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN))\n?$/;
const TIMESTAMP =
  /^\d{4}-(?:\d\d-\d\d|\d\d?-\d\d?(?:[Tt]|[ \t]+)\d\d?:\d\d:\d\d(?:\.\d*)?(?:[ \t]*(?:Z|[-+]\d\d?(?::\d\d)?))?)\n?$/;

/** The tag of a scalar that has neither quotes nor a tag of its own. */
export function resolveTag(text: string): string {
  if (text === '') return 'null';
  const first = text.charCodeAt(0);
  if (first > 0x39) {
    if (text.length > 6 || (text.length > 2 && !mayBeWord(first, text.charCodeAt(1)))) return 'str';
    return WORDS.get(text.endsWith('\n') ? text.slice(0, -1) : text) ?? 'str';
  }
  if (first < 0x2b || first === 0x2f) return 'str';
  if (INT.test(text)) return 'int';
  if (FLOAT.test(text)) return 'float';
  return TIMESTAMP.test(text) ? 'timestamp' : 'str';
}

/** Whether one of `WORDS` starts with these letters. It spares most keys the making of a hash. */
function mayBeWord(first: number, second: number): boolean {
  return (SECOND_LETTERS[first & 0x1f] & (1 << second)) !== 0;
}

/** These three fail with a ValueError for text that an explicit tag has put under the wrong type. */
export function readBool(text: string): boolean {
  const value = BOOLS.get(text.toLowerCase());
  if (value === undefined) throw valueError(say`not a bool`);
  return value;
}

export function readInt(text: string): Value {
  if (/^[1-9]\d{0,14}$/.test(text)) return Number(text);
  const [negative, digits] = splitSign(text);
  const part = (written: string, base: number): bigint => BigInt(toInt(written, base) as number | bigint);
  let value: bigint;
  if (/^0[bx]/.test(digits)) value = part(digits.slice(2), digits[1] === 'b' ? 2 : 16);
  else if (digits.startsWith('0')) value = part(digits, 8);
  else
    value = sexagesimals(digits, MAX_INT_PLACES).reduce((sum, written) => sum * 60n + part(written, 10), 0n);
  return int(negative ? -value : value);
}

export function readFloat(text: string): Float {
  const [negative, digits] = splitSign(text.toLowerCase());
  if (digits === '.nan') return new Float(Number.NaN);
  const parts =
    digits === '.inf'
      ? [Infinity]
      : sexagesimals(digits, MAX_FLOAT_PLACES).map((part) => toFloat(part).value);
  const value = parts.reverse().reduce((sum, part, place) => sum + part * Number(60n ** BigInt(place)));
  return new Float(negative ? -value : value);
}

/** SaltYamlSafeLoader.construct_scalar: `0644` is 644, so that file modes survive. `-010` stays octal. */
export function withoutOctal(text: string): string {
  return text.startsWith('0') && !/^0[bx]/.test(text) ? text.replace(/^0+/, '') || '0' : text;
}

function splitSign(text: string): [negative: boolean, digits: string] {
  const bare = text.replaceAll('_', '');
  return [bare.startsWith('-'), bare.replace(/^[-+]/, '')];
}

/** Past these many places in base 60, Python cannot print the int, or hold the float. */
const MAX_INT_PLACES = 2500;
const MAX_FLOAT_PLACES = 174;

function sexagesimals(digits: string, most: number): string[] {
  const parts = digits.split(':');
  if (parts.length > most) throw valueError(say`the number is too long`);
  return parts;
}
