import { copyList } from '../../../python/values/copy.js';
import { Dict } from '../../../python/values/dict.js';
import type { Value } from '../../../python/values/object.js';
import { Bytes, Float, Markup, Tuple } from '../../../python/values/types.js';

/** Past so many dicts and list items, comparing would cost more than a replay saves. */
const MOST_ENTRIES = 5000;
const DEEPEST = 100;

function isImmutable(value: Value): boolean {
  if (typeof value !== 'object' || value === null) return true;
  return value instanceof Float || value instanceof Markup || value instanceof Bytes;
}

function itemsOfPlain(value: Value): readonly Value[] | undefined {
  if (Array.isArray(value)) return value;
  return value instanceof Tuple && value.constructor === Tuple ? value.items : undefined;
}

/** The grains, pillar and opts at one moment: every container in them, and the means to see a change. */
export class SharedData {
  private readonly containers = new Set<Value>();
  private readonly dicts: Dict[] = [];
  /** Versions only grow, so their sum shows a change to any dict. */
  private versions = 0;
  private readonly lists: (readonly Value[])[] = [];
  /** The length of each list, followed by its items. */
  private readonly contents: Value[] = [];

  /** Nothing if `roots` are large, or hold anything but data. */
  static of(roots: readonly Value[]): SharedData | undefined {
    const shared = new SharedData();
    const { containers, dicts, lists, contents } = shared;
    const waiting: Value[] = [];
    const note = (item: Value): void => {
      if (shared.covers(item)) return;
      containers.add(item);
      waiting.push(item);
    };
    roots.forEach(note);
    for (let value = waiting.pop(); value !== undefined; value = waiting.pop()) {
      const items = itemsOfPlain(value);
      if (dicts.length + contents.length + (items?.length ?? 0) > MOST_ENTRIES) return undefined;
      if (value instanceof Dict) {
        dicts.push(value);
        shared.versions += value.version;
        value.each(note);
      } else if (items) {
        lists.push(items);
        contents.push(items.length, ...items);
        items.forEach(note);
      } else return undefined;
    }
    return shared;
  }

  isCurrent(): boolean {
    const { dicts, lists, contents } = this;
    let at = 0;
    for (const list of lists) {
      if (list.length !== contents[at++]) return false;
      for (let i = 0; i < list.length; i++) if (list[i] !== contents[at++]) return false;
    }
    return dicts.reduce((sum, dict) => sum + dict.version, 0) === this.versions;
  }

  /** Whether nothing can change `value` without our noticing. */
  covers(value: Value): boolean {
    return isImmutable(value) || this.containers.has(value);
  }

  /** A deep copy that keeps referring to the shared containers. Nothing if `values` hold anything but data. */
  copyAround(values: readonly Value[]): Value[] | undefined {
    const lazy = new Copier(this, true);
    const copies = lazy.all(values);
    return lazy.metTwice ? new Copier(this, false).all(values) : copies;
  }
}

class Copier {
  /** Whether a container stood in two places, which a lazy copy would turn into two containers. */
  metTwice = false;
  private readonly copies = new Map<Value, Value>();
  private depth = 0;
  private sound = true;
  /** Counts the shared containers and tuples so far, which no lazy copy may hold. */
  private obstacles = 0;

  /** With `lazy`, dicts come out as lazy copies where they can, and so are quick to copy again. */
  constructor(
    private readonly shared: SharedData,
    private readonly lazy: boolean,
  ) {}

  all(values: readonly Value[]): Value[] | undefined {
    const copies = values.map(this.copy);
    return this.sound ? copies : undefined;
  }

  private readonly copy = (value: Value): Value => {
    if (isImmutable(value) || !this.sound) return value;
    if (this.shared.covers(value)) {
      this.obstacles++;
      return value;
    }
    const known = this.copies.get(value);
    if (known !== undefined) {
      this.metTwice = true;
      return known;
    }
    const made = ++this.depth > DEEPEST ? undefined : this.container(value);
    this.depth--;
    if (made === undefined) this.sound = false;
    else this.copies.set(value, made);
    return made ?? value;
  };

  private container(value: Value): Value | undefined {
    if (value instanceof Dict) {
      if (value.untouched) return value.lazyCopy();
      const { obstacles } = this;
      const dict = value.copy(this.copy);
      return this.lazy && this.obstacles === obstacles ? dict.lazyCopy() : dict;
    }
    const items = itemsOfPlain(value);
    const list = items && copyList(items, this.copy);
    if (!list || !(value instanceof Tuple)) return list;
    this.obstacles++;
    return new Tuple(list);
  }
}
