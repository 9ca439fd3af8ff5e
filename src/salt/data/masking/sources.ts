/**
 * The one rule of masking: a part of a result is public only if a public part of what it was made from accounts for it.
 *
 *   1. A line that the sources have takes the marks that it has there.
 *   2. In any other line, the hidden parts of the sources are looked for, in each of their forms.
 *   3. Of the rest, a word or a sign that no public part has is unexplained.
 */
import { spend } from '../../../base/limits.js';
import { Unknown } from '../../../semantics/values/types.js';
import { Finder, folded } from './finder.js';
import { Haystack } from './haystack.js';
import { keysOf, type Mark, merged, type Piece, shifted, sliced, unnamed } from './marks.js';
import type { Span } from './needles.js';

const LINE = /\S(?:[^\n]*\S)?/g;
/** An escaped line break, a word, or one sign. An address or a version is one word. */
const TOKEN = /\\[nrt]|[\p{L}\p{N}]+(?:\.\p{N}+)*|\S/gu;
const WORD = /[\p{L}\p{N}]+/gu;
const IN_A_WORD = /[\p{L}\p{N}]/u;
/** What a serializer adds of its own. */
const SYNTAX = new Set([
  ...'{}[](),:"\'-\\=&<>/|',
  '\\n',
  '\\r',
  '\\t',
  'true',
  'false',
  'null',
  'none',
  'computed',
]);
const CHARACTERS_PER_STEP = 4096;

/** Where the request's hidden values stand in a text, by their looks. */
export type Looks = (text: string) => readonly Span[];

export interface Account {
  readonly marks: readonly Mark[];
  /** What no source accounts for. If a source has a hidden part, this was made from it. */
  readonly unexplained: readonly Mark[];
}

interface HiddenPart {
  readonly text: string;
  readonly lower: Haystack;
  readonly tokens: ReadonlySet<string>;
  readonly finder: Finder;
  readonly byText: ReadonlyMap<string, Mark>;
}

/** What a result was made from. */
export class Sources {
  private readonly text: string;
  private readonly marks: Mark[] = [];
  private madeKeys: string[] | undefined;
  private lines: Map<string, number[]> | undefined;
  private open: { text: string; tokens: Set<string> } | undefined;
  private secret: HiddenPart | undefined;

  constructor(pieces: readonly Piece[]) {
    let at = 0;
    for (const { text, marks } of pieces) {
      for (const mark of shifted(marks, at)) this.marks.push(mark);
      at += text.length + 1;
    }
    this.text = pieces.map(({ text }) => text).join('\n');
  }

  get hasHidden(): boolean {
    return this.marks.length > 0;
  }

  /** Whether a public part has `part`, in any case, and not as a piece of a longer word. */
  spells(part: string): boolean {
    const [{ text }, wanted] = [this.publicPart, folded(part)];
    return occurrences(text, wanted).some((at) => standsAlone(text, at, at + wanted.length));
  }

  /** Whether a public part has the words that this stretch of `text` lies in. */
  spellsAround(text: string, span: Span): boolean {
    return this.spells(wordAround(text, span));
  }

  /** Whether a hidden part has `word`. */
  hides(word: string): boolean {
    return this.hasHidden && this.hiddenPart.text.includes(word);
  }

  /** The words of `text` that a hidden part has in it, whatever the public parts have. */
  cutFromHidden(text: string): Mark[] {
    if (!this.hasHidden) return [];
    const { lower } = this.hiddenPart;
    return [...text.matchAll(WORD)]
      .filter(([word]) => lower.includes(folded(word)))
      .map(({ 0: word, index }) => this.madeFromAll(index, index + word.length));
  }

  accountFor(text: string, looks: Looks): Account {
    const marks: Mark[] = [];
    const rest: Span[] = [];
    for (const { 0: line, index } of text.matchAll(LINE)) {
      const found = this.marksOf(line);
      if (!found) rest.push([index, index + line.length]);
      else for (const mark of shifted(found, index)) marks.push(mark);
    }
    if (rest.length === 0) return { marks, unexplained: [] };
    const own = merged(this.hiddenIn(text));
    const found = merged([...own, ...this.unspelled(text, looks(text), own)]);
    const unexplained: Mark[] = [];
    let explains = rest.length < (text.match(LINE) ?? []).length || found.length > 0;
    for (const [start, end] of rest) {
      const inLine = sliced(found, start, end);
      const { spans, hasPublicWord } = this.unexplainedIn(text.slice(start, end), inLine);
      explains ||= hasPublicWord;
      marks.push(...shifted(inLine, start));
      for (const [from, to] of spans) unexplained.push(this.madeFromAll(start + from, start + to));
    }
    // A hash or a slice is hidden whole, whatever signs it shares with the public parts.
    return {
      marks,
      unexplained: explains || unexplained.length === 0 ? unexplained : [this.madeFromAll(0, text.length)],
    };
  }

  private madeFromAll(start: number, end: number): Mark {
    this.madeKeys ??= keysOf(this.marks);
    return { start, end, keys: this.madeKeys, whole: false };
  }

  /** The marks that `line` has wherever it stands. The closer a place fits, the more it counts. */
  private marksOf(line: string): readonly Mark[] | undefined {
    const marksAt = (places: readonly number[]): readonly Mark[] =>
      merged(places.flatMap((at) => sliced(this.marks, at, at + line.length)));
    const asLine = this.lineStarts.get(line);
    if (asLine) return marksAt(asLine);
    const all = occurrences(this.text, line);
    const alone = all.filter((at) => standsAlone(this.text, at, at + line.length));
    const marks = marksAt(alone.length > 0 ? alone : all);
    return alone.length > 0 || marks.length > 0 ? marks : undefined;
  }

  private hiddenIn(text: string): readonly Mark[] {
    if (!this.hasHidden) return [];
    const { finder, byText } = this.hiddenPart;
    // `RequestTimeout` owes nothing to the value `Request`.
    const isInPublicWord = (span: Span): boolean => {
      const word = wordAround(text, span);
      return word.length > span[1] - span[0] && this.spells(word);
    };
    return finder
      .allIn(text)
      .filter((span) => !isInPublicWord(span))
      .map(([start, end]) => {
        const known = byText.get(text.slice(start, end));
        return known ? { ...known, start, end } : this.madeFromAll(start, end);
      });
  }

  /** A value that the sources do not hide may still be one of the request's, as in an answer or a grain. */
  private unspelled(text: string, spans: readonly Span[], own: readonly Mark[]): readonly Mark[] {
    const isOwn = ([start, end]: Span): boolean =>
      sliced(own, start, end).some((mark) => mark.end - mark.start === end - start);
    return spans
      .filter((span) => !isOwn(span) && !this.spellsAround(text, span) && !isInComputed(text, span))
      .map(unnamed);
  }

  private unexplainedIn(line: string, marks: readonly Mark[]): { spans: Span[]; hasPublicWord: boolean } {
    const spans: [number, number][] = [];
    const { tokens } = this.publicPart;
    let hasPublicWord = false;
    // Between two unexplained parts, what touches them or what a hidden part has too is public only by chance.
    let isBridged = false;
    for (const { 0: token, index } of blanked(line, marks).matchAll(TOKEN)) {
      const [last, end, lower] = [spans.at(-1), index + token.length, folded(token)];
      const touches = last !== undefined && !/\s/.test(line.slice(last[1], end));
      // An escape can cut a hidden word into pieces that are public words.
      const isCut = IN_A_WORD.test(token[0]) && line[end] === '\\' && this.hides(token);
      if (isCut || (!tokens.has(lower) && !SYNTAX.has(lower))) {
        if (last && (isBridged || touches)) last[1] = end;
        else spans.push([index, end]);
        isBridged = this.hasHidden;
      } else if (token === '=' && last?.[1] === index) last[1] = end;
      else {
        isBridged &&= token === '\\' || this.hiddenPart.tokens.has(lower);
        hasPublicWord ||= IN_A_WORD.test(token) && !touches;
      }
    }
    return { spans, hasPublicWord };
  }

  private get lineStarts(): Map<string, number[]> {
    if (this.lines) return this.lines;
    this.lines = new Map();
    for (const { 0: line, index } of this.text.matchAll(LINE)) {
      if (!this.lines.get(line)?.push(index)) this.lines.set(line, [index]);
    }
    return this.lines;
  }

  private get publicPart(): { text: string; tokens: Set<string> } {
    if (this.open) return this.open;
    const text = folded(blanked(this.text, this.marks));
    let tokens: Set<string> | undefined;
    this.open = {
      text,
      get tokens() {
        tokens ??= new Set(text.match(TOKEN));
        return tokens;
      },
    };
    return this.open;
  }

  private get hiddenPart(): HiddenPart {
    if (this.secret) return this.secret;
    const byText = new Map<string, Mark>();
    for (const mark of this.marks) {
      const text = this.text.slice(mark.start, mark.end).trim();
      const alike = [mark, byText.get(text) ?? mark].map((one) => ({ ...one, start: 0, end: 1 }));
      byText.set(text, merged(alike)[0]);
    }
    const text = [...byText.keys()].join('\n');
    const tokens = new Set(folded(text).match(TOKEN));
    this.secret = {
      text,
      lower: new Haystack(folded(text)),
      finder: new Finder(new Set(byText.keys())),
      byText,
      tokens,
    };
    return this.secret;
  }
}

function occurrences(text: string, part: string): number[] {
  spend(Math.ceil(text.length / CHARACTERS_PER_STEP));
  const places: number[] = [];
  if (part === '') return places;
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + part.length)) places.push(at);
  return places;
}

function standsAlone(text: string, start: number, end: number): boolean {
  const cuts = (at: number): boolean =>
    IN_A_WORD.test(text.charAt(at - 1)) && IN_A_WORD.test(text.charAt(at));
  return !cuts(start) && !cuts(end);
}

function wordAround(text: string, [from, to]: Span): string {
  let [start, end] = [from, to];
  while (IN_A_WORD.test(text.charAt(start - 1))) start--;
  while (IN_A_WORD.test(text.charAt(end))) end++;
  return text.slice(start, end);
}

/** `text` with line breaks in place of its marks, so that every offset holds. */
function blanked(text: string, marks: readonly Mark[]): string {
  let result = '';
  for (const { start, end } of marks) result += text.slice(result.length, start) + '\n'.repeat(end - start);
  return result + text.slice(result.length);
}

/** `<computed>` is our word, even if the pillar has the value `compute`. */
function isInComputed(text: string, [start, end]: Span): boolean {
  const around = text.slice(Math.max(end - Unknown.text.length, 0), start + Unknown.text.length);
  return end - start <= Unknown.text.length && around.includes(Unknown.text);
}
