import { spend } from '../../base/limits.js';
import { say } from '../../base/message.js';
import { itemOrigins } from '../../base/origin.js';
import { equals } from '../../semantics/operations/compare.js';
import { isIterable, toList } from '../../semantics/operations/iterate.js';
import { str } from '../../semantics/operations/print.js';
import { compareText } from '../../semantics/text/strings.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import { Float, int, numberOf } from '../../semantics/values/types.js';
import { firstEntry } from '../data/traverse.js';
import { type Faults, placeOf, type StateFault } from '../files/faults.js';
import { eachState, isHashable, listAt } from './high.js';

const LAST = 1_000_000;

export interface Ordered {
  /** Each once, in the order in which Salt takes them up. */
  readonly chunks: Dict[];
  /** As `show_lowstate` lists them. Since 3008 the target of a `prereq` stands there twice. */
  readonly listed: Dict[];
  /** The missing and circular requisites, in a release that then runs nothing. */
  readonly refusals: StateFault[];
}

/** One chunk for each state and name, as `compile_high_data` gives them. They share values. */
export function compileChunks(high: Dict, faults: Faults): Dict[] {
  const chunks: Dict[] = [];
  eachState(high, (id, state, args, body) => {
    const chunk = new Dict();
    chunk.adopt(body, 'state', state, state);
    chunk.set('name', id);
    for (const key of ['__sls__', '__env__', '__sls_included_from__']) {
      const value = body.get(key);
      if (value !== undefined) chunk.set(key, value);
    }
    chunk.adopt(high, '__id__', id, id);
    const names = new Names();
    for (const arg of args) {
      if (!(arg instanceof Dict)) continue;
      arg.each((value, key) => {
        if (key === 'names' && isIterable(value)) names.addAll(toList(value));
        else if (key === 'names') {
          // In the words of `verifyHigh`, so that it is listed once.
          const subject = say`ID '${str(id)}' in SLS '${str(body.get('__sls__') ?? '')}'`;
          faults.report(say`${subject} needs a list under 'names'`, placeOf(arg, key));
        } else if (key === 'name' && typeof value !== 'string') chunk.set(key, id);
        else if (key !== 'state') chunk.adopt(arg, key, value);
      });
    }
    const funAt = args.findLastIndex((arg) => typeof arg === 'string');
    if (funAt < 0) return;
    const fun = args[funAt];
    // Only a function that is an item of its own has an origin. In `file.managed` it is a part of the state's.
    const origin = chunk.originOf('state') && itemOrigins.get(args)?.[funAt];
    const withFun = (made: Dict): Dict => {
      made.set('fun', fun);
      if (origin) made.setOrigin('fun', origin);
      return made;
    };
    if (names.items.length === 0) chunks.push(withFun(chunk));
    names.items.forEach((entry, position) => {
      spend(chunk.size);
      chunks.push(withFun(chunkForName(chunk, entry, faults).set('name_order', position + 1)));
    });
  });
  return chunks;
}

/** The entries of `names`, each once. */
class Names {
  readonly items: Value[] = [];
  private byName: Dict | undefined;

  addAll(entries: readonly Value[]): void {
    this.byName ??= new Dict();
    for (const entry of entries) {
      const key = isHashable(entry) ? entry : (firstEntry(entry)?.[0] ?? null);
      const alike = listAt(this.byName, key);
      if (alike.some((other) => equals(other, entry))) continue;
      alike.push(entry);
      this.items.push(entry);
    }
  }
}

/** An entry of `names` is a name, or `name: [arguments]`. */
function chunkForName(shared: Dict, entry: Value, faults: Faults): Dict {
  const chunk = shared.copy();
  if (!(entry instanceof Dict)) return chunk.set('name', entry);
  const [name = null, given = null] = firstEntry(entry) ?? [];
  const overrides = isIterable(given) ? toList(given) : [null];
  chunk.set('name', name);
  for (const override of overrides) {
    if (override instanceof Dict) chunk.update(override);
    else {
      const place = placeOf(entry, name) ?? placeOf(shared, 'state');
      faults.report(say`the entry '${str(name)}' of names needs a list of arguments`, place);
    }
  }
  return chunk;
}

/** A number above every `order` that a state asks for. */
export function capOf(chunks: readonly Dict[]): number {
  let cap = 1;
  for (const chunk of chunks) {
    const order = chunk.get('order');
    const whole = order instanceof Float ? 0 : Number(numberOf(order) ?? 0);
    if (whole >= cap) cap = whole + 100;
  }
  return cap;
}

/** What decides between chunks of the same `order`. */
export function sortLabel(chunk: Dict): string {
  return ['state', 'name', 'fun'].map((key) => str(chunk.get(key) ?? null)).join('');
}

/** The number for an `order` that is none. */
export function namedOrder(given: Value, cap: number): number {
  return given === 'last' ? cap + LAST : given === 'first' ? 0 : cap;
}

/** By `order` alone. Requisites count only as the chunks run. */
export function orderByNumber(compiled: readonly Dict[]): Ordered {
  const cap = capOf(compiled);
  const chunks = compiled
    .map((chunk) => ({ chunk, order: settleOrder(chunk, cap) }))
    .sort((a, b) => a.order - b.order || compareText(sortLabel(a.chunk), sortLabel(b.chunk)))
    .map(({ chunk }) => chunk);
  return { chunks, listed: chunks, refusals: [] };
}

/** Makes the chunk's `order` a number. */
export function settleOrder(chunk: Dict, cap: number): number {
  const given = chunk.get('order');
  if (given === undefined) {
    chunk.set('order', cap);
    return cap;
  }
  const position = numberOf(chunk.get('name_order'));
  let order = Number(numberOf(given) ?? namedOrder(given, cap)) + Number(position ?? 0) / 10000;
  if (position === undefined && order >= 0 && numberOf(given) !== undefined) return order;
  if (order < 0) order = cap + LAST + order;
  chunk.delete('name_order');
  chunk.set(
    'order',
    position !== undefined || given instanceof Float ? new Float(order) : int(BigInt(order)),
  );
  return order;
}
