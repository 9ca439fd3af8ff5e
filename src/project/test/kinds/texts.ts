/** What is asked of a text: a managed file's, or a template's. */
import { distance } from 'fastest-levenshtein';
import { spend } from '../../../base/limits.js';
import { anything, either, type Input, listOf, type Schema, text } from '../../../salt/operations/schema.js';
import { compileRegex, MULTILINE } from '../../../semantics/regex/index.js';
import { isComputed, Unknown } from '../../../semantics/values/types.js';
import type { Subject } from '../subject.js';
import { FORMATS, judgeDocument, type Written } from './documents.js';
import type { Flaw, Mismatch } from './kind.js';
import { flawOfRegex } from './patterns.js';
import { flawOfPattern, PATTERN } from './values.js';

const PIECE = { ...text(), minLength: 1 };
const pieces = (description: string): Schema<string | string[]> =>
  either([PIECE, listOf(PIECE)], description);

export const TEXT_CHECKS = {
  'contains?': pieces('What stands in the text.'),
  'lacks?': pieces('What does not.'),
  'matches?': pieces("Python's regexes, in which `^` and `$` match at each line."),
  'equals?': text('The whole text.'),
  'json?': anything(`What it holds as JSON. ${PATTERN}`),
  'yaml?': anything(`What it holds as YAML. ${PATTERN}`),
  'toml?': anything(`What it holds as TOML. ${PATTERN}`),
};

type Checks = Input<typeof TEXT_CHECKS>;

/** The time for a distance grows with the product of two lengths. */
const LONGEST_COMPARED = 200;

export function asksOfText(checks: Checks): boolean {
  return Object.keys(TEXT_CHECKS).some((key) => checks[key.slice(0, -1) as keyof Checks] !== undefined);
}

export function flawOfText(checks: Checks): Flaw | undefined {
  const empty = (['contains', 'lacks', 'matches'] as const).find((key) => checks[key]?.length === 0);
  if (empty) return { key: empty, detail: `"${empty}" expects nothing` };
  const detail = [checks.matches ?? []].flat().map(flawOfRegex).find(Boolean);
  return detail
    ? { key: 'matches', detail }
    : FORMATS.map((key) => flawOfPattern(key, checks[key])).find(Boolean);
}

export function judgeText(subject: Subject, written: Written, checks: Checks): Mismatch[] {
  const judge = new TextJudge(subject, written);
  const each = (given: string | string[] | undefined): string[] => [given ?? []].flat();
  return [
    ...each(checks.contains).flatMap((piece) => judge.contains(piece)),
    ...each(checks.lacks).flatMap((piece) => judge.lacks(piece)),
    ...each(checks.matches).flatMap((regex) => judge.matches(regex)),
    ...(checks.equals === undefined ? [] : judge.equals(checks.equals)),
    ...FORMATS.flatMap((format) => {
      const pattern = checks[format];
      if (pattern === undefined) return [];
      return judge.unknown(format) ?? judgeDocument(subject, written, format, pattern);
    }),
  ];
}

/** Where two texts part. */
export function firstDifference(a: string, b: string): number {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  return at;
}

class TextJudge {
  private readonly text: string;
  private readonly hasComputed: boolean;

  constructor(
    private readonly subject: Subject,
    private readonly written: Written,
  ) {
    this.text = written.text;
    this.hasComputed = isComputed(written.text, subject.session.journal.unknown);
  }

  contains(piece: string): Mismatch[] {
    const known = this.hasComputed ? this.text.split(Unknown.text) : [this.text];
    if (known.some((part) => part.includes(piece))) return [];
    return [this.nearest('contains', piece, 'does not contain this')];
  }

  matches(regex: string): Mismatch[] {
    const match = compileRegex(regex, MULTILINE).search(this.text);
    if (!match) return [this.nearest('matches', regex, 'does not match this regex')];
    if (!this.hasComputed) return [];
    const next = this.text.indexOf(Unknown.text, Math.max(match.index - Unknown.text.length + 1, 0));
    return next >= 0 && next < match.lastIndex ? (this.unknown('matches', next) ?? []) : [];
  }

  lacks(piece: string): Mismatch[] {
    const at = this.text.indexOf(piece);
    if (at < 0) return this.unknown('lacks') ?? [];
    const detail = `${this.written.label()} contains '${piece}'`;
    return [{ key: 'lacks', detail, got: this.linesFrom(at, piece), place: this.written.placeAt(at) }];
  }

  equals(expected: string): Mismatch[] {
    const { text, written } = this;
    if (text === expected || this.hasComputed) return this.unknown('equals') ?? [];
    const place = written.placeAt(Math.min(firstDifference(text, expected), text.length - 1));
    return [{ key: 'equals', detail: `${written.label()} differs`, expected, got: written.shown(), place }];
  }

  /** For a check that needs the whole text. Nothing if all of it is known. */
  unknown(key: string, at = this.text.indexOf(Unknown.text)): Mismatch[] | undefined {
    if (!this.hasComputed) return undefined;
    const detail = `a part of ${this.written.label()} is not known: ${this.subject.advice}`;
    return [{ key, detail, got: this.linesFrom(at, ''), place: this.written.placeAt(at) }];
  }

  /** Shows the line that is most like what was expected. */
  private nearest(key: string, expected: string, verdict: string): Mismatch {
    const [wanted] = expected.trim().slice(0, LONGEST_COMPARED).split('\n');
    let best = { cost: Infinity, start: 0, at: 0 };
    for (const { 0: line, index } of this.text.matchAll(/\S.*/g)) {
      spend(1);
      const start = line.slice(0, Math.min(wanted.length, LONGEST_COMPARED));
      const same = firstDifference(start, wanted);
      const cost = distance(start, wanted) - same;
      if (cost < best.cost) best = { cost, start: index, at: index + Math.min(same, line.length - 1) };
    }
    const label = this.written.label();
    if (best.cost === Infinity) return { key, detail: `${label} is empty`, expected, got: '' };
    const got = this.linesFrom(best.start, expected);
    const advice = got.includes(Unknown.text) && this.hasComputed ? `: ${this.subject.advice}` : '';
    const detail = `${label} ${verdict}, and its line ${this.lineAt(best.start) + 1} comes nearest${advice}`;
    return { key, detail, expected: expected.replace(/\n$/, ''), got, place: this.written.placeAt(best.at) };
  }

  /** As many masked lines as `like` has. */
  private linesFrom(offset: number, like: string): string {
    const first = this.lineAt(offset);
    const count = like.replace(/\n$/, '').split('\n').length;
    return this.written
      .shown()
      .split('\n')
      .slice(first, first + count)
      .join('\n');
  }

  private lineAt(offset: number): number {
    return this.text.slice(0, offset).split('\n').length - 1;
  }
}
