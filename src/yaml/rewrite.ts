/** A text with some stretches replaced, from left to right, that can lead offsets back to the original. */
export class Rewrite {
  private readonly parts: string[] = [];
  private copied = 0;
  private length = 0;
  /** Where each unchanged stretch starts, in the result and in the original. */
  private readonly starts = [0];
  private readonly origins = [0];
  /** Where each but the last ends in the original. */
  private readonly ends: number[] = [];

  constructor(private readonly original: string) {}

  /** Returns the offset of `text` in the result. */
  replace(start: number, end: number, text: string): number {
    this.parts.push(this.original.slice(this.copied, start), text);
    const offset = this.length + start - this.copied;
    this.length = offset + text.length;
    this.copied = end;
    this.starts.push(this.length);
    this.origins.push(end);
    this.ends.push(start);
    return offset;
  }

  /** The result, for the original up to `end`. */
  result(end: number): string {
    return this.parts.join('') + this.original.slice(this.copied, end);
  }

  /** An offset inside a replacement leads to the start of what it replaced. */
  origin(offset: number): number {
    let low = 0;
    for (let high = this.starts.length - 1; low < high; ) {
      const middle = (low + high + 1) >> 1;
      if (this.starts[middle] <= offset) low = middle;
      else high = middle - 1;
    }
    const origin = this.origins[low] + offset - this.starts[low];
    return Math.min(origin, this.ends[low] ?? this.original.length);
  }
}
