/**
 * Values as HCL has them. None is ever changed.
 *
 *   string   always in Unicode's form NFC     Sequence   a tuple, a list or a set
 *   boolean                                   Mapping    an object or a map, sorted by key
 *   Num      see number.ts                    Null, Computed   each has a type too
 *
 * The items of a list, set or map share one type, their `element`. Those of a tuple or object need not.
 */
import { checkSize, spend } from '../../base/limits.js';
import { compareText } from '../../semantics/text/strings.js';
import { Unknown } from '../../semantics/values/types.js';
import { Num } from './number.js';
import {
  BOOL,
  collectionType,
  DYNAMIC,
  describeType,
  NUMBER,
  STRING,
  structureType,
  type Type,
} from './types.js';

export type HclValue = string | boolean | Num | Null | Computed | Sequence | Mapping;

export class Null {
  constructor(readonly type: Type) {}
}

export const NULL = new Null(DYNAMIC);

/** A value that is not yet known. A string that is known in part prints that part. */
export class Computed {
  constructor(
    readonly type: Type = DYNAMIC,
    readonly shown: string = Unknown.text,
  ) {}
}

export class Sequence {
  readonly known: boolean;
  private ownType?: Type;

  /** Sets are made by `setOf`, which orders them. */
  constructor(
    readonly kind: 'tuple' | 'list' | 'set',
    readonly items: readonly HclValue[],
    readonly element: Type = DYNAMIC,
  ) {
    checkSize(items.length);
    spend(items.length);
    this.known = items.every(isKnown);
  }

  get type(): Type {
    const { kind, items, element } = this;
    this.ownType ??=
      kind === 'tuple' ? structureType(kind, items.map(typeOf)) : collectionType(kind, element);
    return this.ownType;
  }
}

export class Mapping {
  readonly known: boolean;
  readonly entries: ReadonlyMap<string, HclValue>;
  /** Hears of each key that is asked for. */
  onRead?: (key: string) => void;
  private ownType?: Type;

  /** Of two entries with one key, the later wins. */
  constructor(
    readonly kind: 'object' | 'map',
    entries: Iterable<readonly [string, HclValue]>,
    readonly element: Type = DYNAMIC,
  ) {
    this.entries = new Map([...entries].sort(([a], [b]) => compareText(a, b)));
    spend(this.entries.size);
    this.known = this.items.every(isKnown);
  }

  get(key: string): HclValue | undefined {
    this.onRead?.(key);
    return this.entries.get(key);
  }

  get keys(): string[] {
    return [...this.entries.keys()];
  }

  get items(): HclValue[] {
    return [...this.entries.values()];
  }

  get type(): Type {
    const { kind, element } = this;
    this.ownType ??=
      kind === 'object'
        ? structureType(kind, this.items.map(typeOf), this.keys)
        : collectionType(kind, element);
    return this.ownType;
  }
}

export function typeOf(value: HclValue): Type {
  if (typeof value === 'string') return STRING;
  if (typeof value === 'boolean') return BOOL;
  return value instanceof Num ? NUMBER : value.type;
}

/** Whether it is known through and through. */
export function isKnown(value: HclValue): boolean {
  return value instanceof Sequence || value instanceof Mapping ? value.known : !(value instanceof Computed);
}

export function hasUnknownItem(value: HclValue): boolean {
  return !isKnown(value) && !(value instanceof Computed);
}

/** What kind of value it is, for a message. */
export function describe(value: HclValue): string {
  return value instanceof Null ? 'null' : describeType(typeOf(value));
}

/** Any text as a string value. */
export function stringOf(text: string): string {
  checkSize(text.length);
  spend(text.length >> 6);
  return text.normalize();
}

export function stringList(texts: readonly string[]): Sequence {
  return new Sequence('list', texts.map(stringOf), STRING);
}

/** `text`, made from `sources`. If one of them is not known, the text only shows what is. */
export function textFrom(sources: readonly HclValue[], text: string): string | Computed {
  return sources.every(isKnown) ? stringOf(text) : new Computed(STRING, stringOf(text));
}
