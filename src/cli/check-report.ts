/** What `saltern check` prints, in each of its forms. */
import type { CheckReport, Coverage, FleetFinding } from '../project/check/report.js';
import { counted, someOf, visible } from '../service/wording.js';
import { annotationsOf } from './annotations.js';
import { EXIT } from './exit.js';
import type { CheckOptions } from './options.js';
import { findingLines, printBriefly, unansweredNotes } from './problems.js';
import { sarifOf } from './sarif.js';
import { note, stdout } from './terminal.js';

const MOST_NAMED = 5;

/** Gives the exit code. */
export async function report(result: CheckReport, options: CheckOptions): Promise<number> {
  const { data: findings, warnings, summary } = result;
  const { minions, entry_points: entries, errors, known } = summary;
  if (options.json) stdout.data(`${JSON.stringify(result)}\n`);
  else {
    const seen = coverageLines(result.coverage);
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

function linesOf(finding: FleetFinding, fleetSize: number): string[] {
  const { path, file, severity, minions } = finding;
  const lines = findingLines({ ...finding, file: path ?? file }, severity, stdout.colors);
  // With no file, only its minions say where a finding is.
  if (minions.length === fleetSize && file !== undefined) return lines;
  return [...lines, `  for ${someOf(minions, MOST_NAMED)}`];
}

/** The counts, and then the skipped files by reason. */
function coverageLines({ states, checked, in_part: inPart, skipped }: Coverage): string[] {
  const byReason = new Map<string, string[]>();
  for (const { file, root, reason } of skipped) {
    const name = `${file}${root === 'pillar' ? ' (pillar)' : ''}`;
    if (!byReason.get(reason)?.push(name)) byReason.set(reason, [name]);
  }
  const files = `${counted(checked.length, 'file')} checked whole, ${inPart.length} in part, ${skipped.length} skipped`;
  return [
    `saw ${counted(states, 'state')}; ${files}`,
    ...[...byReason].map(([reason, names]) => `skipped, since ${reason}: ${someOf(names, MOST_NAMED)}`),
  ];
}
