/** The texts of each state that a render gave, with their marks. */
import { itemOrigins, type Origin } from '../../../base/origin.js';
import { str } from '../../../semantics/operations/print.js';
import { Dict } from '../../../semantics/values/dict.js';
import type { Value } from '../../../semantics/values/object.js';
import { type Listener, loadQuickly } from '../../../yaml/quick.js';
import { leafText, partsOf } from './leaves.js';
import type { Ledger } from './ledger.js';
import { keysOf, type Mark, type Piece, sliced } from './marks.js';
import { marksOfScalar } from './scalars.js';

/** A key or a value of a state. `under` is the nearest key above a value, and is empty for the state's ID. */
export interface Entry extends Piece {
  readonly under?: string;
}

/** By ID. */
export type StateEntries = Map<string, Entry[]>;

/** Reads the common kind of YAML at a fraction of the cost of a traced load. Nothing for any other kind. */
export function markedStates(source: Piece): StateEntries | undefined {
  const reader = new StatesReader(source);
  return loadQuickly(source.text, true, reader) === null ? reader.states : undefined;
}

/** Most are never shown, so the marks are worked out only when they are asked for. */
class WrittenEntry implements Entry {
  under: string | undefined = undefined;

  constructor(
    readonly text: string,
    private readonly source: Piece,
    private readonly start: number,
    private readonly end: number,
  ) {}

  get marks(): readonly Mark[] {
    const { text, source, start, end } = this;
    const own = sliced(source.marks, start, end);
    if (own.length === 0) return own;
    const marks = marksOfScalar({ text: source.text.slice(start, end), marks: own }, text);
    return marks ?? [{ start: 0, end: text.length, keys: keysOf(own), whole: false }];
  }
}

/** Gives what `addStates` would, without the data. */
class StatesReader implements Listener {
  readonly states: StateEntries = new Map();
  /** The latest key of each open mapping. */
  private readonly keys: string[] = [];
  private entries: Entry[] = [];
  /** The latest scalar. Only what follows it tells whether it is a key. */
  private value: Value = null;
  private pending: WrittenEntry | undefined = undefined;

  constructor(private readonly source: Piece) {}

  scalar(value: Value, start: number, end: number): void {
    this.placeValue();
    const text = leafText(value);
    this.value = value;
    this.pending = text === undefined ? undefined : new WrittenEntry(text, this.source, start, end);
  }

  key(isFirst: boolean): void {
    const key = str(this.value);
    if (!isFirst) this.keys.pop();
    this.keys.push(key);
    if (this.isAtId()) {
      this.entries = this.states.get(key) ?? [];
      this.states.set(key, this.entries);
    }
    this.place(this.isAtId() ? '' : undefined);
  }

  close(): void {
    this.placeValue();
    this.keys.pop();
  }

  private isAtId(): boolean {
    const { keys } = this;
    return keys.length === 1 || (keys.length === 2 && keys[0] === 'extend');
  }

  private placeValue(): void {
    this.place(this.isAtId() ? undefined : this.keys.at(-1));
  }

  private place(under: string | undefined): void {
    if (!this.pending) return;
    this.pending.under = under;
    this.entries.push(this.pending);
    this.pending = undefined;
  }
}

/** Asks `marksAt` about each text once, in the order in which they were written. */
export function addStates(all: StateEntries, data: Dict, marksAt: Ledger['marksAt']): void {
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
      entries = all.get(str(id)) ?? [];
      all.set(str(id), entries);
      seen.clear();
      add(id, states.originOf(id), 'key', '');
      if (id === 'extend' && body instanceof Dict) addEach(body);
      else add(body, states.originOf(id), 'value');
    });
  addEach(data);
}
