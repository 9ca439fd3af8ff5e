import { lastAtOrBefore } from './sorted.js';

/** A stretch of a text, in UTF-16 units. `end` is just past it. */
export interface Extent {
  readonly start: number;
  readonly end: number;
}

export const BOM = '\ufeff';

const BREAK = /\r\n?|\n/g;

/** Finds the lines of a text. It reads the text once, on first use, however many places are looked up. */
export class Lines {
  private known: number[] | undefined;

  constructor(readonly text: string) {}

  private get starts(): number[] {
    if (this.known) return this.known;
    this.known = [0];
    for (BREAK.lastIndex = 0; BREAK.test(this.text); ) this.known.push(BREAK.lastIndex);
    return this.known;
  }

  /** Both count from 1. A byte order mark has no column of its own, since no editor shows it. */
  positionOf(offset: number): { line: number; column: number } {
    const index = lastAtOrBefore(this.starts, offset, (start) => start);
    return { line: index + 1, column: Math.max(offset - this.startOf(index + 1), 0) + 1 };
  }

  /** The offset of column 1 of line `number`. */
  startOf(number: number): number {
    if (number === 1) return this.text.startsWith(BOM) ? 1 : 0;
    return this.starts[number - 1] ?? this.text.length;
  }

  /** A final line break does not start another line. */
  get count(): number {
    return this.starts.length - (this.text.endsWith('\n') ? 1 : 0);
  }

  /** Line `number` without its line break. Empty past the end. */
  line(number: number): string {
    const { starts, text } = this;
    return text.slice(starts[number - 1] ?? text.length, (starts[number] ?? text.length + 1) - 1);
  }
}
