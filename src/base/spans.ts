/** What can be done with the span of a Place. */
import type { Place } from './fault.js';
import { Lines } from './lines.js';

/** One file often has many faults, and its lines need finding only once. */
let lastRead: Lines | undefined;

export function linesOf(source: string): Lines {
  if (lastRead?.text !== source) lastRead = new Lines(source);
  return lastRead;
}

/** The file's text in the span, with `\n` for every line ending. It may be secret. */
export function spannedText(place: Place): string | undefined {
  const { line, column, endLine, endColumn } = place;
  const source = place.source ?? place.secretSource;
  if (source === undefined || !column || !endLine || !endColumn) return undefined;
  const lines = linesOf(source);
  return source.slice(lines.startOf(line) + column - 1, lines.startOf(endLine) + endColumn - 1);
}

/** A word, a string on one line, a tag's delimiter, or else one character. */
const TOKEN = /[\p{L}\p{N}_]+|'[^'\n]*'|"[^"\n]*"|\{[{%#]|[}%#]\}|\S/uy;

/** The end of the token at `offset`, for a parser's fault that knows only where it stopped. */
export function tokenEnd(text: string, offset: number): number {
  TOKEN.lastIndex = offset;
  return TOKEN.test(text) ? TOKEN.lastIndex : offset;
}
