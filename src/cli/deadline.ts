import { getHeapStatistics } from 'node:v8';
import { createContext, Script } from 'node:vm';
import { Worker } from 'node:worker_threads';
import { Fault } from '../base/fault.js';
import { whenHeavy } from '../base/limits.js';
import { say } from '../base/message.js';
import type { Site } from '../salt/files/site.js';

/** Milliseconds. Lets a render that can notice its own deadline do so, which gives the error a place. */
const GRACE = 1000;
/** Milliseconds for gpg, whose time a render does not count. This timeout cannot be put off once it runs. */
const FOR_DECRYPTION = 10 * 60_000;
const LONGEST_TIMEOUT = 2 ** 31 - 1;
/** V8 aborts once its heap is full, so the limit stays under this share of it. */
const HEAP_SHARE = 0.8;

export const RENDER = { none: 0, running: 1, tooLarge: 2 } as const;

export interface Watch {
  /** Holds one of `RENDER`. */
  readonly state: Int32Array;
  readonly memory: number;
}

const context = createContext({});
const call = new Script('work()');
const state = new Int32Array(new SharedArrayBuffer(4));
let watch: Watch | undefined;

/** Holds the renders of this process to `limit` bytes. The thread starts only once a render is heavy. */
export function limitMemory(limit: number): void {
  if (watch) return;
  watch = { state, memory: Math.min(limit, Math.floor(getHeapStatistics().heap_size_limit * HEAP_SHARE)) };
  whenHeavy(() => new Worker(new URL('./memory-watch.js', import.meta.url), { workerData: watch }).unref());
}

/**
 * Stops what cannot stop itself, such as a backtracking regex or a list that fills the memory, as the server's
 * watchdog does. `work` may use the time of `renders` renders. The engine is left in mid-step, so the `limit`
 * Fault must end the command.
 */
export function withDeadline<T>({ limits: { time }, keyring }: Site, renders: number, work: () => T): T {
  context.work = () => watched(work);
  const timeout = Math.min(time * renders + GRACE + (keyring ? FOR_DECRYPTION : 0), LONGEST_TIMEOUT);
  try {
    return call.runInContext(context, { timeout, breakOnSigint: true });
  } catch (error) {
    const isTooLarge = Atomics.exchange(state, 0, RENDER.none) === RENDER.tooLarge;
    const { code } = error as NodeJS.ErrnoException;
    if (isTooLarge)
      throw new Fault(
        'limit',
        say`a render takes too much memory (the limit "memory" is ${String(watch?.memory)})`,
      );
    if (code === 'ERR_SCRIPT_EXECUTION_TIMEOUT')
      throw new Fault('limit', say`a render takes too long (the limit "time" is ${time})`);
    // It was the user's Ctrl-C, which must end the process as ever.
    if (code === 'ERR_SCRIPT_EXECUTION_INTERRUPTED') process.kill(process.pid, 'SIGINT');
    throw error;
  }
}

function watched<T>(work: () => T): T {
  Atomics.store(state, 0, RENDER.running);
  try {
    return work();
  } finally {
    // A signal that is on its way must arrive inside the script, where it does not end the process.
    if (Atomics.compareExchange(state, 0, RENDER.running, RENDER.none) === RENDER.tooLarge)
      Atomics.wait(state, 0, RENDER.tooLarge, GRACE);
  }
}
