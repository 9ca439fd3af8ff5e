/** Regular expressions, replacement templates and globs. */
import { fnmatch } from '../../../dist/semantics/library/fnmatch.js';
import { repr } from '../../../dist/semantics/operations/print.js';
import {
  compileRegex,
  escapeRegex,
  IGNORECASE,
  type Match,
  MULTILINE,
} from '../../../dist/semantics/regex/index.js';
import type { Chance } from '../chance.js';
import type { Kind } from '../kind.js';

type Case =
  { glob: string; texts: string[] } | { pattern: string; flags: number; template: string; texts: string[] };

const LETTERS = [...'aaaabbbcAB1 -_.\n'];
const ODD_LETTERS = [...'éÉßẞſKkKsİıiIΣσς٣²\r\x1c\xa0\u2028\ufeff😀𐐀𐐨'];
const words = (text: string): string[] => text.split(' ');
const ESCAPES = words(String.raw`\d \D \w \W \s \S \n \. \- \x61 \u00e9 \141 \0 \U0001f600`);
const ANCHORS = words(String.raw`^ $ \A \Z \b \B`);
const MEMBERS = [...ESCAPES, ...words(String.raw`a b a-c A-Z 0-9 à-ÿ Α-Ω ] ^ - \b \] [ k ſ İ 😀`)];
const QUANTIFIERS = words('* * + + ? ? *? +? ?? {2} {1,2} {,2} {2,} {0} {1,2}? {,}');
const OPENINGS = words('( ( ( ( (?: (?: (?P<n> (?= (?! (?<= (?<! (?i: (?-i: (?s: (?m: (?x: (?(1)');
const SYNTAX = [
  ...'ab()[]{}|*+?^$.\\-,:#<>=!P0128 \ngxNiu',
  ...words(String.raw`(? (?# (?x) (?i) (?P< (?P=n) \1 \g`),
];
const TEMPLATE = words(String.raw`x - $1 $& \1 \g<0> \g<1> \n \\ \. \0 \101`);
const BAD_TEMPLATE = [...'\\\\g<>n1248x +', '\\g<n>'];

class Patterns {
  private groups = 0;

  constructor(private readonly chance: Chance) {}

  choice(depth: number): string {
    const sequence = (): string => this.chance.some(depth > 1 ? 1 : 0, 3, () => this.item(depth)).join('');
    return this.chance.some(1, this.chance.maybe(0.3) ? 3 : 1, sequence).join('|');
  }

  private item(depth: number): string {
    const { chance } = this;
    if (chance.maybe(0.1)) return chance.choice(ANCHORS);
    return this.atom(depth) + (chance.maybe(0.4) ? chance.choice(QUANTIFIERS) : '');
  }

  private atom(depth: number): string {
    const { chance } = this;
    if (depth > 0 && chance.maybe(0.35)) {
      const opening = chance.choice(OPENINGS);
      const group = `${opening}${this.choice(depth - 1)})`;
      if (opening === '(') this.groups++;
      return group;
    }
    if (this.groups > 0 && chance.maybe(0.1)) return `\\${chance.randint(1, this.groups)}`;
    return chance.oneOf(
      () => chance.choice(LETTERS),
      () => chance.choice('ab.'),
      () => chance.choice(chance.maybe(0.7) ? ESCAPES : ODD_LETTERS),
      () => `[${chance.choice(['', '', '^'])}${chance.choice(MEMBERS)}${chance.text(MEMBERS, 2)}]`,
    );
  }
}

function regexCase(chance: Chance): Case {
  const inline = chance.maybe(0.15) ? `(?${chance.choice('imsxa')})` : '';
  const pattern = chance.maybe(0.15) ? chance.text(SYNTAX, 8) : inline + new Patterns(chance).choice(2);
  return {
    pattern,
    flags: chance.choice([0, 0, 0, IGNORECASE, MULTILINE]),
    template: chance.text(chance.maybe(0.1) ? BAD_TEMPLATE : pattern.includes('(') ? TEMPLATE : 'x$&', 3),
    texts: [LETTERS, [...'ab'], [...LETTERS, ...ODD_LETTERS]].map((letters) => chance.text(letters, 7)),
  };
}

function globCase(chance: Chance): Case {
  return {
    glob: chance.text([...'abc**??[[]]!-^\\😀', '[a-c]', '[!a]'], 6),
    texts: chance.some(20, 20, () => chance.text([...'aabc[]!-^\\/\n😀'], 3)),
  };
}

function described(match: Match | null): unknown {
  return match && [match.start, match.end, ...match.groups()];
}

export const kind: Kind<Case> = {
  generate: (chance) => (chance.maybe(0.1) ? globCase(chance) : regexCase(chance)),
  ours(sample) {
    if ('glob' in sample) return sample.texts.filter((text) => fnmatch(text, sample.glob));
    const pattern = compileRegex(sample.pattern, sample.flags);
    return sample.texts.map((text, count) => [
      ...[pattern.search(text), pattern.match(text), pattern.fullmatch(text)].map(described),
      pattern.sub(sample.template, text, count),
      pattern.split(text),
      repr(pattern.findall(text)),
      escapeRegex(text),
    ]);
  },
  sameException: true,
};
