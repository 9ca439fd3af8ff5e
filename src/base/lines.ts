import { lastAtOrBefore } from './sorted.js';

/** Finds the lines of a text. It reads the text once, on first use, however many places are looked up. */
export class Lines {
  private known: number[] | undefined;

  constructor(readonly text: string) {}

  private get starts(): number[] {
    this.known ??= [0, ...Array.from(this.text.matchAll(/\n/g), (match) => match.index + 1)];
    return this.known;
  }

  /** Both count from 1. */
  positionOf(offset: number): { line: number; column: number } {
    const index = lastAtOrBefore(this.starts, offset, (start) => start);
    return { line: index + 1, column: offset - this.starts[index] + 1 };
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
