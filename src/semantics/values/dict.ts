import { itemOrigins, type Origin, overriding } from '../../base/origin.js';
import { hasDistinctTexts, hashKey, type Key, unhashable } from './hash.js';
import { PyObject, type Value } from './object.js';
import type { Unseen } from './types.js';
import { type Look, tell } from './watch.js';

/** So many keys are quicker to search than to look up. */
const FEW_KEYS = 8;
/** Making an index costs about as much as this many searches. */
const SEARCHES_PER_INDEX = 24;

/**
 * Python's dict: insertion order, and keys of any hashable type. It is one array, since most dicts are small
 * and many are only made, copied and written out. A large dict that is searched often also gets a Map as an index.
 */
export class Dict extends PyObject {
  /** The ways to read a dict, for a cache that watches it. */
  static readonly VALUE: Look<Dict> = { observe: (dict, key) => dict.observed(key) };
  private static readonly HAS: Look<Dict> = { observe: (dict, key) => dict.has(key) };
  private static readonly SIZE: Look<Dict> = { observe: (dict) => dict.size };
  private static readonly KEYS: Look<Dict> = { observe: (dict) => dict.keys() };
  static readonly ALL: Look<Dict> = { observe: (dict) => dict, whole: true };

  /** Whether it tells of each read. A copy does not. */
  watched = false;
  private count: number;
  /** Whether this is an OrderedDict, which prints and compares in its own way. */
  ordered = false;
  /** Grows with every change. */
  version = 0;
  /** Set if the dict may have more keys than we know. Copies and merges carry it along. */
  unseen: Unseen | undefined = undefined;
  /** Whether `slots` is still that of the dict that this is a `lazyCopy` of. */
  private borrowed = false;
  /** The place of each key among the first `indexed` slots. Copies share it, so only its owner may add to it. */
  private index: Map<Key, number> | undefined = undefined;
  private indexed = 0;
  private ownsIndex = false;
  private searches = 0;
  /** The keys that differ from their hash, such as `True` or a tuple. */
  private originalKeys: Map<Key, Value> | undefined = undefined;
  /** In the order of `slots`, with one for each pair. Copies share it, until one of them changes it. */
  private origins: (Origin | undefined)[] | undefined = undefined;
  private ownsOrigins = false;

  /** `slots` holds each key's hash and then its value. A deleted entry leaves `undefined` in both, unless it is the last. */
  constructor(private slots: (Value | undefined)[] = []) {
    super();
    this.count = slots.length >> 1;
  }

  /** The quickest way to a dict of one entry. */
  static single(key: Value, value: Value): Dict {
    return typeof key === 'string' ? new Dict([key, value]) : new Dict().set(key, value);
  }

  static from(entries: Iterable<readonly [Value, Value]>): Dict {
    const dict = new Dict();
    for (const [key, value] of entries) dict.set(key, value);
    return dict;
  }

  /** For a parser. It takes over `pairs`, in which keys and values alternate. A repeated key replaces the value. */
  static ofPairs(pairs: Value[]): Dict {
    if (hasDistinctTexts(pairs)) return new Dict(pairs);
    const dict = new Dict();
    for (let at = 0; at < pairs.length; at += 2) dict.set(pairs[at], pairs[at + 1]);
    return dict;
  }

  /** `ofPairs`, if they have this dict's keys in its order. Both then share their index, and each text that they have in common. */
  withSameKeys(pairs: Value[]): Dict | undefined {
    const { slots } = this;
    if (pairs.length !== slots.length || this.originalKeys || this.origins) return undefined;
    for (let at = 0; at < pairs.length; at++) {
      if (pairs[at] === slots[at]) pairs[at] = slots[at] as Value;
      else if (at % 2 === 0) return undefined;
    }
    this.countSearch();
    return this.with(pairs);
  }

  /** For fixed field names. Fields that are `undefined` are left out. */
  static of(fields: Readonly<Record<string, Value | undefined>>): Dict {
    const slots: Value[] = [];
    for (const name in fields) {
      const value = fields[name];
      if (value !== undefined) slots.push(name, value);
    }
    return new Dict(slots);
  }

  get size(): number {
    if (this.watched) tell(this, Dict.SIZE);
    return this.count;
  }

  get typeName(): string {
    return this.ordered ? 'OrderedDict' : 'dict';
  }

  override hash(): string {
    throw unhashable(this);
  }

  get(key: Value): Value | undefined {
    if (this.watched) tell(this, Dict.VALUE, key);
    const at = this.find(typeof key === 'string' ? key : hashKey(key));
    if (at < 0) return undefined;
    const value = this.slots[at + 1];
    return this.borrowed && typeof value === 'object' && value !== null ? this.own()[at + 1] : value;
  }

  /** What a cache compares for `get`. */
  protected observed(key: Value): Value | undefined {
    return this.get(key);
  }

  has(key: Value): boolean {
    if (this.watched) tell(this, Dict.HAS, key);
    return this.find(typeof key === 'string' ? key : hashKey(key)) >= 0;
  }

  set(key: Value, value: Value): this {
    this.putOrigin(this.put(key, value), undefined);
    return this;
  }

  /** Gives the key's slot, which still has its older origin. */
  private put(key: Value, value: Value): number {
    const hash = typeof key === 'string' ? key : hashKey(key);
    const at = this.find(hash);
    if (at >= 0) this.own()[at + 1] = value;
    else this.append(hash, key, value);
    this.version++;
    return at >= 0 ? at : this.slots.length - 2;
  }

  /** `set`, for a value that came from `source[sourceKey]`. Merges use it, so that `explain` can follow them. */
  adopt(source: Dict, key: Value, value: Value, sourceKey: Value = key): void {
    const newer = source.originOf(sourceKey);
    const at = this.put(key, value);
    const older = this.origins?.[at >> 1];
    this.putOrigin(at, newer && older ? overriding(newer, older) : newer);
  }

  update(source: Dict): this {
    source.each((value, key) => this.adopt(source, key, value));
    this.unseen ??= source.unseen;
    return this;
  }

  /** A quicker `update`, for a `source` that has none of its keys, no origins and no `unseen` mark. */
  protected extend(source: Dict): void {
    source.each((value, key) => this.append(hashKey(key), key, value));
  }

  delete(key: Value): boolean {
    if (this.watched) tell(this, Dict.HAS, key);
    const hash = hashKey(key);
    const at = this.find(hash);
    if (at < 0) return false;
    const slots = this.own();
    slots[at] = slots[at + 1] = undefined;
    if (this.ownsIndex) this.index?.delete(hash);
    if (at === slots.length - 2) this.trim();
    this.originalKeys?.delete(hash);
    this.putOrigin(at, undefined);
    this.version++;
    this.count--;
    const holes = (slots.length >> 1) - this.count;
    if (holes > this.count + FEW_KEYS) this.closeHoles();
    return true;
  }

  private closeHoles(): void {
    const { slots } = this;
    this.origins = this.origins?.filter((_, pair) => slots[2 * pair] !== undefined);
    this.replaceSlots(slots.filter((slot) => slot !== undefined));
  }

  clear(): void {
    this.replaceSlots([]);
    this.count = 0;
    this.version++;
    this.originalKeys = this.origins = undefined;
  }

  /** The quickest walk. `visit` may set or delete the entry that it is given. */
  each(visit: (value: Value, key: Value) => void): void {
    if (this.watched) tell(this, Dict.ALL);
    const slots = this.own();
    for (let at = 0; at < slots.length; at += 2) {
      const hash = slots[at];
      if (hash !== undefined) visit(slots[at + 1] as Value, this.spell(hash));
    }
  }

  keys(): Value[] {
    if (this.watched) tell(this, Dict.KEYS);
    const { slots } = this;
    const keys: Value[] = [];
    for (let at = 0; at < slots.length; at += 2) {
      const hash = slots[at];
      if (hash !== undefined) keys.push(this.spell(hash));
    }
    return keys;
  }

  values(): Value[] {
    if (this.watched) tell(this, Dict.ALL);
    const slots = this.own();
    const values: Value[] = [];
    for (let at = 1; at < slots.length; at += 2) {
      const value = slots[at];
      if (value !== undefined) values.push(value);
    }
    return values;
  }

  entries(): [Value, Value][] {
    const entries: [Value, Value][] = [];
    this.each((value, key) => entries.push([key, value]));
    return entries;
  }

  /** Nothing if the dict is empty, as with `lastKey`. */
  firstKey(): Value | undefined {
    if (this.watched) tell(this, Dict.KEYS);
    const { slots } = this;
    for (let at = 0; at < slots.length; at += 2)
      if (slots[at] !== undefined) return this.spell(slots[at] as Value);
    return undefined;
  }

  lastKey(): Value | undefined {
    if (this.watched) tell(this, Dict.KEYS);
    return this.count === 0 ? undefined : this.spell(this.slots[this.slots.length - 2] as Value);
  }

  /** A shallow copy, or one with each value passed through `convert`. Origins come along. */
  copy(convert?: (value: Value, key: Value) => Value): Dict {
    if (this.watched) tell(this, Dict.ALL);
    const slots = this.own().slice();
    const copy = this.with(slots);
    for (let at = 1; convert && at < slots.length; at += 2) {
      const value = slots[at];
      if (value !== undefined) slots[at] = convert(value, this.spell(slots[at - 1] as Value));
    }
    return copy;
  }

  /** Whether this is a `lazyCopy` that nothing has read or changed yet. If so, another lazy copy serves as a deep copy. */
  get untouched(): boolean {
    return this.borrowed && !this.watched;
  }

  /** For an `untouched` dict: an object that all lazy copies of the same dict share. */
  get lender(): object | undefined {
    return this.untouched ? this.slots : undefined;
  }

  /** Keys and values in turn, for a caller that changes nothing, at any depth. Both are `undefined` for a deleted entry. */
  pairsForReading(): readonly (Value | undefined)[] {
    if (this.watched) tell(this, Dict.ALL);
    const { slots } = this;
    if (!this.originalKeys) return slots;
    return slots.map((slot, at) => (at % 2 === 0 && slot !== undefined ? this.spell(slot) : slot));
  }

  /** This dict for a caller that changes nothing in it, at any depth. A lazy copy stays `untouched`. */
  forReading(): Dict {
    return this.untouched ? this.with(this.slots) : this;
  }

  /** See the function `lazyCopy`. */
  lazyCopy(): Dict {
    // A dict that is copied often gets an index, which its copies then share.
    this.countSearch();
    const copy = this.with(this.slots);
    copy.borrowed = true;
    return copy;
  }

  /** Makes an empty dict a lazy copy of all of `parts`. Their keys must be strings, and each in only one of them. */
  protected borrow(parts: readonly Dict[]): void {
    this.slots = this.slots.concat(...parts.map((part) => part.slots));
    let start = 0;
    for (const { count, origins = [], slots } of parts) {
      this.count += count;
      for (let pair = 0; pair < origins.length; pair++) this.putOrigin(start + 2 * pair, origins[pair]);
      start += slots.length;
    }
    this.borrowed = true;
  }

  originOf(key: Value): Origin | undefined {
    if (!this.origins) return undefined;
    const at = this.find(hashKey(key));
    return at < 0 ? undefined : this.origins[at >> 1];
  }

  /** For a key that it has. */
  setOrigin(key: Value, origin: Origin): void {
    const at = this.find(hashKey(key));
    if (at >= 0) this.putOrigin(at, origin);
  }

  private putOrigin(at: number, origin: Origin | undefined): void {
    const pair = at >> 1;
    if (this.origins?.[pair] === origin) return;
    if (!this.origins || !this.ownsOrigins) this.origins = this.origins?.slice() ?? [undefined];
    this.ownsOrigins = true;
    const { origins } = this;
    while (origins.length < pair) origins.push(undefined);
    origins[pair] = origin;
  }

  private countSearch(): void {
    const unindexed = (this.slots.length - this.indexed) >> 1;
    if (unindexed > FEW_KEYS && ++this.searches > SEARCHES_PER_INDEX) this.makeIndex();
  }

  /** The slot of `hash`, or -1. */
  private find(hash: Key): number {
    this.countSearch();
    const { slots, index, indexed } = this;
    const known = index?.get(hash);
    if (known !== undefined && slots[known] !== undefined) return known;
    // Two loops, so that V8 sees only strings compared in the first.
    if (typeof hash === 'string') {
      for (let at = indexed; at < slots.length; at += 2) {
        const other = slots[at];
        if (typeof other === 'string' && other === hash) return at;
      }
    } else for (let at = indexed; at < slots.length; at += 2) if (Object.is(slots[at], hash)) return at;
    return -1;
  }

  private append(hash: Key, key: Value, value: Value): void {
    if (typeof key !== 'string' && hash !== key) {
      this.originalKeys ??= new Map();
      this.originalKeys.set(hash, key);
    }
    const slots = this.own();
    if (this.ownsIndex) {
      this.index?.set(hash, slots.length);
      this.indexed += 2;
    }
    slots.push(hash, value);
    this.count++;
  }

  private makeIndex(): void {
    const { slots } = this;
    const index = new Map<Key, number>();
    for (let at = 0; at < slots.length; at += 2) if (slots[at] !== undefined) index.set(slots[at] as Key, at);
    this.index = index;
    this.indexed = slots.length;
    this.ownsIndex = true;
    this.searches = 0;
  }

  /** Drops the deleted entries at the end. New entries will take their places, so an index that still lists them is dropped too. */
  private trim(): void {
    const { slots } = this;
    while (slots.length > 0 && slots[slots.length - 1] === undefined) slots.length -= 2;
    if (this.ownsIndex) this.indexed = slots.length;
    else if (this.indexed > slots.length) this.replaceSlots(slots);
  }

  private replaceSlots(slots: (Value | undefined)[]): void {
    this.slots = slots;
    this.index = undefined;
    this.indexed = this.searches = 0;
    this.borrowed = this.ownsIndex = false;
  }

  private spell(hash: Value): Value {
    return this.originalKeys?.get(hash as Key) ?? hash;
  }

  private own(): (Value | undefined)[] {
    if (this.borrowed) this.stopBorrowing();
    return this.slots;
  }

  private stopBorrowing(): void {
    this.slots = this.ownSlots();
    this.borrowed = false;
  }

  /** The borrowed slots as this dict's own, each in its place. */
  protected ownSlots(): (Value | undefined)[] {
    const slots = this.slots.slice();
    for (let at = 1; at < slots.length; at += 2) {
      const value = slots[at];
      if (typeof value === 'object' && value !== null) slots[at] = lazyCopy(value);
    }
    return slots;
  }

  private with(slots: (Value | undefined)[]): Dict {
    const copy = new Dict(slots);
    copy.count = this.count;
    copy.ordered = this.ordered;
    copy.unseen = this.unseen;
    copy.index = this.index;
    copy.indexed = this.indexed;
    this.ownsIndex = false;
    copy.originalKeys = this.originalKeys && new Map(this.originalKeys);
    copy.origins = this.origins;
    this.ownsOrigins = false;
    return copy;
  }
}

/**
 * A deep copy with origins that is made level by level, as it is used. `value` must never change again, and must hold
 * only dicts, lists and scalars, with no container in two places.
 */
export function lazyCopy(value: Value): Value {
  if (typeof value !== 'object') return value;
  if (value instanceof Dict) return value.lazyCopy();
  if (!Array.isArray(value)) return value;
  const list = value.length === 0 ? [] : value.slice();
  for (let i = 0; i < list.length; i++) if (typeof list[i] === 'object') list[i] = lazyCopy(list[i]);
  const origins = itemOrigins.get(value);
  if (origins) itemOrigins.set(list, origins.slice());
  return list;
}
