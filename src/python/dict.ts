import { hashKey, type Key, unhashable } from './hash.js';
import { PyObject, type Value } from './object.js';
import { type Origin, overriding } from './origin.js';

/** Python's dict: insertion order, and keys of any hashable type. */
export class Dict extends PyObject {
  /** Whether `map` is still that of the dict that this is a `lazyCopy` of. */
  private borrowed = false;
  /** The keys that differ from their hash, such as `True` or a tuple. */
  private spellings: Map<Key, Value> | undefined = undefined;
  private origins: Map<Key, Origin> | undefined = undefined;
  /** Whether this is an OrderedDict, which prints and compares in its own way. */
  ordered = false;
  /** Grows with every change. */
  version = 0;

  constructor(private map = new Map<Key, Value>()) {
    super();
  }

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
    const hash = typeof key === 'string' ? key : hashKey(key);
    const value = this.map.get(hash);
    return this.borrowed && typeof value === 'object' && value !== null ? this.own().get(hash) : value;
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
    this.own().set(hash, value);
    this.version++;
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
    this.version++;
    return this.own().delete(hash);
  }

  clear(): void {
    this.own().clear();
    this.version++;
    this.spellings = this.origins = undefined;
  }

  /** The quickest walk. It sees entries that `visit` adds. */
  each(visit: (value: Value, key: Value) => void): void {
    const spellings = this.spellings;
    if (spellings === undefined) this.own().forEach(visit);
    else for (const [hash, value] of this.own()) visit(value, spellings.get(hash) ?? hash);
  }

  keys(): Value[] {
    const spellings = this.spellings;
    const hashes = [...this.map.keys()];
    return spellings === undefined ? hashes : hashes.map((hash) => spellings.get(hash) ?? hash);
  }

  values(): Value[] {
    return [...this.own().values()];
  }

  entries(): [Value, Value][] {
    const entries: [Value, Value][] = [];
    this.each((value, key) => entries.push([key, value]));
    return entries;
  }

  /** A shallow copy, or one with each value passed through `convert`. Origins come along. */
  copy(convert?: (value: Value) => Value): Dict {
    return this.with(convert ? converted(this.own(), convert) : new Map(this.own()));
  }

  /** Whether this is a `lazyCopy` that nothing has reached into, so that another is a deep copy of it. */
  get untouched(): boolean {
    return this.borrowed;
  }

  /** See the function `lazyCopy`. */
  lazyCopy(): Dict {
    const copy = this.with(this.map);
    copy.borrowed = true;
    return copy;
  }

  private own(): Map<Key, Value> {
    if (this.borrowed) {
      this.map = converted(this.map, lazyCopy);
      this.borrowed = false;
    }
    return this.map;
  }

  private with(map: Map<Key, Value>): Dict {
    const copy = new Dict(map);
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

/**
 * A deep copy that is made level by level, as it is used. `value` must never change again, and must hold
 * only dicts, lists and scalars, with no container in two places.
 */
export function lazyCopy(value: Value): Value {
  if (typeof value !== 'object') return value;
  if (value instanceof Dict) return value.lazyCopy();
  return Array.isArray(value) ? value.map(lazyCopy) : value;
}

function converted(source: Map<Key, Value>, convert: (value: Value) => Value): Map<Key, Value> {
  const map = new Map<Key, Value>();
  source.forEach((value, hash) => {
    map.set(hash, convert(value));
  });
  return map;
}
