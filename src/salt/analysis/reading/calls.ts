/** Calls of execution functions that a template spells out. */
import type { Extent } from '../../../base/lines.js';
import { didYouMean, say } from '../../../base/message.js';
import { findAll } from '../../../jinja/compiler/walk.js';
import type { Call, Expr } from '../../../jinja/syntax/nodes.js';
import type { RenderContext } from '../../context/render-context.js';
import { BUILT_IN_FUNCTIONS } from '../../functions/index.js';
import { knownFunctions } from '../../functions/known.js';
import { splitName } from '../../releases/tables.js';
import type { Finding } from '../check/findings.js';
import type { ReadFile } from './files.js';
import { stringOf } from './patterns.js';
import type { Scopes } from './scopes.js';

export interface FunctionName extends Extent {
  readonly name: string;
  /** Whether the extent is just `module.function`. */
  readonly literal: boolean;
}

/** The key in `x.key` or `x['key']`, with its extent. */
export function stepOf(node: Expr): (Extent & { readonly key: string; readonly owner: Expr }) | undefined {
  if (node.kind === 'Getattr')
    return { key: node.attr, owner: node.node, start: node.end - node.attr.length, end: node.end };
  const key = node.kind === 'Getitem' ? stringOf(node.arg) : undefined;
  if (node.kind !== 'Getitem' || key === undefined) return undefined;
  return { key, owner: node.node, start: node.arg.start + 1, end: node.arg.end - 1 };
}

/** The function that `salt['a.b']` or `salt.a.b` names. */
export function functionOf(node: Expr, scopes: Scopes): FunctionName | undefined {
  const last = stepOf(node);
  if (!last) return undefined;
  const module = last.key.includes('.') ? undefined : stepOf(last.owner);
  const name = module ? `${module.key}.${last.key}` : last.key;
  if (!scopes.isGiven((module ?? last).owner, 'salt') || !/^[^.]+\.[^.]+$/.test(name)) return undefined;
  const { start } = module ?? last;
  return { name, start, end: last.end, literal: last.end - start === name.length };
}

export function brokenCalls(context: RenderContext, read: ReadFile): Finding[] {
  const { scopes } = read.outline;
  const calls = [...scopes.expressions.keys()].filter((node) => node.kind === 'Call');
  return calls.flatMap((call) => {
    const fun = functionOf(call.node, scopes);
    return fun ? checkCall(context, read, call, fun) : [];
  });
}

function checkCall(context: RenderContext, read: ReadFile, call: Call, fun: FunctionName): Finding[] {
  const known = knownFunctions(context);
  const { name } = fun;
  if (BUILT_IN_FUNCTIONS.has(name) || known.has(name) || context.answers.has(name)) return [];
  if (isAskedFor(read.outline.scopes, name)) return [];
  const { reason, suggestions } = known.absence(name);
  // A module that is like none that we know may come from an extension, or from a tree that the checkout lacks.
  const isSure = suggestions.length > 0 || known.hasModule(splitName(name)[0]);
  // A condition on the release may keep the call from those that lack the function.
  const conditions = read.outline.scopes.expressions.get(call) ?? [];
  if (asksForRelease(conditions) && suggestions.length === 0) return [];
  const detail = say`the function ${name} ${reason}${didYouMean(suggestions)}`;
  const place = read.place(fun);
  return [{ code: 'unknown_function', severity: isSure ? 'error' : 'warning', detail, place }];
}

/** Whether the file names the function or its module other than to call it, as in `'a.b' in salt`. */
function isAskedFor(scopes: Scopes, name: string): boolean {
  const [module] = splitName(name);
  const isOfModule = (text: string | undefined): boolean => splitName(text ?? '')[0] === module;
  return [...scopes.expressions.keys()].some((node) => {
    if (node.kind === 'Compare')
      return isOfModule(stringOf(node.expr)) && findAll([node.ops[0].expr], 'Name')[0]?.name === 'salt';
    if (node.kind === 'Test')
      return isOfModule(functionOf(node.node, scopes)?.name ?? stepOf(node.node)?.key);
    return node.kind === 'Call' && stepOf(node.node)?.key === 'get' && stringOf(node.args[0]) === name;
  });
}

function asksForRelease(conditions: readonly Expr[]): boolean {
  const words = [
    ...findAll(conditions, 'Const').map(stringOf),
    ...findAll(conditions, 'Getattr').map(({ attr }) => attr),
  ];
  return words.some((word) => /^salt_?version/.test(word ?? ''));
}
