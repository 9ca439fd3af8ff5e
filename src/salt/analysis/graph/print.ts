/** A graph in the languages of Graphviz and of Mermaid. Each SLS is a box that holds its own node and its states. */
import { Fault } from '../../../base/fault.js';
import { type Message, say, term } from '../../../base/message.js';
import type { Graph, GraphEdge, GraphNode } from './build.js';
import { foldStates } from './fold.js';

const RED = '#d1242f';

/** What one language writes for each part. Nodes are named `n0`, `n1` and so on, so that no ID needs escaping. */
interface Language {
  readonly head: readonly string[];
  readonly foot: readonly string[];
  node(name: string, node: GraphNode): string;
  box(name: string, lines: readonly string[]): string[];
  edge(from: string, to: string, edge: GraphEdge, index: number): string[];
}

function isFaulty({ kind, failed, cycle }: GraphNode): boolean {
  return kind === 'missing' || Boolean(failed || cycle);
}

function captionOf({ kind, label, function: fun, failed }: GraphNode): string[] {
  const note = fun ?? (failed ? '(fails)' : kind === 'missing' && '(missing)');
  return [label, note].flatMap((line) => (line ? line.replace(/\p{Cc}/gu, ' ') : []));
}

function edgeCaption({ kind, cycle }: GraphEdge): string {
  return cycle ? `${kind} (cycle)` : kind;
}

const isBetweenFiles = ({ kind }: GraphEdge): boolean => kind === 'include' || kind === 'import';

const DOT_SHAPES = { sls: 'folder', file: 'note', state: 'box', missing: 'plaintext' };
const DOT_RED = `, color="${RED}", fontcolor="${RED}"`;

const dot: Language = {
  head: [
    'digraph states {',
    '  rankdir=LR;',
    '  node [fontname="sans-serif", fontsize=11];',
    '  edge [fontname="sans-serif", fontsize=9];',
  ],
  foot: ['}'],
  node(name, node) {
    const lines = captionOf(node).map((line) => line.replace(/["\\]/g, '\\$&').replaceAll('&', '&amp;'));
    return `${name} [label="${lines.join('\\n')}", shape=${DOT_SHAPES[node.kind]}${isFaulty(node) ? DOT_RED : ''}];`;
  },
  box: (name, lines) => [`subgraph cluster_${name} {`, '  color=gray;', ...lines, '}'],
  edge: (from, to, edge) => [
    `${from} -> ${to} [label="${edgeCaption(edge)}"${isBetweenFiles(edge) ? ', style=dashed' : ''}${edge.cycle ? DOT_RED : ''}];`,
  ],
};

const MERMAID_SHAPES = { sls: ['[[', ']]'], file: ['[/', '/]'], state: ['(', ')'], missing: ['{{', '}}'] };

/** Mermaid looks for these also inside quotes, so the first character of each is written as its number. */
const MERMAID_SYNTAX = new RegExp(
  [
    // Quotes, entities, formulas, comments and HTML, and the marks by which Mermaid hides entities from its parser.
    /["#$%&<>\\`\ufb02¶]/,
    // Statements, and icons.
    /d(?=irection\s)|s(?=tyle)|c(?=lassDef)|:(?=fa-)/,
    // Markdown's emphasis, links and lists.
    /[*~[]|\b_|_\b|:(?=\/\/)|w(?=ww\.)|^[-+](?= )|(?<=^\d+)[.)](?= )/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'g',
);

const mermaid: Language = {
  head: ['flowchart LR', `  classDef faulty stroke:${RED},color:${RED}`],
  foot: [],
  node(name, node) {
    const [open, close] = MERMAID_SHAPES[node.kind];
    const lines = captionOf(node).map((line) =>
      line.replace(MERMAID_SYNTAX, (char) => `#${char.charCodeAt(0)};`),
    );
    return `${name}${open}"${lines.join('<br>') || ' '}"${close}${isFaulty(node) ? ':::faulty' : ''}`;
  },
  box: (name, lines) => [`subgraph box_${name} [" "]`, ...lines, 'end'],
  edge: (from, to, edge, index) => [
    `${from} ${isBetweenFiles(edge) ? '-.->' : '-->'}|"${edgeCaption(edge)}"| ${to}`,
    ...(edge.cycle ? [`linkStyle ${index} stroke:${RED}`] : []),
  ],
};

export const GRAPH_FORMATS = ['dot', 'mermaid'] as const;

/** The defaults of Mermaid's `maxEdges` and `maxTextSize` up to its version 11. A diagram cannot raise them. */
const MERMAID_EDGES = 500;
const MERMAID_CHARACTERS = 50_000;

/** A graph that is too large for Mermaid shows only its files, and `onFolded` is told. If it is still too large, that is a `limit`. */
export function printGraph(
  graph: Graph,
  format: (typeof GRAPH_FORMATS)[number],
  onFolded: (detail: Message) => void,
): string {
  if (format === 'dot') return print(graph, dot);
  const whole = mermaidIfFits(graph);
  if (whole) return whole;
  const limit = say`Mermaid draws at most ${term(MERMAID_EDGES)} edges and ${term(MERMAID_CHARACTERS)} characters`;
  const advice = say`name fewer SLS files, or use the format dot`;
  const folded = mermaidIfFits(foldStates(graph));
  if (!folded) throw new Fault('limit', say`${limit}, which even the files of this graph pass: ${advice}`);
  onFolded(say`${limit}, so each SLS stands for its states. To see them, ${advice}`);
  return folded;
}

function mermaidIfFits(graph: Graph): string | undefined {
  if (graph.edges.size > MERMAID_EDGES) return undefined;
  const text = print(graph, mermaid);
  return text.length > MERMAID_CHARACTERS ? undefined : text;
}

function print({ nodes, edges }: Graph, language: Language): string {
  const names = new Map([...nodes.keys()].map((id, index) => [id, `n${index}`]));
  const nameOf = (id: string): string => names.get(id) as string;
  const boxes = new Map<string, string[]>();
  for (const node of nodes.values()) {
    const box = node.group !== undefined && nodes.has(node.group) ? node.group : node.id;
    const line = language.node(nameOf(node.id), node);
    if (!boxes.get(box)?.push(line)) boxes.set(box, [line]);
  }
  const indented = (line: string): string => `  ${line}`;
  const body = [
    ...[...boxes].flatMap(([id, lines]) =>
      lines.length > 1 ? language.box(nameOf(id), lines.map(indented)) : lines,
    ),
    ...[...edges.values()].flatMap((edge, i) => language.edge(nameOf(edge.from), nameOf(edge.to), edge, i)),
  ];
  return `${[...language.head, ...body.map(indented), ...language.foot].join('\n')}\n`;
}
