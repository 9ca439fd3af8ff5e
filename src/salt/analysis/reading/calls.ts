/** Calls of execution functions that a template spells out. */
import type { Extent } from '../../../base/lines.js';
import type { Message } from '../../../base/message.js';
import { siteOf } from '../../../jinja/compiler/sites.js';
import { findAll } from '../../../jinja/compiler/walk.js';
import type { Call, Expr } from '../../../jinja/syntax/nodes.js';
import type { RenderContext } from '../../context/render-context.js';
import { checkCall } from '../../functions/call-check.js';
import { type CallableKind, inOtherReleases, splitName } from '../../releases/tables.js';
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

/** The functions that take the name of a runner or of a wheel function first. */
const FORWARDING = new Map<string, CallableKind>([
  ['saltutil.runner', 'runners'],
  ['publish.runner', 'runners'],
  ['saltutil.wheel', 'wheel'],
]);

export function brokenCalls(context: RenderContext, read: ReadFile): Finding[] {
  const { scopes } = read.outline;
  return scopes.calls().flatMap((call) => {
    const fun = functionOf(call.node, scopes);
    return fun ? [...misfits(context, read, call, fun), ...forwarded(context, read, call, fun)] : [];
  });
}

/**
 * A function with no near match may come from an extension, or from a tree that the checkout lacks.
 * That holds also for one of Salt's own modules, since sites replace those.
 */
export function isSurelyAbsent(
  { release }: RenderContext,
  kind: CallableKind,
  name: string,
  detail: Message,
): boolean {
  return detail.suggestions.length > 0 || inOtherReleases(release.tables, kind, name) !== undefined;
}

function misfits(context: RenderContext, read: ReadFile, call: Call, fun: FunctionName): Finding[] {
  const { scopes } = read.outline;
  const keywords = call.kwargs.map(({ key }) => key);
  const isOpen = Boolean(call.dynArgs ?? call.dynKwargs);
  const misfit = checkCall(context, 'modules', fun.name, { positional: call.args.length, keywords, isOpen });
  if (!misfit) return [];
  const { code, detail } = misfit;
  // A condition on the release may keep the call from those that it does not fit.
  if (detail.suggestions.length === 0 && asksForRelease(scopes.expressions.get(call) ?? [])) return [];
  if (code === 'unknown_function') {
    if (isAskedFor(scopes, fun.name)) return [];
    const severity = isSurelyAbsent(context, 'modules', fun.name, detail) ? 'error' : 'warning';
    return [{ code, severity, detail, place: read.place(fun) }];
  }
  const keyword = call.kwargs.find(({ key }) => key === misfit.keyword);
  const place = read.place(
    keyword ? { start: keyword.at, end: keyword.at + keyword.key.length } : siteOf(call),
  );
  return [{ code, severity: 'error', detail, place }];
}

function forwarded(
  context: RenderContext,
  read: ReadFile,
  { args: [first] }: Call,
  fun: FunctionName,
): Finding[] {
  const [kind, name] = [FORWARDING.get(fun.name), stringOf(first)];
  const misfit = kind && name && checkCall(context, kind, name);
  if (!misfit) return [];
  const { code, detail } = misfit;
  const severity = isSurelyAbsent(context, kind, name, detail) ? 'error' : 'warning';
  return [{ code, severity, detail, place: read.placeOfValue(first) }];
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
