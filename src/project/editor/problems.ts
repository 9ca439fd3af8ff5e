/**
 * One file's findings while it is edited. A quick check knows less than the whole one that follows it, so each
 * replaces only what it can judge. The rest moves along with the text, and so nothing goes away only to come back.
 */
import { Lines } from '../../base/lines.js';
import type { FleetFinding } from '../check/report.js';
import type { Position, Range } from './question.js';
import { compare, meet, rangeOfPlace } from './ranges.js';

export interface Problem {
  /** Its own place and that of its fix may be of an earlier text. */
  readonly finding: FleetFinding;
  readonly range: Range;
  readonly fixRange?: Range;
}

export class Problems {
  list: readonly Problem[] = [];
  /** Those that a quick check has found too. */
  private readonly quick = new WeakSet<FleetFinding>();
  /** Those of a whole check. They name all their minions, so a quick check does not reword them. */
  private readonly confirmed = new WeakSet<FleetFinding>();
  /** What the latest quick check said, unless the text has changed since. */
  private latest: readonly Problem[] | undefined;
  /** What a quick check said of a text, and the whole check did not. */
  private refuted = new Set<string>();

  /** `text` is the file's now. It gives a finding with no span that of its line. */
  checkedQuickly(findings: readonly FleetFinding[], text: string, isSettled: boolean): void {
    this.latest = problemsOf(findings, text);
    if (isSettled) {
      this.learn();
      return;
    }
    const found = this.latest.filter(({ finding }) => !this.refuted.has(wordingOf(finding)));
    const kept = this.list.filter(
      (old) =>
        (this.confirmed.has(old.finding) && found.some((one) => isAlike(one, old))) ||
        !this.quick.has(old.finding) ||
        isHiddenBy(found, old),
    );
    const added = found.filter((one) => !kept.some((old) => isAlike(one, old)));
    this.list = [...kept, ...added];
    for (const one of this.list) if (found.some((other) => isAlike(one, other))) this.quick.add(one.finding);
  }

  checkedWhole(findings: readonly FleetFinding[], text: string): void {
    const found = problemsOf(findings, text);
    const hidden = this.list.filter(
      (old) => isHiddenBy(found, old) && !found.some((one) => isAlike(one, old)),
    );
    this.list = [...found, ...hidden];
    this.learn();
  }

  /** A finding whose own text was edited is dropped, since the edit is most likely its cure. */
  edited(edit: Edit): void {
    this.latest = undefined;
    this.list = this.list
      .filter(({ range }) => !meet(range, edit.replaced))
      .map(({ finding, range, fixRange }) => ({
        finding,
        range: edit.moved(range),
        fixRange: fixRange && !meet(fixRange, edit.replaced) ? edit.moved(fixRange) : undefined,
      }));
  }

  /** Both checks have seen the same text. */
  private learn(): void {
    for (const one of this.list) {
      this.confirmed.add(one.finding);
      if (this.latest?.some((other) => isAlike(one, other))) this.quick.add(one.finding);
    }
    if (!this.latest) return;
    const wrong = this.latest.filter((one) => !this.list.some((other) => isAlike(one, other)));
    this.refuted = new Set(wrong.map(({ finding }) => wordingOf(finding)));
  }
}

/** A file that does not parse shows none of its other mistakes, which is no sign that they are gone. */
function isHiddenBy(found: readonly Problem[], { finding }: Problem): boolean {
  const stopsParsing = ({ code }: FleetFinding): boolean => code === 'syntax' || code === 'yaml';
  return !stopsParsing(finding) && found.some((one) => stopsParsing(one.finding));
}

function isAlike(a: Problem, b: Problem): boolean {
  return a.finding.code === b.finding.code && compare(a.range.start, b.range.start) === 0;
}

function wordingOf({ code, gist, detail }: FleetFinding): string {
  return `${code} ${gist ?? detail}`;
}

export function problemsOf(findings: readonly FleetFinding[], text: string): Problem[] {
  const lines = new Lines(text);
  return findings.map((finding) => {
    const { line = 1, column, end_line: endLine = line, end_column: endColumn, fix } = finding;
    const own = lines.line(line).replace(/^\ufeff/, '');
    const whole = { column: Math.max(own.search(/\S/), 0) + 1, endColumn: own.trimEnd().length + 1 };
    const range = rangeOfPlace({
      line,
      endLine,
      column: column ?? whole.column,
      endColumn: endColumn ?? Math.max(whole.endColumn, column ?? 1),
    });
    const fixRange = fix && rangeOfPlace({ ...fix, endLine: fix.end_line, endColumn: fix.end_column });
    return { finding, range, fixRange };
  });
}

/** The one stretch in which two texts differ. */
export class Edit {
  /** In the old text. */
  readonly replaced: Range;
  private readonly newEnd: Position;

  constructor(before: string, after: string) {
    const shortest = Math.min(before.length, after.length);
    let [start, tail] = [0, 0];
    while (start < shortest && before[start] === after[start]) start++;
    while (tail < shortest - start && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
    const lines = new Lines(before);
    this.replaced = { start: lines.positionOf(start), end: lines.positionOf(before.length - tail) };
    this.newEnd = new Lines(after).positionOf(after.length - tail);
  }

  moved({ start, end }: Range): Range {
    return { start: this.movedPosition(start), end: this.movedPosition(end) };
  }

  private movedPosition(position: Position): Position {
    const { start, end } = this.replaced;
    if (compare(position, start) <= 0) return position;
    if (compare(position, end) < 0) return this.newEnd;
    const { line, column } = position;
    const shift = line === end.line ? this.newEnd.column - end.column : 0;
    return { line: line + this.newEnd.line - end.line, column: column + shift };
  }
}
