/** The way between the editor's offsets and the server's lines and columns. */
import type { Line, Text } from '@codemirror/state';

export interface Span {
  readonly line?: number;
  readonly column?: number;
  readonly end_line?: number;
  readonly end_column?: number;
}

/** The text may have become shorter since the number was given. */
export function lineAt(text: Text, number = 1): Line {
  return text.line(Math.min(Math.max(number, 1), text.lines));
}

/** Columns leave out a byte order mark. */
function startOf(line: Line): number {
  return line.from === 0 && line.text.startsWith('\ufeff') ? 1 : line.from;
}

export function offsetAt(text: Text, number?: number, column = 1): number {
  const line = lineAt(text, number);
  return Math.min(startOf(line) + column - 1, line.to);
}

export function rangeOf(text: Text, span: Span): { from: number; to: number } {
  return { from: offsetAt(text, span.line, span.column), to: offsetAt(text, span.end_line, span.end_column) };
}

export function positionAt(text: Text, offset: number): { line: number; column: number } {
  const line = text.lineAt(offset);
  return { line: line.number, column: Math.max(offset - startOf(line), 0) + 1 };
}
