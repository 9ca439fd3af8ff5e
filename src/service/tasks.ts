import { withPacks } from '../roots/pack.js';
import { planBatch, renderMinion } from './batch-tasks.js';
import { convertDiff, diffMinion, planDiff } from './diff/tasks.js';
import { listFiles, readFile } from './file-tasks.js';
import { listMinions, targeted } from './fleet-tasks.js';
import type { Host } from './host.js';
import { listCatalog, listSls } from './list-tasks.js';
import { render } from './render-task.js';
import { convertUpgrade, planUpgrade, tryUpgrade } from './upgrade/tasks.js';

/**
 * What a render process can do. A task is a synchronous `(input, host) => output`, and both must survive a
 * structured clone (see pack.ts), or for `render` and `renderMinion` the frames of pool/protocol.ts.
 * A Fault that it throws reaches the caller with its code, detail and suggestions.
 */
const TASKS = {
  render,
  planBatch,
  renderMinion,
  planDiff,
  diffMinion,
  convertDiff,
  planUpgrade,
  tryUpgrade,
  convertUpgrade,
  listCatalog,
  listSls,
  listFiles,
  readFile,
  listMinions,
  targeted,
};

export type TaskName = keyof typeof TASKS;
export type Input<N extends TaskName> = Parameters<(typeof TASKS)[N]>[0];
export type Output<N extends TaskName> = ReturnType<(typeof TASKS)[N]>;

export function runTask<N extends TaskName>(name: N, input: Input<N>, host: Host): Output<N> {
  const task = TASKS[name] as (input: Input<N>, host: Host) => Output<N>;
  return withPacks(() => task(input, host));
}
