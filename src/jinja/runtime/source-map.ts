import type { Place } from '../../base/fault.js';
import { Lines } from '../../base/lines.js';
import { lastAtOrBefore } from '../../base/sorted.js';
import type { Value } from '../../semantics/values/object.js';

/** A stretch of output, and what wrote it. */
export interface Segment {
  readonly start: number;
  readonly end: number;
  readonly place: Place;
  /** What an expression gave. The template's own text has none. */
  readonly value?: Value;
  /** The dict or list that the text was made from, by printing or by a filter that serializes. */
  readonly data?: Value;
}

/** Rendered text, with the template's place for each of its characters. */
export class SourceMap {
  private readonly lines: Lines;

  constructor(
    readonly text: string,
    readonly segments: readonly Segment[],
  ) {
    this.lines = new Lines(text);
  }

  segmentAt(offset: number): Segment | undefined {
    return this.segments[lastAtOrBefore(this.segments, offset, ({ start }) => start)];
  }

  placeAt(offset: number): Place | undefined {
    const segment = this.segmentAt(offset);
    if (!segment || segment.value !== undefined) return segment?.place;
    const { start, end, place } = segment;
    const from = this.lines.positionOf(start);
    const to = this.lines.positionOf(Math.max(Math.min(offset, end - 1), start));
    const column = to.line > from.line ? to.column : (place.column ?? 1) + to.column - from.column;
    return { ...place, line: place.line + to.line - from.line, column };
  }

  /** The map of `text`, if that has the same lines but for their white space, as after `indent` or `trim`. */
  respaced(text: string): SourceMap | undefined {
    const [before, after] = [this.text, text].map((whole) => [...whole.matchAll(/\S(?:.*\S)?/g)]);
    if (before.length !== after.length || before.some((line, i) => line[0] !== after[i][0])) return undefined;
    const segments = before.flatMap((line, i) =>
      this.slice(line.index, line.index + line[0].length, after[i].index - line.index),
    );
    return new SourceMap(text, segments);
  }

  /** The segments that overlap a stretch of the text. */
  within(from: number, to: number): Segment[] {
    const [first, last] = [from, to - 1].map((offset) =>
      lastAtOrBefore(this.segments, offset, ({ start }) => start),
    );
    return this.segments.slice(first, last + 1);
  }

  /** The segments of a stretch of the text, moved by `shift`. */
  slice(from: number, to: number, shift: number): Segment[] {
    return this.within(from, to).map((segment) => {
      const start = Math.max(segment.start, from);
      const place = this.placeAt(start) ?? segment.place;
      return { ...segment, place, start: start + shift, end: Math.min(segment.end, to) + shift };
    });
  }
}
