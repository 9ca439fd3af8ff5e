/** A thread that interrupts the command's render once the process is too large. deadline.ts starts it. */
import { workerData } from 'node:worker_threads';
import { RENDER, type Watch } from './deadline.js';

const INTERVAL = 20;

const { state, memory } = workerData as Watch;

setInterval(() => {
  if (process.memoryUsage.rss() <= memory) return;
  if (Atomics.compareExchange(state, 0, RENDER.running, RENDER.tooLarge) === RENDER.running)
    process.kill(process.pid, 'SIGINT');
}, INTERVAL);
