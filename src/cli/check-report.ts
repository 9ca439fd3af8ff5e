/** What `saltern check` prints, in each of its forms. */

import type { Checker } from '../project/check/checker.js';
import { coverageLines } from '../project/check/coverage.js';
import { Dict } from '../semantics/values/dict.js';
import { counted, someOf, visible } from '../service/wording.js';
import { annotationsOf } from './annotations.js';
import { EXIT } from './exit.js';
import type { CheckOptions } from './options.js';
import { findingLines, printBriefly, printJson, unansweredNotes } from './problems.js';
import { sarifOf } from './sarif.js';
import { note, stdout } from './terminal.js';

const MOST_NAMED_MINIONS = 5;

export interface Result {
  readonly checker: Checker;
  readonly findings: Dict[];
  readonly minions: number;
  readonly entries?: number;
  /** How many findings `--since` left out. */
  readonly known?: number;
}

/** Gives the exit code. */
export async function report(
  { checker, findings, minions, entries, known }: Result,
  options: CheckOptions,
): Promise<number> {
  const errors = findings.filter((finding) => finding.get('severity') === 'error').length;
  const summary = { minions, entry_points: entries, errors, warnings: findings.length - errors, known };
  const warnings = [...checker.warnings.values()];
  const coverage = checker.coverage.toDict();
  if (options.json) {
    const { revision } = checker.workspace.site.snapshot;
    printJson(Dict.of({ data: findings, warnings, summary: Dict.of(summary), coverage, revision }));
  } else {
    const seen = coverageLines(coverage);
    if (options.sarif) stdout.data(await sarifOf(findings, [...seen, ...unansweredNotes(warnings)], minions));
    else {
      stdout.lines(findings.flatMap((finding) => [...linesOf(finding, minions), '']));
      if (options.github ?? process.env.GITHUB_ACTIONS === 'true')
        process.stdout.write(await annotationsOf(findings));
    }
    seen.forEach(note);
    printBriefly(warnings);
    const { bold, green, red } = stdout.colors;
    const what = `${entries === undefined ? '' : `${counted(entries, 'entry point')} for `}${counted(minions, 'minion')}`;
    const verdict = `${counted(errors, 'error')}, ${counted(summary.warnings, 'warning')}`;
    const old = known
      ? ` (and ${counted(known, 'finding')} that ${visible(options.since ?? '')} has too)`
      : '';
    if (!options.sarif) stdout.lines([`Checked ${what}: ${bold((errors > 0 ? red : green)(verdict))}${old}`]);
  }
  return (options.strict ? findings.length : errors) > 0 ? EXIT.failed : EXIT.ok;
}

function linesOf(finding: Dict, fleetSize: number): string[] {
  const shown = finding.copy().update(Dict.of({ file: finding.get('path') }));
  const lines = findingLines(shown, finding.get('severity') as string, stdout.colors);
  const minions = finding.get('minions') as string[];
  // With no file, only its minions say where a finding is.
  if (minions.length === fleetSize && finding.has('file')) return lines;
  return [...lines, `  for ${someOf(minions, MOST_NAMED_MINIONS)}`];
}
