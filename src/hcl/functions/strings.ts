import { spend } from '../../base/limits.js';
import { say } from '../../base/message.js';
import { compareText, join, repeat, replace, rstrip, splitAt, strip } from '../../semantics/text/strings.js';
import { printed } from '../values/convert.js';
import { invalid } from '../values/faults.js';
import { graphemes, SPACES } from '../values/text.js';
import { BOOL, STRING } from '../values/types.js';
import { type HclValue, Null, stringList, textFrom } from '../values/value.js';
import {
  type Functions,
  fixed,
  INT,
  orUnknown,
  partial,
  STRING_LIST,
  TEXT,
  TEXT_LIST,
  variadic,
} from './define.js';
import { replaceMatches } from './regex.js';

/** A letter after anything that Go's `strings.Title` takes for a separator. */
const WORD_START = /(?<=^|[^\w\P{ASCII}]|\p{White_Space})./gsu;
/** The four letters that are two in one have a form of their own to begin a word. */
const DIGRAPHS = ['Ǆǅǆ', 'Ǉǈǉ', 'Ǌǋǌ', 'Ǳǲǳ'];

/** Go changes case letter by letter, and never into several: ß stays ß. */
function upper(text: string): string {
  return text.replace(/\p{ASCII}+|./gsu, (run) => {
    const changed = run.toUpperCase();
    if (changed.length === run.length) return changed;
    // A Greek vowel with an iota below it has a capital that keeps the iota there.
    const [vowel, ...marks] = run.normalize('NFD');
    const capital = (vowel.toUpperCase() + marks.join('')).normalize();
    return marks.includes('\u0345') && capital.length === 1 ? capital : run;
  });
}

function lower(text: string): string {
  return text.replaceAll('İ', 'i').replaceAll('Σ', 'σ').toLowerCase();
}

function titleLetter(letter: string): string {
  if (/\p{Script=Georgian}/u.test(letter) && letter < '\u1100') return letter;
  return DIGRAPHS.find((forms) => forms.includes(letter))?.[1] ?? upper(letter);
}

function substr(text: string, offset: number, length: number): string {
  const characters = graphemes(text);
  const start = offset < 0 ? Math.max(offset + characters.length, 0) : offset;
  // cty overlooks a length of 0 after an offset from the end.
  const toEnd = length < 0 || (length === 0 && offset < 0);
  return characters.slice(start, toEnd ? undefined : start + length).join('');
}

function textOf(item: HclValue): string {
  if (item instanceof Null) throw invalid(say`an item is null`);
  return printed(item);
}

function trim(text: string, characters: string): string {
  spend(Math.floor((text.length * characters.length) / 1024));
  return strip(text, characters);
}

export const stringFunctions: Functions = {
  /** Drops the line ends at the end. */
  chomp: fixed([orUnknown(TEXT)], STRING, (text) => textFrom([text], rstrip(printed(text), '\r\n'))),
  endswith: fixed([TEXT, TEXT], BOOL, (text, end) => text.endsWith(end)),
  /** Indents every line but the first. */
  indent: fixed([INT, orUnknown(TEXT)], STRING, (width, text) => {
    if (width < 0) throw invalid(say`the width must not be negative`);
    return textFrom([text], replace(printed(text), '\n', `\n${repeat(' ', width)}`));
  }),
  join: partial(
    variadic([TEXT, TEXT_LIST], TEXT_LIST, STRING, (others, separator, first) => {
      const lists = [first, ...others];
      return textFrom(
        lists,
        join(
          separator,
          lists.flatMap(({ items }) => items.map(textOf)),
        ),
      );
    }),
  ),
  lower: fixed([TEXT], STRING, lower),
  /** replace("a1", "/[0-9]/", "#") is "a#": between slashes stands a regex. */
  replace: fixed([TEXT, TEXT, TEXT], STRING, (text, old, replacement) =>
    /^\/.*\/$/s.test(old)
      ? replaceMatches(old.slice(1, -1), text, replacement)
      : replace(text, old, replacement),
  ),
  sort: fixed([TEXT_LIST], STRING_LIST, ({ items }) => stringList(items.map(textOf).sort(compareText))),
  split: fixed([TEXT, TEXT], STRING_LIST, (separator, text) =>
    stringList(separator ? splitAt(text, separator) : [...text]),
  ),
  startswith: fixed([TEXT, TEXT], BOOL, (text, start) => text.startsWith(start)),
  strcontains: fixed([TEXT, TEXT], BOOL, (text, part) => text.includes(part)),
  strrev: fixed([TEXT], STRING, (text) => graphemes(text).reverse().join('')),
  /** substr("hello", 1, 3) is "ell" */
  substr: fixed([TEXT, INT, INT], STRING, substr),
  title: fixed([TEXT], STRING, (text) => text.replace(WORD_START, titleLetter)),
  /** trim("?a!", "!?") is "a" */
  trim: fixed([TEXT, TEXT], STRING, trim),
  trimprefix: fixed([TEXT, TEXT], STRING, (text, start) =>
    text.startsWith(start) ? text.slice(start.length) : text,
  ),
  trimspace: fixed([TEXT], STRING, (text) => strip(text, SPACES)),
  trimsuffix: fixed([TEXT, TEXT], STRING, (text, end) =>
    text.endsWith(end) ? text.slice(0, text.length - end.length) : text,
  ),
  upper: fixed([TEXT], STRING, upper),
};
