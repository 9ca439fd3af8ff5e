/**
 * Python counts a text in code points, and JavaScript in UTF-16 units, of which an emoji takes two.
 * These functions convert between the two without reading a long text again at each use.
 */

import { lastAtOrBefore } from '../../base/sorted.js';

const PAIR = /[\ud800-\udbff][\udc00-\udfff]/g;
const NONE: readonly number[] = [];
/** A shorter text is quicker to read again than to look up. */
const SHORTEST_KEPT = 128;
const MOST_KEPT = 8;

/** The long texts that were measured last, the latest first. A loop over a text's indexes finds it here. */
const recent: { text: string; pairs: readonly number[] }[] = [];

/** The index, in code points, of each character that takes two units. */
function pairsIn(text: string): readonly number[] {
  if (text.length < SHORTEST_KEPT) return findPairs(text);
  const at = recent.findIndex((kept) => kept.text === text);
  const pairs = at < 0 ? findPairs(text) : recent.splice(at, 1)[0].pairs;
  // Keep this very string: it compares with itself at once, but with an equal copy only unit by unit.
  if (recent.unshift({ text, pairs }) > MOST_KEPT) recent.pop();
  return pairs;
}

function findPairs(text: string): readonly number[] {
  return text.search(PAIR) < 0
    ? NONE
    : Array.from(text.matchAll(PAIR), (match, before) => match.index - before);
}

/** Where the code point `index` starts, in units. */
function unitOf(pairs: readonly number[], index: number): number {
  if (pairs.length === 0 || index <= pairs[0]) return index;
  return index + lastAtOrBefore(pairs, index - 1, (pair) => pair) + 1;
}

/** Python's `len(text)`. */
export function textLength(text: string): number {
  return text.length - pairsIn(text).length;
}

/** Python's `text[start:stop]`. */
export function sliceText(text: string, start = 0, stop = text.length): string {
  const pairs = pairsIn(text);
  if (pairs.length === 0) return text.slice(start, stop);
  const unit = (index: number): number =>
    unitOf(pairs, index < 0 ? Math.max(index + text.length - pairs.length, 0) : index);
  return text.slice(unit(start), unit(stop));
}

/** The characters of `text` by Python's indexes, from 0 to `length` - 1. */
export function charactersOf(text: string): { length: number; at(index: number): string | undefined } {
  const pairs = pairsIn(text);
  if (pairs.length === 0) return text;
  return {
    length: text.length - pairs.length,
    at: (index) => text.slice(unitOf(pairs, index), unitOf(pairs, index + 1)),
  };
}
