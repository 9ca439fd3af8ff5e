/** A render process. Its arguments are the server's process id and its memory limit, and its first frame a `Setup`. */
import { Worker } from 'node:worker_threads';
import { treePython } from '../../salt/custom/index.js';
import type { Decryption } from '../../salt/files/site.js';
import { Host } from '../host.js';
import { remembering } from '../keyring/gpg.js';
import { askServer } from '../keyring/link.js';
import type { Setup } from '../setup.js';
import { type Input, runTask, type TaskName } from '../tasks.js';
import { allocateYoung, leaveLargeTemplates, optimizeEarly, tuneForFleets } from '../v8-flags.js';
import { Channel, type Frame } from './channel.js';
import { attempt, CHANNEL, type Order, readClone, readOrder, writeClone, writeResult } from './protocol.js';
import type { Watch } from './watchdog.js';

/** Milliseconds for a turn of bulk work, and so about the longest that a single request waits behind one. */
const TURN = 20;

const task = new Int32Array(new SharedArrayBuffer(4));
let count = 0;
let host: Host | undefined;

function setUp(frame: Frame): Frame {
  const setup = readClone<Setup>(frame);
  host = new Host(setup, treePython, setup.hasKeys ? remembering(decrypt) : undefined);
  const [server, memory] = process.argv.slice(2).map(Number);
  const watch: Watch = { task, server, memory, time: host.limits.time };
  new Worker(new URL('./watchdog.js', import.meta.url), { workerData: watch, execArgv: [] }).unref();
  optimizeEarly();
  leaveLargeTemplates();
  allocateYoung();
  return writeClone({ output: null });
}

function answer(frame: Frame, host: Host): Frame {
  const order = readOrder(frame);
  const result = attempt(() => carryOut(order, host));
  const { head, body } = writeResult(order, result);
  return { head, body, status: host.store?.takeCounts().join() };
}

function carryOut({ name, input, items }: Order, host: Host): unknown {
  if (!items) return watched(name, input, host);
  tuneForFleets();
  const end = performance.now() + TURN;
  const outputs: unknown[] = [];
  for (const item of items) {
    outputs.push(watched(name, { ...(input as object), item }, host));
    if (performance.now() > end) break;
  }
  return outputs;
}

function watched(name: TaskName, input: unknown, host: Host): unknown {
  startClock();
  try {
    return runTask(name, input as Input<TaskName>, host);
  } finally {
    Atomics.store(task, 0, 0);
  }
}

function startClock(): void {
  count = (count % 1_000_000) + 1;
  Atomics.store(task, 0, count);
}

/** gpg has a deadline of its own, so the watchdog's starts again after it. */
function decrypt(ciphertext: string): Decryption {
  Atomics.store(task, 0, 0);
  try {
    return askServer(ciphertext);
  } finally {
    startClock();
  }
}

// Ctrl-C and systemd signal every process. The server drains first, and then ends this one.
for (const signal of ['SIGTERM', 'SIGINT']) process.on(signal, () => {});

const channel: Channel = Channel.open(CHANNEL, (frame) =>
  channel.send(host ? answer(frame, host) : setUp(frame)),
);
