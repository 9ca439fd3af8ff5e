/** Where a template takes the pillar or the grains. flow.ts follows them from there. */
import type { Call, Expr } from '../../../jinja/syntax/nodes.js';
import { functionOf, stepOf } from './calls.js';
import { type Cast, readsOf } from './cast.js';
import type { ReadFile } from './files.js';
import { Flow, type Held } from './flow.js';
import { GAP, stringOf } from './patterns.js';
import type { Use, UseKind } from './use.js';

/** A `stack` has the pillar so far under its own name. */
const VARIABLES = { pillar: 'pillar', stack: 'pillar', __pillar__: 'pillar', grains: 'grain' } as const;
const MODULES: Record<string, UseKind | undefined> = { pillar: 'pillar', grains: 'grain', config: 'config' };
const MATCHERS: Record<string, UseKind | undefined> = { pillar: 'pillar', grain: 'grain' };
/** The place of `delimiter` among the arguments of each module's `get`. */
const DELIMITER_AT: Partial<Record<UseKind, number>> = { pillar: 4, grain: 2, config: 2 };

export function lookupsFrom(read: ReadFile, cast: Cast): Use[] {
  const { scopes } = read.outline;
  const flow = new Flow(cast);
  for (const [name, kind] of Object.entries(VARIABLES)) {
    if (name === 'stack' && read.root !== 'pillar') continue;
    for (const node of readsOf(read, name))
      if (scopes.isGiven(node, name)) flow.follow(read, node, rootOf(kind));
  }
  for (const node of scopes.expressions.keys()) {
    const step = stepOf(node);
    if (step?.key === 'pillar' && scopes.isGiven(step.owner, 'opts'))
      flow.follow(read, node, rootOf('pillar'));
    if (node.kind === 'Call' && scopes.isGiven(node.node, 'show_full_context'))
      flow.dump(read, node, rootOf('pillar'));
    const name = functionOf(node, scopes)?.name;
    if (name === undefined) continue;
    const parent = read.outline.parentOf(node);
    if (parent?.kind === 'Call' && parent.node === node) called(flow, read, name, parent);
    else if (parent?.kind !== 'Test') passed(flow, read, name, node);
  }
  return flow.uses;
}

function rootOf(kind: UseKind): Held {
  return { kind, paths: [''] };
}

/** A function that gets a name of its own, as in `set get = salt['pillar.get']`, is called by that. */
function passed(flow: Flow, read: ReadFile, name: string, node: Expr): void {
  const { outline } = read;
  const kind = MODULES[name.split('.')[0]];
  if (!kind) return;
  const by = outline.parentOf(node);
  const isOwn = by?.kind === 'Assign' && by.target.kind === 'Name' && read.importers.size === 0;
  for (const callee of isOwn ? readsOf(read, by.target.name, by) : [node]) {
    const call = outline.parentOf(callee);
    if (call?.kind === 'Call' && call.node === callee) called(flow, read, name, call);
    else flow.dump(read, callee, rootOf(kind));
  }
}

function called(flow: Flow, read: ReadFile, name: string, call: Call): void {
  const [module, fun] = name.split('.');
  const argument = (index: number, ...names: string[]): Expr | undefined =>
    call.args[index] ?? call.kwargs.find(({ key }) => names.includes(key))?.value;
  const whole = (kind: UseKind, key: Expr | undefined): void => {
    if (key) flow.dump(read, call, flow.path(read, rootOf(kind), key));
  };
  const kind = MODULES[module];
  if (!kind) {
    const matched =
      module === 'match' && fun !== 'filter_by'
        ? fun
        : call.args.concat(call.kwargs.map(({ value }) => value)).map(stringOf);
    const store = [matched].flat().find((one) => /^(pillar|grain)(_pcre|_exact)?$/.test(one ?? ''));
    const isTargeted = module === 'match' || /^(mine|publish|saltutil)$/.test(module);
    const byStore = store && isTargeted ? MATCHERS[store.split('_')[0]] : undefined;
    if (!byStore) return;
    const target = call.kwargs.find(({ key }) => key === 'tgt' || key === 'lookup')?.value ?? call.args[0];
    // `match.filter_by` has its targets as the keys of a table.
    for (const one of target?.kind === 'Dict' ? target.items.map(({ key }) => key) : [target])
      whole(byStore, one);
    return;
  }
  const key = argument(0, 'key', 'value');
  const given = argument(DELIMITER_AT[kind] ?? -1, 'delimiter');
  const delimiter = given ? stringOf(given) : ':';
  if (/^(get|fetch|option|merge)$/.test(fun) && key && delimiter) {
    const fallback = argument(1, 'default');
    const isMerged = fallback !== undefined && !(fallback.kind === 'Dict' && fallback.items.length === 0);
    flow.follow(read, call, { ...flow.path(read, rootOf(kind), key, delimiter), isMerged });
  } else if (fun === 'filter_by') {
    const selector = argument(1, 'grain', 'pillar');
    if (selector) whole(kind, selector);
    else {
      const place = { ...read.placeOfValue(call.node), literal: false };
      flow.step(read, rootOf(kind), [kind === 'grain' ? 'os_family' : GAP], place);
    }
  } else if (/^(item|items|keys|raw|has_value|equals)$/.test(fun) && key && !call.dynArgs) {
    for (const one of fun.startsWith('item') ? call.args : [key]) whole(kind, one);
  } else if (kind !== 'config' || /^(get|option|merge|items|dot_vals)$/.test(fun)) {
    if (/^(items|data|raw)$/.test(fun) && !key) flow.follow(read, call, rootOf(kind));
    else flow.dump(read, call, rootOf(kind));
  }
}
