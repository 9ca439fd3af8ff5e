/** The dicts, lists and sets that both sides hold. Salt passes by reference, so a change must show on both. */
import { Dict } from '../semantics/values/dict.js';
import type { Value } from '../semantics/values/object.js';
import type { PySet } from '../semantics/values/set.js';

export type Container = Dict | Value[] | PySet;

interface Entry {
  readonly number: number;
  readonly container: Container;
  /** As both sides last had it: a dict's version, or the items. */
  seen: number | readonly Value[];
}

export class Heap {
  /** We number from 1 upwards, and Python from -1 downwards. */
  private readonly entries = new Map<number, Entry>();
  private readonly numbers = new Map<Container, number>();
  /** The values of `entries`. Every message walks them, and an array is quickest for that. */
  private all: Entry[] = [];
  private last = 0;

  numberOf(container: Container): number | undefined {
    return this.numbers.get(container);
  }

  get(number: number): Container {
    return (this.entries.get(number) as Entry).container;
  }

  add(container: Container, number = ++this.last): number {
    const entry = { number, container, seen: stateOf(container) };
    this.entries.set(number, entry);
    this.all.push(entry);
    this.numbers.set(container, number);
    return number;
  }

  /** Python holds these no longer. One that crosses again is a new one there. */
  forget(numbers: readonly number[]): void {
    for (const number of numbers) {
      this.numbers.delete(this.get(number));
      this.entries.delete(number);
    }
    if (numbers.length > 0) this.all = [...this.entries.values()];
  }

  /** The containers that we have changed since the last call. */
  changed(): [number, Container][] {
    const changed: [number, Container][] = [];
    for (const entry of this.all) {
      if (isCurrent(entry)) continue;
      entry.seen = stateOf(entry.container);
      changed.push([entry.number, entry.container]);
    }
    return changed;
  }

  /** Makes a container what Python has. A dict's `items` are its keys and values in turn. */
  fill(number: number, items: readonly Value[]): Container {
    const entry = this.entries.get(number) as Entry;
    const { container } = entry;
    if (container instanceof Dict) fillDict(container, items);
    else if (Array.isArray(container)) {
      container.length = 0;
      for (const item of items) container.push(item);
    } else {
      container.clear();
      for (const item of items) container.add(item);
    }
    entry.seen = stateOf(container);
    return container;
  }
}

function stateOf(container: Container): Entry['seen'] {
  if (container instanceof Dict) return container.version;
  return Array.isArray(container) ? container.slice() : container.items();
}

function isCurrent({ container, seen }: Entry): boolean {
  if (typeof seen === 'number') return (container as Dict).version === seen;
  const items = Array.isArray(container) ? container : (container as PySet).items();
  if (items.length !== seen.length) return false;
  for (let i = 0; i < items.length; i++) if (items[i] !== seen[i]) return false;
  return true;
}

/** An entry that is as it was keeps its origin. */
function fillDict(dict: Dict, items: readonly Value[]): void {
  const old = dict.size > 0 ? dict.copy() : undefined;
  if (old?.keys().some((key, i) => key !== items[2 * i])) dict.clear();
  for (let at = 0; at < items.length; at += 2) {
    const [key, value] = [items[at], items[at + 1]];
    if (old?.get(key) !== value) dict.set(key, value);
    else if (!dict.has(key)) dict.adopt(old, key, value);
  }
}
