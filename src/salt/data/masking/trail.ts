import { itemOrigins, type Origin } from '../../../base/origin.js';
import { str } from '../../../semantics/operations/print.js';
import { Dict } from '../../../semantics/values/dict.js';
import type { Value } from '../../../semantics/values/object.js';
import { leafText, partsOf } from './leaves.js';
import type { Ledger } from './ledger.js';
import { type Mark, merged, type Piece } from './marks.js';
import type { MarkedStates } from './scalars.js';
import { Sources } from './sources.js';

/** A key or a value of a state. `under` is the nearest key above a value, and is empty for the state's ID. */
export interface Entry extends Piece {
  readonly under?: string;
}

/** What a render gave. */
export interface Made {
  readonly data?: Value;
  readonly scalars?: MarkedStates['scalars'];
}

/** Bytes, roughly, for a text beside its characters. */
const TEXT_SIZE = 120;
const SMALL_NUMBER = /^\d{1,3}$/;

/** What a Ledger knew at the end of its render. It never changes, so requests can share it. */
export class Trail {
  /** By ID, if the render gave states. */
  readonly states = new Map<string, Entry[]>();
  private readonly files: readonly Piece[];
  private readonly met: ReadonlyMap<string, readonly Mark[]>;
  private all: ReadonlyMap<string, readonly Mark[]> | undefined;
  private madeOfHidden: readonly Piece[] | undefined;
  private sources: { files?: Sources; all?: Sources } = {};

  /** The Ledger has seen `data` being made, unless that brings the marks of its `scalars`. */
  constructor(ledger: Ledger, { data, scalars }: Made) {
    let next = 0;
    if (data instanceof Dict)
      this.addStates(data, scalars ? () => scalars[next++] : (...entry) => ledger.marksAt(...entry));
    this.met = ledger.finish();
    this.files = ledger.files;
    if (!scalars) this.all = this.met;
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

  /** Asks `marksAt` about each text once, in the order in which they were written. */
  private addStates(data: Dict, marksAt: Ledger['marksAt']): void {
    let entries: Entry[] = [];
    const seen = new Set<Value>();
    const add = (value: Value, origin: Origin | undefined, part: 'key' | 'value', under?: string): void => {
      const text = leafText(value);
      if (text !== undefined) entries.push({ text, marks: marksAt(text, origin, part), under });
      else if (!seen.has(value)) addParts(value, under);
    };
    const addParts = (container: Value, under?: string): void => {
      seen.add(container);
      if (container instanceof Dict) {
        container.each((item, key) => {
          const origin = container.originOf(key);
          add(key, origin, 'key');
          add(item, origin, 'value', str(key));
        });
        return;
      }
      const items = partsOf(container) ?? [];
      const origins = itemOrigins.get(items);
      for (let at = 0; at < items.length; at++) add(items[at], origins?.[at], 'value', under);
    };
    const addEach = (states: Dict): void =>
      states.each((body, id) => {
        entries = this.states.get(str(id)) ?? [];
        this.states.set(str(id), entries);
        seen.clear();
        add(id, states.originOf(id), 'key', '');
        if (id === 'extend' && body instanceof Dict) addEach(body);
        else add(body, states.originOf(id), 'value');
      });
    addEach(data);
  }
}
