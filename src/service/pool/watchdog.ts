/**
 * A thread in each render process. It still runs while a regex or an allocation holds the main one.
 * A `vm` timeout would do that too, but starts a thread for each request.
 */
import { workerData } from 'node:worker_threads';
import { OUT_OF_MEMORY, OUT_OF_TIME } from './signals.js';

export interface Watch {
  /** Holds the number of the running task, or 0. */
  readonly task: Int32Array;
  readonly server: number;
  readonly time: number;
  readonly memory: number;
}

const INTERVAL = 50;
/** Lets a render that can notice its own deadline do so, which gives the error a place and saves a restart. */
const GRACE = 250;

const { task, server, time, memory } = workerData as Watch;
let seen = 0;
let since = 0;

setInterval(() => {
  if (process.ppid !== server) process.kill(process.pid, 'SIGKILL');
  const running = Atomics.load(task, 0);
  if (running !== seen) [seen, since] = [running, performance.now()];
  if (running === 0) return;
  if (performance.now() - since > time + GRACE) process.kill(process.pid, OUT_OF_TIME);
  if (process.memoryUsage.rss() > memory) process.kill(process.pid, OUT_OF_MEMORY);
}, INTERVAL);
