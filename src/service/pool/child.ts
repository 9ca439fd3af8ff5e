/** A render process. Its arguments are the server's process id and its memory limit, and its input a `Setup`. */
import { buffer } from 'node:stream/consumers';
import { deserialize } from 'node:v8';
import { Worker } from 'node:worker_threads';
import workerpool from 'workerpool';
import { Host } from '../host.js';
import { type Input, runTask, type TaskName } from '../tasks.js';
import { attempt } from './protocol.js';
import type { Watch } from './watchdog.js';

/** Milliseconds for a turn of bulk work, and so about the longest that a single request waits behind one. */
const TURN = 20;

// Ctrl-C and systemd signal every process. The server drains first, and then ends this one.
for (const signal of ['SIGTERM', 'SIGINT']) process.on(signal, () => {});

const host = new Host(deserialize(await buffer(process.stdin)));
const [server, memory] = process.argv.slice(2).map(Number);
const watch: Watch = {
  task: new Int32Array(new SharedArrayBuffer(4)),
  server,
  memory,
  time: host.limits.time,
};
new Worker(new URL('./watchdog.js', import.meta.url), { workerData: watch, execArgv: [] }).unref();

let count = 0;

function watched(name: TaskName, input: unknown): unknown {
  count = (count % 1_000_000) + 1;
  Atomics.store(watch.task, 0, count);
  try {
    return runTask(name, input as Input<TaskName>, host);
  } finally {
    Atomics.store(watch.task, 0, 0);
  }
}

function turn(name: TaskName, shared: object, items: unknown[]): unknown[] {
  const end = performance.now() + TURN;
  const outputs: unknown[] = [];
  for (const item of items) {
    outputs.push(watched(name, { ...shared, item }));
    if (performance.now() > end) break;
  }
  return outputs;
}

workerpool.worker({
  ping: () => attempt(() => null),
  one: (name: TaskName, input: unknown) => attempt(() => watched(name, input)),
  some: (name: TaskName, shared: object, items: unknown[]) => attempt(() => turn(name, shared, items)),
});
