import { Graph, type GraphEdge } from './build.js';

/** The graph with each state folded into its SLS. Two files have one edge each way, which names all the kinds. */
export function foldStates({ nodes, edges }: Graph): Graph {
  const ownerOf = (id: string): string => {
    const group = nodes.get(id)?.group;
    return group !== undefined && nodes.has(group) ? group : id;
  };
  const folded = new Graph();
  for (const node of nodes.values()) {
    const owner = folded.add({ ...(nodes.get(ownerOf(node.id)) ?? node) });
    owner.cycle ??= node.cycle;
  }
  for (const edge of edges.values()) {
    const [from, to] = [ownerOf(edge.from), ownerOf(edge.to)];
    if (from === to) continue;
    const key = JSON.stringify([from, to]);
    folded.edges.set(key, joined(folded.edges.get(key), { ...edge, from, to }));
  }
  return folded;
}

function joined(earlier: GraphEdge | undefined, edge: GraphEdge): GraphEdge {
  if (!earlier) return edge;
  const kinds = new Set([...earlier.kind.split(', '), edge.kind]);
  return { ...earlier, kind: [...kinds].join(', '), cycle: earlier.cycle ?? edge.cycle };
}
