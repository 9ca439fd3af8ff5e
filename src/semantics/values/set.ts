import { spend } from '../../base/limits.js';
import { say } from '../../base/message.js';
import { joined, repr } from '../operations/print.js';
import { pyError } from './exceptions.js';
import { hashKey, type Key, unhashable } from './hash.js';
import { PyObject, type Value } from './object.js';

/** What sets share with a dict's keys and items: they compare by inclusion. */
export abstract class SetLike extends PyObject {
  abstract override len(): number;
  abstract override iter(): Iterable<Value>;
  abstract override contains(item: Value): boolean;

  override hash(): string {
    throw unhashable(this);
  }

  isSubsetOf(other: SetLike): boolean {
    spend(this.len());
    return this.len() <= other.len() && [...this.iter()].every((item) => other.contains(item));
  }

  override eq(other: Value): boolean {
    return other instanceof SetLike && this.len() === other.len() && this.isSubsetOf(other);
  }

  override order(other: Value, askedIfBelow: boolean): number | undefined {
    if (!(other instanceof SetLike)) return undefined;
    const gap = this.len() - other.len();
    return (askedIfBelow ? this.isSubsetOf(other) : other.isSubsetOf(this)) ? gap : Number.NaN;
  }
}

/** Python's set. Ints come in CPython's order. Strings, whose order there is random, come as they were added. */
export class PySet extends SetLike {
  private readonly members = new Map<Key, Value>();

  constructor(items: Iterable<Value> = []) {
    super();
    for (const item of items) this.add(item);
  }

  get typeName(): string {
    return 'set';
  }

  get size(): number {
    return this.members.size;
  }

  add(item: Value): this {
    spend(1);
    const hash = hashKey(item);
    if (!this.members.has(hash)) this.members.set(hash, item);
    return this;
  }

  has(item: Value): boolean {
    // Python looks a set up as a frozenset, and no template can make one of those.
    return !(item instanceof PySet) && this.members.has(hashKey(item));
  }

  delete(item: Value): boolean {
    return this.has(item) && this.members.delete(hashKey(item));
  }

  clear(): void {
    this.members.clear();
  }

  /** The members in their order, as a fresh array. */
  items(): Value[] {
    spend(this.size);
    const hashes = [...this.members.keys()];
    if (!hashes.every(Number.isSafeInteger)) return [...this.members.values()];
    return tableOrder(hashes as number[]).map((hash) => this.members.get(hash) as Value);
  }

  /** The members that pass `test`. */
  filter(test: (item: Value) => boolean): PySet {
    return new PySet(this.items().filter(test));
  }

  override len(): number {
    return this.size;
  }

  override *iter(): Iterable<Value> {
    const items = this.items();
    for (const item of items) {
      yield item;
      if (this.size !== items.length) throw pyError('RuntimeError', say`Set changed size during iteration`);
    }
  }

  override contains(item: Value): boolean {
    return this.has(item);
  }

  override repr(): string {
    return this.size === 0 ? 'set()' : `{${joined(this.items(), repr)}}`;
  }

  override binary(operator: string, other: Value, reflected: boolean): Value | undefined {
    if (operator !== '-' || reflected || !(other instanceof PySet)) return undefined;
    return this.filter((item) => !other.has(item));
  }
}

type Table = (number | undefined)[];

const SMALLEST_TABLE = 8;
const LINEAR_PROBES = 9;

/** The order of CPython's hash table once `numbers` have been added to an empty set, one by one. */
function tableOrder(numbers: readonly number[]): number[] {
  const present = (table: Table): number[] => table.filter((number) => number !== undefined);
  let table: Table = new Array(SMALLEST_TABLE);
  numbers.forEach((number, index) => {
    place(table, number);
    const used = index + 1;
    if (used * 5 < (table.length - 1) * 3) return;
    const kept = present(table);
    table = new Array(2 ** (32 - Math.clz32(used * (used > 50_000 ? 2 : 4))));
    for (const old of kept) place(table, old);
  });
  return present(table);
}

function place(table: Table, number: number): void {
  let perturb = BigInt.asUintN(64, BigInt(number === -1 ? -2 : number));
  const mask = BigInt(table.length - 1);
  for (let start = perturb & mask; ; start = (start * 5n + 1n + perturb) & mask) {
    const first = Number(start);
    const last = first + LINEAR_PROBES < table.length ? first + LINEAR_PROBES : first;
    for (let slot = first; slot <= last; slot++) {
      if (table[slot] !== undefined) continue;
      table[slot] = number;
      return;
    }
    perturb >>= 5n;
  }
}
