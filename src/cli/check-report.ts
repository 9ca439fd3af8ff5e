/** What `saltern check` prints, in each of its forms. */
import { type FixReport, isFixable } from '../project/check/fix.js';
import type { CheckReport, CoveredFile, FleetFinding, ProjectCoverage } from '../project/check/report.js';
import { counted, someOf, visible } from '../service/wording.js';
import { annotationsOf } from './annotations.js';
import { causeLines, unexplained } from './causes.js';
import { codeQualityOf } from './code-quality.js';
import { EXIT } from './exit.js';
import type { CheckOptions } from './options.js';
import { findingLines, printBriefly, unansweredNotes } from './problems.js';
import { sarifOf } from './sarif.js';
import { note, stdout } from './terminal.js';

const MOST_NAMED = 5;

/** Gives the exit code. */
export async function report(result: CheckReport | FixReport, options: CheckOptions): Promise<number> {
  const { data: findings, warnings, summary } = result;
  const { minions, entry_points: entries, errors, known } = summary;
  if (options.json) stdout.data(`${JSON.stringify(result)}\n`);
  else {
    const seen = coverageLines(result.coverage);
    if (options.sarif) stdout.data(await sarifOf(findings, [...seen, ...unansweredNotes(warnings)], minions));
    else if (options.codeQuality) stdout.data(await codeQualityOf(findings, minions));
    else {
      const causes = options.all ? [] : result.causes;
      stdout.lines(unexplained(findings, causes).flatMap((finding) => [...linesOf(finding, minions), '']));
      stdout.lines(causes.flatMap((cause) => [...causeLines(cause, findings), '']));
      if (options.github ?? process.env.GITHUB_ACTIONS === 'true')
        process.stdout.write(await annotationsOf(findings));
    }
    [...seen, ...fixNotes(result)].forEach(note);
    printBriefly(warnings);
    const { bold, green, red } = stdout.colors;
    const what = `${entries === undefined ? '' : `${counted(entries, 'entry point')} for `}${counted(minions, 'minion')}`;
    const verdict = `${counted(errors, 'error')}, ${counted(summary.warnings, 'warning')}`;
    const old = known
      ? ` (and ${counted(known, 'finding')} that ${visible(options.since ?? '')} has too)`
      : '';
    if (!options.sarif && !options.codeQuality)
      stdout.lines([`Checked ${what}: ${bold((errors > 0 ? red : green)(verdict))}${old}`]);
  }
  return (options.strict ? findings.length : errors) > 0 ? EXIT.failed : EXIT.ok;
}

/** What `--fix` did, or else what it would do. */
function fixNotes(result: CheckReport | FixReport): string[] {
  if ('fixed' in result)
    return result.fixed.map(
      ({ path, fix }) => `fixed ${path}:${fix.line}:${fix.column}: wrote ${fix.replacement}`,
    );
  const { length } = result.data.filter(isFixable);
  return length > 0 ? [`--fix would mend ${counted(length, 'finding')}`] : [];
}

function linesOf(finding: FleetFinding, fleetSize: number): string[] {
  const { path, file, severity, minions } = finding;
  const lines = findingLines({ ...finding, file: path ?? file }, severity, stdout.colors);
  if (minions.length === 0) return lines;
  // With no file, only its minions say where a finding is.
  if (minions.length === fleetSize && file !== undefined) return lines;
  return [...lines, `  for ${someOf(minions, MOST_NAMED)}`];
}

/** The counts, and then what was not seen, by reason. */
function coverageLines({
  states,
  lines,
  checked,
  in_part: inPart,
  read,
  skipped,
}: ProjectCoverage): string[] {
  const byReason = new Map<string, string[]>();
  for (const file of [...skipped, ...read, ...inPart]) {
    const { reason } = file;
    if (reason !== undefined && !byReason.get(reason)?.push(unseenIn(file)))
      byReason.set(reason, [unseenIn(file)]);
  }
  const files = `${counted(checked.length, 'file')} ran whole, ${inPart.length} in part, ${read.length} only read, ${skipped.length} skipped`;
  return [
    `saw ${counted(states, 'state')}; ${files}`,
    `${counted(lines.ran, 'line')} ran for a minion, ${lines.read} only read, ${lines.not_seen} not seen`,
    ...[...byReason].map(([reason, names]) => `not seen, since ${reason}: ${someOf(names, MOST_NAMED)}`),
  ];
}

/** The file's name, with the lines that were not seen unless those are all. */
function unseenIn({ file, root, lines, not_seen: ranges = [] }: CoveredFile): string {
  const spelled = ranges.map(([first, last]) => (first === last ? `${first}` : `${first}-${last}`));
  const where = lines.ran + lines.read > 0 ? `:${spelled.join(',')}` : '';
  return `${file}${where}${root === 'pillar' ? ' (pillar)' : ''}`;
}
