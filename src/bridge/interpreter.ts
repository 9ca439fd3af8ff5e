/**
 * The operator's CPython, as a child process. This layer knows nothing of Salt. python-worker/ is the other end.
 *
 *   interpreter.ts   the process, and lines to and from it
 *   link.ts          one request's worker: calls in both directions
 *   codec.ts         values as JSON; heap.ts has the containers that both sides hold
 *   foreign.ts       Python's objects in a template, and borrowed.ts the template's objects in Python
 */

import { type ChildProcess, spawn } from 'node:child_process';
import { readSync, writeSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { Fault } from '../base/fault.js';
import { overLimit, timeLeft } from '../base/limits.js';
import { type Message, say } from '../base/message.js';
import { checkReplySize } from '../semantics/json/reply.js';

export interface Launch {
  /** The program and its first arguments. */
  readonly command: readonly string[];
  readonly env: Readonly<Record<string, string | undefined>>;
  /** Bytes that one request's worker may hold. */
  readonly memory: number;
}

/** Node has no public way to wait for a child's pipe, and a render cannot yield. TypeScript's own API does the same. */
interface Pipe {
  readonly fd: number;
  setBlocking(blocking: boolean): void;
  readStop(): void;
}

const NEWLINE = 10;
const CHUNK = 64 * 1024;
const MILLISECONDS_PER_LOOK = 2;

export class Interpreter {
  private readonly child: ChildProcess;
  private readonly input: Pipe;
  private readonly output: Pipe;
  private readonly chunk = Buffer.allocUnsafe(CHUNK);
  private unread = this.chunk.subarray(0, 0);
  private started = false;

  constructor({ command: [program, ...args], env, memory }: Launch) {
    // By the package's name, since the bundled render process runs this code from another folder.
    const home = dirname(createRequire(import.meta.url).resolve('saltern/package.json'));
    this.child = spawn(program, [...args, join(home, 'python-worker', 'start.py'), String(memory)], {
      stdio: ['pipe', 'pipe', 'ignore'],
      // With one seed for hashes, a set of strings has the same order in every request.
      env: { ...env, TZ: 'UTC', PYTHONUTF8: '1', PYTHONHASHSEED: '0' },
    });
    this.child.on('error', () => {}).unref();
    if (this.child.pid === undefined) throw cannotStart(say`was not found`);
    [this.input, this.output] = [this.child.stdin, this.child.stdout].map(
      (stream) => (stream as unknown as { _handle: Pipe })._handle,
    );
    this.child.stdout?.pause();
    this.output.readStop();
    this.input.setBlocking(true);
  }

  /** Whether the child has gone is told by the next `read`. */
  write(line: string): void {
    const bytes = Buffer.from(`${line}\n`);
    try {
      for (let at = 0; at < bytes.length; ) at += writeSync(this.input.fd, bytes, at);
    } catch (error) {
      if (!['EPIPE', 'ECONNRESET'].includes(codeOf(error))) throw error;
    }
  }

  /** The next line, or nothing once the child has gone. After its first line, the child keeps the time limit itself. */
  read(): string | undefined {
    const parts: Buffer[] = [];
    for (let size = 0; ; ) {
      const end = this.unread.indexOf(NEWLINE);
      if (end >= 0) {
        const last = this.unread.subarray(0, end);
        this.unread = this.unread.subarray(end + 1);
        return (parts.length === 0 ? last : Buffer.concat([...parts, last])).toString();
      }
      if (this.unread.length > 0) parts.push(Buffer.from(this.unread));
      size += this.unread.length;
      checkReplySize(size);
      this.unread = this.chunk.subarray(0, this.fill());
      if (this.unread.length === 0) return undefined;
    }
  }

  /** Waits for the next worker. False if the child has gone. */
  awaitWorker(): boolean {
    // Node has then closed its pipes, whose numbers may be another file's by now.
    if (this.child.stdin?.destroyed || this.child.stdout?.destroyed) return false;
    // A wrapper may greet before Python starts.
    for (let line = this.read(); line !== '["ready"]'; line = this.read()) {
      if (line === '["ended", ["old"]]') throw cannotStart(say`is older than Python 3.10`);
      if (line === undefined) return false;
    }
    if (!this.started) this.output.setBlocking(true);
    this.started = true;
    return true;
  }

  /** Closing its input ends a child that a wrapper has started, and its worker. */
  end(): void {
    this.child.stdin?.destroy();
    this.child.stdout?.destroy();
    this.child.kill('SIGKILL');
  }

  private fill(): number {
    for (;;) {
      try {
        return readSync(this.output.fd, this.chunk);
      } catch (error) {
        if (codeOf(error) === 'ECONNRESET') return 0;
        if (!['EAGAIN', 'EINTR'].includes(codeOf(error))) throw error;
      }
      if (timeLeft() <= 0) throw overLimit('time', say`Python takes too long to start`);
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, MILLISECONDS_PER_LOOK);
    }
  }
}

function codeOf(error: unknown): string {
  return (error as NodeJS.ErrnoException).code ?? '';
}

function cannotStart(why: Message): Fault {
  return new Fault('unsupported', say`the interpreter that saltern.python names ${why}`);
}

/** The interpreters of this process that serve no request now. There are several only if requests nest. */
export class Interpreters {
  private readonly idle: Interpreter[] = [];

  constructor(readonly launch: Launch) {}

  /** One whose worker is waiting. */
  take(): Interpreter {
    for (;;) {
      const warm = this.idle.pop();
      const interpreter = warm ?? new Interpreter(this.launch);
      let ready = false;
      try {
        ready = interpreter.awaitWorker();
      } finally {
        if (!ready) interpreter.end();
      }
      if (ready) return interpreter;
      if (!warm) throw cannotStart(say`exits as it starts`);
    }
  }

  giveBack(interpreter: Interpreter): void {
    this.idle.push(interpreter);
  }
}
