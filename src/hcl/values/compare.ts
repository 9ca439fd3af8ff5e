/** Equality, and the order of a set. */
import { spend } from '../../base/limits.js';
import { compareText, join } from '../../semantics/text/strings.js';
import { Num } from './number.js';
import { floatText, numberText } from './number-text.js';
import { BOOL, collectionType, type Type } from './types.js';
import { Computed, type HclValue, isKnown, Mapping, Null, Sequence, typeOf } from './value.js';

/** `==`. Nothing is converted, so a list never equals a tuple. */
export function equals(a: HclValue, b: HclValue): boolean | Computed {
  if (a instanceof Computed || b instanceof Computed) return new Computed(BOOL);
  if (a instanceof Null || b instanceof Null) return a instanceof Null && b instanceof Null;
  if (typeof a !== 'object' || typeof b !== 'object') return a === b;
  if (!isKnown(a) || !isKnown(b)) return new Computed(BOOL);
  return typeOf(a).key === typeOf(b).key && identity(a) === identity(b);
}

/** Text that two known values of one type share exactly when they are equal. */
export function identity(value: HclValue): string {
  // Fractions are equal when they print alike, whatever their precision.
  return spell(value, (number) => `${number.integer ?? numberText(number)}`);
}

export function distinct(items: readonly HclValue[]): HclValue[] {
  const seen = new Set<string>();
  return items.filter((item) => seen.size < seen.add(identity(item)).size);
}

/** The set of `items`, which have the type `element`. An unknown item may equal any other, so nothing is known then. */
export function setOf(items: readonly HclValue[], element: Type): Sequence | Computed {
  if (!items.every(isKnown)) return new Computed(collectionType('set', element));
  const ranked = distinct(items).map((item) => ({
    item,
    rank: typeof item === 'string' ? item : spell(item, (number) => floatText(number, 'g', 10)),
  }));
  ranked.sort((a, b) => {
    if (a.item instanceof Null || b.item instanceof Null) return a.item instanceof Null ? 1 : -1;
    return a.item instanceof Num ? a.item.compare(b.item as Num) : compareText(a.rank, b.rank);
  });
  return new Sequence(
    'set',
    ranked.map(({ item }) => item),
    element,
  );
}

/** A set of collections is ordered by this spelling, so its punctuation is cty's (`appendSetHashBytes`). */
function spell(value: HclValue, digits: (number: Num) => string): string {
  spend(1);
  if (typeof value === 'string')
    return `"${value.replace(/["\\]|[^\p{L}\p{M}\p{N}\p{P}\p{S} ]/gu, goEscape)}"`;
  if (typeof value === 'boolean') return value ? 'T' : 'F';
  if (value instanceof Num) return digits(value);
  if (value instanceof Null || value instanceof Computed) return '~';
  const keys = value instanceof Mapping && value.kind === 'map' ? value.keys : undefined;
  const parts = value.items.map(
    (item, at) => `${keys ? `${spell(keys[at], digits)}:` : ''}${spell(item, digits)};`,
  );
  const [open, close] = keys ? '{}' : value.kind === 'list' || value.kind === 'set' ? '[]' : '<>';
  return open + join('', parts) + close;
}

function goEscape(character: string): string {
  const letter = 'abfnrtv"\\'['\x07\b\f\n\r\t\v"\\'.indexOf(character)];
  const point = character.codePointAt(0) as number;
  const [mark, width] = point < 0x80 ? ['x', 2] : point <= 0xffff ? ['u', 4] : ['U', 8];
  return `\\${letter ?? mark + point.toString(16).padStart(width, '0')}`;
}
