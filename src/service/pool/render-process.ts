import { type ChildProcess, spawn } from 'node:child_process';
import type { Duplex } from 'node:stream';
import { fileURLToPath } from 'node:url';
import type { SharedKeyring } from '../keyring/gpg.js';
import { KEYRING_LINK, serveKeyring } from '../keyring/link.js';
import { Channel, type Frame } from './channel.js';
import { CHANNEL } from './protocol.js';

/** A render process is a bundle that lies elsewhere, so it is told where its second thread's code is. */
const WATCHDOG = fileURLToPath(new URL('./watchdog.js', import.meta.url));
/** The only variables that a render process gets. The others may hold tokens and git credentials. */
const PASSED_VARIABLES = [
  'TZ',
  'SYSTEMROOT',
  'NODE_V8_COVERAGE',
  // In VS Code our Node is the editor's own program, which would otherwise open a window.
  'ELECTRON_RUN_AS_NODE',
];
/** Milliseconds for a process to exit by itself. */
const PATIENCE = 1000;
const MB = 1024 * 1024;
/** The share of the memory limit for V8's old generation. Buffers, code and young objects need the rest. */
const HEAP_SHARE = 0.7;

/** It stays at the first size, which keeps a server under 500 MB, until a large highstate needs more: see v8-flags.ts. */
const YOUNG_GENERATION = ['--min-semi-space-size=8', '--max-semi-space-size=32'];

/** For a command. Little survives a render, and so small a young generation stays in the processor's cache. */
export const BRIEF_FLAGS = ['--min-semi-space-size=4', '--max-semi-space-size=4'];

export interface Exit {
  readonly code: number | null;
  readonly signal: string | null;
}

export const NEVER_RAN: Exit = { code: null, signal: null };

/** Node's arguments that hold the heap of a long-lived process under `memory` bytes. */
export function heapFlags(memory: number): string[] {
  return [`--max-old-space-size=${Math.floor((memory * HEAP_SHARE) / MB)}`, ...YOUNG_GENERATION];
}

/** The pool's end of one render process, which answers each frame with one of its own. */
export class RenderProcess {
  /** Resolves once it has ended, or has failed to start. */
  readonly exit: Promise<Exit>;
  private readonly child: ChildProcess;
  private channel: Channel | undefined;

  /** `program` is Node's arguments. It needs no config, so it can start before that is read. */
  constructor(program: readonly string[]) {
    this.child = spawn(process.execPath, [...program, WATCHDOG, String(process.pid)], {
      // What V8 prints as it aborts has paths of the server in it.
      stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'],
      env: Object.fromEntries(PASSED_VARIABLES.map((name) => [name, process.env[name]])),
    });
    this.exit = new Promise((resolve) => {
      this.child.once('close', (code, signal) => resolve({ code, signal }));
      this.child.on('error', () => resolve(NEVER_RAN));
    });
    // With no descriptors to spare there are no sockets. One that breaks shows as the process's exit.
    for (const socket of this.child.stdio ?? []) socket?.on('error', () => this.kill());
  }

  /** Call it once, before the first `send`. */
  connect(keyring: SharedKeyring | undefined, onFrame: (frame: Frame) => void): void {
    const socket = this.child.stdio?.[CHANNEL];
    this.channel = socket ? new Channel(socket as Duplex, onFrame) : undefined;
    const link = this.child.stdio?.[KEYRING_LINK];
    if (link && keyring) serveKeyring(link as Duplex, keyring);
  }

  send(frame: Frame): void {
    this.channel?.send(frame);
  }

  /** Asks one that waits for work to exit, so that it can save its bytecode or its coverage. */
  dismiss(): void {
    this.child.stdio[CHANNEL]?.destroy();
    const timer = setTimeout(() => this.kill(), PATIENCE);
    this.exit.then(() => clearTimeout(timer));
  }

  kill(): void {
    this.child.kill('SIGKILL');
  }
}
