import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { serialize } from 'node:v8';
import workerpool from 'workerpool';
import type { Config } from '../../config/load.js';
import { Fault } from '../../python/fault.js';
import type { Log } from '../../roots/source.js';
import { setupOf } from '../host.js';
import type { Item, Runner, Shared } from '../runner.js';
import type { Input, Output, TaskName } from '../tasks.js';
import { EARLY_OPTIMIZATION } from '../v8-flags.js';
import { OUT_OF_MEMORY, OUT_OF_TIME, type Result, unwrap } from './protocol.js';
import { FairQueue } from './queue.js';

type Cause = 'time' | 'memory' | 'other';

/** What workerpool has no public way to do. Its version is pinned for this. */
interface Internals {
  readonly workers: readonly { readonly worker: ChildProcess }[];
  /** Gives the next waiting task to an idle process. */
  _next(): void;
}

const CAUSES = new Map<string | null | undefined, Cause>([
  [OUT_OF_TIME, 'time'],
  [OUT_OF_MEMORY, 'memory'],
  ['SIGABRT', 'memory'],
  ['SIGTRAP', 'memory'],
]);

/** The only variables that a render process gets. The others may hold tokens and git credentials. */
const PASSED_VARIABLES = ['TZ', 'SYSTEMROOT', 'NODE_V8_COVERAGE'];
const MB = 1024 * 1024;
/** The share of the memory limit for V8's old generation. Buffers, code and young objects need the rest. */
const HEAP_SHARE = 0.7;
const REPLACE_AFTER = 200;

/** The render processes. A task goes to the first idle one, so a quiet server keeps one process's code hot. */
export class Pool implements Runner {
  readonly size: number;
  readonly restarts: Record<Cause, number> = { time: 0, memory: 0, other: 0 };
  private readonly queue = new FairQueue();
  private readonly children = new Set<ChildProcess>();
  private readonly adopted = new WeakSet<ChildProcess>();
  private readonly pool: workerpool.Pool;
  private readonly setup: Promise<Buffer>;
  private closed = false;

  constructor(
    private readonly config: Config,
    private readonly log: Log,
  ) {
    const memory = config.settings['limits.memory'];
    this.size = config.settings.workers;
    this.pool = workerpool.pool(fileURLToPath(new URL('./child.js', import.meta.url)), {
      workerType: 'process',
      minWorkers: 'max',
      maxWorkers: this.size,
      queueStrategy: this.queue,
      forkArgs: [String(process.pid), String(memory)],
      forkOpts: {
        serialization: 'advanced',
        silent: true,
        env: Object.fromEntries(PASSED_VARIABLES.map((name) => [name, process.env[name]])),
        execArgv: [...EARLY_OPTIMIZATION, `--max-old-space-size=${Math.floor((memory * HEAP_SHARE) / MB)}`],
      },
      onCreateWorker: () => void queueMicrotask(() => this.adopt()),
    });
    this.setup = setupOf(config).then(serialize);
  }

  get waiting(): number {
    return this.queue.size();
  }

  get busy(): number {
    return this.pool.stats().busyWorkers;
  }

  /** Resolves once every process can render. */
  async ready(): Promise<void> {
    await Promise.all(Array.from({ length: this.size }, () => this.call('ping', [])));
  }

  /** Fails with `overloaded` if the queue is full, and with `limit` if the task costs its process its life. */
  run<N extends TaskName>(name: N, input: Input<N>): Promise<Output<N>> {
    if (this.queue.waitingSingles >= this.config.settings.queue && this.busy === this.size) {
      return Promise.reject(new Fault('overloaded', 'too many requests are waiting to be rendered'));
    }
    return this.call('one', [name, input]);
  }

  runSome<N extends TaskName>(name: N, shared: Shared<N>, items: readonly Item<N>[]): Promise<Output<N>[]> {
    return this.call('some', [name, shared, items]);
  }

  /** Ends the processes at once. They hold nothing that could be lost. */
  async close(): Promise<void> {
    this.closed = true;
    const exits = [...this.children].map((child) => child.kill('SIGKILL') && once(child, 'exit'));
    this.pool.terminate(true).catch(() => {});
    await Promise.all(exits);
  }

  private async call<T>(method: string, params: unknown[]): Promise<T> {
    // A task is pure, so one whose process was killed from outside, or was dead already, can run again.
    for (let tries = 0; tries <= this.size + 1 && !this.closed; tries++) {
      let result: Result<T>;
      try {
        result = await this.pool.exec(method, params);
      } catch (error) {
        const cause = CAUSES.get(/signalCode: `(\w+)`/.exec((error as Error).message)?.[1]);
        if (cause) throw this.overLimit(cause);
        continue;
      }
      return unwrap(result);
    }
    throw new Fault(
      'overloaded',
      this.closed ? 'the server is stopping' : 'the render processes keep ending',
    );
  }

  private overLimit(cause: Cause): Fault {
    const { settings } = this.config;
    return new Fault(
      'limit',
      cause === 'time'
        ? `the render takes too long (the limit "time" is ${settings['limits.time']})`
        : `the render takes too much memory (the limit "memory" is ${settings['limits.memory']})`,
    );
  }

  private adopt(): void {
    for (const { worker: child } of (this.pool as unknown as Internals).workers) {
      if (this.adopted.has(child)) continue;
      this.adopted.add(child);
      this.children.add(child);
      // What V8 prints as it aborts has paths of the server in it.
      child.stdout?.resume();
      child.stderr?.resume();
      child.stdin?.on('error', () => {});
      this.setup.then((setup) => child.stdin?.end(setup));
      child.once('exit', (code, signal) => this.replace(child, code, signal));
      if (this.closed) child.kill('SIGKILL');
    }
  }

  private replace(child: ChildProcess, code: number | null, signal: string | null): void {
    this.children.delete(child);
    if (this.closed) return;
    const cause = CAUSES.get(signal) ?? 'other';
    this.restarts[cause]++;
    this.log.warn({ cause, code, signal }, 'a render process ended, and is replaced');
    // Left alone, workerpool waits for the dead process to exit once more before it goes on with its queue.
    setImmediate(() => (this.pool as unknown as Internals)._next());
    // workerpool notices that an idle process has gone only when it has a task for it.
    setTimeout(() => {
      if (this.closed || this.children.size >= this.size) return;
      for (let n = 0; n < this.size; n++) this.pool.exec('ping').catch(() => {});
    }, REPLACE_AFTER).unref();
  }
}
