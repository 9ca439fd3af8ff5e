import { itemOrigins, type Origin } from '../../../base/origin.js';
import { str } from '../../../semantics/operations/print.js';
import { Dict } from '../../../semantics/values/dict.js';
import type { Value } from '../../../semantics/values/object.js';
import { leafText, partsOf } from './leaves.js';
import type { Ledger } from './ledger.js';
import type { Mark, Piece } from './marks.js';
import { Sources } from './sources.js';

/** A key or a value of a state. `under` is the nearest key above a value, and is empty for the state's ID. */
export interface Entry extends Piece {
  readonly under?: string;
}

/** Bytes, roughly, for a text beside its characters. */
const TEXT_SIZE = 120;

/** What a Ledger knew at the end of its render. It never changes, so requests can share it. */
export class Trail {
  readonly known: ReadonlyMap<string, readonly Mark[]>;
  /** By ID, if the render gave states. */
  readonly states = new Map<string, Entry[]>();
  private readonly files: readonly Piece[];
  private sources: { files?: Sources; all?: Sources } = {};

  constructor(ledger: Ledger, data: Value | undefined) {
    if (data instanceof Dict) this.addStates(ledger, data);
    this.known = ledger.finish();
    this.files = ledger.files;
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
    for (const text of this.known.keys()) size += 6 * text.length + TEXT_SIZE;
    for (const entries of this.states.values()) size += entries.length * TEXT_SIZE;
    return size;
  }

  private addStates(ledger: Ledger, data: Dict): void {
    data.each((body, id) => {
      if (id === 'extend' && body instanceof Dict) return this.addStates(ledger, body);
      const entries = this.states.get(str(id)) ?? [];
      const seen = new Set<Value>();
      const add = (value: Value, origin: Origin | undefined, part: 'key' | 'value', under?: string): void => {
        const text = leafText(value);
        if (text !== undefined) entries.push({ text, marks: ledger.marksAt(text, origin, part), under });
        else if (!seen.has(value)) addParts(value, under);
      };
      const addParts = (container: Value, under?: string): void => {
        seen.add(container);
        if (container instanceof Dict) {
          container.each((item, key) => {
            add(key, container.originOf(key), 'key');
            add(item, container.originOf(key), 'value', str(key));
          });
          return;
        }
        const items = partsOf(container) ?? [];
        for (const [at, item] of items.entries()) add(item, itemOrigins.get(items)?.[at], 'value', under);
      };
      add(id, data.originOf(id), 'key', '');
      add(body, data.originOf(id), 'value');
      this.states.set(str(id), entries);
    });
  }
}
