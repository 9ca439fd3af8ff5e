import { say, term } from '../../base/message.js';
import { equals } from '../../semantics/operations/compare.js';
import { iterate, len, toList } from '../../semantics/operations/iterate.js';
import { Bound, builtin, invoke } from '../../semantics/values/builtin.js';
import type { Dict } from '../../semantics/values/dict.js';
import { typeError } from '../../semantics/values/exceptions.js';
import { PyObject, type Value } from '../../semantics/values/object.js';
import { PyIterator, Tuple } from '../../semantics/values/types.js';
import type { Environment } from './environment.js';

/** The variable `loop`. It reads ahead only when asked for its length or its next item. */
export class LoopContext extends PyObject {
  private iterator: Iterator<Value>;
  private index0 = -1;
  private length: number | undefined = undefined;
  private previous: Value | undefined = undefined;
  private current: Value | undefined = undefined;
  private upcoming: Value | undefined = undefined;
  private lastChanged: Value | undefined = undefined;

  constructor(
    private readonly environment: Environment,
    private readonly source: Value,
    private readonly recurse?: (source: Value, depth: number) => string,
    private readonly depth0 = 0,
  ) {
    super();
    this.iterator = iterate(source)[Symbol.iterator]();
  }

  get typeName(): string {
    return 'LoopContext';
  }

  /** Starts the next round, and gives its item. */
  advance(): Value | undefined {
    const item = this.peek();
    if (item === undefined) return undefined;
    this.upcoming = undefined;
    this.previous = this.current;
    this.current = item;
    this.index0++;
    return item;
  }

  private peek(): Value | undefined {
    if (this.upcoming === undefined) this.upcoming = this.iterator.next().value;
    return this.upcoming;
  }

  override len(): number {
    this.length ??= this.source instanceof PyIterator ? this.countByReading() : len(this.source);
    return this.length;
  }

  private countByReading(): number {
    const rest = toList(new PyIterator(this.iterator));
    this.iterator = rest.values();
    return this.index0 + 1 + (this.upcoming === undefined ? 0 : 1) + rest.length;
  }

  override *iter(): Iterable<Value> {
    for (let item = this.advance(); item !== undefined; item = this.advance()) yield new Tuple([item, this]);
  }

  override getattr(name: string): Value | undefined {
    switch (name) {
      case 'index0':
        return this.index0;
      case 'index':
        return this.index0 + 1;
      case 'first':
        return this.index0 === 0;
      case 'last':
        return this.peek() === undefined;
      case 'length':
        return this.len();
      case 'revindex':
        return this.len() - this.index0;
      case 'revindex0':
        return this.len() - this.index0 - 1;
      case 'depth0':
        return this.depth0;
      case 'depth':
        return this.depth0 + 1;
      case 'previtem':
        return this.neighbour(this.previous, 'previous');
      case 'nextitem':
        return this.neighbour(this.peek(), 'next');
      case 'cycle':
        return new Bound(name, LoopContext.cycle, this);
      case 'changed':
        return new Bound(name, LoopContext.changed, this);
      default:
        return undefined;
    }
  }

  private neighbour(item: Value | undefined, which: string): Value {
    return item === undefined ? this.environment.undefined(say`there is no ${term(which)} item`) : item;
  }

  override call(args: Value[], kwargs?: Dict): Value {
    return invoke('loop', LoopContext.descend, this, args, kwargs);
  }

  override repr(): string {
    return `<LoopContext ${this.index0 + 1}/${this.len()}>`;
  }

  private static readonly cycle = builtin<LoopContext>('*args', (loop, args: Value[]) => {
    if (args.length === 0) throw typeError(say`no items for cycling given`);
    return args[loop.index0 % args.length];
  });

  private static readonly changed = builtin<LoopContext>('*value', (loop, value: Value[]) => {
    if (loop.lastChanged !== undefined && equals(loop.lastChanged, value)) return false;
    loop.lastChanged = value;
    return true;
  });

  private static readonly descend = builtin<LoopContext>('iterable', (loop, iterable) => {
    if (!loop.recurse) throw typeError(say`only a loop marked 'recursive' can be called`);
    return loop.environment.marked(loop.recurse(iterable, loop.depth0 + 1));
  });
}
