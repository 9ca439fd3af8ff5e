/** What `saltern test` prints for people. */
import { structuredPatch } from 'diff';
import { groupBy } from '../base/groups.js';
import { titleOf } from '../project/test/case.js';
import type { TestFailure, TestReport, TestResult, TestSummary } from '../project/test/report.js';
import { counted, someOf, visible } from '../service/wording.js';
import type { TestOptions } from './options.js';
import { findingLines } from './problems.js';
import type { Colors } from './terminal.js';
import { coverageLines } from './test-coverage.js';

const MOST_NAMED = 8;
const MOST_DIFF_LINES = 60;
/** Lines added and removed. The time for a diff grows with the square of this. */
const MOST_EDITS = 2000;

export function reportLines(
  { data, summary, coverage }: TestReport,
  { verbose }: TestOptions,
  colors: Colors,
): string[] {
  const tests = [...groupBy(data, ({ at, name }) => `${at.path}\0${name}`).values()];
  const having = (status: TestResult['status']): TestResult[][] =>
    tests.map((all) => all.filter((one) => one.status === status)).filter(({ length }) => length > 0);
  const excerpts = new Set<string>();
  return [
    ...(verbose ? having('pass').map((all) => `${colors.green('pass')} ${headingOf(all)}`) : []),
    ...skippedLines(having('skipped').flat(), verbose ?? false, colors),
    ...having('fail').flatMap((all) => failedLines(all, excerpts, colors)),
    ...(coverage ? coverageLines(coverage, verbose ?? false, colors) : []),
    summaryLine(summary, tests.length, colors),
  ];
}

function headingOf(alike: readonly TestResult[]): string {
  const variants = alike.map(({ variant }) => variant);
  const separated = variants.length > 1 ? variants.map((one) => one.replace(', ', ' with ')) : variants;
  return visible(titleOf({ name: alike[0].name, variant: someOf(separated, MOST_NAMED) }));
}

function skippedLines(skipped: readonly TestResult[], listsAll: boolean, { yellow }: Colors): string[] {
  return [...groupBy(skipped, ({ reason }) => reason ?? '')].map(([reason, all]) => {
    const names = someOf(all.map(titleOf), listsAll ? Infinity : 3);
    return `${yellow('skip')} ${visible(names)}: ${visible(reason)}`;
  });
}

/** The platforms of a test mostly fail alike, so each failure is printed once. */
function failedLines(failed: readonly TestResult[], excerpts: Set<string>, colors: Colors): string[] {
  const all = failed.flatMap((result) => result.failures.map((failure) => ({ result, failure })));
  const alike = [...groupBy(all, ({ failure }) => JSON.stringify(failure)).values()];
  const byVariants = groupBy(alike, (same) => same.map(({ result }) => result.variant).join('\0'));
  return [...byVariants.values()].flatMap((groups) => {
    const results = [...new Set(groups[0].map(({ result }) => result))];
    const lines = groups.flatMap(([{ failure }]) => failureLines(briefly(failure, excerpts), colors));
    return [
      `${colors.bold(colors.red('FAIL'))} ${headingOf(results)}`,
      ...lines.map((line) => `  ${line}`),
      '',
    ];
  });
}

/** One error often fails every test, and its excerpt is shown only with the first. */
function briefly(failure: TestFailure, shown: Set<string>): TestFailure {
  const { finding } = failure;
  if (finding?.excerpt === undefined) return failure;
  if (shown.has(finding.excerpt)) return { ...failure, finding: { ...finding, excerpt: undefined } };
  shown.add(finding.excerpt);
  return failure;
}

export function failureLines(
  { at, detail, expected, got, source, finding }: TestFailure,
  colors: Colors,
): string[] {
  const lines = [`${colors.bold(`${visible(at.path)}:${at.line}:`)} ${visible(detail)}`];
  if (finding)
    lines.push(...findingLines({ ...finding, file: finding.path ?? finding.file }, 'error', colors));
  if (expected !== undefined || got !== undefined)
    lines.push(...diffLines(expected ?? '', got ?? '', colors));
  if (source) {
    const text = source.text ? colors.dim(`: ${visible(source.text)}`) : '';
    lines.push(`from ${visible(source.path ?? source.file)}:${source.line}${text}`);
  }
  return lines.map((line, index) => (index === 0 ? line : `  ${line}`));
}

function diffLines(expected: string, got: string, { red, green, dim }: Colors): string[] {
  const whole = (sign: string, text: string): string[] =>
    text
      .replace(/\n$/, '')
      .split('\n')
      .map((line) => sign + line);
  // A missing line break matters only where it is the difference.
  const end = expected.endsWith('\n') || got.endsWith('\n') ? '' : '\n';
  const [before, after] = [expected && expected + end, got && got + end];
  const hunks = structuredPatch('', '', before, after, '', '', {
    context: 3,
    maxEditLength: MOST_EDITS,
  })?.hunks;
  const lines = hunks?.length
    ? hunks.flatMap((hunk, index) => (index > 0 ? [' ...', ...hunk.lines] : hunk.lines))
    : [...whole('-', expected), ...whole('+', got)];
  const paints: Record<string, (text: string) => string> = { '-': red, '+': green };
  const left = lines.length - MOST_DIFF_LINES;
  return [
    `${red('- expected')} ${green('+ got')}`,
    ...lines
      .slice(0, MOST_DIFF_LINES)
      .map((line) => (paints[line[0]] ?? dim)(`${line[0]} ${visible(line.slice(1))}`)),
    ...(left > 0 ? [dim(`  and ${counted(left, 'more line')}, which --json has`)] : []),
  ];
}

function summaryLine({ passed, failed, skipped }: TestSummary, tests: number, colors: Colors): string {
  const verdict = `${passed} passed, ${failed} failed${skipped > 0 ? `, ${skipped} skipped` : ''}`;
  const what = `${counted(tests, 'test')} in ${counted(passed + failed + skipped, 'case')}`;
  return `Ran ${what}: ${colors.bold((failed > 0 ? colors.red : colors.green)(verdict))}`;
}
