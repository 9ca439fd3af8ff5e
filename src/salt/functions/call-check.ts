/** Holds a call that is written down, in a template or in a state's arguments, to the function that it names. */
import { didYouMean, fact, type Message, say, term } from '../../base/message.js';
import { nearMatches } from '../../base/near.js';
import type { RenderContext } from '../context/render-context.js';
import { functionName } from '../releases/names.js';
import type { Signature } from '../releases/signature.js';
import type { CallableKind } from '../releases/tables.js';
import { KnownModules } from './known.js';

export interface Arguments {
  /** How many are given by position. */
  readonly positional: number;
  readonly keywords: readonly string[];
  /** There may be more than these, as with `*args`, `**kwargs` or a value that is unknown. */
  readonly isOpen?: boolean;
}

/** Why a call fails. */
export interface Misfit {
  readonly code: 'unknown_function' | 'missing_argument' | 'unknown_argument' | 'bad_argument';
  readonly detail: Message;
  /** The keyword at fault, if it is one. */
  readonly keyword?: string;
}

/** Salt's own way to hand arguments to a function. Its detail goes on from the function's name. */
export type Binding = (signature: Signature) => Misfit | undefined;

const NOUNS = { modules: 'function', runners: 'runner', wheel: 'wheel function' };

/**
 * Why a call of `name` must fail, or nothing if it may work on some platform. Without `given`, only the name is checked.
 *
 *   checkCall(context, 'modules', 'file.file_exists', { positional: 0, keywords: ['name'] })
 */
export function checkCall(
  context: RenderContext,
  kind: CallableKind,
  name: string,
  given?: Arguments | Binding,
): Misfit | undefined {
  const known = new KnownModules(context, kind);
  if (!known.has(name)) {
    if (kind === 'modules' && isProvided(context, name)) return undefined;
    const { reason, suggestions } = known.absence(name);
    const detail = say`the ${term(NOUNS[kind])} ${fact('callee', name)} ${reason}${didYouMean(suggestions)}`;
    return { code: 'unknown_function', detail };
  }
  if (!given) return undefined;
  const misfits = known
    .signatures(name)
    .map((signature) => (typeof given === 'function' ? given(signature) : bind(signature, given)));
  const [first] = misfits;
  if (!first || misfits.includes(undefined)) return undefined;
  return { ...first, detail: say`${functionName(known.tables, name, kind)} ${first.detail}` };
}

function isProvided(context: RenderContext, name: string): boolean {
  return context.answers.has(name) || context.functions.some((provider) => provider.find(name));
}

/** As Python calls a function. */
export function bind(signature: Signature, { positional, keywords, isOpen }: Arguments): Misfit | undefined {
  const { names, required, varargs, kwargs } = signature;
  const filled = names.slice(0, Math.min(positional, signature.positional));
  const missing = required.filter((name) => !filled.includes(name) && !keywords.includes(name));
  const stray = keywords.find((keyword) => kwargs === undefined && !names.includes(keyword));
  if (stray !== undefined) {
    const near = nearMatches(stray, names, 2);
    const detail = say`takes no argument '${stray}'${didYouMean(near.length > 0 ? near : missing.slice(0, 1))}`;
    return { code: 'unknown_argument', keyword: stray, detail };
  }
  const twice = keywords.find((keyword) => filled.includes(keyword));
  if (twice !== undefined) {
    const detail = say`gets '${twice}' twice, by position and by name`;
    return { code: 'unknown_argument', keyword: twice, detail };
  }
  if (varargs === undefined && positional > signature.positional) {
    const most = signature.positional;
    const detail = say`takes at most ${term(most)} ${term(most === 1 ? 'argument' : 'arguments')}, and gets ${term(positional)}`;
    return { code: 'unknown_argument', detail };
  }
  return missing.length > 0 && !isOpen ? lacks(missing[0]) : undefined;
}

export function lacks(parameter: string): Misfit {
  return { code: 'missing_argument', detail: say`needs the argument '${parameter}'` };
}
