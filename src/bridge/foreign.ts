/** Python's own objects in a template, such as an `ip_network`. Each operation on one is a call to Python. */

import { unsupported } from '../base/fault.js';
import { say } from '../base/message.js';
import { Dict } from '../semantics/values/dict.js';
import { attempt } from '../semantics/values/exceptions.js';
import { PyObject, type Value } from '../semantics/values/object.js';
import { type Float, itemsOf, Tuple, textOf, Unknown } from '../semantics/values/types.js';

/** Runs one of `OPERATIONS` in objects.py. It gives an unknown value if the code was stopped and the render goes on. */
export type Operate = (operation: string, ...values: Value[]) => Value;

/** So many items of a collection come in one call. An iterator's come one by one, since the rest must stay in it. */
const ITEMS_PER_CALL = 64;

/** Keyword arguments as they cross: in pairs, since a dict would be watched for changes. */
export function pairsOf(kwargs: Dict | undefined): Tuple {
  return new Tuple(kwargs?.entries().map((pair) => new Tuple(pair)) ?? []);
}

export function kwargsOf(pairs: Value): Dict | undefined {
  const entries = (pairs as Tuple).items.map((pair) => (pair as Tuple).items as readonly [Value, Value]);
  return entries.length > 0 ? Dict.from(entries) : undefined;
}

export class Foreign extends PyObject {
  /** Its `str` and `repr`, once its worker has gone. A reply is written after that. */
  lastTexts: readonly string[] | undefined = undefined;
  readonly hasDefaults: boolean;

  /** `traits` names the special methods of its class, such as `len`. */
  constructor(
    readonly number: number,
    private readonly type: string,
    traits: readonly string[],
    private readonly operate: Operate,
  ) {
    super();
    const has = (trait: string): boolean => traits.includes(trait);
    this.hasDefaults = has('missing');
    if (has('html')) Object.assign(this, { isHtml: true });
    if (has('len')) this.len = () => Number(this.known('len') ?? 0);
    if (has('iter') || has('getitem')) this.iter = () => this.items(has('next') ? 1 : ITEMS_PER_CALL);
    if (has('getitem')) this.getitem = (key) => this.optional('getitem', key);
    if (has('getitem')) this.getslice = (...bounds) => this.ask('slice', ...bounds);
    if (has('call')) this.call = (args, kwargs) => this.ask('call', new Tuple(args), pairsOf(kwargs));
  }

  get typeName(): string {
    return this.type;
  }

  override bool(): boolean {
    return this.ask('bool') === true;
  }

  override contains(item: Value): boolean {
    return this.ask('contains', item) === true;
  }

  override str(): string {
    return this.lastTexts?.[0] ?? this.text('str');
  }

  override repr(): string {
    return this.lastTexts?.[1] ?? this.text('repr');
  }

  override format(spec: string): string {
    return this.text('format', spec);
  }

  override toNumber(type: 'int' | 'float'): number | bigint | Float | undefined {
    return this.known(type) as number | bigint | Float | undefined;
  }

  override eq(other: Value): boolean {
    if (!this.lastTexts) return this.ask('eq', other) === true;
    return other instanceof Foreign && other.type === this.type && other.repr() === this.repr();
  }

  override order(other: Value): number | undefined {
    return attempt(() => Number(this.known('order', other) ?? Number.NaN), 'TypeError');
  }

  override hash(): string {
    return `foreign ${this.lastTexts ? this.repr() : this.known('key')}`;
  }

  override getattr(name: string): Value | undefined {
    return this.optional('getattr', name);
  }

  override binary(operator: string, other: Value, reflected: boolean): Value {
    return reflected ? this.operate(operator, other, this) : this.ask(operator, other);
  }

  private ask(operation: string, ...values: Value[]): Value {
    if (this.lastTexts) throw unsupported(say`a Python ${this.type} cannot be used after its render`);
    return this.operate(operation, this, ...values);
  }

  private known(operation: string, ...values: Value[]): Value | undefined {
    const result = this.ask(operation, ...values);
    return result instanceof Unknown ? undefined : result;
  }

  private text(operation: string, ...values: Value[]): string {
    return textOf(this.ask(operation, ...values)) ?? Unknown.text;
  }

  /** Python gives an empty tuple for what is missing. */
  private optional(operation: string, key: Value): Value | undefined {
    const found = this.ask(operation, key);
    return found instanceof Tuple ? found.items[0] : found;
  }

  private *items(count: number): Iterable<Value> {
    const iterator = this.known('iter');
    while (iterator !== undefined) {
      const items = itemsOf(this.operate('take', iterator, count)) ?? [];
      yield* items;
      if (items.length < count) return;
    }
  }
}

/** A `defaultdict`, a `Counter` or any other subclass: a dict here too, with its own methods and defaults. */
export class ForeignDict extends Dict {
  constructor(
    readonly original: Foreign,
    ordered: boolean,
  ) {
    super();
    this.ordered = ordered;
  }

  override getattr(name: string): Value | undefined {
    return this.original.getattr(name);
  }

  override getitem(key: Value): Value | undefined {
    return this.original.hasDefaults ? this.original.getitem?.(key) : undefined;
  }

  override repr(): string {
    return this.original.repr();
  }
}

/** A named tuple. */
export class ForeignTuple extends Tuple {
  constructor(
    readonly original: Foreign,
    items: readonly Value[],
  ) {
    super(items);
  }

  override get typeName(): string {
    return this.original.typeName;
  }

  override getattr(name: string): Value | undefined {
    return this.original.getattr(name);
  }

  override repr(): string {
    return this.original.repr();
  }
}
