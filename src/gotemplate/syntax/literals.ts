/** Go's constants: strings, characters and numbers. */
import { say } from '../../base/message.js';
import { bytesOf, isValidRune, runeBytes } from '../bytes.js';
import { Complex, fitsInt } from '../values.js';
import type { Token } from './lexer.js';
import { syntaxError, type Term } from './nodes.js';

const ESCAPE = /\\(?:x[\da-fA-F]{2}|[0-7]{3}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|.)/gs;
const ESCAPED = '\x07\b\f\n\r\t\v\\';
const ESCAPE_LETTERS = 'abfnrtv\\';

const INTEGER = /^([-+]?)(0x[\da-f]+|0o?[0-7]+|0b[01]+|0|[1-9]\d*)$/i;
const DECIMAL = /^[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?$/i;
const HEXADECIMAL = /^([-+]?)0x(?=\.?[\da-f])([\da-f]*)(?:\.([\da-f]*))?p([-+]?\d+)$/i;
/** No constant that fits 64 bits needs more, and converting a long one is slow. */
const LONGEST_NUMBER = 2000;

/** The bytes of a string in double quotes or backquotes. */
export function stringOf(token: Token): string {
  const inner = bytesOf(token.text.slice(1, -1));
  if (token.text[0] === '`') return inner.replaceAll('\r', '');
  return inner.replace(ESCAPE, (sequence) => {
    const code = escapedCode(sequence, token);
    return /u/i.test(sequence[1]) ? runeBytes(code) : String.fromCharCode(code);
  });
}

/** A character constant is the int of its code point. */
export function characterOf(token: Token): bigint {
  const inner = token.text.slice(1, -1);
  if (inner.match(ESCAPE)?.[0] === inner) return BigInt(escapedCode(inner, token));
  if ([...inner].length === 1) return BigInt(inner.codePointAt(0) ?? 0);
  throw syntaxError(say`single quotes hold one character. Put a string in double quotes`, token.at);
}

function escapedCode(sequence: string, { text, at }: Token): number {
  const [, letter] = sequence;
  if (sequence.length === 2) {
    const known = letter === text[0] ? letter : ESCAPED[ESCAPE_LETTERS.indexOf(letter)];
    if (known) return known.charCodeAt(0);
  } else if (/\d/.test(letter)) {
    if (letter < '4') return Number.parseInt(sequence.slice(1), 8);
  } else {
    const code = Number.parseInt(sequence.slice(2), 16);
    if (isValidRune(code)) return code;
  }
  throw syntaxError(
    say`this has an escape that Go does not know. A string in backquotes keeps its backslashes`,
    at,
  );
}

/** The spelling gives the type: 1 is an int, 1.0 and 1e3 are floats, and 1i is complex. */
export function numberOf({ text, at }: Token): Term {
  const plain = text.length > LONGEST_NUMBER ? '' : withoutUnderscores(text);
  const whole = integerIn(plain);
  // Go's test for a hexadecimal int overlooks a sign, so -0x1e is a float for its `e`.
  const looksFloat = /[.ep]/i.test(text) && !/^0x[^p]*$/i.test(text);
  if (whole === undefined) {
    const value = text.endsWith('i') ? complexIn(plain) : looksFloat ? floatIn(plain) : undefined;
    if (value !== undefined) return { type: 'constant', at, value };
  } else if (fitsInt(whole)) return { type: 'constant', at, value: looksFloat ? Number(whole) : whole };
  else if (/^\d/.test(text) && whole < 2n ** 64n) return { type: 'overflow', at };
  throw syntaxError(say`this is not a number, or is too large for one`, at);
}

/** One underscore may stand between digits, or after a prefix such as 0x. Any other stays, and spoils the number. */
function withoutUnderscores(text: string): string {
  return text.replace(/x/i.test(text) ? /(?<=[\da-fx])_(?=[\da-f])/gi : /(?<=[\dob])_(?=\d)/gi, '');
}

function integerIn(text: string): bigint | undefined {
  const [, sign, digits] = INTEGER.exec(text) ?? [];
  if (digits === undefined) return undefined;
  const size = BigInt(digits.replace(/^0(?=\d)/, '0o'));
  return sign === '-' ? -size : size;
}

function floatIn(text: string): number | undefined {
  const value = DECIMAL.test(text) ? Number(text) : hexadecimalIn(text);
  return Number.isFinite(value) ? value : undefined;
}

/** It goes through its exact decimal form, so that it is rounded only once. */
function hexadecimalIn(text: string): number {
  const [, sign, whole, fraction = '', power] = HEXADECIMAL.exec(text) ?? [];
  if (power === undefined) return Number.NaN;
  const reach = 8 * LONGEST_NUMBER;
  const exponent = BigInt(Math.max(-reach, Math.min(reach, Number(power) - 4 * fraction.length)));
  const digits = BigInt(`0x${whole}${fraction}`);
  return Number(sign + (exponent < 0 ? `${digits * 5n ** -exponent}e${exponent}` : digits << exponent));
}

function complexIn(text: string): Complex | undefined {
  const [first, second, ...more] = text.slice(0, -1).split(/(?<![ep])(?=[-+])/i);
  const [real, imaginary] = second === undefined ? [0, floatIn(first)] : [floatIn(first), floatIn(second)];
  return real === undefined || imaginary === undefined || more.length > 0
    ? undefined
    : new Complex(real, imaginary);
}
