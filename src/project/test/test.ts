/**
 * A run of a project's tests.
 *
 *   sources.ts    where cases come from (case.ts); files/ reads the test files
 *   run.ts        carries them out in a render process, on the minion of stage.ts
 *   kinds/        judges each kind of expectation, and shown.ts masks what a failure shows
 *   snapshots/    reads and writes the files beside the tests
 *   watch.ts      runs again what touched.ts says that an edit touches
 *   kitchen/      reads a formula's kitchen.yml as cases
 *   coverage/     counts the lines and branches that ran
 *   results.ts    makes the answer of report.ts
 */
import { groupBy } from '../../base/groups.js';
import type { MaskLevel } from '../../base/mask-level.js';
import { identityOf } from '../../salt/files/reuse/identity.js';
import { misuse, type Project, runEach, tell } from '../project.js';
import { type Scope, useView, type View } from '../view.js';
import { type Case, type Finished, type Ran, titleOf } from './case.js';
import { coverageOf } from './coverage/coverage.js';
import type { TestReport } from './report.js';
import { resultOf, summaryOf } from './results.js';
import type { RunOptions } from './run.js';
import { Search } from './search.js';
import { SnapshotStore } from './snapshots/store.js';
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
  /** Writes the snapshots, and removes the stale ones. */
  readonly update?: boolean;
  /** Asks for `coverage`, and with `texts` also for the source of each of its files. */
  readonly coverage?: 'counts' | 'texts';
  readonly mask?: MaskLevel;
}

/** Results that still hold, for a caller that runs the tests again and again. */
export interface Memory {
  recall(one: Case): Ran | undefined;
  remember(one: Case, ran: Ran): void;
}

/** The cases of a group share the limits of one render. */
const LARGEST_GROUP = 32;

/** Fails with a Fault if the question, a test file or a snapshot file is at fault, and if there is no test. */
export function testProject(project: Project, question: TestQuestion): Promise<TestReport> {
  return useView(project, scopeFor(question), (view) =>
    testView(project, view, new Search(project, question.paths, question.unsaved), question),
  );
}

/** A test says itself which pillar it has, so a formula's sample is never assumed. */
export function scopeFor({ scope }: TestQuestion): Scope {
  return { ...scope, hasPillar: true };
}

export async function testView(
  given: Project,
  view: View,
  search: Search,
  question: TestQuestion,
  memory?: Memory,
): Promise<TestReport> {
  const { filter, name, mask, update = false } = question;
  const notes: string[] = [];
  const onNote = (note: string): void => {
    notes.push(note);
    given.onNote?.(note);
  };
  const project = { ...given, onNote };
  const all = await findCases(project, view, search);
  const snapshots = new SnapshotStore(search, all);
  const cases = chosen(all, question).map((one) => snapshots.fill(one, update));
  const finished = await finish(
    project,
    view,
    cases,
    { mask, arms: question.coverage !== undefined },
    memory,
  );
  const isFiltered = filter !== undefined || name !== undefined;
  tell(project, update ? snapshots.update(finished, isFiltered) : snapshots.staleNotes());
  const data = finished.map((one) => resultOf(project, view, one));
  const withTexts = question.coverage === 'texts';
  const coverage = question.coverage && (await coverageOf(project, view, finished, { mask, withTexts }));
  return { data, summary: summaryOf(data), coverage, notes, revision: view.ref.revision };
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

async function finish(
  project: Project,
  view: View,
  cases: readonly Case[],
  options: RunOptions,
  memory: Memory | undefined,
): Promise<Finished[]> {
  const wanted = cases.filter(({ skip }) => skip === undefined);
  const results = new Map(wanted.map((one) => [one, memory?.recall(one)]));
  const left = (): Case[] => wanted.filter((one) => !results.get(one));
  const runGroups = (items: readonly Case[][]): Promise<void> =>
    runEach(
      project,
      'runCases',
      {
        label: 'testing',
        shared: { view, ...options, reads: memory !== undefined },
        items,
        pastLimit: ({ message }, [{ at }, other]) => (other ? [] : [{ failures: [{ at, detail: message }] }]),
      },
      (all, index) => {
        for (const [at, ran] of all.entries()) results.set(items[index][at], ran);
      },
    );
  await runGroups(byMinion(left()));
  // Those that passed a limit together.
  await runGroups(left().map((one) => [one]));
  for (const [one, ran] of results) if (ran) memory?.remember(one, ran);
  return cases.map((one) => ({ case: one, ran: results.get(one) }));
}

/** Cases that differ only in what they expect. Like minions come side by side, so that one process renders what they share. */
function byMinion(cases: readonly Case[]): Case[][] {
  const keyOf = ({ minion, pillarTree, fields }: Case): string =>
    `${JSON.stringify(minion)} ${identityOf(pillarTree)} ${fields}`;
  const sorted = [...groupBy(cases, keyOf)].sort(([a], [b]) => (a < b ? -1 : 1));
  return sorted.flatMap(([, all]) => {
    const groups: Case[][] = [];
    for (let at = 0; at < all.length; at += LARGEST_GROUP) groups.push(all.slice(at, at + LARGEST_GROUP));
    return groups;
  });
}
