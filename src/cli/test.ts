import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { Checkout } from '../config/checkout.js';
import { misuse, type Project } from '../project/project.js';
import { htmlOf } from '../project/test/coverage/html.js';
import { lcovOf } from '../project/test/coverage/lcov.js';
import type { TestCoverage } from '../project/test/coverage/report.js';
import type { TestReport } from '../project/test/report.js';
import { type TestQuestion, testProject } from '../project/test/test.js';
import { scopeOf } from '../project/view.js';
import { counted, someOf } from '../service/wording.js';
import { EXIT } from './exit.js';
import { choicesOf, sharedFields } from './inputs.js';
import type { TestOptions } from './options.js';
import { reportFault } from './problems.js';
import { note, stderr, stdout } from './terminal.js';
import { shortfalls } from './test-coverage.js';
import { junitOf } from './test-junit.js';
import { reportLines } from './test-report.js';

const MOST_NAMED_CALLS = 20;

export async function test(
  project: Project,
  paths: readonly string[],
  options: TestOptions,
): Promise<number> {
  const { filter, update } = options;
  const question = {
    scope: scopeOf(sharedFields(options), choicesOf(options)),
    paths,
    filter,
    update,
    coverage: coverageFor(options),
  };
  return options.watch
    ? watch(project, question, options)
    : print(await testProject(project, question), options);
}

function coverageFor({ coverage, lcov, html, minCoverage }: TestOptions): TestQuestion['coverage'] {
  if (minCoverage !== undefined && !/^(100|\d\d?(\.\d+)?)$/.test(minCoverage))
    throw misuse('--min-coverage takes a number from 0 to 100');
  if (html !== undefined) return 'texts';
  return coverage || lcov !== undefined || minCoverage !== undefined ? 'counts' : undefined;
}

export async function printSchema(): Promise<number> {
  const { testFileSchema } = await import('../project/test/files/schema.js');
  stdout.data(testFileSchema());
  return EXIT.ok;
}

/** Until it is interrupted. */
async function watch(project: Project, question: TestQuestion, options: TestOptions): Promise<number> {
  const ending = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => ending.abort());
  const { watchTests } = await import('../project/test/watch.js');
  let code: number = EXIT.ok;
  await watchTests({ ...project, signal: ending.signal }, question, (round) => {
    if ('fault' in round) {
      code = reportFault(round.fault, options);
      return;
    }
    round.report.notes.forEach(note);
    code = print(round.report, options);
    note(`ran ${round.rerun} of ${counted(round.report.data.length, 'case')}, and waits for an edit`);
  });
  return code;
}

/** Gives the exit code. */
function print(report: TestReport, options: TestOptions): number {
  if (options.json) stdout.data(`${JSON.stringify(report)}\n`);
  else {
    const calls = [...new Set(report.data.flatMap(({ unanswered = [] }) => unanswered))].sort();
    if (calls.length > 0)
      note(`what depends on these calls with no answer is not seen: ${someOf(calls, MOST_NAMED_CALLS)}`);
    stdout.lines(reportLines(report, options, stdout.colors));
  }
  if (options.junit !== undefined) writeNamedFile(options.junit, junitOf(report));
  const isCovered = !report.coverage || deliverCoverage(report.coverage, options);
  if (report.summary.failed > 0 || !isCovered) return EXIT.failed;
  if (report.summary.passed > 0) return EXIT.ok;
  printError('every case was skipped, so none has passed');
  return EXIT.misuse;
}

/** Writes its files, and says whether it is high enough. */
function deliverCoverage(coverage: TestCoverage, { lcov, html, minCoverage = '0' }: TestOptions): boolean {
  if (lcov !== undefined) writeNamedFile(lcov, lcovOf(coverage));
  if (html !== undefined) writeNamedFile(html, htmlOf(coverage));
  const lacks = shortfalls(coverage, Number(minCoverage));
  lacks.forEach(printError);
  return lacks.length === 0;
}

function printError(text: string): void {
  stderr.lines([`${stderr.colors.red('error:')} ${text}`]);
}

/** For a file that an option names. A checkout may have put a link in its place. */
export function writeNamedFile(path: string, text: string): void {
  Checkout.around('.').refuseLinkOut(path);
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  } catch (error) {
    throw misuse(`${path} cannot be written (${(error as NodeJS.ErrnoException).code})`);
  }
}
