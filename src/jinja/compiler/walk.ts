import type { Extent } from '../../base/lines.js';
import type { Arguments, Expr, Stmt, Target, TemplateData } from '../syntax/nodes.js';

/** A name that is assigned, where `Name` alone is one that is read. */
export interface Store extends Extent {
  readonly kind: 'Store';
  readonly name: string;
  readonly at: number;
}

export type AnyNode = Stmt | Expr | TemplateData | Store;

export function targetNodes(target: Target): AnyNode[] {
  if (target.kind === 'Tuple') return target.items.flatMap(targetNodes);
  const { name, at } = target;
  return [{ kind: target.kind === 'Name' ? 'Store' : 'Name', name, at, start: at, end: at + name.length }];
}

function argumentNodes(node: Arguments): (Expr | null)[] {
  return [...node.args, ...node.kwargs.map((keyword) => keyword.value), node.dynArgs, node.dynKwargs];
}

/** In the order of Jinja's node fields, which decides whether a name counts as read or as assigned first. */
export function children(node: AnyNode): AnyNode[] {
  return fields(node).filter((child) => child !== null);
}

function fields(node: AnyNode): readonly (AnyNode | null)[] {
  switch (node.kind) {
    case 'Tuple':
    case 'List':
      return node.items;
    case 'Dict':
      return node.items.flatMap((item) => [item.key, item.value]);
    case 'CondExpr':
      return [node.test, node.expr1, node.expr2];
    case 'BinExpr':
    case 'And':
    case 'Or':
      return [node.left, node.right];
    case 'Not':
    case 'Neg':
    case 'Pos':
    case 'Getattr':
    case 'ExprStmt':
      return [node.node];
    case 'Concat':
    case 'Output':
      return node.nodes;
    case 'Compare':
      return [node.expr, ...node.ops.map((operand) => operand.expr)];
    case 'Getitem':
      return [node.node, node.arg];
    case 'Slice':
      return [node.lower, node.upper, node.step];
    case 'Filter':
    case 'Test':
    case 'Call':
      return [node.node, ...argumentNodes(node)];
    case 'If':
      return [node.test, ...node.body, ...node.elif, ...node.orElse];
    case 'For':
      return [...targetNodes(node.target), node.iter, ...node.body, ...node.orElse, node.test];
    case 'Macro':
      return [...node.args.flatMap(targetNodes), ...node.defaults, ...node.body];
    case 'CallBlock':
      return [node.call, ...node.args.flatMap(targetNodes), ...node.defaults, ...node.body];
    case 'Block':
      return node.body;
    case 'Include':
    case 'Import':
    case 'FromImport':
    case 'Extends':
      return [node.template];
    case 'FilterBlock':
      return [...node.body, node.filter];
    case 'With':
      return [...node.targets.flatMap(targetNodes), ...node.values, ...node.body];
    case 'Assign':
      return [...targetNodes(node.target), node.node];
    case 'AssignBlock':
      return [...targetNodes(node.target), node.filter, ...node.body];
    case 'Autoescape':
      return [node.value, ...node.body];
    default:
      return [];
  }
}

type OfKind<Kind> = Extract<AnyNode, { kind: Kind }>;

function visitAll(nodes: readonly (AnyNode | null)[], visit: (node: AnyNode) => void): void {
  for (const node of nodes) {
    if (node === null) continue;
    visit(node);
    visitAll(fields(node), visit);
  }
}

/** Every node of one kind, at any depth. */
export function findAll<Kind extends AnyNode['kind']>(nodes: readonly AnyNode[], kind: Kind): OfKind<Kind>[] {
  const found: AnyNode[] = [];
  visitAll(nodes, (node) => node.kind === kind && found.push(node));
  return found as OfKind<Kind>[];
}

/** As `findAll`, for nodes that are known already. */
export type Finder = <Kind extends AnyNode['kind']>(kind: Kind) => readonly OfKind<Kind>[];

/** One walk, for a caller that asks for several kinds. */
export function finderOf(nodes: readonly AnyNode[]): Finder {
  const byKind = new Map<string, AnyNode[]>();
  visitAll(nodes, (node) => byKind.get(node.kind)?.push(node) ?? byKind.set(node.kind, [node]));
  return <Kind extends string>(kind: Kind) => (byKind.get(kind) ?? []) as OfKind<Kind>[];
}

/** Whether `name` is read before it is assigned. Blocks are functions of their own, and do not count. */
export function readsUndeclared(nodes: readonly AnyNode[], name: string): boolean {
  return firstUse(nodes, name) === 'Name';
}

function firstUse(nodes: readonly (AnyNode | null)[], name: string): 'Name' | 'Store' | undefined {
  for (const node of nodes) {
    if (node === null) continue;
    if ((node.kind === 'Name' || node.kind === 'Store') && node.name === name) return node.kind;
    const use = node.kind === 'Block' ? undefined : firstUse(fields(node), name);
    if (use) return use;
  }
  return undefined;
}
