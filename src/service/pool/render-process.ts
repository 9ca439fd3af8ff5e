import type { Duplex } from 'node:stream';
import type { SharedKeyring } from '../keyring/gpg.js';
import { KEYRING_LINK, serveKeyring } from '../keyring/link.js';
import { Channel, type Frame } from './channel.js';
import { CHANNEL } from './protocol.js';
import type { Spawned } from './spawn.js';

/** Milliseconds for a process to exit by itself. */
const PATIENCE = 1000;
const MB = 1024 * 1024;
/** The share of the memory limit for V8's old generation. Buffers, code and young objects need the rest. */
const HEAP_SHARE = 0.7;

/** It stays at the first size, which keeps a server under 500 MB, until a large highstate needs more: see v8-flags.ts. */
const YOUNG_GENERATION = ['--min-semi-space-size=8', '--max-semi-space-size=32'];

/** Node's arguments that hold the heap of a long-lived process under `memory` bytes. */
export function heapFlags(memory: number): string[] {
  return [`--max-old-space-size=${Math.floor((memory * HEAP_SHARE) / MB)}`, ...YOUNG_GENERATION];
}

/** The pool's end of one render process, which answers each frame with one of its own. */
export class RenderProcess {
  readonly exit: Spawned['exit'];
  private readonly child: Spawned['child'];
  private channel: Channel | undefined;

  constructor({ child, exit }: Spawned) {
    this.child = child;
    this.exit = exit;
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
