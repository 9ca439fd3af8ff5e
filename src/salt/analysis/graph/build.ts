/** What depends on what in a run: SLS files by their includes and imports, and states by their requisites. */
import type { Place } from '../../../base/fault.js';
import { spend } from '../../../base/limits.js';
import { str } from '../../../semantics/operations/print.js';
import type { Dict } from '../../../semantics/values/dict.js';
import type { RenderContext } from '../../context/render-context.js';
import { type Faults, placeOf, startOf } from '../../files/faults.js';
import type { SlsName } from '../../files/sls.js';
import { lower, type Patterns, requestedMatches } from '../../states/compile.js';
import { HighState } from '../../states/render.js';
import { disabledRequisites } from '../../states/requisites.js';
import { verifyHigh } from '../../states/verify.js';
import { loadTop, topMatches } from '../../top/matches.js';
import { findCycles } from '../check/cycles.js';
import { type Requisite, Resolver } from '../check/requisites.js';

export const NODE_KINDS = ['sls', 'file', 'state', 'missing'] as const;

export interface GraphNode {
  readonly id: string;
  readonly kind: (typeof NODE_KINDS)[number];
  readonly label: string;
  /** For a state: the id of its SLS, and its function. */
  readonly group?: string;
  /** For a state or a missing target: the state that wrote its label. */
  readonly writer?: Dict;
  readonly function?: string;
  /** For a state: its `name`, or each of its `names`. */
  readonly names?: string[];
  readonly place?: Place;
  readonly failed?: true;
  readonly failedAt?: Place;
  cycle?: true;
}

/** `from` depends on `to`. */
export interface GraphEdge {
  readonly from: string;
  readonly to: string;
  readonly kind: string;
  readonly place?: Place;
  cycle?: true;
}

export class Graph {
  readonly nodes = new Map<string, GraphNode>();
  readonly edges = new Map<string, GraphEdge>();

  /** The node of that id, which is `node` unless there is one already. */
  add(node: GraphNode): GraphNode {
    if (!this.nodes.has(node.id)) this.nodes.set(node.id, node);
    return this.nodes.get(node.id) as GraphNode;
  }

  link(from: GraphNode, to: GraphNode, kind: string, place: Place | undefined): GraphEdge {
    spend(1);
    const key = JSON.stringify([from.id, to.id, kind]);
    if (!this.edges.has(key)) this.edges.set(key, { from: from.id, to: to.id, kind, place });
    return this.edges.get(key) as GraphEdge;
  }
}

/** The graph of as much as compiles. What does not is added to `faults`. The context must be traced. */
export function graphOf(context: RenderContext, patterns: Patterns, faults: Faults): Graph {
  const requested = requestedMatches(context, patterns);
  void context.pillar;
  const highState = new HighState(context, requested ?? topMatches(context, loadTop(context)), faults);
  const high = highState.render();
  verifyHigh(high, faults, context.journal.unknown, context.release);
  const { chunks } = lower(context, high, faults);

  const graph = new Graph();
  addFiles(graph, context, highState);
  const resolver = new Resolver(chunks, context.journal.unknown);
  addStates(graph, chunks, resolver.requisites(disabledRequisites(context.opts)));
  return graph;
}

function slsId({ saltenv, sls }: SlsName): string {
  return `sls:${saltenv}:${sls}`;
}

function addFiles(graph: Graph, { trace }: RenderContext, { visits, includes }: HighState): void {
  const byPath = new Map<string, GraphNode>();
  for (const { saltenv, sls, file, rendered, failedAt } of visits) {
    const id = slsId({ saltenv, sls });
    if (!file) graph.add({ id, kind: 'missing', label: sls });
    else {
      const failed = rendered ? undefined : true;
      const node = graph.add({ id, kind: 'sls', label: sls, place: startOf(file), failed, failedAt });
      byPath.set(`${saltenv}:${file.path}`, node);
    }
  }
  for (const { from, to, place } of includes) {
    const [includer, included] = [from, to].map((name) => graph.nodes.get(slsId(name)));
    if (includer && included) graph.link(includer, included, 'include', place);
  }
  for (const { template, job, from } of trace?.imports ?? []) {
    if (job.secret) continue;
    const nodeOf = (file: string): GraphNode =>
      byPath.get(`${job.saltenv}:${file}`) ??
      graph.add({ id: `file:${job.saltenv}:${file}`, kind: 'file', label: file, place: { file, line: 1 } });
    graph.link(nodeOf(from?.file ?? job.file.path), nodeOf(template.file), 'import', from);
  }
}

function addStates(graph: Graph, chunks: readonly Dict[], requisites: readonly Requisite[]): void {
  const nodes = new Map(chunks.map((chunk) => [chunk, graph.add(stateNode(chunk))]));
  const nodeOf = (chunk: Dict): GraphNode => nodes.get(chunk) as GraphNode;
  for (const [chunk, { names }] of nodes) names?.push(str(chunk.get('name') ?? ''));
  const link = ({ chunk, keyword, place }: Requisite, to: GraphNode): GraphEdge =>
    graph.link(nodeOf(chunk), to, keyword, place);

  for (const requisite of requisites) {
    const { state, target, found } = requisite;
    const label = state === 'id' ? str(target) : `${state}: ${str(target)}`;
    if (found.length === 0)
      link(requisite, graph.add({ id: `missing:${label}`, kind: 'missing', label, writer: requisite.chunk }));
    for (const next of found) {
      const node = nodeOf(next);
      // One edge stands for all the states of a required SLS.
      link(requisite, (state === 'sls' && graph.nodes.get(node.group ?? '')) || node);
    }
  }
  for (const ring of findCycles(requisites)) {
    ring.forEach((requisite, index) => {
      const next = nodeOf(ring[(index + 1) % ring.length].chunk);
      next.cycle = link(requisite, next).cycle = true;
    });
  }
}

/** The chunks that `names` makes of one state share a node. */
function stateNode(chunk: Dict): GraphNode {
  const [state, fun, label, sls, saltenv] = ['state', 'fun', '__id__', '__sls__', '__env__'].map((key) =>
    str(chunk.get(key) ?? ''),
  );
  return {
    id: `state:${state}:${label}`,
    kind: 'state',
    label,
    group: slsId({ saltenv, sls }),
    writer: chunk,
    function: `${state}.${fun}`,
    names: [],
    place: placeOf(chunk, '__id__') ?? placeOf(chunk, 'state'),
  };
}
