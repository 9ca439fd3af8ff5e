import { readFileSync, statSync } from 'node:fs';
import { Fault } from '../base/fault.js';
import { errorCode } from './cache.js';
import { type Manifest, sha256 } from './manifest.js';
import type { Pack } from './pack.js';
import type { MountStatus } from './source.js';

/** The coarsest file times in use. A file read sooner after a change may change again with the same times. */
const TIME_GRAIN = 2100;

export interface KeptFile {
  readonly bytes: Uint8Array;
  /** It tells the syntax. */
  readonly extension: string;
}

export interface MinionsConfig {
  readonly path: string;
  readonly maxSize: number;
  /** What is to be kept of the file. Fails with a Fault unless the bytes are an inventory. */
  admit(bytes: Uint8Array): KeptFile;
}

/**
 * The inventory, as last read with success. `salt ... > minions.json` leaves the file empty or cut short for a
 * while, so one that cannot be read is reported and does not replace it.
 */
export class MinionsFile {
  private good?: KeptFile & { readonly hash: string; readAt: number };
  private signature?: string;
  private lastHash?: string;
  private problem?: string;
  private contentProblem?: string;

  constructor(private readonly config: MinionsConfig) {}

  /** Says whether it has changed. Fails with `bad_request` if it has never been read. */
  scan(): boolean {
    const before = this.good?.hash;
    try {
      this.read();
      this.problem = this.contentProblem;
    } catch (error) {
      this.problem =
        error instanceof Fault ? error.message : `the minions file cannot be opened (${errorCode(error)})`;
    }
    if (!this.good) throw new Fault('bad_request', this.problem as string);
    if (!this.problem) this.good.readAt = performance.now();
    return this.good.hash !== before;
  }

  /** Its part of a manifest that is kept in `pack`. */
  storeIn(pack: Pack): Manifest['minions'] {
    return this.good && { extension: this.good.extension, file: pack.addFile(Buffer.from(this.good.bytes)) };
  }

  status(): MountStatus {
    return {
      name: 'minions',
      kind: 'minions',
      saltenvs: [],
      revision: this.good?.hash.slice(0, 20) ?? '',
      age: this.good && Math.round(performance.now() - this.good.readAt) / 1000,
      error: this.problem,
    };
  }

  private read(): void {
    const { path, maxSize, admit } = this.config;
    const stats = statSync(path);
    if (!stats.isFile()) throw new Fault('bad_request', 'the minions file is not a file');
    if (stats.size > maxSize)
      throw new Fault('bad_request', `the minions file is too large (the limit "fleet_body" is ${maxSize})`);
    const signature = `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`;
    if (signature === this.signature) return;
    const settled = Date.now() - stats.ctimeMs > TIME_GRAIN;
    const bytes = readFileSync(path);
    const hash = sha256(bytes);
    this.signature = settled ? signature : undefined;
    if (hash === this.lastHash) return;
    this.lastHash = hash;
    try {
      this.good = { ...admit(bytes), hash, readAt: performance.now() };
      this.contentProblem = undefined;
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
      this.contentProblem = error.message;
    }
  }
}
