import type { Place } from '../../base/fault.js';
import { spend } from '../../base/limits.js';
import { say, term } from '../../base/message.js';
import { str } from '../../semantics/operations/print.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Key } from '../../semantics/values/hash.js';
import type { Value } from '../../semantics/values/object.js';
import { itemsOf } from '../../semantics/values/types.js';
import type { RenderContext } from '../context/render-context.js';
import { firstEntry } from '../data/traverse.js';
import { type Faults, placeOf, targetPlace, valuePlaceOf } from '../files/faults.js';
import { applyExtensions } from './extend.js';
import { argumentsOf, eachState, isHashable, listAt, StateIndex, type StateKey, statesOf } from './high.js';

/** The requisites that Salt writes into other states before it makes the chunks. */
export const REVERSED = [
  'require_in',
  'watch_in',
  'onfail_in',
  'onchanges_in',
  'use',
  'use_in',
  'prereq',
  'prereq_in',
];
const NEVER_USED = [...REVERSED, 'require', 'watch', 'onfail', 'onfail_stop', 'onchanges', 'name', 'names'];

/** A requisite that names nothing, and that Salt drops without a word. */
export interface Dropped {
  readonly keyword: string;
  readonly state: string;
  readonly target: string;
  readonly place?: Place;
}

/** The requisites that the option `disabled_requisites` turns off. */
export function disabledRequisites(opts: Dict): readonly Value[] {
  const disabled = opts.get('disabled_requisites') ?? [];
  return itemsOf(disabled) ?? [disabled];
}

/** Writes the `_in` requisites, `use` and `prereq` into the states that they name, as `requisite_in` does. */
export function reverseRequisites(
  { opts, release }: RenderContext,
  high: Dict,
  faults: Faults,
  sought: Set<Key>,
): Dropped[] {
  // A graph of requisites has its own way with `prereq`, and needs no `prerequired`.
  const marksPrereqs = !release.ordersByRequisites;
  const disabled = [...disabledRequisites(opts), ...(marksPrereqs ? [] : ['prereq'])];
  const reversal = new Reversal(high, faults, marksPrereqs, sought);
  eachState(high, (id, state, args, body) => {
    for (const arg of args) {
      const [keyword, targets] = firstEntry(arg) ?? [];
      if (typeof keyword !== 'string' || !REVERSED.includes(keyword) || disabled.includes(keyword)) continue;
      const source = { key: [id, state] as const, body, keyword, place: placeOf(arg, keyword) };
      if (Array.isArray(targets)) reversal.addList(source, targets);
      else if (targets instanceof Dict) reversal.addMapping(source, targets);
    }
  });
  applyExtensions(high, [reversal.extensions], true, faults, sought);
  return reversal.dropped;
}

/** The state and the argument that a requisite is written in. */
interface WrittenIn {
  readonly key: StateKey;
  readonly body: Dict;
  readonly keyword: string;
  readonly place: Place | undefined;
}

class Reversal {
  readonly extensions = new Dict();
  readonly dropped: Dropped[] = [];
  private readonly index: StateIndex;

  constructor(
    private readonly high: Dict,
    private readonly faults: Faults,
    private readonly marksPrereqs: boolean,
    sought: Set<Key>,
  ) {
    this.index = new StateIndex(high, sought);
  }

  addMapping(source: WrittenIn, targets: Dict): void {
    targets.each((name, state) => {
      const here = { ...source, place: valuePlaceOf(targets, state) ?? source.place };
      if (this.isWellFormed(here, state, name)) this.reverse(here, [name, state]);
    });
  }

  addList(source: WrittenIn, items: readonly Value[]): void {
    // Salt keeps the earlier targets in this list, so each item repeats the requisite for those before it.
    let targets: [WrittenIn, StateKey][] = [];
    items.forEach((item, position) => {
      const here = { ...source, place: targetPlace(items, position) ?? source.place };
      const [state, name] = (item instanceof Dict ? firstEntry(item) : this.resolveBare(here, item)) ?? [];
      if (state === undefined || name === undefined || !this.isWellFormed(here, state, name)) return;
      if (state === 'sls') {
        targets = this.index.inSls(name).map((target) => [here, target]);
        if (targets.length === 0 && source.keyword !== 'prereq') this.drop(here, [name, state]);
      } else {
        targets.push([here, [name, state]]);
        const unused = source.keyword.startsWith('use') && this.index.find(name, state, true).length === 0;
        if (unused) this.drop(here, [name, state]);
      }
      spend(targets.length);
      for (const target of targets) this.add(...target);
    });
  }

  /** An item without a module is an ID, or else a `name`. */
  private resolveBare(source: WrittenIn, item: Value): [state: Value, id: Value] | undefined {
    if (!isHashable(item)) return ['id', item];
    const [state] = statesOf(this.high.get(item));
    if (state !== undefined) return [state, item];
    if (itemsOf(this.high.get('__exclude__'))?.length) {
      const detail = `Salt fails on a ${source.keyword} that is not an ID while any SLS has an exclude`;
      this.faults.report(say`${detail}: write \`module: ${str(item)}\``, source.place);
    }
    const named = this.index.named(item);
    if (!named && source.keyword !== 'prereq') this.drop(source, [item, 'id']);
    return named && [named[1], named[0]];
  }

  private isWellFormed({ keyword, place }: WrittenIn, state: Value, name: Value): state is string {
    if (typeof state !== 'string' || !isHashable(name)) {
      this.faults.report(say`an item of ${term(keyword)} is neither an ID nor \`module: ID\``, place);
    } else if (state.includes('.')) {
      this.faults.report(
        say`${term(keyword)} has the requisite type '${state}': write '${state.split('.')[0]}'`,
        place,
      );
    } else return true;
    return false;
  }

  private drop({ keyword, place }: WrittenIn, [name, state]: StateKey): void {
    this.dropped.push({ keyword, state, target: str(name), place });
  }

  private add(source: WrittenIn, target: StateKey): void {
    const { key, keyword, place } = source;
    if (keyword === 'prereq_in' && this.marksPrereqs)
      this.additions(key, place).push(requisite('prerequired', target, place));
    if (keyword !== 'prereq' && !keyword.startsWith('use')) {
      this.reverse(source, target);
      return;
    }
    for (const found of this.index.find(...target, true)) {
      if (keyword === 'prereq') this.additions(found, place).push(requisite('prerequired', key, place));
      else if (keyword === 'use') this.lend(found, key, place);
      else this.lend(key, found, place);
    }
  }

  /** `a: require_in: b` becomes an extension `b: require: a`. */
  private reverse({ key, body, keyword, place }: WrittenIn, target: StateKey): void {
    const [plain] = keyword.split('_');
    const additions = this.additions(target, place);
    this.bodyFor(target[0], place).set('__sls__', body.get('__sls__') ?? null);
    const known = additions.find((arg) => firstEntry(arg)?.[0] === plain);
    if (known instanceof Dict) listAt(known, plain).push(reference(key, place));
    else additions.push(requisite(plain, key, place));
  }

  /** Gives `to` those arguments of `from` that it does not set itself. */
  private lend(from: StateKey, to: StateKey, place: Place | undefined): void {
    const keyOf = (arg: Value) => (arg instanceof Dict && arg.size === 1 ? arg.keys()[0] : undefined);
    const kept = new Set([undefined, ...NEVER_USED, ...argumentsOf(this.high, to).map(keyOf)]);
    const additions = this.additions(to, place);
    for (const arg of argumentsOf(this.high, from)) if (!kept.has(keyOf(arg))) additions.push(arg);
  }

  private additions([id, state]: StateKey, place: Place | undefined): Value[] {
    return listAt(this.bodyFor(id, place), state);
  }

  private bodyFor(id: Value, place: Place | undefined): Dict {
    const known = this.extensions.get(id);
    if (known instanceof Dict) return known;
    const body = new Dict();
    setAt(this.extensions, id, body, place);
    return body;
  }
}

function setAt(dict: Dict, key: Value, value: Value, place: Place | undefined): Dict {
  dict.set(key, value);
  if (place) dict.setOrigin(key, { source: 'file', place });
  return dict;
}

function reference([id, state]: StateKey, place: Place | undefined): Dict {
  return setAt(new Dict(), state, id, place);
}

function requisite(keyword: string, target: StateKey, place: Place | undefined): Dict {
  return setAt(new Dict(), keyword, [reference(target, place)], place);
}
