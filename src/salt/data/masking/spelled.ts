/** What a file's own text gives away, and what it keeps secret. */
import type { Span } from './needles.js';

const WORD = /[\p{L}\p{N}_]+/gu;
const IN_A_WORD = /[\p{L}\p{N}_]/u;
const LONGEST_WORD = 200;

/** A text that anybody who sees a message about it can read anyway. */
export class PublicText {
  private words: Set<string> | undefined;

  constructor(private readonly text: string) {}

  /** Whether it has each word of `text`. */
  hasWordsOf(text: string): boolean {
    this.words ??= new Set(this.text.match(WORD));
    const { words } = this;
    return (text.match(WORD) ?? []).every((word) => words.has(word));
  }

  /** Whether it has all of `value`. Line by line, since a file indents a block of text. */
  spellsLines(value: string): boolean {
    return value.split('\n').every((line) => this.spells(line.trim(), [0, line.trim().length]));
  }

  /** Whether it has this part of `message`, in whole words: `password` does not give the value `pass` away. */
  spells(message: string, [from, to]: Span): boolean {
    let [start, end] = [from, to];
    while (from - start < LONGEST_WORD && IN_A_WORD.test(message.charAt(start - 1))) start--;
    while (end - to < LONGEST_WORD && IN_A_WORD.test(message.charAt(end))) end++;
    const part = message.slice(start, end);
    return this.hasWordsOf(part) && (this.words?.has(part) || this.text.includes(part));
  }
}

/** A key at the start of a line. */
const KEY = /^[ \t-]*['"]?([\w.-]+)['"]?:(?!\S)/gm;
/**
 * A tag that somebody meant to write. A password may hold `{{` by chance, but then it is joined to other
 * letters, or has no space after it.
 */
const TAG =
  /(?:^[ \t]*\{%|(?<![\p{L}\p{N}])\{[{%][-+]?\s|\{\{-?\s*(?=(?:grains|pillar|opts|salt)[.[]))(?:(?![{}%]\}|\{[{%])[\s\S])*/gmu;
/** A string in a tag may be a password, unless it is a key to look up, a file's name or an error's message. */
const STRING =
  /((?:[\w\])]\[|(?:get|get['"]\]|raise)\(|\b(?:from|import\w*|include|extends) )\s*)?("[^"\n]*"|'[^'\n]*')/g;
const PYTHON_SHEBANG = /^\ufeff?#!py\b/;
/** A string, a comment or a number in Python. A string that is never closed runs on as far as it can. */
const PYTHON_DATA =
  /(['"])\1\1[\s\S]*?(?:(?<!\\)\1\1\1|$)|(['"])[\s\S]*?(?:(?<!\\)(?:\\\\)*(?:\2|\n)|$)|#.*|\b\d\w*/g;
/** What stands before a key that is looked up. */
const LOOKUP = /(?:[\w\])]\[|get(?:['"]\])?\()$/;

/** A line with only an SLS, or with a target that is a plain name and so holds no value to match. */
const NAME_IN_TOP = /^[ \t]+(?:- +([\w./-]+)|['"]?([\w.*-]+)['"]?:)[ \t]*(?:#.*)?$/gm;

/** The names that a pillar's top file spells out. They are no values, although one may hold a word that is. */
export function namesInTop(path: string, source = ''): string[] {
  return path === 'top.sls'
    ? Array.from(source.matchAll(NAME_IN_TOP), ([, sls, target]) => sls ?? target)
    : [];
}

/** The words of a pillar file that may be part of a value: all but its keys and its code. */
export function privateWordsOf(source: string): Set<string> {
  const words = new Set(source.match(WORD));
  const open = PYTHON_SHEBANG.test(source) ? keysAndCodeOfPython(source) : keysAndCodeOfTemplate(source);
  for (const word of open.match(WORD) ?? []) words.delete(word);
  return words;
}

function keysAndCodeOfTemplate(source: string): string {
  const keys = Array.from(source.matchAll(KEY), ([, key]) => key);
  const code = (source.match(TAG) ?? []).map((tag) =>
    tag.replace(STRING, (whole, use) => (use ? whole : ' ')),
  );
  return [...keys, ...code].join(' ');
}

function keysAndCodeOfPython(source: string): string {
  return source.replace(PYTHON_DATA, (data, _long, _short, at: number) =>
    at === 0 || LOOKUP.test(source.slice(Math.max(at - 6, 0), at)) ? data : ' ',
  );
}

/** Where any of `words` stands in `message`. */
export function spansOfWords(message: string, words: ReadonlySet<string>): Span[] {
  return [...message.matchAll(WORD)].flatMap(({ 0: word, index }): Span[] =>
    words.has(word) ? [[index, index + word.length]] : [],
  );
}
