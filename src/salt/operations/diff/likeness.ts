import { groupBy } from '../../../base/groups.js';
import { spend } from '../../../base/limits.js';
import { equals } from '../../../semantics/operations/compare.js';
import { escapeRegex } from '../../../semantics/regex/index.js';
import { Dict } from '../../../semantics/values/dict.js';
import { typeName, type Value } from '../../../semantics/values/object.js';
import { itemsOf, textOf } from '../../../semantics/values/types.js';

/** What counts as the same on both sides: all but the name of each side's saltenv must agree. */
export class Likeness {
  private readonly names: RegExp | undefined;

  constructor(from: string, to: string) {
    const either = [from, to].sort((a, b) => b.length - a.length).map(escapeRegex);
    this.names = from === to ? undefined : new RegExp(`(?<![^\\W_])(${either.join('|')})(?![^\\W_])`, 'g');
  }

  /** Whether the sides have one saltenv, so that only equal texts are the same. */
  get isExact(): boolean {
    return !this.names;
  }

  /** Equal for texts that are the same. */
  key(text: string): string {
    return this.names ? text.replace(this.names, '\0') : text;
  }

  /** Stricter than Python's `==`, since `1`, `1.0` and `True` are written differently into a file. */
  same(a: Value | undefined, b: Value | undefined): boolean {
    spend(1);
    if (a === b) return true;
    if (a === undefined || b === undefined) return false;
    if (a instanceof Dict && b instanceof Dict) return this.sameEntries(a, b);
    const [itemsA, itemsB, textA, textB] = [itemsOf(a), itemsOf(b), textOf(a), textOf(b)];
    if (itemsA && itemsB)
      return itemsA.length === itemsB.length && itemsA.every((item, at) => this.same(item, itemsB[at]));
    if (textA !== undefined && textB !== undefined) return this.key(textA) === this.key(textB);
    return typeName(a) === typeName(b) && equals(a, b);
  }

  private sameEntries(a: Dict, b: Dict): boolean {
    // Two lazy copies of one kept dict.
    if (a.lender !== undefined && a.lender === b.lender) return true;
    return a.size === b.size && a.keys().every((key) => this.same(a.get(key), b.get(key)));
  }

  /** `before`, with each line that `after` has too spelt as it is there. */
  align(before: string, after: string): string {
    if (!this.names) return before;
    const lines = new Set(after.split('\n'));
    const byKey = new Map([...lines].map((line) => [this.key(line), line]));
    return before
      .split('\n')
      .map((line) => (lines.has(line) ? line : (byKey.get(this.key(line)) ?? line)))
      .join('\n');
  }
}

/** Each of `after` with its match in `before`, then what is left of `before`. Equal keys match in order. */
export function pairs<T>(
  before: readonly T[],
  after: readonly T[],
  keyOf: (item: T) => string,
): [before: T | undefined, after: T | undefined][] {
  const waiting = groupBy(before.toReversed(), keyOf);
  const matched = after.map((item): [T | undefined, T] => [waiting.get(keyOf(item))?.pop(), item]);
  const left = new Set<T>();
  for (const items of waiting.values()) for (const item of items) left.add(item);
  return [
    ...matched,
    ...before.filter((item) => left.has(item)).map((item): [T, undefined] => [item, undefined]),
  ];
}
