import { whereaboutsOf } from '../../data/masking/origins.js';
import type { Hidden, Redactor } from '../../data/masking/redactor.js';
import { Graph, type GraphNode } from './build.js';

/** `graph` with its secrets hidden as a diff hides them. The names of files that exist are no secret. */
export function redacted(graph: Graph, redactor: Redactor, side: Hidden): Graph {
  const shown = new Graph();
  const renamed = new Map<string, GraphNode>();
  for (const node of graph.nodes.values()) {
    const masked = node.kind === 'sls' || node.kind === 'file' ? node : maskedNode(node, redactor, side);
    // Two states whose IDs differ only in a secret must stay two.
    let { id } = masked;
    for (let count = renamed.size + 1; shown.nodes.has(id); count++) id = `${masked.id} (${count})`;
    renamed.set(node.id, shown.add({ ...masked, id }));
  }
  const nodeOf = (id: string): GraphNode => renamed.get(id) as GraphNode;
  for (const { from, to, kind, place, cycle } of graph.edges.values())
    shown.link(nodeOf(from), nodeOf(to), kind, place).cycle = cycle;
  return shown;
}

function maskedNode(
  { writer, names: _unmasked, ...node }: GraphNode,
  redactor: Redactor,
  side: Hidden,
): GraphNode {
  const source = { side, ...(writer && whereaboutsOf(writer)) };
  const label = redactor.text(node.label, { ...source, under: '' });
  const names = node.function?.split('.').map((name) => redactor.name(name, source));
  // Each id ends in its node's label, and a state's has its module before that.
  const prefix = names ? `state:${names[0]}:` : node.id.slice(0, node.id.length - node.label.length);
  return { ...node, id: prefix + label, label, function: names?.join('.') };
}
