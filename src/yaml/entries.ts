/**
 * A file that prints a host's name gives each minion another text, but most of its top-level entries are the same
 * in all. This holds the entries of one such text, so that the quick reader can step over them in the others.
 */
import type { Value } from '../semantics/values/object.js';

export interface Entry {
  /** From its key up to the next entry's. */
  readonly text: string;
  readonly key: Value;
  /** Never changes. Readers get lazy copies. */
  readonly value: Value;
}

export class Entries {
  /** The characters of all texts so far that were stepped over. */
  recalled = 0;
  private readonly byFirstLine = new Map<string, Entry>();

  add(entry: Entry): void {
    this.byFirstLine.set(firstLine(entry.text, 0), entry);
  }

  /** The entry whose text stands in `text` at `at`. */
  find(text: string, at: number): Entry | undefined {
    const entry = this.byFirstLine.get(firstLine(text, at));
    return entry && text.slice(at, at + entry.text.length) === entry.text ? entry : undefined;
  }
}

function firstLine(text: string, at: number): string {
  return text.slice(at, text.indexOf('\n', at) + 1);
}
