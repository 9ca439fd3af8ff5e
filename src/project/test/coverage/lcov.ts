/** LCOV's tracefile. We note whether something ran and not how often, so each count is 0 or 1. */
import { groupBy } from '../../../base/groups.js';
import { type FileCoverage, isBranch, type TestCoverage } from './report.js';

export function lcovOf({ files }: TestCoverage): string {
  const records = files.filter(({ lines }) => lines.total > 0).flatMap(recordOf);
  return records.map((line) => `${line}\n`).join('');
}

function recordOf(covered: FileCoverage): string[] {
  const { file, path = file, lines, branches, ran, not_run: notRun } = covered;
  const counts = [...ran.map((line) => [line, 1]), ...notRun.map((line) => [line, 0])];
  return [
    'TN:',
    // The format cannot escape a line break.
    `SF:${path.replace(/[\r\n]/g, '?')}`,
    ...branchLines(covered),
    `BRF:${branches.total}`,
    `BRH:${branches.ran}`,
    ...counts.sort(([a], [b]) => a - b).map(([line, count]) => `DA:${line},${count}`),
    `LF:${lines.total}`,
    `LH:${lines.ran}`,
    'end_of_record',
  ];
}

/** All arms of an `if` stand on its first line. */
function branchLines({ arms }: FileCoverage): string[] {
  const groups = [...groupBy(arms.filter(isBranch), ({ group }) => group).values()];
  return groups.flatMap((group) =>
    group.map(
      ({ met, ran }, index) => `BRDA:${group[0].line},${group[0].group},${index},${met ? Number(ran) : '-'}`,
    ),
  );
}
