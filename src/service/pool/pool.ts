import { EventEmitter, once } from 'node:events';
import { Fault } from '../../base/fault.js';
import { say } from '../../base/message.js';
import type { Config } from '../../config/load.js';
import type { Log } from '../../roots/source.js';
import { type SharedKeyring, sharedKeyring } from '../keyring/gpg.js';
import type { IsAbandoned, Item, Runner, Shared } from '../runner.js';
import { setupOf } from '../setup.js';
import type { Input, Output, TaskName } from '../tasks.js';
import type { Frame } from './channel.js';
import { type Opening, type Order, readResult, unwrap, writeClone, writeOrder } from './protocol.js';
import { FairQueue } from './queue.js';
import { heapFlags, RenderProcess } from './render-process.js';
import { OUT_OF_MEMORY, OUT_OF_TIME } from './signals.js';
import { BRIEF_FLAGS, type Exit, NEVER_RAN, type Spawned, spawnRenderProcess } from './spawn.js';

type Cause = 'time' | 'memory' | 'other';

export interface PoolOptions {
  /** Node's arguments for a process that calls `serveTasks`. */
  readonly program: readonly string[];
  /** How many processes start at once. Default: the setting `workers`, which is also the most. */
  readonly size?: number;
  /** One that has been started already. */
  readonly first?: Spawned;
  /** Whether they end after one question. They are then tuned for a short life. */
  readonly isBrief?: boolean;
  readonly log?: Log;
}

interface Job {
  readonly order: Order;
  readonly queue: FairQueue<Job>;
  readonly isAbandoned?: IsAbandoned;
  readonly resolve: (output: unknown) => void;
  readonly reject: (error: unknown) => void;
  /** How many processes have ended under it. */
  deaths: number;
  /** How many sweeps have found it running for nobody. */
  sweeps: number;
}

interface Worker {
  /** Of its file cache. */
  cachedBytes?: number;
  /** The input of its latest task. It keeps that, so the next need not bring the same again. */
  latest?: unknown;
  readonly process: RenderProcess;
  state: 'starting' | 'idle' | 'stopping' | Job;
}

const CAUSES = new Map<string | null, Cause>([
  [OUT_OF_TIME, 'time'],
  [OUT_OF_MEMORY, 'memory'],
  ['SIGABRT', 'memory'],
  ['SIGTRAP', 'memory'],
]);

/** Milliseconds before a process that could not even start is tried again. */
const RETRY_AFTER = 200;
/** Milliseconds between looks for abandoned tasks. */
const SWEEP = 100;
/** An abandoned task runs on for this many sweeps. Most end sooner than a new process could start. */
const MOST_SWEEPS = 10;

/** The render processes. A task goes to the first idle one, so a quiet server keeps one process's code hot. */
export class Pool implements Runner {
  size = 0;
  readonly restarts: Record<Cause | 'abandoned', number> = { time: 0, memory: 0, abandoned: 0, other: 0 };
  /** How often the processes' file caches had a result. */
  readonly fileCacheUses = { hit: 0, miss: 0 };
  private readonly queue = new FairQueue<Job>();
  /** What waits for the second process. That takes other tasks only if `size` counts it. */
  private readonly queueAside = new FairQueue<Job>();
  private readonly workers: Worker[] = [];
  /** How many there should be. */
  private processes = 0;
  private readonly setup: Frame;
  private readonly program: readonly string[];
  private spare: Spawned | undefined;
  private readonly keyring: SharedKeyring | undefined;
  /** Emits `start` when a process has become able to render, or has failed to. */
  private readonly events = new EventEmitter();
  /** Since the last one that went well. */
  private failedStarts = 0;
  private closed = false;
  private readonly sweeper = setInterval(() => this.sweep(), SWEEP).unref();

  constructor(
    private readonly config: Config,
    private readonly options: PoolOptions,
  ) {
    this.keyring = sharedKeyring(config);
    const { isBrief = false, program, first } = options;
    const memory = config.settings['limits.memory'];
    this.setup = writeClone({ setup: setupOf(config), memory, isBrief } satisfies Opening);
    this.program = [...(isBrief ? BRIEF_FLAGS : heapFlags(memory)), ...program];
    this.spare = first;
    this.grow(options.size ?? Infinity);
  }

  grow(size: number): void {
    this.size = Math.max(this.size, Math.min(size, this.config.settings.workers));
    this.startUpTo(this.size);
    this.dispatch();
  }

  aside(): Runner {
    if (!this.options.isBrief || this.config.settings.workers < 2) return this;
    this.startUpTo(2);
    const submit = <T>(order: Order, isAbandoned?: IsAbandoned): Promise<T> =>
      this.submit(order, isAbandoned, this.queueAside) as Promise<T>;
    const runner: Runner = {
      size: 1,
      run: (name, input, isAbandoned) => submit({ name, input }, isAbandoned),
      runSome: (name, input, items, isAbandoned) => submit({ name, input, items }, isAbandoned),
      grow: () => {},
      aside: () => runner,
      close: () => this.close(),
    };
    return runner;
  }

  private startUpTo(count: number): void {
    for (; !this.closed && this.processes < count; this.processes++) this.start();
  }

  get waiting(): number {
    return this.queue.size;
  }

  get fileCacheBytes(): number {
    return this.workers.reduce((sum, { cachedBytes = 0 }) => sum + cachedBytes, 0);
  }

  get busy(): number {
    return this.workers.filter(({ state }) => typeof state === 'object').length;
  }

  /** Resolves once every process can render, and fails if they keep ending before that. */
  async ready(): Promise<void> {
    while (this.started < this.size) {
      if (this.cannotStart) throw this.faultOf('other');
      await once(this.events, 'start');
    }
  }

  private get started(): number {
    return this.workers.filter(({ state }) => state !== 'starting').length;
  }

  /** A few may have been killed from outside. */
  private get cannotStart(): boolean {
    return this.failedStarts > this.size + 1;
  }

  /** Fails with `overloaded` if the queue is full, and with `limit` if the task costs its process its life. */
  run<N extends TaskName>(name: N, input: Input<N>, isAbandoned?: IsAbandoned): Promise<Output<N>> {
    if (this.queue.waitingSingles >= this.config.settings.queue && !this.idleWorker()) {
      return Promise.reject(new Fault('overloaded', 'too many requests are waiting to be rendered'));
    }
    return this.submit({ name, input }, isAbandoned) as Promise<Output<N>>;
  }

  runSome<N extends TaskName>(
    name: N,
    shared: Shared<N>,
    items: readonly Item<N>[],
    isAbandoned?: IsAbandoned,
  ): Promise<Output<N>[]> {
    return this.submit({ name, input: shared, items }, isAbandoned) as Promise<Output<N>[]>;
  }

  /** Ends the processes at once. They hold nothing that could be lost. */
  async close(): Promise<void> {
    this.closed = true;
    clearInterval(this.sweeper);
    this.refuseWaiting();
    for (const { process, state } of this.workers) {
      if (state === 'idle') process.dismiss();
      else process.kill();
    }
    await Promise.all(this.workers.map(({ process }) => process.exit));
  }

  private submit(order: Order, isAbandoned?: IsAbandoned, queue = this.queue): Promise<unknown> {
    return new Promise((resolve, reject) =>
      this.enqueue({
        order,
        queue,
        resolve,
        reject,
        isAbandoned,
        deaths: 0,
        sweeps: 0,
      }),
    );
  }

  private enqueue(job: Job): void {
    if (this.closed) job.reject(this.faultOf('other'));
    else job.queue.push(job, job.order.items !== undefined);
    this.dispatch();
  }

  private idleWorker(): Worker | undefined {
    return this.workers.find(({ state }) => state === 'idle');
  }

  private dispatch(): void {
    const { workers } = this;
    const second = workers[1] ?? workers[0];
    if (second?.state === 'idle') this.hand(second, this.queueAside);
    for (let at = 0; at < this.size && this.queue.size > 0; at++) {
      if (workers[at]?.state === 'idle') this.hand(workers[at], this.queue);
    }
  }

  /** Gives an idle process the first job of `queue` that somebody waits for. */
  private hand(worker: Worker, queue: FairQueue<Job>): void {
    let job = queue.pop();
    for (; job?.isAbandoned?.(); job = queue.pop()) job.reject(callerLeft());
    if (!job) return;
    try {
      worker.process.send(writeOrder(job.order, worker.latest));
      worker.state = job;
      if (job.order.name !== 'render') worker.latest = job.order.input;
    } catch (error) {
      // Its input cannot be cloned.
      job.reject(error);
      this.hand(worker, queue);
    }
  }

  /** Frees the places in the queue, and the processes, that tasks hold for nobody. */
  private sweep(): void {
    for (const job of this.queue.remove((job) => job.isAbandoned?.() === true)) job.reject(callerLeft());
    for (const worker of this.workers) {
      const job = worker.state;
      if (typeof job !== 'object' || !job.isAbandoned?.() || ++job.sweeps < MOST_SWEEPS) continue;
      // One at a time: callers who give up on a slow server must not leave it with no process at all.
      if (this.workers.some(({ state }) => state === 'starting' || state === 'stopping')) continue;
      worker.state = 'stopping';
      worker.process.kill();
      job.reject(callerLeft());
    }
  }

  private start(): void {
    try {
      const process = new RenderProcess(this.spare ?? spawnRenderProcess(this.program));
      this.spare = undefined;
      process.connect(this.keyring, (frame) => this.answered(worker, frame));
      const worker: Worker = { process, state: 'starting' };
      this.workers.push(worker);
      process.send(this.setup);
      process.exit.then((exit) => this.ended(worker, exit));
    } catch {
      // With no memory for another process, `spawn` throws.
      this.replace('starting', NEVER_RAN);
    }
  }

  private answered(worker: Worker, frame: Frame): void {
    const job = worker.state;
    if (job === 'stopping') return;
    worker.state = 'idle';
    // The next task of a series comes at once, and should find its process free.
    if (typeof job === 'object' && job.queue === this.queueAside) setImmediate(() => this.dispatch());
    else this.dispatch();
    if (frame.status) {
      const [hits, misses, bytes] = frame.status.split(',').map(Number);
      this.fileCacheUses.hit += hits;
      this.fileCacheUses.miss += misses;
      worker.cachedBytes = bytes;
    }
    if (typeof job !== 'object') {
      this.failedStarts = 0;
      this.events.emit('start');
      return;
    }
    try {
      job.resolve(unwrap(readResult(frame)));
    } catch (error) {
      job.reject(error);
    }
  }

  private ended(worker: Worker, exit: Exit): void {
    this.workers.splice(this.workers.indexOf(worker), 1);
    const cause = causeOf(exit);
    const { state } = worker;
    if (typeof state === 'object') {
      // A command's process has no bound on its heap, so what earlier tasks left there may be to blame.
      const wasCrowded = cause === 'memory' && this.options.isBrief && !!worker.cachedBytes;
      // A task is pure, so it can run again then, and also if its process was killed from outside or was dead already.
      if ((cause === 'other' || wasCrowded) && ++state.deaths <= this.size + 1) this.enqueue(state);
      else state.reject(this.faultOf(cause));
    }
    this.replace(state, exit);
  }

  private replace(state: Worker['state'], exit: Exit): void {
    if (this.closed) return;
    const cause = state === 'stopping' ? 'abandoned' : causeOf(exit);
    this.restarts[cause]++;
    this.options.log?.warn({ cause, ...exit }, 'a render process ended, and is replaced');
    if (state === 'starting') this.couldNotStart();
    else this.start();
  }

  /** Callers must not wait for ever on processes that never come. */
  private couldNotStart(): void {
    this.failedStarts++;
    this.events.emit('start');
    if (this.cannotStart && this.started === 0) this.refuseWaiting();
    setTimeout(() => this.closed || this.start(), RETRY_AFTER);
  }

  private refuseWaiting(): void {
    for (const job of [this.queue, this.queueAside].flatMap((queue) => queue.remove(() => true)))
      job.reject(this.faultOf('other'));
  }

  private faultOf(cause: Cause): Fault {
    const { settings } = this.config;
    if (cause === 'other') {
      return new Fault(
        'overloaded',
        this.closed ? 'the server is stopping' : 'the render processes keep ending',
      );
    }
    const what = cause === 'time' ? 'too long' : 'too much memory';
    return new Fault(
      'limit',
      say`the render takes ${what} (the limit "${cause}" is ${settings[`limits.${cause}`]})`,
    );
  }
}

function callerLeft(): Fault {
  return new Fault('overloaded', 'the caller has left');
}

function causeOf({ signal }: Exit): Cause {
  return CAUSES.get(signal) ?? 'other';
}
