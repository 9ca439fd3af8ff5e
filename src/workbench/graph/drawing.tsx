import type { ComponentChildren, VNode } from 'preact';
import type { GraphEdge, GraphNode } from '../../client/index.js';
import { type Box, type Bundle, type Card, HEAD, type Layout, LETTER, type Point, ROW } from './layout.js';

interface Props {
  readonly layout: Layout;
  readonly edges: readonly GraphEdge[];
  /** The node whose edges stand out, and the nodes that stay bright. */
  readonly chosen?: string;
  readonly bright?: ReadonlySet<string>;
  onChoose(node: GraphNode): void;
  onFold(card: Card): void;
}

const STYLES = ['include', 'import', 'requisite', 'cycle', 'chosen'];

function styleOf(edges: readonly GraphEdge[]): string {
  if (edges.some(({ cycle }) => cycle)) return 'cycle';
  const kinds = new Set<string>(
    edges.map(({ kind }) => (kind === 'include' || kind === 'import' ? kind : 'requisite')),
  );
  return ['requisite', 'include', 'import'].find((style) => kinds.has(style)) as string;
}

export function Drawing({ layout, edges, chosen, bright, onChoose, onFold }: Props): VNode {
  const exact = edges.flatMap((edge) => {
    const [from, to] = [layout.places.get(edge.from), layout.places.get(edge.to)];
    const isChosen = edge.from === chosen || edge.to === chosen;
    if (!from || !to) return [];
    // Between cards, a bundle stands for an edge until one of its ends is chosen.
    const isInside =
      from.card === to.card && from.box.height === ROW && to.box.height === ROW && from.box.x === to.box.x;
    if (
      !(
        isInside ||
        edge.cycle ||
        (isChosen && from.card !== to.card) ||
        (isChosen && from.box.x !== to.box.x)
      )
    )
      return [];
    return {
      d: between(from.box, to.box),
      style: edge.cycle ? 'cycle' : isChosen ? 'chosen' : 'requisite',
      edge,
    };
  });
  const hit = (
    node: GraphNode,
    children: ComponentChildren,
    onActivate = () => onChoose(node),
    label = node.label,
  ): VNode => (
    // biome-ignore lint/a11y/useSemanticElements: SVG has no button.
    <g
      key={node.id + label}
      role="button"
      tabIndex={-1}
      aria-label={label}
      class={`node ${node.cycle ? 'cycle' : ''} ${node.id === chosen && label === node.label ? 'chosen' : ''} ${bright && !bright.has(node.id) ? 'dim' : ''}`}
      onClick={onActivate}
      onKeyDown={({ key }) => key === 'Enter' && onActivate()}
    >
      <title>{`${label} ${node.function ?? ''}`}</title>
      {children}
    </g>
  );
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
            markerWidth="8"
            markerHeight="8"
            markerUnits="userSpaceOnUse"
            orient="auto"
          >
            <path d="M0 .5L8 4 0 7.5z" />
          </marker>
        ))}
      </defs>
      {layout.bundles
        .filter(({ edges }) => !edges.every(({ cycle }) => cycle))
        .map((bundle, index) => (
          <BundleLine key={index} bundle={bundle} isDim={Boolean(bright)} />
        ))}
      {layout.cards.map((card) => {
        const { node, states, rows, width, height } = card;
        const isOpen = rows.length === states.length;
        const room = width - 24 - (states.length > 0 ? 40 : 0);
        return (
          <g
            key={node.id}
            class={`box ${node.kind} ${node.failed ? 'failed' : ''} ${states.some(({ cycle }) => cycle) ? 'ringed' : ''}`}
            transform={`translate(${card.x} ${card.y})`}
          >
            <rect class="frame" width={width} height={height} rx={node.kind === 'file' ? 15 : 6} />
            {rows.length > 0 && <path class="rule" d={`M0 ${HEAD}h${width}`} />}
            {hit(
              node,
              <>
                <rect width={width} height={HEAD} rx={6} />
                <text class="title" x={12} y={19}>
                  {clipped(node.label, room, true)}
                </text>
              </>,
            )}
            {states.length > 0 &&
              hit(
                node,
                <>
                  <rect x={width - 48} width={48} height={HEAD} rx={6} />
                  <text class="aside" x={width - 10} y={19}>{`${states.length} ${isOpen ? '▾' : '▸'}`}</text>
                </>,
                () => onFold(card),
                `${isOpen ? 'Fold' : 'Unfold'} ${node.label}`,
              )}
            {rows.map(({ node: state, x, y, width: span }) =>
              hit(
                state,
                <>
                  <rect x={x + 1} y={y} width={span - 2} height={ROW} />
                  <text x={x + 12} y={y + 15}>
                    {clipped(state.label, span - 24 - ((state.function?.length ?? 0) + 1) * LETTER)}
                  </text>
                  <text class="aside" x={x + span - 10} y={y + 15}>
                    {state.function}
                  </text>
                </>,
              ),
            )}
          </g>
        );
      })}
      {exact.map(({ d, style }, index) => (
        <path
          key={index}
          d={d}
          class={`edge exact ${style} ${bright && style === 'requisite' ? 'dim' : ''}`}
          marker-end={`url(#tip-${style})`}
        />
      ))}
    </>
  );
}

function BundleLine({
  bundle: { from, to, edges, points },
  isDim,
}: {
  bundle: Bundle;
  isDim: boolean;
}): VNode {
  const style = styleOf(edges.filter(({ cycle }) => !cycle));
  return (
    <path d={through(points)} class={`edge ${style} ${isDim ? 'dim' : ''}`} marker-end={`url(#tip-${style})`}>
      <title>{`${from.node.label} → ${to.node.label}: ${[...new Set(edges.map(({ kind }) => kind))].join(', ')}`}</title>
    </path>
  );
}

/** A name's end tells it from its neighbours, and an ID needs both its ends. */
function clipped(text: string, width: number, keepsEnd = false): string {
  const most = Math.max(Math.floor(width / LETTER), 4);
  const start = keepsEnd ? 0 : Math.floor(most / 3);
  return text.length <= most ? text : `${text.slice(0, start)}…${text.slice(start + 1 - most)}`;
}

function through([first, ...rest]: readonly Point[]): string {
  const bends = rest.slice(0, -1).map(({ x, y }, i) => {
    const next = rest[i + 1];
    return i === rest.length - 2
      ? `Q${x} ${y} ${next.x} ${next.y}`
      : `Q${x} ${y} ${(x + next.x) / 2} ${(y + next.y) / 2}`;
  });
  return `M${first.x} ${first.y}${bends.join('')}`;
}

/** From the side of one row to the side of another: across if there is room between them, or else around the right. */
function between(from: Box, to: Box): string {
  const [y1, y2] = [from.y + from.height / 2 + 2, to.y + to.height / 2 - 2];
  const [right1, right2] = [from.x + from.width, to.x + to.width];
  if (right1 < to.x) return `M${right1} ${y1}C${right1 + 50} ${y1} ${to.x - 50} ${y2} ${to.x} ${y2}`;
  if (right2 < from.x) return `M${from.x} ${y1}C${from.x - 50} ${y1} ${right2 + 50} ${y2} ${right2} ${y2}`;
  const bend = Math.max(right1, right2) + Math.min(16 + Math.abs(y2 - y1) / 8, 42);
  return `M${right1} ${y1}C${bend} ${y1} ${bend} ${y2} ${right2} ${y2}`;
}
