/**
 * The state compiler. High data maps each ID to a body, and a body maps each state module to its
 * arguments: `{motd: {file: [{name: ...}, 'managed'], __sls__: ...}}`. A low chunk is one call.
 *
 *   render.ts     SLS files and their includes -> high data, with declarations.ts for each file
 *   verify.ts     Salt's structural checks
 *   extend.ts     `extend` and `exclude`; requisites.ts turns `_in`, `use` and `prereq` into extensions
 *   chunks.ts     high data -> low chunks, ordered by number; graph-order.ts orders them as Salt 3008 does
 *   compile.ts    the steps in Salt's order
 *   stencil.ts    the same, once for all minions of a kind; each-chunk.ts keeps what is then done for each state
 *   managed.ts    the files that a chunk writes
 *
 * Each step reports to a `Faults` and goes on. Places come from the origins of a traced render.
 */

import { spend } from '../../base/limits.js';
import { str } from '../../semantics/operations/print.js';
import { Dict } from '../../semantics/values/dict.js';
import { hashKey, type Key } from '../../semantics/values/hash.js';
import type { Value } from '../../semantics/values/object.js';
import { PySet } from '../../semantics/values/set.js';
import { itemsOf } from '../../semantics/values/types.js';
import { firstEntry } from '../data/traverse.js';

export const REQUISITE_KEYWORDS: ReadonlySet<Value> = new Set([
  'listen',
  'onchanges',
  'onchanges_any',
  'onfail',
  'onfail_all',
  'onfail_any',
  'onfail_stop',
  'prereq',
  'prerequired',
  'require',
  'require_any',
  'watch',
  'watch_any',
]);

/** A state of the high data: its ID and its module. */
export type StateKey = readonly [id: Value, state: string];

export function isInternal(key: Value): boolean {
  return typeof key === 'string' && key.startsWith('__');
}

export function isHashable(value: Value): boolean {
  return !Array.isArray(value) && !(value instanceof Dict) && !(value instanceof PySet);
}

export function statesOf(body: Value | undefined): string[] {
  return body instanceof Dict ? body.keys().flatMap((key) => (isInternal(key) ? [] : [str(key)])) : [];
}

export function argumentsOf(high: Dict, [id, state]: StateKey): Value[] {
  const body = high.get(id);
  const args = body instanceof Dict ? body.get(state) : undefined;
  return Array.isArray(args) ? args : [];
}

export function eachState(
  high: Dict,
  visit: (id: Value, state: string, args: Value[], body: Dict) => void,
): void {
  high.each((body, id) => {
    if (!(body instanceof Dict) || isInternal(id)) return;
    body.each((args, state) => {
      if (Array.isArray(args) && !isInternal(state)) visit(id, str(state), args, body);
    });
  });
}

/** The list at `key`, which is made if it is absent. */
export function listAt(dict: Dict, key: Value): Value[] {
  const known = dict.get(key);
  if (Array.isArray(known)) return known;
  const list: Value[] = [];
  dict.set(key, list);
  return list;
}

/** An argument of one key and a plain value, and the state that has it. */
interface Holder {
  readonly state: StateKey;
  readonly key: Value;
  readonly value: Value;
}

/** Finds states by other things than their ID, without a search of all for each. */
export class StateIndex {
  /** The IDs that have, or once had, an argument with each value. */
  private byValue: Map<Key, Set<Value>> | undefined;
  private bySls: Dict | undefined;
  private listers: Map<string, Value> | undefined;

  /** It adds to `sought` each value that it looks for among the arguments. */
  constructor(
    private readonly high: Dict,
    private readonly sought: Set<Key>,
  ) {}

  /** As `find_name`: the ID itself, or else every state with any argument whose value is `name`. */
  find(name: Value, state: string, strict: boolean): StateKey[] {
    const body = this.high.get(name);
    if (body instanceof Dict && (!strict || body.has(state))) return [[name, state]];
    if (state === 'sls') return this.inSls(name);
    return this.holdersOf(name).flatMap((holder) => (holder.state[1] === state ? [holder.state] : []));
  }

  /** The first state whose `name` argument is `name`. */
  named(name: Value): StateKey | undefined {
    return this.holdersOf(name).find(({ key }) => key === 'name')?.state;
  }

  /** The ID of a state that has `name` among its `names`. Salt does not look there. */
  lister(name: Value, module: string): Value | undefined {
    if (!this.listers) {
      const listers = new Map<string, Value>();
      eachState(this.high, (id, state, args) => {
        const entries = args.flatMap((arg) => (arg instanceof Dict && itemsOf(arg.get('names'))) || []);
        for (const entry of entries) listers.set(`${state} ${str(firstEntry(entry)?.[0] ?? entry)}`, id);
      });
      this.listers = listers;
    }
    return this.listers.get(`${module} ${str(name)}`);
  }

  inSls(sls: Value): StateKey[] {
    if (!this.bySls) {
      const index = new Dict();
      this.high.each((body, id) => {
        if (body instanceof Dict) listAt(index, body.get('__sls__') ?? null).push(id);
      });
      this.bySls = index;
    }
    return listAt(this.bySls, sls).flatMap((id) =>
      statesOf(this.high.get(id)).map((state) => [id, state] as const),
    );
  }

  /** Call after changing the arguments under `id`. */
  enter(id: Value): void {
    if (!this.byValue) return;
    for (const { value } of this.holdersIn(id)) {
      const key = hashKey(value);
      this.byValue.set(key, (this.byValue.get(key) ?? new Set<Value>()).add(id));
    }
  }

  private holdersOf(value: Value): Holder[] {
    if (!this.byValue) {
      this.byValue = new Map();
      for (const id of this.high.keys()) this.enter(id);
    }
    const wanted = hashKey(value);
    this.sought.add(wanted);
    const holders = [...(this.byValue.get(wanted) ?? [])].flatMap((id) => this.holdersIn(id));
    return holders.filter((holder) => hashKey(holder.value) === wanted);
  }

  private holdersIn(id: Value): Holder[] {
    return statesOf(this.high.get(id)).flatMap((module) => {
      const state = [id, module] as const;
      const args = argumentsOf(this.high, state);
      spend(args.length);
      return args.flatMap((arg) => {
        const entry = arg instanceof Dict && arg.size === 1 ? firstEntry(arg) : undefined;
        return entry && isHashable(entry[1]) ? [{ state, key: entry[0], value: entry[1] }] : [];
      });
    });
  }
}
