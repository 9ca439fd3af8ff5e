/**
 * A Go string is bytes: `len`, `index`, `slice` and the order of strings all go by them. So inside this layer a string
 * has one character for each byte of its UTF-8, and is converted on the way in and out.
 */

import { isUtf8 } from 'node:buffer';
import { unsupported } from '../base/fault.js';
import { spend } from '../base/limits.js';
import { say } from '../base/message.js';

const MAX_RUNE = 0x10ffff;
const REPLACEMENT = 0xfffd;
const BYTES_PER_STEP = 64;
const NOT_ASCII = /[\x80-\uffff]/;

/** One well-formed sequence of UTF-8, or else a single byte, which is how Go steps through a string. */
const RUNE =
  /[\xc2-\xdf][\x80-\xbf]|(?:\xe0[\xa0-\xbf]|\xed[\x80-\x9f]|[\xe1-\xec\xee\xef][\x80-\xbf])[\x80-\xbf]|(?:\xf0[\x90-\xbf]|[\xf1-\xf3][\x80-\xbf]|\xf4[\x80-\x8f])[\x80-\xbf]{2}|./gs;

export function isAscii(text: string): boolean {
  spend(Math.floor(text.length / BYTES_PER_STEP));
  return !NOT_ASCII.test(text);
}

export function bytesOf(text: string): string {
  return isAscii(text) ? text : Buffer.from(text).toString('latin1');
}

/** Nothing, if the bytes are not UTF-8. */
export function decoded(bytes: string): string | undefined {
  if (isAscii(bytes)) return bytes;
  const data = Buffer.from(bytes, 'latin1');
  return isUtf8(data) ? data.toString() : undefined;
}

export function notText(): Error {
  return unsupported(say`these bytes are not UTF-8 text, as happens when slice cuts a character in two`);
}

/** The bytes of each character. */
export function runesOf(bytes: string): string[] {
  spend(bytes.length);
  return bytes.match(RUNE) ?? [];
}

export function runeCount(bytes: string): number {
  return isAscii(bytes) ? bytes.length : runesOf(bytes).length;
}

/** The code point of one of `runesOf`. */
export function codeOf(rune: string): number {
  return decoded(rune)?.codePointAt(0) ?? REPLACEMENT;
}

export function isValidRune(code: number): boolean {
  return code >= 0 && code <= MAX_RUNE && (code < 0xd800 || code > 0xdfff);
}

export function runeBytes(code: number): string {
  return bytesOf(String.fromCodePoint(isValidRune(code) ? code : REPLACEMENT));
}

/** Go's `unicode.IsPrint`. */
export function isPrint(code: number): boolean {
  return isValidRune(code) && /[\p{L}\p{M}\p{N}\p{P}\p{S} ]/u.test(String.fromCodePoint(code));
}

export function hex(code: number | bigint, width: number): string {
  return code.toString(16).padStart(width, '0');
}
