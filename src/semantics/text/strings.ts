/** Python's str operations on JavaScript strings. Lengths and positions count code points. */

import { checkSize, spend } from '../../base/limits.js';
import { say } from '../../base/message.js';
import { valueError } from '../values/exceptions.js';
import { textLength } from './positions.js';

export { decode, encode } from './codec.js';
export { sliceText, textLength } from './positions.js';

/** What `str.isspace` and the regex `\s` accept, as the inside of a character class. */
export const WHITESPACE =
  '\\t-\\r\\x1c-\\x20\\x85\\xa0\\u1680\\u2000-\\u200a\\u2028\\u2029\\u202f\\u205f\\u3000';

const SPACES =
  '\t\n\v\f\r\x1c\x1d\x1e\x1f \x85\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000';
/** From this length on, V8's own comparison repays the call. */
const LONG_TEXT = 64;
const SURROGATE = /[\ud800-\udfff]/;
const LINE_BREAK = new RegExp(`(\\r\\n|[\\n-\\r${'\\x1c-\\x1e'}\\x85\\u2028\\u2029])`);

/** Whether JavaScript's positions in `text` may differ from Python's. */
export function hasSurrogates(text: string): boolean {
  return SURROGATE.test(text);
}

export function codePoints(text: string): string[] {
  return hasSurrogates(text) ? Array.from(text) : text.split('');
}

/** Orders by code point. JavaScript's `<` would put an emoji before U+FFFD. */
export function compareText(a: string, b: string): number {
  const shared = Math.min(a.length, b.length);
  if (shared > LONG_TEXT && !hasSurrogates(a) && !hasSurrogates(b)) return a < b ? -1 : Number(a > b);
  for (let index = 0; index < shared; index++) {
    if (a.charCodeAt(index) !== b.charCodeAt(index)) {
      return (a.codePointAt(index) as number) - (b.codePointAt(index) as number);
    }
  }
  return a.length - b.length;
}

export function lstrip(text: string, chars: string | null = null): string {
  return trim(text, chars ?? SPACES, true, false);
}

export function rstrip(text: string, chars: string | null = null): string {
  return trim(text, chars ?? SPACES, false, true);
}

export function strip(text: string, chars: string | null = null): string {
  return trim(text, chars ?? SPACES, true, true);
}

function trim(text: string, chars: string, left: boolean, right: boolean): string {
  const wide = chars !== SPACES && hasSurrogates(chars);
  const characters = wide ? Array.from(text) : text;
  let start = 0;
  let stop = characters.length;
  while (left && start < stop && chars.includes(characters[start])) start++;
  while (right && stop > start && chars.includes(characters[stop - 1])) stop--;
  const kept = characters.slice(start, stop);
  return typeof kept === 'string' ? kept : kept.join('');
}

/** Python's `str.split`. Without a separator it splits at runs of `spaces`. */
export function split(text: string, separator: string | null = null, most = -1, spaces = SPACES): string[] {
  if (separator === '') throw valueError(say`empty separator`);
  const parts = separator === null ? words(text, most, spaces) : splitAt(text, separator);
  spend(parts.length);
  if (separator === null || most < 0 || parts.length <= most + 1) return parts;
  return [...parts.slice(0, most), parts.slice(most).join(separator)];
}

/** For a `separator` that is not empty. JavaScript's `split` leaves compiled code, which short texts do not repay. */
export function splitAt(text: string, separator: string): string[] {
  const first = text.indexOf(separator);
  if (first < 0) return [text];
  const parts: string[] = [];
  let from = 0;
  for (let at = first; at >= 0; at = text.indexOf(separator, from)) {
    parts.push(text.slice(from, at));
    from = at + separator.length;
  }
  parts.push(text.slice(from));
  return parts;
}

function words(text: string, most: number, spaces: string): string[] {
  const found: string[] = [];
  for (let at = 0; at < text.length; at++) {
    if (spaces.includes(text[at])) continue;
    const start = at;
    if (found.length === most) at = text.length;
    while (at < text.length && !spaces.includes(text[at])) at++;
    found.push(text.slice(start, at));
  }
  return found;
}

export function rsplit(text: string, separator: string | null = null, most = -1, spaces = SPACES): string[] {
  const mirror = (part: string): string => part.split('').reverse().join('');
  return split(mirror(text), separator && mirror(separator), most, spaces)
    .map(mirror)
    .reverse();
}

/** Python's `str.splitlines`. `lineBreak` captures each break. */
export function splitlines(text: string, keepEnds = false, lineBreak = LINE_BREAK): string[] {
  const parts = text.split(lineBreak);
  spend(parts.length);
  const lines: string[] = [];
  for (let i = 0; i + 1 < parts.length; i += 2) lines.push(keepEnds ? parts[i] + parts[i + 1] : parts[i]);
  const last = parts[parts.length - 1];
  if (last !== '') lines.push(last);
  return lines;
}

/** Python's `str.replace`. A negative `count` replaces all. */
export function replace(text: string, old: string, replacement: string, count = -1): string {
  const parts = old === '' ? ['', ...codePoints(text), ''] : splitAt(text, old);
  if (count < 0 || count >= parts.length - 1) return join(replacement, parts);
  return join(replacement, [...parts.slice(0, count), parts.slice(count).join(old)]);
}

/** Python's `separator.join(parts)`, within the size limit. */
export function join(separator: string, parts: readonly string[]): string {
  spend(parts.length);
  checkSize(parts.reduce((size, part) => size + part.length + separator.length, -separator.length));
  return parts.join(separator);
}

/** Python's `text * count`, within the size limit. */
export function repeat(text: string, count: number): string {
  if (count <= 0 || text === '') return '';
  checkSize(text.length * count);
  return text.repeat(count);
}

/** What `text` lacks to be `width` long. */
function padding(text: string, width: number, fill: string): string {
  checkSize(width);
  return repeat(fill, width - textLength(text));
}

export function ljust(text: string, width: number, fill = ' '): string {
  return text + padding(text, width, fill);
}

export function rjust(text: string, width: number, fill = ' '): string {
  return padding(text, width, fill) + text;
}

/** Python's `str.center`, which puts an odd space on the left only if the width is odd too. */
export function center(text: string, width: number, fill = ' '): string {
  const margin = width - textLength(text);
  if (margin <= 0) return text;
  const left = Math.floor(margin / 2) + (margin & width & 1);
  return ljust(repeat(fill, left) + text, width, fill);
}

export function expandTabs(text: string, size = 8): string {
  let expanded = '';
  let column = 0;
  for (const part of text.split(/([\t\n\r])/)) {
    const piece = part === '\t' ? repeat(' ', size > 0 ? size - (column % size) : 0) : part;
    column = part === '\n' || part === '\r' ? 0 : column + textLength(piece);
    expanded += piece;
    checkSize(expanded.length);
  }
  return expanded;
}

export function isIdentifier(text: string): boolean {
  return /^[_\p{XID_Start}]/u.test(text) && !/\P{XID_Continue}/u.test(text);
}

/** Python's `\w`, for use inside a character class with the `u` flag. */
export const WORD = '\\p{L}\\p{N}_';
