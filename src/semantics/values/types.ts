import { say } from '../../base/message.js';
import { valueError } from './exceptions.js';
import { PyObject, type Value } from './object.js';

export class Float extends PyObject {
  constructor(readonly value: number) {
    super();
  }

  get typeName(): string {
    return 'float';
  }
}

export class Tuple extends PyObject {
  constructor(readonly items: readonly Value[]) {
    super();
  }

  get typeName(): string {
    return 'tuple';
  }
}

/** MarkupSafe's str subclass. Salt's `yaml` and `json` filters return it, so it is common. */
export class Markup extends PyObject {
  constructor(readonly text: string) {
    super();
  }

  get typeName(): string {
    return 'Markup';
  }
}

export class Bytes extends PyObject {
  constructor(readonly data: Buffer) {
    super();
  }

  get typeName(): string {
    return 'bytes';
  }
}

/** Has no `return`, so that leaving a loop early keeps the rest, as in Python. */
class Rest implements IterableIterator<Value> {
  constructor(readonly next: () => IteratorResult<Value>) {}

  [Symbol.iterator](): this {
    return this;
  }
}

/** A lazy iterator that can be read once: a generator, a `zip`, a `reversed`. */
export class PyIterator extends PyObject {
  private running = false;

  constructor(
    private source: Iterator<Value>,
    private readonly name = 'generator',
  ) {
    super();
  }

  get typeName(): string {
    return this.name;
  }

  override iter(): Iterable<Value> {
    return new Rest(() => this.next());
  }

  /** Lists the remaining items with `read`, without using them up. The caller must not change the list. */
  lookAhead(read: (iterable: Value) => Value[]): Value[] {
    const items = read(this);
    this.source = items.values();
    return items;
  }

  private next(): IteratorResult<Value> {
    if (this.running) throw valueError(say`generator already executing`);
    this.running = true;
    try {
      return this.source.next();
    } finally {
      this.running = false;
    }
  }
}

/** The result of a call that only the minion could answer. Serializers write it as its text. */
export class Unknown extends PyObject {
  static readonly text = '<computed>';

  constructor(readonly fun: string) {
    super();
  }

  get typeName(): string {
    return 'unknown';
  }

  override bool(): boolean {
    return false;
  }

  override len(): number {
    return 0;
  }

  override iter(): Value[] {
    return [];
  }

  override repr(): string {
    return Unknown.text;
  }

  override getattr(): Value {
    return this;
  }

  override getitem(): Value {
    return this;
  }

  override binary(): Value {
    return this;
  }

  override call(): Value {
    return this;
  }
}

/** What may stand under a key that a partly known dict lacks. Not even whether it is defined is known. */
export class Unseen extends Unknown {}

/**
 * Whether an unknown value was printed into this text. `latest` is the request's latest unknown value.
 * Until there is one, `<computed>` is ordinary text that somebody wrote.
 */
export function isComputed(value: Value | undefined, latest: Unknown | undefined): boolean {
  return latest !== undefined && (textOf(value)?.includes(Unknown.text) ?? false);
}

/** Two computed keys that print alike may well differ, so the second gets a number. */
export function distinctKey(
  key: Value,
  taken: { has(key: Value): boolean; size: number },
  latest: Unknown | undefined,
): Value {
  let distinct = key;
  for (let n = taken.size + 1; isComputed(key, latest) && taken.has(distinct); n++)
    distinct = `${key} (${n})`;
  return distinct;
}

/** The int in its one form: a number where that is exact. */
export function int(value: bigint): number | bigint {
  const small = Number(value);
  return Number.isSafeInteger(small) ? small : value;
}

/** The text of a str or Markup, which is Python's `isinstance(value, str)`. */
export function textOf(value: Value | undefined): string | undefined {
  if (typeof value === 'string') return value;
  return value instanceof Markup ? value.text : undefined;
}

/** The number in a bool, int or float. */
export function numberOf(value: Value | undefined): number | bigint | undefined {
  if (typeof value === 'number' || typeof value === 'bigint') return value;
  if (typeof value === 'boolean') return value ? 1 : 0;
  return value instanceof Float ? value.value : undefined;
}

/** The items of a list or tuple. */
export function itemsOf(value: Value | undefined): readonly Value[] | undefined {
  if (Array.isArray(value)) return value;
  return value instanceof Tuple ? value.items : undefined;
}
