/** How a function states its parameters. runtime/call.ts converts the arguments, and keeps null and unknown ones away. */

import type { Place } from '../../base/fault.js';
import { say, term } from '../../base/message.js';
import type { Host, TemplateFile } from '../runtime/host.js';
import { invalid } from '../values/faults.js';
import type { Num } from '../values/number.js';
import { collectionType, DYNAMIC, NUMBER, STRING, type Type } from '../values/types.js';
import { type Computed, describe, type HclValue, Mapping, Sequence } from '../values/value.js';

export interface Parameter<T> {
  readonly type: Type;
  readonly nullable?: boolean;
  /** Whether it takes an unknown value. */
  readonly unknown?: boolean;
  /** The converted argument, as the function's code wants it. */
  read(value: HclValue): T;
}

export interface Caller {
  readonly host: Host;
  place(): Place;
  /** Renders another template, from a file or a string. */
  render(template: TemplateFile | string, variables: Mapping): HclValue;
}

export interface HclFunction {
  readonly params: readonly Parameter<unknown>[];
  readonly rest?: Parameter<unknown>;
  /** The type of the result, as far as that is known without the arguments. */
  readonly gives: Type;
  /** Whether it takes a collection that has unknown items. */
  readonly partial?: boolean;
  /** Whether a call does more than give a result. */
  readonly effect?: boolean;
  run(args: readonly HclValue[], caller: Caller): HclValue;
}

export type Functions = Record<string, HclFunction>;
type Parameters<Args> = { readonly [At in keyof Args]: Parameter<Args[At]> };

export function fixed<Args extends unknown[]>(
  params: [...Parameters<Args>],
  gives: Type,
  run: (this: Caller, ...args: NoInfer<Args>) => HclValue,
): HclFunction {
  return {
    params,
    gives,
    run: (args, caller) => run.apply(caller, args.map((arg, at) => params[at].read(arg)) as Args),
  };
}

/** `run` gets the further arguments first, as one list. */
export function variadic<Args extends unknown[], Rest>(
  params: [...Parameters<Args>],
  rest: Parameter<Rest>,
  gives: Type,
  run: NoInfer<(rest: Rest[], ...args: Args) => HclValue>,
): HclFunction {
  return {
    params,
    rest,
    gives,
    run: (args) =>
      run(
        args.slice(params.length).map(rest.read),
        ...(params.map(({ read }, at) => read(args[at])) as Args),
      ),
  };
}

export function partial(definition: HclFunction): HclFunction {
  return { ...definition, partial: true };
}

export function typed<T extends HclValue>(type: Type): Parameter<T> {
  return { type, read: (value) => value as T };
}

export function orUnknown<T>(parameter: Parameter<T>): Parameter<T | Computed> {
  return { ...parameter, unknown: true };
}

export const STRING_LIST = collectionType('list', STRING);

export const TEXT = typed<string>(STRING);
export const NUM = typed<Num>(NUMBER);
export const ANY = typed<HclValue>(DYNAMIC);
export const ANY_OR_NULL: Parameter<HclValue> = { ...ANY, nullable: true };
export const LIST = typed<Sequence>(collectionType('list', DYNAMIC));
export const TEXT_LIST = typed<Sequence>(STRING_LIST);

export const WHOLE: Parameter<bigint> = {
  type: NUMBER,
  read(value) {
    const { integer } = value as Num;
    if (integer === undefined) throw invalid(say`a whole number is required`);
    return integer;
  },
};

/** Go's `int`. */
export const INT: Parameter<number> = {
  type: NUMBER,
  read(value) {
    const integer = WHOLE.read(value);
    if (BigInt.asIntN(64, integer) !== integer)
      throw invalid(say`a whole number of at most 64 bits is required`);
    return Number(integer);
  },
};

/** A list, a tuple or a set, unconverted. */
export const SEQUENCE: Parameter<Sequence> = {
  type: DYNAMIC,
  read(value) {
    if (value instanceof Sequence) return value;
    throw invalid(say`a list is required, not ${term(describe(value))}`);
  },
};

/** A list or a tuple, unconverted. */
export const ORDERED: Parameter<Sequence> = {
  type: DYNAMIC,
  read(value) {
    const sequence = SEQUENCE.read(value);
    if (sequence.kind === 'set') throw invalid(say`a list is required, not a set: use tolist`);
    return sequence;
  },
};

/** A map or an object, unconverted. */
export const MAPPING: Parameter<Mapping> = {
  type: DYNAMIC,
  read(value) {
    if (value instanceof Mapping) return value;
    throw invalid(say`a map is required, not ${term(describe(value))}`);
  },
};
