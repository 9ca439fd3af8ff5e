import { withPacks } from '../roots/pack.js';
import { planBatch, renderMinion } from './batch-tasks.js';
import { listFiles, readFile } from './file-tasks.js';
import { listMinions, targeted } from './fleet-tasks.js';
import type { Host } from './host.js';
import { listCatalog, listSls } from './list-tasks.js';
import { render } from './render-task.js';

export const SERVICE_TASKS = {
  render,
  planBatch,
  renderMinion,
  listCatalog,
  listSls,
  listFiles,
  readFile,
  listMinions,
  targeted,
};

type ServiceTasks = typeof SERVICE_TASKS;

/**
 * What a render process can do. project/tasks.ts adds its own. A task is a synchronous `(input, host) => output`, and
 * both must survive a structured clone (see pack.ts), or for `render` and `renderMinion` the frames of pool/protocol.ts.
 * A Fault that it throws reaches the caller with its code, detail and suggestions.
 */
export interface Tasks extends ServiceTasks {}

export type TaskName = keyof Tasks;
export type Input<N extends TaskName> = Parameters<Tasks[N]>[0];
export type Output<N extends TaskName> = ReturnType<Tasks[N]>;

export function runTask<N extends TaskName>(tasks: Tasks, name: N, input: Input<N>, host: Host): Output<N> {
  const task = tasks[name] as (input: Input<N>, host: Host) => Output<N>;
  return withPacks(() => task(input, host));
}
