import type { VNode } from 'preact';
import type { GraphEdge } from '../../client/index.js';
import type { Layout } from './layout.js';
import { type Box, ROW } from './shapes.js';

/** Where a line stands for several edges, the first of these that fits one of them is its style. */
const STYLES = ['cycle', 'chosen', 'requisite', 'include', 'import'];

interface Props {
  readonly layout: Layout;
  readonly edges: readonly GraphEdge[];
  readonly chosen?: string;
  /** Whether something else has the attention. */
  readonly isDim: boolean;
}

function styleOf(edges: readonly GraphEdge[], chosen: string | undefined): string {
  const styles = edges.map(({ from, to, kind, cycle }): string => {
    if (cycle) return 'cycle';
    if (from === chosen || to === chosen) return 'chosen';
    return kind === 'include' || kind === 'import' ? kind : 'requisite';
  });
  return STYLES.find((style) => styles.includes(style)) as string;
}

function line(d: string, style: string, isDim: boolean, title: string): VNode {
  const dim = isDim && style !== 'cycle' && style !== 'chosen' ? 'dim' : '';
  return (
    <path d={d} class={`edge ${style} ${dim}`} marker-end={`url(#tip-${style})`}>
      <title>{title}</title>
    </path>
  );
}

export function Edges({ layout: { bundles, places }, edges, chosen, isDim }: Props): VNode {
  return (
    <>
      <defs>
        {STYLES.map((style) => (
          <marker
            key={style}
            id={`tip-${style}`}
            class={style}
            viewBox="0 0 8 8"
            refX="7"
            refY="4"
            markerWidth="7"
            markerHeight="7"
            markerUnits="userSpaceOnUse"
            orient="auto"
          >
            <path d="M0 .5L8 4 0 7.5z" />
          </marker>
        ))}
      </defs>
      {bundles.map(({ from, to, edges: all, points: [start, ...rest] }) => {
        const d = `M${start.x} ${start.y}C${rest.map(({ x, y }) => `${x} ${y}`).join(' ')}`;
        const kinds = [...new Set(all.map(({ kind }) => kind))].join(', ');
        return line(d, styleOf(all, chosen), isDim, `${from.node.label} → ${to.node.label}: ${kinds}`);
      })}
      {edges.map((edge) => {
        const [from, to] = [places.get(edge.from), places.get(edge.to)];
        if (!from || !to || from.card !== to.card || from.box.height !== ROW || to.box.height !== ROW)
          return null;
        const style = styleOf([edge], chosen);
        // Lines from one column to another would cover the labels, so they wait until they are asked for.
        const isShown = from.box.x === to.box.x || style !== 'requisite';
        return isShown && line(between(from.box, to.box), style, isDim, edge.kind);
      })}
    </>
  );
}

/** From the side of one row to the side of another: across to another column, or else around the right. */
function between(from: Box, to: Box): string {
  const [y1, y2] = [from.y + ROW / 2 + 3, to.y + ROW / 2 - 3];
  const [right1, right2] = [from.x + from.width, to.x + to.width];
  if (right1 < to.x) return `M${right1} ${y1}C${right1 + 30} ${y1} ${to.x - 30} ${y2} ${to.x} ${y2}`;
  if (right2 < from.x) return `M${from.x} ${y1}C${from.x - 30} ${y1} ${right2 + 30} ${y2} ${right2} ${y2}`;
  const bend = right1 + Math.min(16 + Math.abs(y2 - y1) / 10, 36);
  return `M${right1} ${y1}C${bend} ${y1} ${bend} ${y2} ${right2} ${y2}`;
}
