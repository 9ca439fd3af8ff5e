import { Dict } from '../../../semantics/values/dict.js';
import type { Value } from '../../../semantics/values/object.js';
import { addStates, type StateEntries } from './entries.js';
import type { Ledger } from './ledger.js';
import { type Mark, merged, type Piece } from './marks.js';
import { Sources } from './sources.js';

/** What a render gave: `data` that the Ledger has seen being made, or `states` that were read without it. */
export interface Made {
  readonly data?: Value;
  readonly states?: StateEntries;
}

/** Bytes, roughly, for a text beside its characters. */
const TEXT_SIZE = 120;
const SMALL_NUMBER = /^\d{1,3}$/;

/** What a Ledger knew at the end of its render. It never changes, so requests can share it. */
export class Trail {
  /** Empty unless the render gave states. */
  readonly states: StateEntries;
  private readonly files: readonly Piece[];
  private readonly met: ReadonlyMap<string, readonly Mark[]>;
  private all: ReadonlyMap<string, readonly Mark[]> | undefined;
  private madeOfHidden: readonly Piece[] | undefined;
  private sources: { files?: Sources; all?: Sources } = {};

  constructor(ledger: Ledger, { data, states }: Made) {
    this.states = states ?? new Map();
    if (data instanceof Dict) addStates(this.states, data, (...entry) => ledger.marksAt(...entry));
    this.met = ledger.finish();
    this.files = ledger.files;
    if (!states) this.all = this.met;
  }

  /** Each text that the render met, with its marks. */
  get known(): ReadonlyMap<string, readonly Mark[]> {
    if (this.all) return this.all;
    const all = new Map(this.met);
    for (const entries of this.states.values())
      for (const { text, marks } of entries) all.set(text, merged([...(all.get(text) ?? []), ...marks]));
    this.all = all;
    return all;
  }

  /** What it computed from hidden values. A small number is left out, since any grain may equal it by chance. */
  get computed(): readonly Piece[] {
    this.madeOfHidden ??= [...this.met]
      .filter(
        ([text, marks]) =>
          marks.some((mark) => !mark.whole || mark.end - mark.start < text.length) &&
          !SMALL_NUMBER.test(text),
      )
      .map(([text, marks]) => ({ text, marks }));
    return this.madeOfHidden;
  }

  /** The files that the render ran or read. */
  get ofFiles(): Sources {
    this.sources.files ??= new Sources(this.files);
    return this.sources.files;
  }

  /** All that the render met. */
  get ofAll(): Sources {
    this.sources.all ??= new Sources(Array.from(this.known, ([text, marks]) => ({ text, marks })));
    return this.sources.all;
  }

  size(): number {
    let size = 0;
    // Its Sources hold each text again.
    for (const text of this.met.keys()) size += 6 * text.length + TEXT_SIZE;
    for (const entries of this.states.values())
      for (const { text } of entries) size += 6 * text.length + 2 * TEXT_SIZE;
    return size;
  }
}
