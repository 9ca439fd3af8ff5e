/** Calls of execution functions that a template spells out. */
import type { Extent } from '../../../base/lines.js';
import type { Message } from '../../../base/message.js';
import { nameSite, siteOf, valueSite } from '../../../jinja/compiler/sites.js';
import { findAll } from '../../../jinja/compiler/walk.js';
import type { Call, Expr } from '../../../jinja/syntax/nodes.js';
import type { RenderContext } from '../../context/render-context.js';
import { type Arguments, checkCall } from '../../functions/call-check.js';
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

/** A slip is seldom made in this many files. */
const WIDESPREAD = 3;

/** A function's name as a call spells it out. */
interface Mention {
  readonly kind: CallableKind;
  readonly name: string;
  readonly call: Call;
  readonly where: Extent;
  /** Absent for a runner that another function calls. */
  readonly given?: Arguments;
}

function mentionsIn(scopes: Scopes): Mention[] {
  return scopes.calls().flatMap((call): Mention[] => {
    const fun = functionOf(call.node, scopes);
    if (!fun) return [];
    const keywords = call.kwargs.map(({ key }) => key);
    const given = { positional: call.args.length, keywords, isOpen: Boolean(call.dynArgs ?? call.dynKwargs) };
    const [kind, name] = [FORWARDING.get(fun.name), stringOf(call.args[0])];
    const forwarded = kind && name ? [{ kind, name, call, where: valueSite(call.args[0]) }] : [];
    return [{ kind: 'modules', name: fun.name, call, where: fun, given }, ...forwarded];
  });
}

export class Calls {
  /** By a function's name, the files that call it. Most trees never need it. */
  private callers: Map<string, Set<ReadFile>> | undefined;

  constructor(
    private readonly context: RenderContext,
    private readonly files: readonly ReadFile[],
  ) {}

  brokenIn(read: ReadFile): Finding[] {
    const { scopes } = read.outline;
    const mentions = mentionsIn(scopes);
    return mentions.flatMap((mention): Finding[] => {
      const { kind, name, call, where, given } = mention;
      const misfit = checkCall(this.context, kind, name, given);
      if (!misfit) return [];
      const { code, detail } = misfit;
      // A condition on the release may keep the call from those that it does not fit.
      if (detail.suggestions.length === 0 && asksForRelease(scopes.expressions.get(call) ?? [])) return [];
      if (code !== 'unknown_function') {
        const keyword = call.kwargs.find(({ key }) => key === misfit.keyword);
        const site = keyword ? nameSite(keyword.at, keyword.at + keyword.key.length) : siteOf(call);
        return [{ code, severity: 'error', detail, place: read.place(site) }];
      }
      if (isAskedFor(scopes, name)) return [];
      const place = read.place(where);
      const callers = this.callersOf(name);
      const isHabit = callers.length >= WIDESPREAD && detail.suggestions.length > 0;
      if (isSurelyAbsent(this.context, kind, name, detail) && !isHabit)
        return [{ code, severity: 'error', detail, place }];
      // One warning says that the function is unknown here, where hundreds of calls would bury all else.
      const isFirst = callers[0] === read && mentions.find((other) => other.name === name) === mention;
      return isFirst ? [{ code, severity: 'warning', detail, place }] : [];
    });
  }

  /** Those that Salt surely renders come first. */
  private callersOf(name: string): ReadFile[] {
    if (!this.callers) {
      this.callers = new Map();
      for (const read of this.files.toSorted((a, b) => Number(b.isCertain) - Number(a.isCertain))) {
        for (const mention of mentionsIn(read.outline.scopes))
          this.callers.set(mention.name, (this.callers.get(mention.name) ?? new Set()).add(read));
      }
    }
    return [...(this.callers.get(name) ?? [])];
  }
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
