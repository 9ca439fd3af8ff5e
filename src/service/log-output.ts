import { write, writeSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';

const STDOUT = 1;
/** Characters that are gathered for one write, so that a request does not pay for a system call. */
const BLOCK = 8192;
/** Characters that may wait for the reader. */
const MOST_WAITING = 1024 * 1024;
/** Milliseconds between writes of a part of a block, and between tries of a write that failed. */
const FLUSH_EVERY = 100;

/** Standard output, for the log. It never waits: while the reader or the disk takes nothing, new lines are dropped. */
export class LogOutput {
  dropped = 0;
  private reported = 0;
  private waiting = '';
  private nextTry = BLOCK;
  /** What a write has not taken yet. It goes first, so that no line is torn. */
  private rest: Buffer = Buffer.alloc(0);
  private isWriting = false;

  /** `onGap` is told how many lines were dropped, once lines get through again. */
  constructor(private readonly onGap: (lines: number) => void) {
    // Opening the stream puts a pipe into non-blocking mode. A terminal has to be asked.
    const { isTTY, _handle } = process.stdout as {
      isTTY?: boolean;
      _handle?: { setBlocking(on: boolean): void };
    };
    if (isTTY) _handle?.setBlocking(false);
    setInterval(() => this.flush(), FLUSH_EVERY).unref();
    process.once('exit', () => this.flushAtExit());
  }

  write(line: string): void {
    if (this.waiting.length + this.rest.length >= MOST_WAITING) this.dropped++;
    else this.waiting += line;
    if (this.waiting.length >= this.nextTry) this.flush();
  }

  /** Resolves once all is written, or after `patience` milliseconds. */
  async settle(patience: number): Promise<void> {
    const end = performance.now() + patience;
    while (this.waiting.length + this.rest.length > 0 && performance.now() < end) {
      this.flush();
      await delay(5);
    }
  }

  private flush(): void {
    if (this.isWriting) return;
    if (this.rest.length === 0) [this.rest, this.waiting] = [Buffer.from(this.waiting), ''];
    this.nextTry = this.waiting.length + BLOCK;
    if (this.rest.length === 0) return;
    this.isWriting = true;
    write(STDOUT, this.rest, (error, written) => {
      this.isWriting = false;
      if (error) return;
      this.rest = this.rest.subarray(written);
      if (this.rest.length === 0) this.reportGap();
      if (this.rest.length > 0 || this.waiting.length >= BLOCK) this.flush();
    });
  }

  private reportGap(): void {
    const lines = this.dropped - this.reported;
    if (lines === 0 || this.waiting.length >= MOST_WAITING) return;
    this.reported = this.dropped;
    this.onGap(lines);
  }

  private flushAtExit(): void {
    try {
      writeSync(STDOUT, Buffer.concat([...(this.isWriting ? [] : [this.rest]), Buffer.from(this.waiting)]));
    } catch {
      // There is nowhere left to say so.
    }
  }
}
