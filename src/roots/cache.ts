import { randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { join, resolve } from 'node:path';
import { Fault } from '../base/fault.js';
import { Pack } from './pack.js';

/** Every process touches its packs well within this time, so an older one was left by a killed process. */
const ABANDONED_AFTER = 10 * 60_000;
const SCRATCH_ABANDONED_AFTER = 24 * 60 * 60_000;

/** The pack that one source of files writes to. */
export class PackWriter {
  private current: Pack;
  private filledSize: number | undefined;

  constructor(
    private readonly create: () => Pack,
    private readonly slack: number,
  ) {
    this.current = create();
  }

  get pack(): Pack {
    if (this.current.isRemoved) this.renew();
    return this.current;
  }

  writesTo(pack: Pack): boolean {
    return pack === this.current;
  }

  /** Call before each full reading of the source. Once the pack may be mostly old versions, starts another. */
  begin(): Pack {
    if (this.pack.size > 0) this.filledSize ??= this.pack.size;
    if (this.filledSize !== undefined && this.pack.size > 2 * this.filledSize + this.slack) this.renew();
    return this.pack;
  }

  private renew(): void {
    this.current = this.create();
    this.filledSize = undefined;
  }
}

/** A new private folder in the cache, which the caller deletes. A container may have no other place to write. */
export function makeScratch(cacheDir: string): string {
  const cache = new Cache(cacheDir, 0);
  cache.prepare();
  try {
    removeOlderThan(cache.folder, SCRATCH_ABANDONED_AFTER, (name) => name.startsWith('scratch-'));
    return fs.mkdtempSync(join(cache.folder, 'scratch-'));
  } catch (error) {
    throw cacheFault(error);
  }
}

/** The cache folder. Packs belong to one process, so that none can collect another's; mirrors are shared. */
export class Cache {
  /** A folder of the user's own inside the one configured, which others may be able to write to. */
  readonly folder: string;
  /** Why a deleted pack cannot be put back. */
  problem?: string;
  /** How many packs were found damaged. */
  losses = 0;
  private readonly packFolder: string;
  private isClosed = false;
  private readonly packs = new Set<Pack>();
  private readonly writers: PackWriter[] = [];

  constructor(
    cacheDir: string,
    private readonly slack: number,
  ) {
    this.folder = resolve(cacheDir, `roots-${process.geteuid?.() ?? 'user'}`);
    this.packFolder = join(this.folder, 'packs');
  }

  /** Makes the folder if it is missing, and sees that it is private. */
  prepare(): void {
    try {
      fs.mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      const stats = fs.lstatSync(this.folder);
      if (!stats.isDirectory() || stats.uid !== (process.geteuid?.() ?? stats.uid)) {
        throw new Fault('overloaded', 'the cache folder belongs to another user');
      }
      fs.chmodSync(this.folder, 0o700);
      fs.mkdirSync(this.packFolder, { recursive: true, mode: 0o700 });
    } catch (error) {
      throw cacheFault(error);
    }
  }

  writer(): PackWriter {
    const writer = new PackWriter(() => this.createPack(), this.slack);
    this.writers.push(writer);
    return writer;
  }

  has(path: string): boolean {
    return [...this.packs].some((pack) => pack.path === path);
  }

  /** Puts back the packs that were deleted, and gives up those that are damaged. */
  restore(): void {
    try {
      for (const pack of this.packs) {
        if (pack.isInPlace()) continue;
        this.prepare();
        if (pack.restore()) continue;
        this.losses++;
        this.packs.delete(pack);
        pack.remove();
      }
      this.problem = undefined;
    } catch (error) {
      this.problem = cacheFault(error).message;
      throw error;
    }
  }

  /** Deletes this process's packs that are neither written to nor `needed`, and those of dead processes. */
  collect(needed: ReadonlySet<string>): void {
    const now = new Date();
    for (const pack of this.packs) {
      if (needed.has(pack.path) || this.writers.some((writer) => writer.writesTo(pack))) {
        fs.utimesSync(pack.path, now, now);
      } else {
        this.packs.delete(pack);
        pack.remove();
      }
    }
    removeOlderThan(this.packFolder, ABANDONED_AFTER);
  }

  close(): void {
    this.isClosed = true;
    for (const pack of this.packs) pack.remove();
    this.packs.clear();
  }

  private createPack(): Pack {
    if (this.isClosed) throw new Fault('overloaded', 'the server is stopping');
    this.prepare();
    const pack = new Pack(join(this.packFolder, randomUUID()));
    this.packs.add(pack);
    return pack;
  }
}

/** Deletes what `folder` holds that has not changed for `age` milliseconds and that `chosen` picks by name. */
export function removeOlderThan(folder: string, age: number, chosen = (_name: string) => true): void {
  for (const name of fs.readdirSync(folder).filter(chosen)) {
    const path = join(folder, name);
    const changed = fs.lstatSync(path, { throwIfNoEntry: false })?.mtimeMs;
    if (changed !== undefined && Date.now() - changed > age)
      fs.rmSync(path, { recursive: true, force: true });
  }
}

export function errorCode(error: unknown): string | undefined {
  return error instanceof Fault ? undefined : (error as NodeJS.ErrnoException).code;
}

/** Node's own messages name paths on the server, so only the code is kept. */
export function cacheFault(error: unknown): Fault {
  if (error instanceof Fault) return error;
  const cause = errorCode(error) ?? (error as Error).message;
  return new Fault('overloaded', `the cache folder cannot be written (${cause})`);
}
