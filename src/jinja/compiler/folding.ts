/** Jinja's optimizer computes constant expressions while it compiles. In a few places the result shows that. */
import { type AnyNode, children } from './walk.js';

/** These take the template's context, so they wait for the render. */
const CONTEXT_FILTERS = new Set(['map', 'select', 'reject', 'selectattr', 'rejectattr', 'random']);

/** Whether Jinja would compute `node` early. Under a `volatile` autoescape it leaves filters and tests alone. */
export function isFolded(node: AnyNode, volatile = false): boolean {
  if (node.kind === 'Name' || node.kind === 'Call') return false;
  const isBuiltin = node.kind === 'Filter' || node.kind === 'Test';
  if (isBuiltin && (volatile || CONTEXT_FILTERS.has(node.name))) return false;
  return children(node).every((child) => isFolded(child, volatile));
}
