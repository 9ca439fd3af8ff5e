import { unsupported } from '../../base/fault.js';
import { say } from '../../base/message.js';
import { includes } from '../operations/iterate.js';
import { valueError } from './exceptions.js';
import { PyObject, type Value } from './object.js';

/** Python's range, for bounds that are safe integers. */
export class Range extends PyObject {
  constructor(
    readonly start: number,
    readonly stop: number,
    readonly step = 1,
  ) {
    super();
    if (step === 0) throw valueError(say`range() arg 3 must not be zero`);
    if (![start, stop, step, stop - start].every(Number.isSafeInteger)) {
      throw unsupported(say`a range of numbers beyond 2 ** 53`);
    }
  }

  get typeName(): string {
    return 'range';
  }

  override len(): number {
    return Math.max(Math.ceil((this.stop - this.start) / this.step), 0);
  }

  override *iter(): Iterable<Value> {
    for (let index = 0, length = this.len(); index < length; index++) yield this.at(index);
  }

  override contains(item: Value): boolean {
    if (typeof item !== 'number') return includes(this.iter(), item);
    const index = (item - this.start) / this.step;
    return Number.isInteger(index) && index >= 0 && index < this.len();
  }

  override getitem(key: Value): Value | undefined {
    if (typeof key !== 'number' && typeof key !== 'boolean') return undefined;
    const index = Number(key) < 0 ? Number(key) + this.len() : Number(key);
    return index >= 0 && index < this.len() ? this.at(index) : undefined;
  }

  /** The part of this range at `indexes`. */
  slice(indexes: Range): Range {
    return new Range(this.at(indexes.start), this.at(indexes.stop), this.step * indexes.step);
  }

  override getattr(name: string): Value | undefined {
    return name === 'start' || name === 'stop' || name === 'step' ? this[name] : undefined;
  }

  override repr(): string {
    return `range(${this.start}, ${this.stop}${this.step === 1 ? '' : `, ${this.step}`})`;
  }

  override eq(other: Value): boolean {
    return other instanceof Range && other.hash() === this.hash();
  }

  override hash(): string {
    const length = this.len();
    return `range ${[length, this.start, this.step].slice(0, length + 1)}`;
  }

  private at(index: number): number {
    return this.start + index * this.step;
  }
}
