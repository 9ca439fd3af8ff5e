import type { Place } from '../../base/fault.js';
import { BOM, type Extent, Lines } from '../../base/lines.js';
import { lastAtOrBefore } from '../../base/sorted.js';
import { tokenEnd } from '../../base/spans.js';
import type { Value } from '../../semantics/values/object.js';

/** A stretch of output, and what wrote it. */
export interface Segment extends Extent {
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
    return this.segments[lastAtOrBefore(this.segments, offset, startOf)];
  }

  /** The place of the token at `offset`. */
  placeAt(offset: number): Place | undefined {
    return this.placeOf({ start: offset, end: tokenEnd(this.text, offset) });
  }

  /**
   * The span that wrote a stretch of the text. It is exact in the template's own text, and takes in all of a tag
   * that wrote a part. It is `literal` if one run of the template's own text has all of it.
   */
  placeOf({ start, end }: Extent): Place | undefined {
    const first = this.segmentAt(start);
    if (!first) return undefined;
    const head = this.placeIn(first, start, end);
    if (end <= first.end) return head;
    const tail = this.placeIn(this.segmentAt(end - 1) as Segment, start, end);
    // A macro or an include may have written the rest, from anywhere.
    const { endLine, endColumn } = endsAfter(tail, head) ? tail : head;
    return { ...head, endLine, endColumn, literal: false };
  }

  /** The place of that part of a stretch which lies in `segment`. */
  private placeIn(segment: Segment, start: number, end: number): Place {
    const { place } = segment;
    if (segment.value !== undefined) return place.literal ? { ...place, literal: false } : place;
    const from = Math.max(Math.min(start, segment.end - 1), segment.start);
    const { line, column } = this.positionIn(segment, from);
    const to = this.positionIn(segment, start < segment.end ? Math.min(end, segment.end) : from);
    const literal = start < segment.end;
    return { ...place, line, column, endLine: to.line, endColumn: to.column, literal };
  }

  private positionIn({ start, place }: Segment, offset: number): { line: number; column: number } {
    const column = place.column ?? 1;
    // An included file brings its byte order mark into the middle of the text.
    const hasMark = this.text[start] === BOM && place.line === 1 && column === 1 && offset > start;
    const from = this.lines.positionOf(hasMark ? start + 1 : start);
    const to = this.lines.positionOf(offset);
    if (to.line === from.line) return { line: place.line, column: column + to.column - from.column };
    return { line: place.line + to.line - from.line, column: to.column };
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
    const { segments } = this;
    return segments.slice(
      lastAtOrBefore(segments, from, startOf),
      lastAtOrBefore(segments, to - 1, startOf) + 1,
    );
  }

  /** The segments of a stretch of the text, moved by `shift`. */
  slice(from: number, to: number, shift: number): Segment[] {
    return this.within(from, to).map((segment) => {
      const start = Math.max(segment.start, from);
      const place = this.placeIn(segment, from, to);
      return { ...segment, place, start: start + shift, end: Math.min(segment.end, to) + shift };
    });
  }
}

function startOf({ start }: Segment): number {
  return start;
}

function endsAfter(tail: Place, head: Place): boolean {
  if (tail.file !== head.file || tail.inPillar !== head.inPillar) return false;
  const lines = (tail.endLine ?? 0) - (head.endLine ?? 0);
  return lines > 0 || (lines === 0 && (tail.endColumn ?? 0) > (head.endColumn ?? 0));
}
