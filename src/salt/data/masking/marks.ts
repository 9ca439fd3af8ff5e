import type { Span } from './needles.js';

export const MASKED = '***';

/** More would make a line hard to read. */
const MOST_KEYS = 3;
const ONE_LINE = /^\S[^\n]*$/;

/** A stretch of a text that is hidden. */
export interface Mark {
  readonly start: number;
  readonly end: number;
  /** The pillar's keys that went into it. None if they are not all known. */
  readonly keys: readonly string[];
  /** Whether it is that key's value itself, and not something made from it. */
  readonly whole: boolean;
}

/** A text, with its marks in order. They do not overlap. */
export interface Piece {
  readonly text: string;
  readonly marks: readonly Mark[];
}

export const NO_MARKS: readonly Mark[] = [];

export function unnamed([start, end]: Span): Mark {
  return { start, end, keys: [], whole: false };
}

export function shifted(marks: readonly Mark[], by: number): Mark[] {
  return marks.map(({ start, end, keys, whole }) => ({ start: start + by, end: end + by, keys, whole }));
}

/** The marks of the text from `from` to `to`, counted from there. */
export function sliced(marks: readonly Mark[], from: number, to: number): readonly Mark[] {
  let [low, high] = [0, marks.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (marks[middle].end <= from) low = middle + 1;
    else high = middle;
  }
  if (low === marks.length || marks[low].start >= to) return NO_MARKS;
  while (high < marks.length && marks[high].start < to) high++;
  // A list that grows by `push` has room for 17, and a Trail keeps thousands.
  return marks.slice(low, high).map(({ start, end, keys, whole }) => {
    const first = Math.max(start, from);
    const last = Math.min(end, to);
    return { start: first - from, end: last - from, keys, whole: whole && last - first === end - start };
  });
}

/** All keys of `marks`, or none if one of them has none. */
export function keysOf(marks: readonly Mark[]): string[] {
  if (marks.some(({ keys }) => keys.length === 0)) return [];
  const keys = [...new Set(marks.flatMap((mark) => mark.keys))];
  return keys.length > MOST_KEYS ? [] : keys;
}

/** In order, with those that overlap made one. */
export function merged(marks: readonly Mark[]): readonly Mark[] {
  if (marks.every((mark, at) => at === 0 || marks[at - 1].end <= mark.start)) return marks;
  const result: Mark[] = [];
  for (const mark of marks.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    const last = result.at(-1);
    if (!last || mark.start >= last.end) result.push(mark);
    else if (mark.end > last.end || (mark.start === last.start && mark.end === last.end))
      result[result.length - 1] = joined(last, mark);
  }
  return result;
}

function joined(first: Mark, second: Mark): Mark {
  const { start } = first;
  const { end } = second;
  if (first.end !== end || second.start !== start)
    return { start, end, keys: keysOf([first, second]), whole: false };
  // A value that passes through text, as by `| json`, is found again as made from all that the text had.
  if (first.whole !== second.whole) return first.whole ? first : second;
  // Of two keys with one value, either may be meant.
  return first.keys.join() === second.keys.join() ? first : { ...first, keys: [] };
}

function labelOf({ keys, whole }: Mark): string {
  return keys.length === 0 ? MASKED : `<${whole ? '' : 'from '}pillar ${keys.join(', ')}>`;
}

/** `text` with `***` in place of its marks, or `byKey` with their keys. It keeps every line break. */
export function hidden(text: string, marks: readonly Mark[], byKey = false): string {
  if (marks.length === 0) return text;
  let shown = '';
  let from = 0;
  let lastLabel = '';
  for (const mark of merged(marks)) {
    const label = byKey ? labelOf(mark) : MASKED;
    const part = text.slice(mark.start, mark.end);
    const stretch = ONE_LINE.test(part) ? label : part.replace(/\S[^\n]*/g, () => label);
    const goesOn =
      mark.start === from && label === lastLabel && shown.endsWith(label) && stretch.startsWith(label);
    shown += text.slice(from, mark.start) + (goesOn ? stretch.slice(label.length) : stretch);
    [from, lastLabel] = [mark.end, label];
  }
  return shown + text.slice(from);
}
