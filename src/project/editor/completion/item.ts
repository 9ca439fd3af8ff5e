/** What completion gives, and how it is narrowed to what has been typed. */
import type { Extent } from '../../../base/lines.js';

export const ITEM_KINDS = [
  'keyword',
  'module',
  'function',
  'method',
  'argument',
  'variable',
  'key',
  'state',
  'value',
  'file',
  'folder',
] as const;
export type ItemKind = (typeof ITEM_KINDS)[number];

export interface Item {
  readonly label: string;
  readonly kind: ItemKind;
  /** A signature, a value as it may be shown, or where it is declared. */
  readonly detail?: string;
  /** What to write, if not the label. */
  readonly insert?: string;
  readonly isDeprecated?: boolean;
}

export interface Candidate extends Omit<Item, 'detail'> {
  /** A function is called only for those that are listed. */
  readonly detail?: string | (() => string | undefined);
  /** A change further left that must go with it. */
  readonly also?: Extent & { readonly text: string };
}

/** Candidates, the likeliest first, for the text from `start` to the cursor. */
export interface Offer {
  readonly start: number;
  readonly candidates: readonly Candidate[];
}

export function named(labels: Iterable<string>, kind: ItemKind): Candidate[] {
  return Array.from(labels, (label) => ({ label, kind }));
}

/** Those that begin with `typed`, then those that hold it, then those that hold its letters in order. Each label comes once. */
export function fitting(candidates: readonly Candidate[], typed: string): Candidate[] {
  const wanted = typed.toLowerCase();
  const groups: Candidate[][] = [[], [], []];
  const seen = new Set<string>();
  for (const candidate of candidates) {
    const label = candidate.label.toLowerCase();
    if (seen.has(candidate.label) || !hasLettersOf(label, wanted)) continue;
    seen.add(candidate.label);
    const at = label.indexOf(wanted);
    groups[at < 0 ? 2 : Math.min(at, 1)].push(candidate);
  }
  return groups.flat();
}

function hasLettersOf(label: string, typed: string): boolean {
  let at = -1;
  for (const letter of typed) {
    at = label.indexOf(letter, at + 1);
    if (at < 0) return false;
  }
  return true;
}
