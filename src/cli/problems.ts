/** Problems, findings and warnings, laid out as a compiler's are. */

import { Fault } from '../base/fault.js';
import { isRefusal, problemOf } from '../salt/operations/problem.js';
import { encodeReply } from '../semantics/json/index.js';
import type { Dict } from '../semantics/values/dict.js';
import { listed, placeIn, someOf, visible } from '../service/wording.js';
import { EXIT } from './exit.js';
import type { Options } from './options.js';
import { type Colors, note, stderr, stdout } from './terminal.js';

const MOST_NAMED_CALLS = 20;

/** A heading, the excerpt and the chain of imports. */
export function findingLines(finding: Dict, severity: string, { bold, dim, red, yellow }: Colors): string[] {
  const color = severity === 'error' ? red : yellow;
  const place = visible(placeIn(finding)) + (finding.get('root') === 'pillar' ? ' (pillar)' : '');
  const detail = visible(finding.get('detail') as string);
  const excerpt = (finding.get('excerpt') as string | undefined)?.split(/\r?\n/).map(visible) ?? [];
  const paint = (line: string): string => {
    if (line.startsWith('>')) return bold(line);
    return /^ +\|\s*\^$/.test(line) ? color(line) : dim(line);
  };
  return [
    `${place && bold(`${place}: `)}${bold(color(`${severity}:`))} ${detail} ${dim(`[${finding.get('code')}]`)}`,
    ...excerpt.map((line) => `  ${paint(line)}`),
    ...listed(finding, 'chain')
      .toReversed()
      .map((step) => `  from ${visible(placeIn(step))}`),
  ];
}

export function printJson(body: Dict): void {
  stdout.data(`${encodeReply(body)}\n`);
}

export function printWarnings(warnings: readonly Dict[]): void {
  stderr.lines(warnings.flatMap((warning) => findingLines(warning, 'warning', stderr.colors)));
}

/** Over a fleet, calls with no answer are the rule, so only their functions are named. */
export function printBriefly(warnings: readonly Dict[]): void {
  const having = (code: string): Dict[] => warnings.filter((warning) => warning.get('code') === code);
  const [calls, branches] = [having('unanswered'), having('unknown_branch')];
  printWarnings(warnings.filter((warning) => !calls.includes(warning) && !branches.includes(warning)));
  unansweredNotes(warnings).forEach(note);
}

export function unansweredNotes(warnings: readonly Dict[]): string[] {
  const names = [...new Set(warnings.flatMap((warning) => (warning.get('function') as string) ?? []))].sort();
  return names.length > 0
    ? [`what depends on these calls with no answer is not seen: ${someOf(names, MOST_NAMED_CALLS)}`]
    : [];
}

/** Prints a problem reply, and gives the exit code. */
export function reportProblem(problem: Dict, { json }: Options): number {
  if (json) printJson(problem);
  else {
    const errors = problem.has('errors') ? listed(problem, 'errors') : [problem];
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
