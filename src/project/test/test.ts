/**
 * A run of a project's tests.
 *
 *   sources.ts    where cases come from (case.ts); files/ reads the test files
 *   run.ts        carries one out in a render process, on the minion of stage.ts
 *   kinds/        judges each kind of expectation, and shown.ts masks what a failure shows
 *   results.ts    makes the answer of report.ts
 */
import type { MaskLevel } from '../../base/mask-level.js';
import { misuse, type Project, runEach } from '../project.js';
import { type Scope, useView, type View } from '../view.js';
import { type Case, type Finished, type Ran, titleOf } from './case.js';
import type { TestReport } from './report.js';
import { resultOf, summaryOf } from './results.js';
import type { RunOptions } from './run.js';
import { Search } from './search.js';
import { CASE_SOURCES } from './sources.js';

export interface TestQuestion {
  /** The inventory, and unsaved texts of the roots. */
  readonly scope?: Scope;
  /** Files and folders, from the project's folder. With none, all tests that are found. */
  readonly paths?: readonly string[];
  /** Unsaved texts of test files, by their absolute paths. */
  readonly unsaved?: ReadonlyMap<string, string>;
  /** Only the cases that have this in their name or their variant. */
  readonly filter?: string;
  /** Only the tests of just this name. */
  readonly name?: string;
  readonly mask?: MaskLevel;
}

/** Fails with a Fault if the question or a test file is at fault, and if there is no test. */
export function testProject(given: Project, question: TestQuestion): Promise<TestReport> {
  const notes: string[] = [];
  const onNote = (note: string): void => {
    notes.push(note);
    given.onNote?.(note);
  };
  const project = { ...given, onNote };
  // A test says itself which pillar it has, so a formula's sample is never assumed.
  return useView(project, { ...question.scope, hasPillar: true }, async (view) => {
    const search = new Search(project, question.paths, question.unsaved);
    const all = await findCases(project, view, search);
    const finished = await runCases(project, view, chosen(all, question), { mask: question.mask });
    const data = finished.map((one) => resultOf(project, view, one));
    return { data, summary: summaryOf(data), notes, revision: view.ref.revision };
  });
}

async function findCases(project: Project, view: View, search: Search): Promise<Case[]> {
  const found: Case[][] = [];
  for (const source of CASE_SOURCES) found.push(await source.find(project, view, search));
  const cases = found.flat();
  if (cases.length > 0) return cases;
  const where = search.paths.map((path) => search.shown(path)).join(', ');
  throw misuse(`there is no test ${where ? `in ${where}` : 'here: write one in tests/NAME_test.yaml'}`);
}

function chosen(cases: readonly Case[], { filter, name }: TestQuestion): Case[] {
  const part = filter?.toLowerCase() ?? '';
  const left = cases.filter(
    (one) => (name ?? one.name) === one.name && titleOf(one).toLowerCase().includes(part),
  );
  if (left.length === 0) throw misuse(`no test has '${name ?? filter}' in its name`);
  return left;
}

async function runCases(
  project: Project,
  view: View,
  cases: readonly Case[],
  options: RunOptions,
): Promise<Finished[]> {
  const items = cases.filter(({ skip }) => skip === undefined);
  const results = new Map<Case, Ran>();
  await runEach(
    project,
    'runCase',
    {
      label: 'testing',
      shared: { view, ...options },
      items,
      pastLimit: ({ message }, { at }) => ({ failures: [{ at, detail: message }] }),
    },
    (ran, index) => results.set(items[index], ran),
  );
  return cases.map((one) => ({ case: one, ran: results.get(one) }));
}
