import type { VNode } from 'preact';
import type { GraphEdge, GraphNode, GraphReply, Warning } from '../../client/index.js';
import { counted, Link } from '../frame/parts.js';
import { Failed } from '../panes/outcome.js';

/** Why a node failed or is missing. */
export function reasonsFor(node: GraphNode, { warnings }: GraphReply): Warning[] {
  if (node.kind === 'missing') return warnings.filter(({ sls }) => sls === node.label);
  const at = node.failed_at ?? node;
  return node.failed ? warnings.filter(({ file, line }) => file === at.file && line === at.line) : [];
}

interface NeighboursProps {
  readonly node: GraphNode;
  readonly edges: readonly GraphEdge[];
  readonly nodes: readonly GraphNode[];
  readonly reasons: readonly Warning[];
  onChoose(node: GraphNode): void;
}

/** The chosen node's edges in words, each with the line that makes it. */
export function Neighbours({ node, edges, nodes, reasons, onChoose }: NeighboursProps): VNode {
  const byId = new Map(nodes.map((one) => [one.id, one]));
  const names = node.names?.filter((name) => name !== node.label) ?? [];
  const end = (id: string): VNode => {
    const other = byId.get(id) as GraphNode;
    return id === node.id ? (
      <span class="muted">this</span>
    ) : (
      <button type="button" class="link" onClick={() => onChoose(other)}>
        {other.label}
      </button>
    );
  };
  return (
    <section class="neighbours" aria-label="The chosen node">
      <div>
        <strong>{node.label}</strong>
        <span class="muted spring">
          {node.function ??
            (node.failed ? 'fails to render' : node.kind === 'missing' && 'is not in this run')}
        </span>
        <span class="muted">{counted(edges.length, 'edge')}</span>
        {node.file && <Link place={node} />}
        <button type="button" class="link" onClick={() => onChoose(node)}>
          Close
        </button>
      </div>
      {names.length > 0 && <code>{names.join(', ')}</code>}
      {reasons.map((reason, index) => (
        <Failed key={index} failure={reason} />
      ))}
      {edges.map((edge, index) => (
        <div key={index}>
          {end(edge.from)}{' '}
          <span class={`chip ${edge.cycle ? 'removed' : ''}`}>
            {edge.kind}
            {edge.cycle && ', in a cycle'}
          </span>{' '}
          {end(edge.to)}
          <span class="spring" /> {edge.file && <Link place={edge} short />}
        </div>
      ))}
    </section>
  );
}
