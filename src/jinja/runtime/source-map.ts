import type { Place } from '../../base/fault.js';
import type { Value } from '../../python/values/object.js';
import { lastAtOrBefore } from './template.js';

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
  constructor(
    readonly text: string,
    readonly segments: readonly Segment[],
  ) {}

  segmentAt(offset: number): Segment | undefined {
    return this.segments[lastAtOrBefore(this.segments, offset, ({ start }) => start)];
  }

  placeAt(offset: number): Place | undefined {
    const segment = this.segmentAt(offset);
    if (!segment || segment.value !== undefined) return segment?.place;
    const { start, end, place } = segment;
    const lines = this.text.slice(start, Math.min(offset, end - 1)).split('\n');
    const column = (lines.length > 1 ? 1 : (place.column ?? 1)) + lines[lines.length - 1].length;
    return { ...place, line: place.line + lines.length - 1, column };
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

  private slice(from: number, to: number, shift: number): Segment[] {
    return this.within(from, to).map((segment) => {
      const start = Math.max(segment.start, from);
      const place = this.placeAt(start) ?? segment.place;
      return { ...segment, place, start: start + shift, end: Math.min(segment.end, to) + shift };
    });
  }
}
