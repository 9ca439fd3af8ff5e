/**
 * Places a graph. Each SLS is a card with a row for each state, and dagre places only the cards, with one edge
 * for all that joins two of them. So the picture grows with the number of files, and not of requisites.
 */
import { graphlib, layout } from '@dagrejs/dagre';
import type { Graph, GraphNode } from '../../client/index.js';
import { routeInLanes } from './lanes.js';
import { type Box, type Bundle, type Card, HEAD, LETTER, ROW } from './shapes.js';

/** A card with more rows goes on in another column. */
const COLUMN_ROWS = 24;
const WIDEST = 360;
const GAP = 28;

export interface Layout {
  readonly width: number;
  readonly height: number;
  readonly cards: readonly Card[];
  readonly bundles: readonly Bundle[];
  /** By the id of any node: its card, and its row or else its card's head. */
  readonly places: ReadonlyMap<string, { card: Card; box: Box }>;
}

export interface Wishes {
  readonly withImports: boolean;
  /** The width of the room for the picture, over its height. */
  readonly aspect: number;
  shows(state: GraphNode): boolean;
}

export function layOut({ nodes, edges }: Graph, { withImports, aspect, shows }: Wishes): Layout {
  const groups = new Map<string, GraphNode[]>(
    nodes.filter(({ kind }) => kind !== 'state').map(({ id }) => [id, []]),
  );
  const heads = nodes.filter(
    (node) => !groups.get(node.group ?? '')?.push(node) && (withImports || node.kind !== 'file'),
  );
  const cards = heads.map((node) => cardOf(node, groups.get(node.id) ?? [], shows));
  const cardOfNode = new Map(
    cards.flatMap((card) => [card.node, ...card.states].map(({ id }) => [id, card] as const)),
  );

  const bundles = new Map<string, Bundle>();
  for (const edge of edges) {
    const [from, to] = [cardOfNode.get(edge.from), cardOfNode.get(edge.to)];
    if (!from || !to || from === to) continue;
    const key = JSON.stringify([from.node.id, to.node.id]);
    if (!bundles.get(key)?.edges.push(edge)) bundles.set(key, { from, to, edges: [edge], points: [] });
  }
  const size = pack(
    islandsOf(cards, [...bundles.values()]).map((island) => place(island, aspect)),
    aspect,
  );

  const places = new Map<string, { card: Card; box: Box }>();
  for (const [id, card] of cardOfNode) places.set(id, { card, box: { ...card, height: HEAD } });
  for (const card of cards) {
    for (const row of card.rows)
      places.set(row.node.id, { card, box: { ...row, x: card.x + row.x, y: card.y + row.y } });
  }
  return { ...size, cards, bundles: [...bundles.values()], places };
}

function cardOf(node: GraphNode, states: readonly GraphNode[], shows: Wishes['shows']): Card {
  const shown = states.filter(shows);
  const letters = Math.max(
    node.label.length + (states.length > 0 ? 6 : 0),
    ...shown.map((state) => state.label.length + (state.function?.length ?? 0) + 2),
  );
  const width = Math.min(Math.ceil(letters * LETTER) + 26, WIDEST);
  const columns = Math.max(Math.ceil(shown.length / COLUMN_ROWS), 1);
  const tall = Math.ceil(shown.length / columns);
  const rows = shown.map((state, i) => ({
    node: state,
    x: Math.floor(i / tall) * (width + GAP),
    y: HEAD + 3 + (i % tall) * ROW,
    width,
    height: ROW,
  }));
  return {
    node,
    states,
    rows,
    x: 0,
    y: 0,
    width: columns * (width + GAP) - GAP,
    height: HEAD + (tall && tall * ROW + 6),
  };
}

interface Island {
  readonly cards: Card[];
  readonly bundles: Bundle[];
  width: number;
  height: number;
}

/** The parts that no edge joins. Side by side in one rank, they would make a picture of one long line. */
function islandsOf(cards: readonly Card[], bundles: readonly Bundle[]): Island[] {
  const islands = new Map(
    cards.map((card): [Card, Island] => [card, { cards: [card], bundles: [], width: 0, height: 0 }]),
  );
  for (const bundle of bundles) {
    const [kept, joined] = [bundle.from, bundle.to].map((card) => islands.get(card) as Island);
    kept.bundles.push(bundle);
    if (kept === joined) continue;
    kept.cards.push(...joined.cards);
    kept.bundles.push(...joined.bundles);
    for (const card of joined.cards) islands.set(card, kept);
  }
  return [...new Set(islands.values())];
}

/** Runs downwards or to the right, whichever fits the room better. */
function place(island: Island, aspect: number): Island {
  const { cards, bundles } = island;
  const nameOf = (card: Card): string => String(cards.indexOf(card));
  const [{ graph, rankdir, width, height }] = (['TB', 'LR'] as const)
    .map((rankdir) => {
      const graph = new graphlib.Graph().setGraph({
        rankdir,
        nodesep: rankdir === 'TB' ? 40 : 12,
        edgesep: 8,
        ranksep: rankdir === 'TB' ? 56 : 76,
      });
      for (const card of cards) graph.setNode(nameOf(card), { width: card.width, height: card.height });
      for (const { from, to } of bundles) graph.setEdge(nameOf(from), nameOf(to), {});
      layout(graph);
      return { graph, rankdir, width: graph.graph().width as number, height: graph.graph().height as number };
    })
    .sort((a, b) => Math.max(a.width, a.height * aspect) - Math.max(b.width, b.height * aspect));
  for (const card of cards) {
    const { x, y } = graph.node(nameOf(card));
    Object.assign(card, { x: x - card.width / 2, y: y - card.height / 2 });
  }
  for (const bundle of bundles) bundle.points = graph.edge(nameOf(bundle.from), nameOf(bundle.to)).points;
  routeInLanes(cards, bundles, rankdir === 'LR' ? 'x' : 'y');
  return Object.assign(island, { width, height });
}

/** Sets the islands on shelves, the tallest first. Gives the size of the whole. */
function pack(islands: Island[], aspect: number): { width: number; height: number } {
  const margin = GAP + 12;
  const area = islands.reduce((sum, { width, height }) => sum + (width + margin) * (height + GAP), 0);
  const shelf = Math.max(Math.sqrt(area * aspect) * 1.15, ...islands.map(({ width }) => width));
  const whole = { width: 0, height: 0 };
  let [x, y] = [0, 0];
  for (const { cards, bundles, width, height } of islands.sort((a, b) => b.height - a.height)) {
    if (x > 0 && x + width > shelf) [x, y] = [0, whole.height];
    for (const point of [...cards, ...bundles.flatMap(({ points }) => points)])
      Object.assign(point, { x: point.x + x + margin, y: point.y + y + GAP });
    x += width + margin;
    whole.width = Math.max(whole.width, x);
    whole.height = Math.max(whole.height, y + height + GAP);
  }
  return { width: whole.width + margin, height: whole.height + GAP };
}
