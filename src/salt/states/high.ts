/**
 * The state compiler. High data maps each ID to a body, and a body maps each state module to its
 * arguments: `{motd: {file: [{name: ...}, 'managed'], __sls__: ...}}`. A low chunk is one call.
 *
 *   render.ts     SLS files and their includes -> high data, with declarations.ts for each file
 *   verify.ts     Salt's structural checks
 *   extend.ts     `extend` and `exclude`; requisites.ts turns `_in`, `use` and `prereq` into extensions
 *   chunks.ts     high data -> ordered low chunks
 *   compile.ts    the steps in Salt's order
 *   managed.ts    the files that a chunk writes
 *
 * Each step reports to a `Faults` and goes on. Places come from the origins of a traced render.
 */
import { Dict } from '../../python/dict.js';
import { spend } from '../../python/limits.js';
import type { Value } from '../../python/object.js';
import { str } from '../../python/print.js';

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
  return !Array.isArray(value) && !(value instanceof Dict);
}

/** Salt knows an argument or a requisite by its first key. */
export function firstEntry(value: Value): [Value, Value] | undefined {
  return value instanceof Dict ? value.entries()[0] : undefined;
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

/** Finds states by other things than their ID. Call `forget` after changing an argument's plain value. */
export class StateIndex {
  private byValue: Dict | undefined;
  private bySls: Dict | undefined;

  constructor(private readonly high: Dict) {}

  forget(): void {
    this.byValue = this.bySls = undefined;
  }

  /** As `find_name`: the ID itself, or else every state with any argument whose value is `name`. */
  find(name: Value, state: string, strict: boolean): StateKey[] {
    const body = this.high.get(name);
    if (body instanceof Dict && (!strict || body.has(state))) return [[name, state]];
    if (state === 'sls') return this.inSls(name);
    return this.withValue(name).flatMap(([id, own]) => (own === state ? [[id, state] as const] : []));
  }

  /** The first state whose `name` argument is `name`. */
  named(name: Value): StateKey | undefined {
    const [id, state] = this.withValue(name).find(([, , key]) => key === 'name') ?? [];
    return id === undefined || state === undefined ? undefined : [id, state];
  }

  inSls(sls: Value): StateKey[] {
    this.bySls ??= this.build((index, id, state, _args, body) =>
      listAt(index, body.get('__sls__') ?? null).push([id, state]),
    );
    return [...((this.bySls.get(sls) ?? []) as [Value, string][])];
  }

  private withValue(value: Value): [id: Value, state: string, key: Value][] {
    this.byValue ??= this.build((index, id, state, args) => {
      for (const arg of args) {
        const entry = arg instanceof Dict && arg.size === 1 ? firstEntry(arg) : undefined;
        if (entry && isHashable(entry[1])) listAt(index, entry[1]).push([id, state, entry[0]]);
      }
    });
    return (this.byValue.get(value) ?? []) as [Value, string, Value][];
  }

  private build(add: (index: Dict, id: Value, state: string, args: Value[], body: Dict) => void): Dict {
    const index = new Dict();
    spend(this.high.size);
    eachState(this.high, (...state) => add(index, ...state));
    return index;
  }
}
