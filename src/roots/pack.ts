import * as fs from 'node:fs';
import { Fault } from '../base/fault.js';
import { contentHash, type Listing, type Span, type Stored, sha256 } from './manifest.js';

const COPY_CHUNK = 1 << 20;

/** The writing side of a pack. It stays open, so that its file can be put back if it is deleted. */
export class Pack {
  size = 0;
  private descriptor: number;
  private readonly spans = new Map<string, Span>();

  constructor(readonly path: string) {
    this.descriptor = fs.openSync(path, 'wx+', 0o600);
  }

  /** Stores `content`, unless the pack has that `hash` already. */
  add(hash: string, content: string | Uint8Array): Span {
    let span = this.spans.get(hash);
    if (!span) {
      const bytes = typeof content === 'string' ? Buffer.from(content) : content;
      writeAll(this.descriptor, bytes, this.size);
      span = [this.size, bytes.length];
      this.size += bytes.length;
      this.spans.set(hash, span);
    }
    return span;
  }

  addFile(content: Uint8Array): Stored<'file'> {
    const hash = sha256(content);
    return { kind: 'file', hash, span: this.add(hash, content) };
  }

  addFolder(listing: Listing): Stored<'folder'> {
    const hash = contentHash(listing);
    return { kind: 'folder', hash, span: this.add(`folder ${hash}`, JSON.stringify(listing)) };
  }

  /** Writes the file again from the open descriptor. Readers see all of it or none. */
  restore(): void {
    const draft = `${this.path}.draft`;
    const copy = fs.openSync(draft, 'w+', 0o600);
    try {
      for (let start = 0; start < this.size; start += COPY_CHUNK) {
        writeAll(copy, readAll(this.descriptor, [start, Math.min(COPY_CHUNK, this.size - start)]), start);
      }
      fs.renameSync(draft, this.path);
    } catch (error) {
      fs.closeSync(copy);
      throw error;
    }
    fs.closeSync(this.descriptor);
    this.descriptor = copy;
  }

  remove(): void {
    fs.closeSync(this.descriptor);
    // A late write must fail, and not reach whatever file gets the number next.
    this.descriptor = -1;
    fs.rmSync(this.path, { force: true });
  }
}

let failedReads = 0;

function packGone(): Fault {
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

/** Reads from any process. Fails with `overloaded` in the moment between a pack's deletion and its return. */
export function readSpan(pack: string, span: Span): Buffer {
  let descriptor: number | undefined;
  try {
    descriptor = fs.openSync(pack, 'r');
    return readAll(descriptor, span);
  } catch {
    failedReads++;
    throw packGone();
  } finally {
    if (descriptor !== undefined) fs.closeSync(descriptor);
  }
}

function readAll(descriptor: number, [start, length]: Span): Buffer {
  const bytes = Buffer.allocUnsafe(length);
  if (fs.readSync(descriptor, bytes, 0, length, start) !== length) throw new Error('a pack was cut short');
  return bytes;
}

function writeAll(descriptor: number, bytes: Uint8Array, start: number): void {
  for (let done = 0; done < bytes.length; ) {
    done += fs.writeSync(descriptor, bytes, done, bytes.length - done, start + done);
  }
}
