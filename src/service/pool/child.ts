/** A render process. Its last arguments are the watchdog's script and its parent's process id. */
import { Worker } from 'node:worker_threads';
import { whenRenderStarts } from '../../base/limits.js';
import type { Decryption } from '../../salt/files/site.js';
import { Host } from '../host.js';
import { remembering } from '../keyring/gpg.js';
import { askServer } from '../keyring/link.js';
import { type Input, type Output, runTask, type TaskName, type Tasks } from '../tasks.js';
import {
  allocateYoung,
  leaveLargeTemplates,
  letYoungGrow,
  optimizeEarly,
  tuneForCommands,
  tuneForFleets,
} from '../v8-flags.js';
import { Channel, type Frame } from './channel.js';
import {
  attempt,
  CHANNEL,
  type Opening,
  type Order,
  type Result,
  readClone,
  readOrder,
  writeClone,
  writeResult,
} from './protocol.js';
import type { Watch } from './watchdog.js';

/** Milliseconds for a turn of bulk work, and so about the longest that a single request waits behind one. A command has none. */
const TURN = { ofServer: 20, ofCommand: 100 };
/** Bytes, for about 800 states: as JSON, and as an SLS. */
const LARGE = { reply: 256 * 1024, request: 64 * 1024 };

const task = new Int32Array(new SharedArrayBuffer(4));
let count = 0;
let host: Host | undefined;
let tasks: Tasks;
let isTuned = false;
/** The input of the latest order, other than a single render. */
let latest: unknown;

function setUp(frame: Frame): Frame {
  const { setup, memory, isBrief } = readClone<Opening>(frame);
  host = new Host(setup, setup.hasKeys ? remembering(decrypt) : undefined);
  const [watchdog, server] = process.argv.slice(-2);
  const watch: Watch = { task, server: Number(server), memory, time: host.limits.time };
  const thread = new Worker(watchdog, { workerData: watch, execArgv: [] });
  thread.unref();
  if (isBrief) tuneForCommands();
  // A task may be several renders, and each has the whole time.
  whenRenderStarts(() => Atomics.load(task, 0) !== 0 && startClock());
  isTuned = !isBrief;
  if (isTuned) {
    optimizeEarly();
    leaveLargeTemplates();
    allocateYoung();
    // A starting thread sets that flag back.
    thread.once('online', () => letYoungGrow(false));
  }
  return writeClone({ output: null });
}

function answer(frame: Frame, host: Host): Frame {
  const order = readOrder(frame, latest);
  if (order.name !== 'render') latest = order.input;
  const result = attempt(() => carryOut(order, host));
  if (isLargeHighstate(order, result)) letYoungGrow(true);
  const { head, body } = writeResult(order, result);
  return { head, body, status: host.store?.takeCounts().join() };
}

/** Its states outlast a small young generation, and would be copied twice before they are written out. */
function isLargeHighstate({ name, input }: Order, result: Result<unknown>): boolean {
  if (name !== 'render' || !('output' in result)) return false;
  const [{ call }, reply] = [input as Input<'render'>, result.output as Output<'render'>];
  if (!('status' in reply) || reply.status !== 200) return false;
  if (call.route === 'check') return call.bytes.length > LARGE.request;
  return call.route === 'states' && reply.bytes.length > LARGE.reply;
}

function carryOut({ name, input, items }: Order, host: Host): unknown {
  if (!items) return watched(name, input, host);
  if (isTuned) tuneForFleets();
  const end = performance.now() + (isTuned ? TURN.ofServer : TURN.ofCommand);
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
    return runTask(tasks, name, input as Input<TaskName>, host);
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

/** Answers the pool's orders until it closes the channel. */
export function serveTasks(table: Tasks): void {
  tasks = table;
  // Ctrl-C and systemd signal every process. The server drains first, and then ends this one.
  for (const signal of ['SIGTERM', 'SIGINT']) process.on(signal, () => {});
  const onFrame = (frame: Frame): void => channel.send(host ? answer(frame, host) : setUp(frame));
  const channel: Channel = Channel.open(CHANNEL, onFrame, () => process.exit());
}
