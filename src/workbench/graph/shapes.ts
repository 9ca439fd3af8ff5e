import type { GraphEdge, GraphNode } from '../../client/index.js';

export const HEAD = 30;
export const ROW = 22;
/** The width of a character of the labels, which are monospaced. */
export const LETTER = 7.25;

export interface Point {
  x: number;
  y: number;
}

export interface Box extends Point {
  width: number;
  height: number;
}

/** An SLS, an imported file, or something that is missing. */
export interface Card extends Box {
  readonly node: GraphNode;
  /** All its states, and those that it shows, each placed from the card's corner. */
  readonly states: readonly GraphNode[];
  readonly rows: readonly (Box & { readonly node: GraphNode })[];
}

/** All the edges from one card to another. */
export interface Bundle {
  readonly from: Card;
  readonly to: Card;
  readonly edges: GraphEdge[];
  /** Its start, and then the three points of each cubic curve. */
  points: Point[];
}
