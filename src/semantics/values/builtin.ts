import { say, term } from '../../base/message.js';
import { Dict } from './dict.js';
import { typeError } from './exceptions.js';
import { PyObject, type Value } from './object.js';
import type { Traits } from './traits.js';

// Method syntax lets an implementation declare `*args` as Value[] and `**kwargs` as Dict.
type Run<Context> = { run(context: Context, ...args: Value[]): Value }['run'];

/** A function, method, filter or test of ours. `Context` is its receiver, or what it needs of the render. */
export interface Builtin<Context> {
  readonly signature: string;
  /** Every named parameter, in order. */
  readonly names: readonly string[];
  readonly required: number;
  readonly positionalOnly: number;
  readonly positional: number;
  readonly varargs: boolean;
  readonly varkw: boolean;
  readonly run: Run<Context>;
  readonly traits: Traits;
}

export type Builtins<Context> = Readonly<Record<string, Builtin<Context>>>;

/**
 * Declares a function by its Python signature, with `?` after an optional name:
 * `'a, /, b?, *args, c?, **kwargs'`. `run` gets the parameters in that order, with `undefined` for
 * one left out, so JavaScript's own defaults apply. A bare `*` takes no place.
 */
export function builtin<Context>(
  signature: string,
  run: Run<Context>,
  traits: Traits = {},
): Builtin<Context> {
  const parts = signature.split(', ').filter(Boolean);
  const named = (list: string[]): string[] => list.filter((part) => /^\w/.test(part));
  const star = parts.findIndex((part) => part.startsWith('*'));
  return {
    signature,
    names: named(parts).map((part) => part.replace('?', '')),
    required: named(parts).filter((part) => !part.endsWith('?')).length,
    positionalOnly: Math.max(parts.indexOf('/'), 0),
    positional: named(star < 0 ? parts : parts.slice(0, star)).length,
    varargs: parts.some((part) => /^\*\w/.test(part)),
    varkw: parts.some((part) => part.startsWith('**')),
    run,
    traits,
  };
}

/** `target`, with other traits. */
export function withTraits<Context>(target: Builtin<Context>, traits: Traits): Builtin<Context> {
  return { ...target, traits };
}

/** Whether `count` positional arguments can go to `run` as they are. */
export function takesDirectly<Context>(target: Builtin<Context>, count: number): boolean {
  return count >= target.required && count <= target.positional && !target.varargs && !target.varkw;
}

/** Calls `target` as Python would, with its TypeErrors for arguments that do not fit. */
export function invoke<Context>(
  name: string,
  target: Builtin<Context>,
  context: Context,
  args: readonly Value[],
  kwargs?: Dict,
): Value {
  if (kwargs === undefined && takesDirectly(target, args.length)) return target.run(context, ...args);
  return target.run(context, ...(bind(name, target, args, kwargs) as Value[]));
}

function bind<Context>(
  name: string,
  { names, required, positional, positionalOnly, varargs, varkw }: Builtin<Context>,
  args: readonly Value[],
  kwargs: Dict | undefined,
): (Value | undefined)[] {
  if (args.length > positional && !varargs) {
    throw typeError(
      say`${term(name)}() takes at most ${term(positional)} positional arguments but ${term(args.length)} were given`,
    );
  }
  const bound: (Value | undefined)[] = [];
  for (let i = 0; i < names.length; i++) bound.push(i < positional ? args[i] : undefined);
  const extra = varkw ? new Dict() : undefined;
  kwargs?.each((value, key) => {
    const index = names.indexOf(key as string, positionalOnly);
    if (index < 0) {
      if (!extra) throw typeError(say`${term(name)}() got an unexpected keyword argument '${key as string}'`);
      extra.adopt(kwargs, key, value);
    } else if (bound[index] !== undefined) {
      throw typeError(say`${term(name)}() got multiple values for argument '${key as string}'`);
    } else bound[index] = value;
  });
  for (let i = 0; i < required; i++) {
    if (bound[i] === undefined)
      throw typeError(say`${term(name)}() missing required argument '${term(names[i])}'`);
  }
  if (varargs) bound.splice(positional, 0, args.slice(positional));
  if (extra) bound.push(extra);
  return bound;
}

/** A builtin as a value: a bound method, or a function with what it needs of the render. */
export class Bound<Context> extends PyObject {
  constructor(
    readonly name: string,
    readonly target: Builtin<Context>,
    readonly context: Context,
  ) {
    super();
  }

  get typeName(): string {
    return 'builtin_function_or_method';
  }

  override call(args: Value[], kwargs?: Dict): Value {
    return invoke(this.name, this.target, this.context, args, kwargs);
  }
}
