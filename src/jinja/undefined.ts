import { Fault, type Place } from '../base/fault.js';
import { fact, type Message, say, term } from '../base/message.js';
import { nearMatches } from '../base/near.js';
import { repr } from '../semantics/operations/print.js';
import { Dict } from '../semantics/values/dict.js';
import { PyObject, typeName, type Value } from '../semantics/values/object.js';

/** The lookup that found nothing: a variable, a member of `owner`, or what `hint` describes. */
export interface Lookup {
  readonly name?: Value;
  readonly owner?: Value;
  readonly hint?: Message;
  /** The names that do exist, for suggestions. A dict's keys need no listing. */
  readonly known?: () => Iterable<string>;
}

/** Jinja's Undefined, or its StrictUndefined, which fails on every use but a `defined` test or `default`. */
export class Undefined extends PyObject {
  /** Where the lookup stood. Only a traced render sets it. */
  madeAt: Place | undefined = undefined;
  /** The whole lookup as the template writes it, such as `pillar.mysql.users`. Only a traced render sets it. */
  spelling: string | undefined = undefined;

  constructor(
    readonly strict: boolean,
    private readonly lookup: Lookup,
  ) {
    super();
  }

  get typeName(): string {
    return this.strict ? 'StrictUndefined' : 'Undefined';
  }

  fail(): never {
    const { name, owner, hint, known } = this.lookup;
    const keys = owner instanceof Dict ? owner.keys().filter((key) => typeof key === 'string') : [];
    const suggestions = typeof name === 'string' ? nearMatches(name, known?.() ?? keys) : [];
    throw new UndefinedFault(hint ?? describe(name ?? null, owner, this.spelling), suggestions, this.madeAt);
  }

  private lenient<T>(result: T): T {
    return this.strict ? this.fail() : result;
  }

  override bool(): boolean {
    return this.lenient(false);
  }

  override len(): number {
    return this.lenient(0);
  }

  override iter(): Value[] {
    return this.lenient([]);
  }

  override str(): string {
    return this.lenient('');
  }

  override repr(): string {
    return 'Undefined';
  }

  override eq(other: Value): boolean {
    return this.lenient(other instanceof Undefined && !other.strict);
  }

  override hash(): string {
    return this.lenient('Undefined');
  }

  override order(): never {
    return this.fail();
  }

  override getattr(_name: string): Value {
    return this.fail();
  }

  override getitem(_key: Value): Value {
    return this.fail();
  }

  override binary(): never {
    return this.fail();
  }

  override call(_args: Value[], _kwargs?: Dict): Value {
    return this.fail();
  }
}

export class UndefinedFault extends Fault {
  constructor(
    detail: Message,
    suggestions: string[],
    readonly madeAt: Place | undefined,
  ) {
    super('undefined', detail, { exception: 'UndefinedError', suggestions });
  }
}

/** `value`, which now knows the lookup that gave it, if that found nothing. */
export function spelled(value: Value, spelling: string | undefined): Value {
  if (value instanceof Undefined) value.spelling ??= spelling;
  return value;
}

function describe(name: Value, owner: Value | undefined, spelling: string | undefined): Message {
  if (owner === undefined) return say`${repr(name)} is undefined`;
  const what = owner === null ? say`None` : say`the ${term(typeName(owner))}`;
  const part = typeof name !== 'string' ? say`element` : owner instanceof Dict ? say`key` : say`attribute`;
  const lack = say`${what} has no ${part} ${repr(name)}`;
  return spelling === undefined ? lack : say`${fact('lookup', spelling)} is undefined: ${lack}`;
}
