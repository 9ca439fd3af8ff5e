/** Results as a cache keeps them: out of every template's reach, and free of the request that made them. */

import { copyList } from '../../../semantics/values/copy.js';
import { Dict } from '../../../semantics/values/dict.js';
import { PyObject, type Value } from '../../../semantics/values/object.js';
import { Bytes, Float, itemsOf, Markup, Tuple, Unknown } from '../../../semantics/values/types.js';
import type { Inputs } from './inputs.js';

const DEEPEST = 100;
/** Bytes, roughly. */
const CONTAINER_SIZE = 200;
const ITEM_SIZE = 24;

/** Stands for a container of the inputs, which a result shares by reference, as `pillar.get` hands it out. */
class Reference extends PyObject {
  constructor(readonly number: number) {
    super();
  }

  get typeName(): string {
    return 'reference';
  }
}

export class Frozen {
  private constructor(
    private readonly values: readonly Value[],
    private readonly lazy: boolean,
    readonly holdsUnknown: boolean,
  ) {}

  /** Nothing if `values` hold anything but data. */
  static of(
    values: readonly Value[],
    inputs: Inputs,
    copyText?: (text: string) => string,
  ): Frozen | undefined {
    const outside = (value: object): Value | undefined => {
      const number = inputs.numberOf(value);
      return number === undefined ? undefined : new Reference(number);
    };
    // A lazy copy would make two containers of one that stands in two places.
    let copier = new Copier(outside, true, copyText);
    let copies = copier.all(values);
    if (copier.lazy && copier.metTwice) {
      copier = new Copier(outside, false, copyText);
      copies = copier.all(values);
    }
    return copies && new Frozen(copies, copier.lazy, copier.metUnknown);
  }

  /** Bytes, roughly. */
  size(): number {
    return roughSize(this.values);
  }

  /** A copy that the request may change, which refers to its own `inputs`. */
  thaw(inputs: Inputs): Value[] {
    if (this.values.length === 0) return [];
    const outside = (value: object): Value | undefined =>
      value instanceof Reference ? (inputs.objects[value.number] as Value) : undefined;
    return new Copier(outside, this.lazy).all(this.values) as Value[];
  }
}

/** Bytes, roughly. */
export function roughSize(values: readonly Value[]): number {
  return values.reduce((sum: number, value) => sum + sizeOf(value, new Set()), 0);
}

function sizeOf(value: Value, seen: Set<Value>): number {
  if (typeof value === 'string') return ITEM_SIZE + 2 * value.length;
  if (typeof value !== 'object' || value === null || seen.has(value)) return ITEM_SIZE;
  seen.add(value);
  // Walking a lazy dict would end its laziness, so a copy is walked in its place.
  const dict = value instanceof Dict ? (value.untouched ? value.lazyCopy() : value) : undefined;
  const parts = dict ? dict.entries().flat() : (itemsOf(value) ?? []);
  return parts.reduce((sum: number, part) => sum + sizeOf(part, seen), CONTAINER_SIZE);
}

class Copier {
  metTwice = false;
  metUnknown = false;
  private readonly copies = new Map<Value, Value>();
  private depth = 0;
  private sound = true;
  /** Counts the references and tuples so far, which no lazy copy may hold. */
  private obstacles = 0;

  /** With `lazy`, dicts come out as lazy copies where they can, and so are quick to copy again. */
  constructor(
    private readonly outside: (value: object) => Value | undefined,
    readonly lazy: boolean,
    private readonly copyText?: (text: string) => string,
  ) {}

  all(values: readonly Value[]): Value[] | undefined {
    const copies = values.map(this.copy);
    return this.sound ? copies : undefined;
  }

  private readonly copy = this.copyOf.bind(this);

  private copyOf(value: Value): Value {
    if (typeof value === 'string' && this.copyText) return this.copyText(value);
    if (typeof value !== 'object' || value === null || !this.sound) return value;
    if (value instanceof Float || value instanceof Markup || value instanceof Bytes) return value;
    if (value instanceof Unknown) {
      this.metUnknown = true;
      return value;
    }
    const shared = this.outside(value);
    if (shared !== undefined) {
      this.obstacles++;
      return shared;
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
  }

  private container(value: object): Value | undefined {
    if (value instanceof Dict) {
      if (value.constructor !== Dict) return undefined;
      if (value.unseen) this.metUnknown = true;
      if (value.untouched) return value.lazyCopy();
      const { obstacles } = this;
      const dict = value.copy(this.copy);
      return this.lazy && this.obstacles === obstacles ? dict.lazyCopy() : dict;
    }
    if (Array.isArray(value)) return copyList(value, this.copy);
    if (value.constructor !== Tuple) return undefined;
    this.obstacles++;
    return new Tuple(copyList((value as Tuple).items, this.copy));
  }
}
