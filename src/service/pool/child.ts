/**
 * A render process. Its arguments are the server's process id and its memory limit. It has one task at a time
 * and nothing else to do, so it waits for each in a blocking read and never turns its event loop.
 */
import { once } from 'node:events';
import { readSync, writevSync } from 'node:fs';
import { Worker } from 'node:worker_threads';
import { Host, type Setup } from '../host.js';
import { type Input, runTask, type TaskName } from '../tasks.js';
import { optimizeEarly } from '../v8-flags.js';
import {
  attempt,
  CHANNEL,
  frameLength,
  type Order,
  readClone,
  readOrder,
  writeClone,
  writeResult,
} from './protocol.js';
import type { Watch } from './watchdog.js';

/** Milliseconds for a turn of bulk work, and so about the longest that a single request waits behind one. */
const TURN = 20;

const inbox = Buffer.allocUnsafeSlow(256 * 1024);
let count = 0;

/** The next frame, which the one after it may overwrite. Exits once the server has gone. */
function receive(): Buffer {
  let frame = inbox;
  let filled = 0;
  for (let length = 1; filled < length; length = frameLength(frame.subarray(0, filled))) {
    if (length > frame.length) frame = Buffer.concat([frame], length);
    const read = readSync(CHANNEL, frame, filled, frame.length - filled, null);
    if (read === 0) process.exit();
    filled += read;
  }
  return frame.subarray(0, filled);
}

function watched(name: TaskName, input: unknown): unknown {
  count = (count % 1_000_000) + 1;
  Atomics.store(watch.task, 0, count);
  try {
    return runTask(name, input as Input<TaskName>, host);
  } finally {
    Atomics.store(watch.task, 0, 0);
  }
}

function carryOut({ name, input, items }: Order): unknown {
  if (!items) return watched(name, input);
  const end = performance.now() + TURN;
  const outputs: unknown[] = [];
  for (const item of items) {
    outputs.push(watched(name, { ...(input as object), item }));
    if (performance.now() > end) break;
  }
  return outputs;
}

// Ctrl-C and systemd signal every process. The server drains first, and then ends this one.
for (const signal of ['SIGTERM', 'SIGINT']) process.on(signal, () => {});

const host = new Host(readClone<Setup>(receive()));
const [server, memory] = process.argv.slice(2).map(Number);
const watch: Watch = {
  task: new Int32Array(new SharedArrayBuffer(4)),
  server,
  memory,
  time: host.limits.time,
};
await once(
  new Worker(new URL('./watchdog.js', import.meta.url), { workerData: watch, execArgv: [] }),
  'online',
);
optimizeEarly();
writevSync(CHANNEL, writeClone({ output: null }));

for (;;) {
  const order = readOrder(receive());
  writevSync(
    CHANNEL,
    writeResult(
      order,
      attempt(() => carryOut(order)),
    ),
  );
}
