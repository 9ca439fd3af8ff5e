/** The values of string and number literals. */

import { Fault } from '../../base/fault.js';
import { type Message, type Suggestion, say, term } from '../../base/message.js';
import { escapeCharacter, MAX_INT_DIGITS } from '../../semantics/operations/print.js';
import type { Value } from '../../semantics/values/object.js';
import { Float, int } from '../../semantics/values/types.js';

export function syntaxError(detail: Message, offset: number, suggestions: Suggestion[] = []): Fault {
  return new Fault('syntax', detail, { offset, suggestions, exception: 'TemplateSyntaxError' });
}

const DIGITS = '\\d+(?:_\\d+)*';
export const FLOAT = new RegExp(`(?<!\\.)${DIGITS}(?:(?:\\.${DIGITS})?e[+-]?${DIGITS}|\\.${DIGITS})`, 'iy');
export const INTEGER = /0b(?:_?[01]+)+|0o(?:_?[0-7]+)+|0x(?:_?[\da-f]+)+|[1-9]\d*(?:_\d+)*|0+(?:_0+)*/iy;

/** `text` is a match of `FLOAT`. */
export function floatValue(text: string): Value {
  return new Float(Number(text.replaceAll('_', '')));
}

/** `text` is a match of `INTEGER`. Fails with `syntax` if it is longer than Python reads. */
export function integerValue(text: string, at: number): Value {
  const digits = text.replaceAll('_', '');
  if (digits.length > MAX_INT_DIGITS)
    throw syntaxError(say`an integer may have at most ${term(MAX_INT_DIGITS)} digits`, at);
  return int(BigInt(digits));
}

const ESCAPE = /\\(?:([0-7]{1,3})|(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8})|(N\{[^}\\]+\})|(.))/gsu;
const SIMPLE_ESCAPES = new Map(
  Object.entries({ a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v', '\n': '' }),
);

/** Decodes what stands between the quotes, as Python's `unicode-escape` does. `at` is where that begins. */
export function stringValue(text: string, at: number): string {
  if (!text.includes('\\')) return text;
  return text.replace(
    ESCAPE,
    (whole, octal: string, hex: string, named: string, char: string, index: number) => {
      const offset = at + index;
      if (named) throw new Fault('unsupported', say`a \\N{...} escape is not supported; use \\u`, { offset });
      if (char) return characterEscape(char, offset);
      const code = octal ? Number.parseInt(octal, 8) : Number.parseInt(hex.slice(1), 16);
      if (code > 0x10ffff) throw syntaxError(say`${whole} is not a Unicode character`, offset);
      return String.fromCodePoint(code);
    },
  );
}

function characterEscape(char: string, offset: number): string {
  if ('xuUN'.includes(char)) {
    throw syntaxError(say`incomplete \\${char} escape in a string; write \\\\ for a backslash`, offset);
  }
  if ('\\\'"'.includes(char)) return char;
  if (char < '\x80') return SIMPLE_ESCAPES.get(char) ?? `\\${char}`;
  // Jinja's `Lexer.wrap` first spells `é` as `\xe9`, so a backslash before it escapes that one.
  return escapeCharacter(char);
}
