/**
 * Salt hands users' keywords down a chain of Python calls: from a pillar include's `defaults`, from
 * `slsutil.renderer`, and from a state's extra arguments. A name that a call on the way takes for itself never
 * becomes a variable. test/salt/states-trees/keywords.txt holds the cases as Salt gave them.
 */

import { unsupported } from '../../base/fault.js';
import { say } from '../../base/message.js';
import { str } from '../../semantics/operations/print.js';
import { truthy } from '../../semantics/operations/truth.js';
import { Dict } from '../../semantics/values/dict.js';
import { typeError } from '../../semantics/values/exceptions.js';
import type { Value } from '../../semantics/values/object.js';
import { requireDict } from '../data/arguments.js';

/** Salt's loader takes these in every call of a module's function. */
const OF_THE_LOADER = ['self', '_func_or_method'];
const OF_COMPILE_TEMPLATE = ['template', 'renderers', 'default', 'blacklist', 'whitelist'];
/** What `salt.utils.templates.JINJA` is always given. */
export const OF_JINJA = ['tmplsrc', 'to_str', 'salt', 'grains', 'opts', 'pillar'];
/** These change how Salt finds files on its own disk. */
const NOT_FOLLOWED = ['tmplpath', 'fileclient'];

/** Fails as Python does if `keywords` has one of the `taken` names. */
export function refuseTaken(keywords: Dict, taken: readonly string[]): void {
  const name = taken.find((candidate) => keywords.has(candidate));
  if (name === undefined) return;
  throw typeError(say`Salt cannot pass a variable named '${name}' here, since its own code takes that name`);
}

function checkKeywords(keywords: Dict, taken: readonly string[]): void {
  const odd = keywords.keys().find((key) => typeof key !== 'string');
  if (odd !== undefined) throw typeError(say`a variable's name must be a string, and ${str(odd)} is not`);
  refuseTaken(keywords, taken);
}

function refuseUnfollowed(keywords: Dict, names: readonly string[]): void {
  const name = names.find((candidate) => keywords.has(candidate));
  if (name) throw unsupported(say`Salt takes '${name}' as a setting of its own here, which we do not follow`);
}

/** A `context` may replace any variable, but Salt goes on to use `opts` itself. */
export function checkContext(context: Dict): Dict {
  checkKeywords(context, ['self']);
  refuseUnfollowed(context, ['fileclient']);
  const opts = context.get('opts');
  if (opts !== undefined && !(opts instanceof Dict && opts.has('cachedir'))) refuseTaken(context, ['opts']);
  return context;
}

/** What becomes of keywords in `compile_template`. */
export interface Passed {
  /** They go on to each renderer, which may take further names. */
  readonly keywords: Dict;
  /** The template's variables. */
  readonly context: Dict;
}

/** `taken` are the names that the caller of `compile_template` passes itself. */
export function throughCompileTemplate(given: Dict, taken: readonly string[] = []): Passed {
  checkKeywords(given, [...OF_THE_LOADER, ...OF_COMPILE_TEMPLATE, ...taken]);
  refuseUnfollowed(given, NOT_FOLLOWED);
  const keywords = given.copy();
  const inner: Value = keywords.get('context') ?? null;
  for (const name of ['env', 'input_data', 'context']) keywords.delete(name);
  const context = keywords.copy();
  context.delete('argline');
  if (truthy(inner)) context.update(checkContext(requireDict(inner, say`context`)));
  return { keywords, context };
}

/** A state's extra arguments, on their way through `file.get_managed` or `cp.get_template`. */
export function checkExtraArguments(extra: Dict): Dict {
  checkKeywords(extra, [...OF_THE_LOADER, ...OF_JINJA]);
  refuseUnfollowed(extra, [...NOT_FOLLOWED, 'from_str']);
  return extra;
}
