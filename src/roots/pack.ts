import * as fs from 'node:fs';
import { Fault } from '../base/fault.js';
import { contentHash, type Listing, type Span, type Stored, sha256 } from './manifest.js';

/** How a file starts that git-crypt has not unlocked. */
const GIT_CRYPT = Buffer.from('\0GITCRYPT\0');

const CHECK_LENGTH = 8;

/** The writing side of a pack. It stays open, so that its file can be put back if it is deleted. */
export class Pack {
  size = 0;
  private descriptor: number;
  private readonly spans = new Map<string, Span>();

  constructor(readonly path: string) {
    this.descriptor = fs.openSync(path, 'wx+', 0o600);
  }

  /** Stores `content`, unless the pack has that `hash` already. `digest` is its SHA-256, if that is at hand. */
  add(hash: string, content: string | Uint8Array, digest?: string): Span {
    let span = this.spans.get(hash);
    if (!span) {
      const bytes = typeof content === 'string' ? Buffer.from(content) : content;
      writeAll(this.descriptor, bytes, this.size);
      span = [this.size, bytes.length, (digest ?? sha256(bytes)).slice(0, CHECK_LENGTH)];
      this.size += bytes.length;
      this.spans.set(hash, span);
    }
    return span;
  }

  addFile(content: Uint8Array): Stored<'file'> {
    const hash = sha256(content);
    const encrypted = GIT_CRYPT.equals(content.subarray(0, GIT_CRYPT.length)) || undefined;
    return { kind: 'file', hash, span: this.add(hash, content, hash), encrypted };
  }

  addFolder(listing: Listing): Stored<'folder'> {
    const hash = contentHash(listing);
    return { kind: 'folder', hash, span: this.add(`folder ${hash}`, JSON.stringify(listing)) };
  }

  /** Whether the file is there for readers, and has not been cut short. */
  isInPlace(): boolean {
    return (fs.statSync(this.path, { throwIfNoEntry: false })?.size ?? -1) >= this.size;
  }

  /**
   * Writes the file again from the open descriptor. Readers see all of it or none. Gives false if the content
   * itself is damaged.
   */
  restore(): boolean {
    if (fs.fstatSync(this.descriptor).size < this.size) return false;
    const draft = `${this.path}.draft`;
    let spare = fs.openSync(draft, 'w+', 0o600);
    try {
      for (const span of this.spans.values()) {
        const bytes = readSound(this.descriptor, span);
        if (!bytes) return false;
        writeAll(spare, bytes, span[0]);
      }
      fs.renameSync(draft, this.path);
      [this.descriptor, spare] = [spare, this.descriptor];
      return true;
    } finally {
      fs.closeSync(spare);
      fs.rmSync(draft, { force: true });
    }
  }

  get isRemoved(): boolean {
    return this.descriptor < 0;
  }

  remove(): void {
    fs.closeSync(this.descriptor);
    // A late write must fail, and not reach whatever file gets the number next.
    this.descriptor = -1;
    fs.rmSync(this.path, { force: true });
  }
}

let failedReads = 0;

export function packGone(): Fault {
  return new Fault('overloaded', 'the cache of the roots is being rebuilt: try again');
}

/**
 * The result of `work`, unless a pack was missing meanwhile: then it fails with `overloaded`. A render goes on
 * past a file that fails, and would give the gap as a finding or a change, to be cached like any other.
 */
export function withPacks<T>(work: () => T): T {
  const before = failedReads;
  const result = work();
  if (failedReads !== before) throw packGone();
  return result;
}

/** Reads from any process. Fails with `overloaded` until a deleted or damaged pack has been replaced. */
export function readSpan(pack: string, span: Span): Buffer {
  let descriptor: number | undefined;
  try {
    descriptor = fs.openSync(pack, 'r');
    const bytes = readSound(descriptor, span);
    if (bytes) return bytes;
    // This is how its owner learns of it, who then checks all of it.
    fs.rmSync(pack);
  } catch {
    // The owner notices a missing pack by itself.
  } finally {
    if (descriptor !== undefined) fs.closeSync(descriptor);
  }
  failedReads++;
  throw packGone();
}

/** Nothing if the bytes are not those that were written. */
function readSound(descriptor: number, [start, length, check]: Span): Buffer | undefined {
  const bytes = Buffer.allocUnsafe(length);
  const isWhole = fs.readSync(descriptor, bytes, 0, length, start) === length;
  return isWhole && sha256(bytes).startsWith(check) ? bytes : undefined;
}

function writeAll(descriptor: number, bytes: Uint8Array, start: number): void {
  for (let done = 0; done < bytes.length; ) {
    done += fs.writeSync(descriptor, bytes, done, bytes.length - done, start + done);
  }
}
