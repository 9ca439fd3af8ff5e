import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { Checkout } from '../config/checkout.js';
import { misuse, type Project } from '../project/project.js';
import { testFileSchema } from '../project/test/files/schema.js';
import type { TestReport } from '../project/test/report.js';
import { type TestQuestion, testProject } from '../project/test/test.js';
import { watchTests } from '../project/test/watch.js';
import { counted, someOf } from '../service/wording.js';
import { EXIT } from './exit.js';
import { choicesOf } from './inputs.js';
import type { TestOptions } from './options.js';
import { reportFault } from './problems.js';
import { note, stdout } from './terminal.js';
import { junitOf } from './test-junit.js';
import { reportLines } from './test-report.js';

const MOST_NAMED_CALLS = 20;

export async function test(
  project: Project,
  paths: readonly string[],
  options: TestOptions,
): Promise<number> {
  const { filter, update } = options;
  const question = { scope: choicesOf(options), paths, filter, update };
  return options.watch
    ? watch(project, question, options)
    : print(await testProject(project, question), options);
}

export function printSchema(): number {
  stdout.data(testFileSchema());
  return EXIT.ok;
}

/** Until it is interrupted. */
async function watch(project: Project, question: TestQuestion, options: TestOptions): Promise<number> {
  const ending = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => ending.abort());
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
  return report.summary.failed > 0 ? EXIT.failed : EXIT.ok;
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
