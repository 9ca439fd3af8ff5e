import type { Place } from '../../base/fault.js';
import type { Position, Range } from './question.js';

export function rangeOfPlace({
  line,
  column = 1,
  endLine = line,
  endColumn = column,
}: Omit<Place, 'file'>): Range {
  return { start: { line, column }, end: { line: endLine, column: endColumn } };
}

/** Negative if `a` comes first. */
export function compare(a: Position, b: Position): number {
  return a.line - b.line || a.column - b.column;
}

/** Whether the character at `position` lies in the range. */
export function holds({ start, end }: Range, position: Position): boolean {
  return compare(start, position) <= 0 && compare(position, end) < 0;
}

export function isInside(inner: Range, outer: Range): boolean {
  return compare(outer.start, inner.start) <= 0 && compare(inner.end, outer.end) <= 0;
}

/** Also if they only touch. */
export function meet(a: Range, b: Range): boolean {
  return compare(a.start, b.end) <= 0 && compare(b.start, a.end) <= 0;
}
