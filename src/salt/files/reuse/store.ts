import { LRUCache } from 'lru-cache';
import { areIdentical } from '../../../base/identical.js';
import { detached } from './detached.js';
import { identityOfText } from './identity.js';
import { Inputs } from './inputs.js';
import type { Recording } from './recording.js';
import { Steadiness } from './steadiness.js';
import { Variants } from './variants.js';

export interface Found<T> {
  readonly result: T;
  readonly inputs: Inputs;
}

/** The part of the whole size that the variants of one piece of work may take. */
const LARGEST_SHARE = 8;
/** Variants that fill this much of their share count as full. */
const NEARLY_FULL = 0.75;

/** Of the rows of one name and length, so many are remembered. */
const MOST_ROWS = 8;
/** Bytes, roughly, for each part of a row. */
const PART_SIZE = 16;
const NAME_SIZE = 64;

interface Row<T> {
  readonly parts: readonly unknown[];
  readonly value: T;
  readonly size: number;
}

/** Where results are kept, by the work that made them. */
export interface Store {
  /** Whether its results outlast the request. Only then must reads be spelled out, and strings be copied. */
  readonly lasts: boolean;
  /** A result whose reads `roots` answer alike, with the inputs that it refers to. `full` is a miss that is not worth recording. */
  find<T>(key: string, roots: readonly object[]): Found<T> | 'full' | undefined;
  add<T>(key: string, recording: Recording, result: T, size: () => number): void;
}

/** The results that one process keeps across requests. */
export class SharedStore implements Store {
  readonly lasts = true;
  hits = 0;
  misses = 0;
  /** Grows with each result that had to be made, or that serves few minions. */
  unshared = 0;
  readonly steadiness = new Steadiness();
  /** lru-cache weighs an entry again only if it is another object, so each is boxed. */
  private readonly entries: LRUCache<string, { value: unknown }>;
  private expectsRepeats = false;

  constructor(bytes: number) {
    const maxEntrySize = Math.ceil(bytes / LARGEST_SHARE);
    this.entries = new LRUCache({ maxSize: bytes, maxEntrySize });
  }

  find<T>(key: string, roots: readonly object[]): Found<T> | 'full' | undefined {
    const variants = this.get<Variants<T>>(key);
    const isSkipped = variants && this.isFull(variants) && variants.skipsSearch();
    const inputs = variants && !isSkipped ? new Inputs(roots) : undefined;
    // A read that fails is a miss too.
    this.misses++;
    this.unshared++;
    const result = inputs && variants?.find(inputs);
    if (!variants || !result)
      return variants && this.isFull(variants) && !variants.takesAnother() ? 'full' : undefined;
    this.misses--;
    this.hits++;
    if (!variants.wasPersonal) this.unshared--;
    return { result, inputs };
  }

  private isFull({ wasFull, size }: Variants<unknown>): boolean {
    return (wasFull && !this.expectsRepeats) || size >= this.entries.maxEntrySize * NEARLY_FULL;
  }

  /** Runs `work` for a minion whose like will come next. Even what seems to be its own is then worth keeping. */
  beforeRepeats<T>(work: () => T): T {
    this.expectsRepeats = true;
    try {
      return work();
    } finally {
      this.expectsRepeats = false;
    }
  }

  /** Variants that have grown too large are dropped, and start afresh. */
  add<T>(key: string, recording: Recording, result: T, size: () => number): void {
    const variants = this.get<Variants<T>>(key) ?? new Variants<T>();
    variants.add(recording, result, size());
    this.set(key, variants, variants.size);
  }

  /** What follows from a kept result and from `key` alone, and so has no reads of its own. */
  get<T>(key: string): T | undefined {
    return this.entries.get(key)?.value as T | undefined;
  }

  /**
   * `get` and `set` in one, for a key that is a long row of `parts`, such as kept results. Comparing those by `===` is
   * far quicker than spelling them out. `sizeOf` gives bytes.
   */
  derived<T>(name: string, parts: readonly unknown[], make: () => T, sizeOf: (value: T) => number): T {
    const key = `${name} ${parts.length}`;
    const rows = this.get<readonly Row<T>[]>(key) ?? [];
    for (const row of rows) if (areIdentical(row.parts, parts)) return row.value;
    const value = make();
    const row = { parts, value, size: sizeOf(value) + parts.length * PART_SIZE };
    const latest = [row, ...rows.slice(0, MOST_ROWS - 1)];
    this.set(
      key,
      latest,
      latest.reduce((sum, { size }) => sum + size, 0),
    );
    return value;
  }

  /** A number that stands for `names` in a key. It takes the list over. */
  identityOfRow(names: (string | null)[]): number {
    const spelled = (): number => {
      // The row is kept, and its names may be pieces of a request's body.
      for (const [at, name] of names.entries()) names[at] = detached(name);
      return identityOfText(JSON.stringify(names));
    };
    return this.derived('names', names, spelled, () => names.length * NAME_SIZE);
  }

  /** `size` is in bytes. */
  set(key: string, value: unknown, size: number): void {
    this.entries.set(key, { value }, { size: size + 2 * key.length });
  }

  /** Bytes, roughly. */
  get size(): number {
    return this.entries.calculatedSize;
  }

  /** The hits and misses since the last call, and the size now. */
  takeCounts(): [hits: number, misses: number, size: number] {
    const { hits, misses } = this;
    this.hits = this.misses = 0;
    return [hits, misses, this.size];
  }
}

/** The results that one request keeps for itself. It repeats few of their reads, so no watcher may be listening. */
export class RequestStore implements Store {
  readonly lasts = false;
  private readonly entries = new Map<string, { recording: Recording; result: unknown }[]>();

  find<T>(key: string, roots: readonly object[]): Found<T> | undefined {
    const entry = this.entries.get(key)?.find(({ recording }) => recording.holdsFor(roots));
    return entry && { result: entry.result as T, inputs: entry.recording.inputs };
  }

  add(key: string, recording: Recording, result: unknown): void {
    this.entries.set(key, [...(this.entries.get(key) ?? []), { recording, result }]);
  }
}
