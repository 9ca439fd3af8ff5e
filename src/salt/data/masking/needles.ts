export type Span = readonly [start: number, end: number];

/** A longer needle is looked up by its start, and then compared in full. */
const LONGEST_KEY = 256;
/** Past the first few characters, only every so many prefixes are marked. */
const STRIDE = 8;
/** So few slots are in use that a wrong start is given up after a character or two. */
const SLOTS_PER_MARK = 8;
const MOST_SLOTS = 2 ** 24;
const STARTS_A_NEEDLE = 1;
const IS_A_KEY = 2;

function isMarked(length: number): boolean {
  return length <= STRIDE / 2 || length % STRIDE === 0;
}

function extended(hash: number, unit: number): number {
  return (Math.imul(hash + 1, 0x9e3779b1) ^ unit ^ (hash >>> 15)) & 0x3fffffff;
}

/**
 * Finds any of many texts in one pass, so that the time does not grow with their number. It works like a trie,
 * but keeps only a mark for the hash of each prefix, which takes far less time and memory to build.
 */
export class Needles {
  private readonly marks: Uint8Array;
  private readonly byKey = new Map<number, string[]>();

  constructor(needles: ReadonlySet<string>) {
    let count = 1;
    for (const needle of needles) count += STRIDE / 2 + Math.min(needle.length, LONGEST_KEY) / STRIDE;
    const marks = new Uint8Array(Math.min(2 ** Math.ceil(Math.log2(count * SLOTS_PER_MARK)), MOST_SLOTS));
    for (const needle of needles) {
      let hash = 0;
      for (let at = 0; at < Math.min(needle.length, LONGEST_KEY); at++) {
        hash = extended(hash, needle.charCodeAt(at));
        if (isMarked(at + 1)) marks[hash & (marks.length - 1)] |= STARTS_A_NEEDLE;
      }
      marks[hash & (marks.length - 1)] |= IS_A_KEY;
      if (!this.byKey.get(hash)?.push(needle)) this.byKey.set(hash, [needle]);
    }
    this.marks = marks;
  }

  get isEmpty(): boolean {
    return this.byKey.size === 0;
  }

  /** Adds where the needles stand in `text`. The spans may overlap. */
  addSpans(text: string, spans: Span[]): void {
    const { marks, byKey } = this;
    if (this.isEmpty) return;
    for (let start = 0, next = 1; start < text.length; start = next++) {
      const stop = Math.min(start + LONGEST_KEY, text.length);
      for (let at = start, hash = 0; at < stop; at++) {
        hash = extended(hash, text.charCodeAt(at));
        const mark = marks[hash & (marks.length - 1)];
        if (mark === 0 && isMarked(at + 1 - start)) break;
        if ((mark & IS_A_KEY) === 0) continue;
        for (const needle of byKey.get(hash) ?? []) {
          if (!text.startsWith(needle, start)) continue;
          spans.push([start, start + needle.length]);
          // A long needle that repeats itself would otherwise be compared in full at each of its characters.
          next = Math.max(next, start + needle.length - LONGEST_KEY);
        }
      }
    }
  }
}
