/** What `saltern test --coverage` prints for people. */
import {
  type FileCoverage,
  percentOf,
  type Share,
  type TestCoverage,
} from '../project/test/coverage/report.js';
import { someOf, visible } from '../service/wording.js';
import type { Colors } from './terminal.js';

const MOST_NAMED = 5;
const MOST_RANGES = 6;

/** The arms that never ran, and then the table. Those of a file that never ran at all are named only if `listsAll`. */
export function coverageLines(coverage: TestCoverage, listsAll: boolean, colors: Colors): string[] {
  const { files, left_out: leftOut } = coverage;
  const arms = files
    .filter(({ reason }) => listsAll || reason === undefined)
    .flatMap((file) =>
      file.arms.flatMap(({ line, detail }) =>
        detail === undefined ? [] : `${colors.bold(`${nameOf(file)}:${line}:`)} ${visible(detail)}`,
      ),
    );
  const rows = [
    ['file', 'lines', 'branches', 'lines that never ran'],
    ...files.map((file) => [nameOf(file), shareOf(file.lines), shareOf(file.branches), missedIn(file)]),
    ['all files', shareOf(coverage.lines), shareOf(coverage.branches), ''],
  ];
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  const table = rows.map((row, index) => {
    const line = row
      .map((cell, column) => cell.padEnd(widths[column]))
      .join('  ')
      .trimEnd();
    return index === 0 || index === rows.length - 1 ? colors.bold(line) : line;
  });
  const others = `Not counted, since they are no Jinja: ${visible(someOf(leftOut, listsAll ? Infinity : MOST_NAMED))}`;
  return [...arms, ...(arms.length > 0 ? [''] : []), ...table, ...(leftOut.length > 0 ? [others] : []), ''];
}

/** A sentence for the lines and for the branches, if fewer than `least` percent of them ran. */
export function shortfalls(coverage: TestCoverage, least: number): string[] {
  return (['lines', 'branches'] as const).flatMap((what) => {
    const { ran, total } = coverage[what];
    if (100 * ran >= least * total) return [];
    return `the tests ran ${percentOf(coverage[what])}% of the ${what}, and --min-coverage asks for ${least}%`;
  });
}

function nameOf({ file, path = file }: FileCoverage): string {
  return visible(path);
}

function shareOf(share: Share): string {
  if (share.total === 0) return '';
  return `${percentOf(share).toFixed(1).padStart(5)}% ${share.ran}/${share.total}`;
}

/** A range goes on over the lines that are not counted. */
function missedIn({ reason, ran, not_run: notRun }: FileCoverage): string {
  if (reason !== undefined) return `all, since ${reason}`;
  const ranges: [number, number][] = [];
  let next = 0;
  for (const line of notRun) {
    const before = next;
    while (ran[next] < line) next++;
    if (ranges.length > 0 && next === before) ranges[ranges.length - 1][1] = line;
    else ranges.push([line, line]);
  }
  return someOf(
    ranges.map(([first, last]) => (first === last ? `${first}` : `${first}-${last}`)),
    MOST_RANGES,
  );
}
