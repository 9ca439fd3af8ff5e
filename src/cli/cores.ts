/**
 * Spreads a fleet's runs over the cores. The command starts alone, and forks helpers only once it sees that much work is
 * left. Results are taken in order, and what fails in a helper is done again here. So the output is that of one core.
 */
import { type ChildProcess, fork } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import type { Workspace } from '../project/workspace.js';
import { fromWire, type Job, type Order, toWire, type Wire } from './job.js';
import { Progress } from './terminal.js';

/** Milliseconds of work before its pace counts, since the first runs compile the templates. */
const TRIAL = 400;
/** Milliseconds of work that must be left for each process. A helper needs some of that to start and warm up. */
const WORTH_A_PROCESS = 750;
const FEWEST_ITEMS = 16;
/** Milliseconds of work in one order. A helper has two, so that it never waits for this process. */
const TURN = 50;

/** Gives each item's result to `take`, in order. Fails as the first item that fails. */
export async function onAllCores<Shared, Item, Result>(
  job: Job<Shared, Item, Result>,
  { workspaces, shared, items }: { workspaces: readonly Workspace[]; shared: Shared; items: readonly Item[] },
  take: (result: Result, index: number) => void,
): Promise<void> {
  const run = (index: number): Result => job.run(workspaces, shared, items[index]);
  const ready = new Map<number, () => Result>();
  const helpers: ChildProcess[] = [];
  const progress = new Progress(job.label, items.length);
  let [next, taken, pace] = [0, 0, 0];
  let wake = (): void => {};

  function startHelper(start: Order): ChildProcess {
    const main = fileURLToPath(new URL('./main.js', import.meta.url));
    const helper = fork(main, ['helper'], {
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    const given: number[][] = [];
    const settle = (indexes: readonly number[], results: readonly Wire[]): void => {
      for (const [at, index] of indexes.entries())
        ready.set(index, () => (at < results.length ? (fromWire(results[at]) as Result) : run(index)));
      wake();
    };
    helper.on('message', (results: Wire[]) => {
      settle(given.shift() ?? [], results);
      while (given.length < 2 && next < items.length && helper.connected) {
        const size = Math.ceil(Math.min(TURN / pace, (items.length - next) / (4 * (helpers.length + 1))));
        const indexes = Array.from({ length: size }, () => next++);
        given.push(indexes);
        helper.send({ items: indexes.map((index) => toWire(items[index])) });
      }
    });
    const lost = (): void => settle(given.splice(0).flat(), []);
    // A process that could not be made has no channel.
    helper.on('error', lost).on('exit', lost).send?.(start);
    return helper;
  }

  function startHelpers(): void {
    const left = items.length - next;
    const wanted = Math.min(
      workspaces[0].config.settings.workers,
      Math.floor((left * pace) / WORTH_A_PROCESS),
    );
    if (left < FEWEST_ITEMS || wanted < 2) return;
    const start = { job: job.label, recipes: workspaces.map((workspace) => workspace.recipe()), shared };
    while (helpers.length < wanted - 1) helpers.push(startHelper(start));
  }

  /** Its failure waits its turn, since an earlier item may fail too. */
  function runNext(): void {
    const index = next++;
    const began = performance.now();
    try {
      const result = run(index);
      ready.set(index, () => result);
    } catch (error) {
      next = items.length;
      ready.set(index, () => {
        throw error;
      });
    }
    // The mean of about the last eight runs, without the first.
    if (index > 0) pace += (performance.now() - began - pace) / Math.min(index, 8);
  }

  const trialEnd = performance.now() + TRIAL;
  try {
    while (taken < items.length) {
      if (next < items.length) {
        runNext();
        if (helpers.length > 0) await new Promise(setImmediate);
        else if (performance.now() > trialEnd) startHelpers();
      } else if (!ready.has(taken)) await new Promise<void>((resolve) => (wake = resolve));
      for (let result = ready.get(taken); result; result = ready.get(taken)) {
        ready.delete(taken);
        take(result(), taken++);
      }
      progress.show(taken);
    }
  } finally {
    progress.clear();
    for (const helper of helpers) if (helper.connected) helper.disconnect();
    for (const helper of helpers) helper.unref();
  }
}
