/** A process that takes over some of a command's runs. cores.ts starts it, and it ends with its channel. */
import { CHECKING, FOLLOWING } from '../project/check/fleet.js';
import { Workspace } from '../project/workspace.js';
import { COMPARING } from './diff.js';
import { misuse } from './inputs.js';
import { fromWire, type Job, type Order, toWire, type Wire } from './job.js';
import { UPGRADING } from './upgrade.js';

const JOBS: readonly Job<unknown, unknown, unknown>[] = [CHECKING, FOLLOWING, COMPARING, UPGRADING];

export function help(): void {
  if (!process.send) throw misuse('a helper is started only by another command');
  let run: (item: unknown) => unknown;
  process.on('message', async (order: Order) => {
    const results: Wire[] = [];
    if ('job' in order) {
      const job = JOBS.find(({ label }) => label === order.job) as (typeof JOBS)[number];
      const workspaces = await Promise.all(order.recipes.map((recipe) => Workspace.from(recipe)));
      run = (item) => job.run(workspaces, order.shared, item);
    } else {
      try {
        for (const item of order.items) results.push(toWire(run(fromWire(item))));
      } catch {
        // The command does the rest itself, and reports what fails.
      }
    }
    process.send?.(results);
  });
}
