/** Runs the tests again after each edit, but only the cases that it touches. */
import { statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { Fault } from '../../base/fault.js';
import { type Project, run } from '../project.js';
import { useView, type View } from '../view.js';
import type { Case, Ran } from './case.js';
import { filesInTestFolders } from './files/find.js';
import type { TestReport } from './report.js';
import { Search } from './search.js';
import { type Memory, scopeFor, type TestQuestion, testView } from './test.js';
import { isTouched } from './touched.js';

/** The state of all tests and how many cases were run for it, or why they cannot be run. */
export type Round = { readonly report: TestReport; readonly rerun: number } | { readonly fault: Fault };

/** Milliseconds. The roots are polled too, since `fs.watch` misses some changes. */
const PAUSE = 200;

/** Tells `onRound` of the first run, and of each edit that bears on a test. It ends when the project's `signal` aborts. */
export async function watchTests(
  project: Project,
  question: TestQuestion,
  onRound: (round: Round) => void,
): Promise<void> {
  const watcher = new Watcher({ ...project, onNote: undefined }, question);
  let lastFault: string | undefined;
  try {
    while (!project.signal?.aborted) {
      try {
        const round = await useView(project, scopeFor(question), (view) =>
          watcher.look(view, lastFault !== undefined),
        );
        if (round) lastFault = undefined;
        if (round) onRound(round);
      } catch (fault) {
        if (!(fault instanceof Fault)) throw fault;
        const said = `${fault.place?.line} ${fault.message}`;
        if (said !== lastFault && !project.signal?.aborted) onRound({ fault });
        lastFault = said;
      }
      await sleep(PAUSE);
    }
  } finally {
    watcher.forget();
  }
}

class Watcher implements Memory {
  /** The results of the last round, by case, and the roots that they were made from. */
  private known = new Map<string, Ran>();
  private earlier: { view: View; release(): void } | undefined;
  private fresh = new Map<string, Ran>();
  private rerun = 0;
  private stamp = '';
  /** The files outside the roots that the last round read. */
  private inputs: ReadonlySet<string> = new Set();

  constructor(
    private readonly project: Project,
    private readonly question: TestQuestion,
  ) {}

  recall(one: Case): Ran | undefined {
    const ran = this.known.get(JSON.stringify(one));
    if (!ran) this.rerun++;
    return ran;
  }

  remember(one: Case, ran: Ran): void {
    this.fresh.set(JSON.stringify(one), ran);
  }

  forget(): void {
    this.earlier?.release();
  }

  /** Nothing if there is no news. After a fault, any run is news. */
  async look(view: View, followsFault: boolean): Promise<Round | undefined> {
    const { project, question } = this;
    const search = new Search(project, question.paths);
    const files = [...search.paths, ...filesInTestFolders(search).map(({ path }) => path), ...this.inputs];
    const stamp = JSON.stringify([view.ref.revision, files.map(stampOf)]);
    if (stamp === this.stamp) return undefined;
    this.stamp = stamp;
    this.inputs = search.wanted;
    const before = this.known.size;
    await this.dropTouched(view);
    [this.fresh, this.rerun] = [new Map(), 0];
    const report = await testView(project, view, search, question, this);
    const isNews = followsFault || this.rerun > 0 || this.fresh.size !== before;
    this.known = this.fresh;
    return isNews ? { report, rerun: this.rerun } : undefined;
  }

  private async dropTouched(view: View): Promise<void> {
    const { earlier, known, project } = this;
    if (earlier?.view.ref.revision === view.ref.revision) return;
    if (earlier) {
      // If the edits cannot be listed, nothing is known.
      this.known = new Map();
      const touched = await run(project, 'listTouched', { views: [earlier.view, view] });
      this.known = new Map([...known].filter(([, ran]) => !isTouched(ran, touched)));
    }
    this.forget();
    this.earlier = { view, release: project.roots.hold(view.ref) };
  }
}

function stampOf(path: string): string {
  try {
    const { mtimeMs, ctimeMs, size, ino } = statSync(path);
    return `${path} ${mtimeMs} ${ctimeMs} ${size} ${ino}`;
  } catch {
    return path;
  }
}
