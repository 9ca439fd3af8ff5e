/** Python's character classes and anchors, written for a JavaScript regex with the `u` flag and no other. */
import { WHITESPACE } from '../text/strings.js';
import { ASCII, DOTALL, IGNORECASE, MULTILINE } from './tree.js';

export type CodeRange = readonly [low: number, high: number];

/** By the letter of the escape: what it holds in Unicode, and under the ASCII flag. */
const CATEGORIES: Readonly<Record<string, readonly [string, string]>> = {
  d: ['\\p{Nd}', '0-9'],
  s: [WHITESPACE, '\\t-\\r '],
  w: ['\\p{L}\\p{N}_', '\\w'],
};

function category(letter: string, flags: number): string {
  return CATEGORIES[letter.toLowerCase()][flags & ASCII ? 1 : 0];
}

/** `categories` are letters such as `d` and `W`. */
export function classSource(
  ranges: readonly CodeRange[],
  categories: string,
  negated: boolean,
  flags: number,
): string {
  const spell = (code: number): string => `\\u{${code.toString(16)}}`;
  const all = flags & IGNORECASE ? ranges.concat(otherCases(ranges, flags)) : ranges;
  let members = all
    .map(([low, high]) => (low === high ? spell(low) : `${spell(low)}-${spell(high)}`))
    .join('');
  let complements = '';
  for (const letter of new Set(categories)) {
    if (letter in CATEGORIES) members += category(letter, flags);
    else complements += `|[^${category(letter, flags)}]`;
  }
  if (complements === '') return `[${negated ? '^' : ''}${members}]`;
  // A class cannot hold a negated one. A lookahead joins them without adding ways to backtrack.
  return `(?:(?${negated ? '!' : '='}[${members}]${complements})[^])`;
}

export function dotSource(flags: number): string {
  return flags & DOTALL ? '[^]' : '[^\\n]';
}

/** For `^`, `$`, and the letters of `\A`, `\Z`, `\b` and `\B`. */
export function anchorSource(anchor: string, flags: number): string {
  const word = `[${category('w', flags)}]`;
  switch (anchor) {
    case 'A':
      return '^';
    case 'Z':
      return '$';
    case '^':
      return flags & MULTILINE ? '(?<=^|\\n)' : '^';
    case '$':
      return flags & MULTILINE ? '(?=\\n|$)' : '(?=\\n?$)';
    case 'b':
      return `(?:(?<=${word})(?!${word})|(?<!${word})(?=${word}))`;
    default:
      // Python's \B does not match in an empty text.
      return `(?!^$|${anchorSource('b', flags)})`;
  }
}

/** The lower case that Python's regexes compare: one character, whatever stands around it. */
export function lowerCase(character: string, flags: number): string {
  if (flags & ASCII && character > '\x7f') return character;
  return character === 'İ' ? 'i' : character.toLowerCase();
}

const ASCII_LETTERS = [...'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz'];
/** Two Turkish letters, the long s and the Kelvin sign are cases of ASCII letters. */
const ASCII_RELATIVES = [...ASCII_LETTERS, ...'\u0130\u0131\u017f\u212a'];
const LAST_CASED = 0x1e943;

/** Letters that match one another when case is ignored. */
function families(letters: readonly string[]): number[][] {
  const byUpper = new Map<string, number[]>();
  for (const letter of letters) {
    const upper = lowerCase(letter, 0).toUpperCase();
    byUpper.set(upper, [...(byUpper.get(upper) ?? []), letter.codePointAt(0) as number]);
  }
  return [...byUpper.values()];
}

const ASCII_FAMILIES = families(ASCII_LETTERS);
const RELATIVE_FAMILIES = families(ASCII_RELATIVES);
let allFamilies: number[][] | undefined;

function familiesFor(ranges: readonly CodeRange[], flags: number): number[][] {
  if (flags & ASCII) return ASCII_FAMILIES;
  if (ranges.every(([, high]) => high < 0x80)) return RELATIVE_FAMILIES;
  allFamilies ??= families(
    Array.from({ length: LAST_CASED + 1 }, (_, code) => String.fromCodePoint(code)).filter((character) =>
      /\p{Changes_When_Casemapped}/u.test(character),
    ),
  );
  return allFamilies;
}

/** JavaScript's `i` flag cannot cover part of a pattern and pairs letters differently, so the cases are spelled out. */
function otherCases(ranges: readonly CodeRange[], flags: number): CodeRange[] {
  const covered = (code: number): boolean => ranges.some(([low, high]) => low <= code && code <= high);
  return familiesFor(ranges, flags)
    .filter((family) => family.some(covered))
    .flatMap((family) => family.filter((code) => !covered(code)).map((code): CodeRange => [code, code]));
}
