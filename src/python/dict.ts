import { hashKey, type Key, unhashable } from './hash.js';
import { PyObject, type Value } from './object.js';
import { type Origin, overriding } from './origin.js';

/** Python's dict: insertion order, and keys of any hashable type. */
export class Dict extends PyObject {
  private map = new Map<Key, Value>();
  /** The keys that differ from their hash, such as `True` or a tuple. */
  private spellings: Map<Key, Value> | undefined = undefined;
  private origins: Map<Key, Origin> | undefined = undefined;
  /** Whether this is an OrderedDict, which prints and compares in its own way. */
  ordered = false;

  static from(entries: Iterable<readonly [Value, Value]>): Dict {
    const dict = new Dict();
    for (const [key, value] of entries) dict.set(key, value);
    return dict;
  }

  /** For fixed field names. Fields that are `undefined` are left out. */
  static of(fields: Readonly<Record<string, Value | undefined>>): Dict {
    const dict = new Dict();
    for (const name in fields) {
      const value = fields[name];
      if (value !== undefined) dict.map.set(name, value);
    }
    return dict;
  }

  get typeName(): string {
    return this.ordered ? 'OrderedDict' : 'dict';
  }

  get size(): number {
    return this.map.size;
  }

  override hash(): string {
    throw unhashable(this);
  }

  get(key: Value): Value | undefined {
    return this.map.get(typeof key === 'string' ? key : hashKey(key));
  }

  has(key: Value): boolean {
    return this.map.has(typeof key === 'string' ? key : hashKey(key));
  }

  set(key: Value, value: Value): this {
    const hash = typeof key === 'string' ? key : hashKey(key);
    if (hash !== key && !this.map.has(hash)) {
      this.spellings ??= new Map();
      this.spellings.set(hash, key);
    }
    this.map.set(hash, value);
    this.origins?.delete(hash);
    return this;
  }

  /** `set`, for a value that came from `source[sourceKey]`. Merges use it, so that `explain` can follow them. */
  adopt(source: Dict, key: Value, value: Value, sourceKey: Value = key): void {
    if (source.origins === undefined) {
      this.set(key, value);
      return;
    }
    const older = this.originOf(key);
    const newer = source.originOf(sourceKey);
    this.set(key, value);
    if (newer) this.setOrigin(key, older ? overriding(newer, older) : newer);
  }

  update(source: Dict): this {
    source.each((value, key) => this.adopt(source, key, value));
    return this;
  }

  delete(key: Value): boolean {
    const hash = hashKey(key);
    this.spellings?.delete(hash);
    this.origins?.delete(hash);
    return this.map.delete(hash);
  }

  clear(): void {
    this.map.clear();
    this.spellings = this.origins = undefined;
  }

  /** The quickest walk. It sees entries that `visit` adds. */
  each(visit: (value: Value, key: Value) => void): void {
    const spellings = this.spellings;
    if (spellings === undefined) this.map.forEach(visit);
    else for (const [hash, value] of this.map) visit(value, spellings.get(hash) ?? hash);
  }

  keys(): Value[] {
    const spellings = this.spellings;
    const hashes = [...this.map.keys()];
    return spellings === undefined ? hashes : hashes.map((hash) => spellings.get(hash) ?? hash);
  }

  values(): Value[] {
    return [...this.map.values()];
  }

  entries(): [Value, Value][] {
    const entries: [Value, Value][] = [];
    this.each((value, key) => entries.push([key, value]));
    return entries;
  }

  /** A shallow copy, or one with each value passed through `convert`. Origins come along. */
  copy(convert?: (value: Value) => Value): Dict {
    const copy = new Dict();
    if (convert) for (const [hash, value] of this.map) copy.map.set(hash, convert(value));
    else copy.map = new Map(this.map);
    copy.ordered = this.ordered;
    copy.spellings = this.spellings && new Map(this.spellings);
    copy.origins = this.origins && new Map(this.origins);
    return copy;
  }

  originOf(key: Value): Origin | undefined {
    return this.origins?.get(hashKey(key));
  }

  setOrigin(key: Value, origin: Origin): void {
    this.origins ??= new Map();
    this.origins.set(hashKey(key), origin);
  }
}
