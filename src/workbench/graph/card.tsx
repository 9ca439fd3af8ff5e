import type { ComponentChildren, VNode } from 'preact';
import type { GraphNode } from '../../client/index.js';
import { type Card, HEAD, LETTER, ROW } from './shapes.js';

interface Props {
  readonly card: Card;
  readonly chosen?: string;
  /** The nodes that stay bright. Absent: all. */
  readonly bright?: ReadonlySet<string>;
  onChoose(node: GraphNode): void;
  onFold(card: Card): void;
}

const FOLD_WIDTH = 48;

export function CardShape({ card, chosen, bright, onChoose, onFold }: Props): VNode {
  const { node, states, rows, width, height } = card;
  const isOpen = rows.length === states.length;
  const isBright = ({ id }: GraphNode): boolean => bright?.has(id) ?? true;
  const classOf = (one: GraphNode, among: readonly GraphNode[]): string =>
    `${one.cycle ? 'cycle' : ''} ${one.id === chosen ? 'chosen' : ''} ${among.some(isBright) ? '' : 'dim'}`;
  const isFaulty = node.failed || node.kind === 'missing';
  return (
    <g
      class={`box ${node.kind} ${isFaulty ? 'faulty' : ''} ${states.some(({ cycle }) => cycle) ? 'ringed' : ''}`}
      transform={`translate(${card.x} ${card.y})`}
    >
      <rect class="frame" width={width} height={height} rx={node.kind === 'file' ? HEAD / 2 : 6} />
      {rows.length > 0 && <path class="rule" d={`M0 ${HEAD}h${width}`} />}
      <Button label={node.label} look={classOf(node, [node, ...states])} onPress={() => onChoose(node)}>
        <rect width={width} height={HEAD} rx={node.kind === 'file' ? HEAD / 2 : 6} />
        <text class="title" x={12} y={19}>
          {clipped(node.label, width - 24 - (states.length > 0 ? 40 : 0))}
        </text>
      </Button>
      {states.length > 0 && (
        <Button label={`${isOpen ? 'Fold' : 'Unfold'} ${node.label}`} look="" onPress={() => onFold(card)}>
          <rect x={width - FOLD_WIDTH} width={FOLD_WIDTH} height={HEAD} rx={6} />
          <text class="aside" x={width - 10} y={19}>{`${states.length} ${isOpen ? '▾' : '▸'}`}</text>
        </Button>
      )}
      {rows.map(({ node: state, x, y, width: span }) => (
        <Button
          key={state.id}
          label={state.label}
          look={classOf(state, [state])}
          onPress={() => onChoose(state)}
        >
          <rect x={x + 1} y={y} width={span - 2} height={ROW} />
          <text x={x + 12} y={y + 15}>
            {clipped(state.label, span - 24 - ((state.function?.length ?? 0) + 1) * LETTER)}
          </text>
          <text class="aside" x={x + span - 10} y={y + 15}>
            {state.function}
          </text>
        </Button>
      ))}
    </g>
  );
}

interface ButtonProps {
  readonly label: string;
  readonly look: string;
  readonly children: ComponentChildren;
  onPress(): void;
}

function Button({ label, look, children, onPress }: ButtonProps): VNode {
  return (
    // biome-ignore lint/a11y/useSemanticElements: SVG has no button.
    <g
      role="button"
      tabindex={-1}
      aria-label={label}
      class={`node ${look}`}
      onClick={onPress}
      onKeyDown={({ key }) => key === 'Enter' && onPress()}
    >
      <title>{label}</title>
      {children}
    </g>
  );
}

/** Neighbours differ most at their ends, so the cut is nearer the start. */
function clipped(text: string, width: number): string {
  const most = Math.max(Math.floor(width / LETTER), 4);
  const start = Math.floor(most / 3);
  return text.length <= most ? text : `${text.slice(0, start)}…${text.slice(start + 1 - most)}`;
}
