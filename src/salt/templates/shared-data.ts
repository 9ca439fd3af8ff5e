import { copyList } from '../../python/copy.js';
import { Dict } from '../../python/dict.js';
import type { Value } from '../../python/object.js';
import { Bytes, Float, Markup, Tuple } from '../../python/values.js';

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
  private readonly dicts: [Dict, version: number][] = [];
  private readonly lists: [readonly Value[], before: Value[]][] = [];

  /** Nothing if `roots` are large, or hold anything but data. */
  static of(roots: readonly Value[]): SharedData | undefined {
    const shared = new SharedData();
    const { containers, dicts, lists } = shared;
    const note = (item: Value): void => {
      if (!isImmutable(item)) containers.add(item);
    };
    roots.forEach(note);
    let size = 0;
    for (const value of containers) {
      const items = itemsOfPlain(value);
      size += value instanceof Dict ? 1 : (items?.length ?? Infinity);
      if (size > MOST_ENTRIES) return undefined;
      if (items) {
        lists.push([items, items.slice()]);
        items.forEach(note);
      } else if (value instanceof Dict) {
        dicts.push([value, value.version]);
        value.each(note);
      }
    }
    return shared;
  }

  isCurrent(): boolean {
    return (
      this.dicts.every(([dict, version]) => dict.version === version) &&
      this.lists.every(
        ([list, before]) => list.length === before.length && list.every((item, i) => item === before[i]),
      )
    );
  }

  /** Whether nothing can change `value` without our noticing. */
  covers(value: Value): boolean {
    return isImmutable(value) || this.containers.has(value);
  }

  /** A deep copy that keeps referring to the shared containers. Nothing if `values` hold anything but data. */
  copyAround(values: readonly Value[]): Value[] | undefined {
    const copies = new Map<Value, Value>();
    let depth = 0;
    let sound = true;
    const copy = (value: Value): Value => {
      if (this.covers(value) || !sound) return value;
      const known = copies.get(value);
      if (known !== undefined) return known;
      const made = ++depth > DEEPEST ? undefined : copyOne(value, copy);
      depth--;
      if (made === undefined) sound = false;
      else copies.set(value, made);
      return made ?? value;
    };
    const copied = values.map(copy);
    return sound ? copied : undefined;
  }
}

function copyOne(value: Value, copy: (item: Value) => Value): Value | undefined {
  if (value instanceof Dict) return value.untouched ? value.lazyCopy() : value.copy(copy);
  const items = itemsOfPlain(value);
  const list = items && copyList(items, copy);
  return list && value instanceof Tuple ? new Tuple(list) : list;
}
