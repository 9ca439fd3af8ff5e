import type { Value } from '../../semantics/values/object.js';
import type { Expr } from '../syntax/nodes.js';
import { methodOf } from './host-names.js';
import type { AnyNode, Finder } from './walk.js';

/**
 * The variables that appear only as `name.split('/')[0]`, which is how formulas find their root.
 * Such a template gives one result for every path below the same first folder.
 */
export function firstFolderOnly(find: Finder): Set<string> {
  const inPattern = new Set<AnyNode>();
  const names = new Set<string>();
  for (const { node: call, arg } of find('Getitem')) {
    if (call.kind !== 'Call' || !isConst(arg, 0) || call.args.length !== 1 || !isConst(call.args[0], '/'))
      continue;
    const method = call.node;
    if (methodOf(call) !== 'split' || method.kind !== 'Getattr' || method.node.kind !== 'Name') continue;
    inPattern.add(method.node);
    names.add(method.node.name);
  }
  if (names.size === 0) return names;
  for (const use of find('Name')) if (!inPattern.has(use)) names.delete(use.name);
  // A variable that may be assigned is handed on whole to what the template imports.
  for (const { name } of find('Store')) names.delete(name);
  for (const { name } of find('Macro')) names.delete(name);
  for (const { target } of find('Import')) names.delete(target);
  for (const { alias } of find('FromImport').flatMap((node) => node.names)) names.delete(alias);
  return names;
}

function isConst(node: Expr, value: Value): boolean {
  return node.kind === 'Const' && node.value === value;
}
