import type { Node, NodeOf, Step } from './nodes.js';

export function references(root: Node): NodeOf<'variable'>[] {
  const found: NodeOf<'variable'>[] = [];
  const visit = (node: Node | undefined, bound: readonly (string | undefined)[]): void => {
    if (!node) return;
    if (node.kind === 'variable' && !bound.includes(node.name)) found.push(node);
    if ('loop' in node) visit(node.loop.collection, bound);
    const inside = 'loop' in node ? [...bound, node.loop.keyName, node.loop.itemName] : bound;
    for (const child of childrenOf(node)) visit(child, inside);
  };
  visit(root, []);
  return found;
}

function keysIn(steps: readonly Step[]): Node[] {
  return steps.flatMap((step) =>
    step.kind === 'index' ? step.key : step.kind === 'splat' ? keysIn(step.steps) : [],
  );
}

function childrenOf(node: Node): readonly (Node | undefined)[] {
  switch (node.kind) {
    case 'parentheses':
      return [node.inner];
    case 'traversal':
      return [node.source, ...keysIn(node.steps)];
    case 'call':
      return node.args;
    case 'unary':
      return [node.operand];
    case 'binary':
      return [node.left, node.right];
    case 'conditional':
    case 'ifDirective':
      return [node.test, node.yes, node.no];
    case 'tuple':
      return node.items;
    case 'object':
      return node.entries.flat();
    case 'for':
      return [node.key, node.value, node.test];
    case 'template':
      return node.parts;
    case 'forDirective':
      return [node.body];
    default:
      return [];
  }
}
