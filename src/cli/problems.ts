/** Problems, findings and warnings, laid out as a compiler's are. */

import { Fault } from '../base/fault.js';
import type { Failure, Warning } from '../project/check/report.js';
import { isRefusal, problemOf } from '../project/refusal.js';
import { encodeReply } from '../semantics/json/index.js';
import type { Dict } from '../semantics/values/dict.js';
import { toPlain } from '../semantics/values/plain.js';
import { listed, placeOf, someOf, visible } from '../service/wording.js';
import { EXIT } from './exit.js';
import type { Options } from './options.js';
import { type Colors, note, stderr, stdout } from './terminal.js';

const MOST_NAMED_CALLS = 20;

/** A heading, the excerpt and the chain of imports. */
export function findingLines(
  finding: Failure,
  severity: string,
  { bold, dim, red, yellow }: Colors,
): string[] {
  const color = severity === 'error' ? red : yellow;
  const place = visible(placeOf(finding)) + (finding.root === 'pillar' ? ' (pillar)' : '');
  const detail = visible(finding.detail_by_key ?? finding.detail);
  const excerpt = finding.excerpt?.split(/\r?\n/).map(visible) ?? [];
  const paint = (line: string): string => {
    if (line.startsWith('>')) return bold(line);
    return /^ +\|[\s^]*\^$/.test(line) ? color(line) : dim(line);
  };
  return [
    `${place && bold(`${place}: `)}${bold(color(`${severity}:`))} ${detail} ${dim(`[${finding.code}]`)}`,
    ...excerpt.map((line) => `  ${paint(line)}`),
    ...(finding.chain ?? []).toReversed().map((step) => `  from ${visible(placeOf(step))}`),
  ];
}

export function printJson(body: Dict): void {
  stdout.data(`${encodeReply(body)}\n`);
}

export function warningsIn(reply: Dict): Warning[] {
  return toPlain(listed(reply, 'warnings')) as Warning[];
}

export function printWarnings(warnings: readonly Warning[]): void {
  stderr.lines(warnings.flatMap((warning) => findingLines(warning, 'warning', stderr.colors)));
}

/** Over a fleet, calls with no answer are the rule, so only their functions are named. */
export function printBriefly(warnings: readonly Warning[]): void {
  const having = (code: string): Warning[] => warnings.filter((warning) => warning.code === code);
  const [calls, branches] = [having('unanswered'), having('unknown_branch')];
  printWarnings(warnings.filter((warning) => !calls.includes(warning) && !branches.includes(warning)));
  unansweredNotes(warnings).forEach(note);
}

export function unansweredNotes(warnings: readonly Warning[]): string[] {
  const names = [...new Set(warnings.flatMap((warning) => warning.function ?? []))].sort();
  return names.length > 0
    ? [`what depends on these calls with no answer is not seen: ${someOf(names, MOST_NAMED_CALLS)}`]
    : [];
}

/** Prints a problem reply, and gives the exit code. */
export function reportProblem(problem: Dict, { json }: Options): number {
  if (json) printJson(problem);
  else {
    const errors = toPlain(problem.get('errors') ?? [problem]) as Failure[];
    const needs = listed(problem, 'needs').map(
      (need) => `  - ${visible(encodeReply(need.copy().set('result', '...')))}`,
    );
    const advice = 'Give --on-unanswered unknown, or --answers with a file that has these and their results:';
    stderr.lines([
      ...errors.flatMap((error) => findingLines(error, 'error', stderr.colors)),
      ...(needs.length > 0 ? [advice, ...needs] : []),
    ]);
  }
  return isRefusal(problem.get('code') as string) ? EXIT.misuse : EXIT.failed;
}

/** Anything but a Fault is a bug, and is thrown on. */
export function reportFault(error: unknown, options: Options): number {
  if (!(error instanceof Fault)) throw error;
  return reportProblem(problemOf(error), options);
}
