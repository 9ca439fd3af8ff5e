/** Filters and tests that do not exist, and arguments that they do not take. */
import { Fault, type Place } from '../../../base/fault.js';
import { siteOf } from '../../../jinja/compiler/sites.js';
import { noSuchBuiltin } from '../../../jinja/runtime/environment.js';
import type { Arguments, Filter, Test } from '../../../jinja/syntax/nodes.js';
import { type Builtin, invoke } from '../../../semantics/values/builtin.js';
import { Dict } from '../../../semantics/values/dict.js';
import type { RenderContext } from '../../context/render-context.js';
import { builtinsOf } from '../../files/tree-additions.js';
import { type Finding, findingFrom } from '../check/findings.js';
import type { ReadFile } from './files.js';
import { stringOf } from './patterns.js';

type Kind = 'filter' | 'test';

/** The filters that take the name of another filter or of a test, with that argument's position. */
export const INDIRECT = new Map<string, [Kind, number]>([
  ['map', ['filter', 0]],
  ['select', ['test', 0]],
  ['reject', ['test', 0]],
  ['selectattr', ['test', 1]],
  ['rejectattr', ['test', 1]],
]);

/** What the tree's Python registers with Salt's decorators, each as `filter NAME`, `test NAME` or `global NAME`. */
export function treeBuiltins(context: RenderContext): Set<string> {
  const trees = context.saltenvs().flatMap((saltenv) => context.tree(saltenv) ?? []);
  return new Set(trees.flatMap((tree) => [...builtinsOf(tree).keys()]));
}

export function brokenBuiltins(read: ReadFile, own: ReadonlySet<string>): Finding[] {
  const { dialect } = read.loading ?? {};
  if (!dialect) return [];
  const tables = { filter: dialect.filters, test: dialect.tests };
  const nodes = [...read.outline.scopes.expressions.keys()].filter(
    (node): node is Filter | Test => node.kind === 'Filter' || node.kind === 'Test',
  );
  // `'name' is filter` asks whether this release has one.
  const asked = new Set(nodes.map(({ name, node }) => `${name} ${stringOf(node)}`));
  const missing = (kind: Kind, name: string, place: Place): Finding[] =>
    tables[kind].has(name) || own.has(`${kind} ${name}`) || asked.has(`${kind} ${name}`)
      ? []
      : [{ ...findingFrom(noSuchBuiltin(kind, name, tables[kind])), place }];

  return nodes.flatMap((node) => {
    const kind = node.kind === 'Filter' ? 'filter' : 'test';
    const target = tables[kind].get(node.name);
    if (!target || own.has(`${kind} ${node.name}`)) return missing(kind, node.name, read.place(siteOf(node)));
    const fault = misfit(node.name, target, node);
    if (fault) return [{ ...findingFrom(fault), place: read.place(siteOf(node)) }];
    const [innerKind, position] = (kind === 'filter' && INDIRECT.get(node.name)) || [];
    const inner = position === undefined ? undefined : node.args[position];
    const name = stringOf(inner);
    return innerKind && inner && name ? missing(innerKind, name, read.placeOfValue(inner)) : [];
  });
}

/** Why `target` would refuse these arguments after its subject, whatever their values. */
function misfit(name: string, target: Builtin<never>, call: Arguments): Fault | undefined {
  if (call.dynArgs || call.dynKwargs) return undefined;
  const args = Array<null>(1 + call.args.length).fill(null);
  try {
    invoke(
      name,
      { ...target, run: () => null },
      null,
      args,
      Dict.from(call.kwargs.map(({ key }) => [key, null])),
    );
    return undefined;
  } catch (error) {
    if (error instanceof Fault) return error;
    throw error;
  }
}
