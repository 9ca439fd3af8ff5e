import { type ChildProcess, spawn } from 'node:child_process';
import type { Duplex } from 'node:stream';
import { fileURLToPath } from 'node:url';
import { CHANNEL, type Frame, frameLength } from './protocol.js';

const SCRIPT = fileURLToPath(new URL('./child.js', import.meta.url));
/** The only variables that a render process gets. The others may hold tokens and git credentials. */
const PASSED_VARIABLES = ['TZ', 'SYSTEMROOT', 'NODE_V8_COVERAGE'];
const MB = 1024 * 1024;
/** The share of the memory limit for V8's old generation. Buffers, code and young objects need the rest. */
const HEAP_SHARE = 0.7;

export interface Exit {
  readonly code: number | null;
  readonly signal: string | null;
}

/** The server's end of one render process, which answers each frame with one of its own. */
export class RenderProcess {
  /** Resolves once it has ended, or has failed to start. */
  readonly exit: Promise<Exit>;
  private readonly child: ChildProcess;
  private readonly channel: Duplex | undefined;
  private chunks: Buffer[] = [];
  private received = 0;

  constructor(
    memory: number,
    private readonly onFrame: (frame: Buffer) => void,
  ) {
    const heap = `--max-old-space-size=${Math.floor((memory * HEAP_SHARE) / MB)}`;
    this.child = spawn(process.execPath, [heap, SCRIPT, String(process.pid), String(memory)], {
      // What V8 prints as it aborts has paths of the server in it.
      stdio: ['ignore', 'ignore', 'ignore', 'pipe'],
      env: Object.fromEntries(PASSED_VARIABLES.map((name) => [name, process.env[name]])),
    });
    this.exit = new Promise((resolve) => {
      this.child.once('close', (code, signal) => resolve({ code, signal }));
      this.child.on('error', () => resolve({ code: null, signal: null }));
    });
    // With no descriptors to spare there is no channel. One that breaks shows as the process's exit.
    this.channel = this.child.stdio?.[CHANNEL] as Duplex | undefined;
    this.channel?.on('data', (chunk) => this.receive(chunk)).on('error', () => this.kill());
  }

  send(frame: Frame): void {
    this.channel?.write(Buffer.concat(frame));
  }

  kill(): void {
    this.child.kill('SIGKILL');
  }

  private receive(chunk: Buffer): void {
    this.chunks.push(chunk);
    this.received += chunk.length;
    const [first] = this.chunks;
    if (this.received < frameLength(first)) return;
    const frame = first === chunk ? chunk : Buffer.concat(this.chunks);
    // The first chunk may have been too short to tell the length.
    const whole = frame.length === frameLength(frame);
    this.chunks = whole ? [] : [frame];
    if (!whole) return;
    this.received = 0;
    this.onFrame(frame);
  }
}
