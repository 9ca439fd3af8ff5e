/** A parsed Python regex. Flags are settled while parsing, so each node means one thing. */

import type { Fault } from '../../base/fault.js';
import { say } from '../../base/message.js';
import { pyError } from '../values/exceptions.js';

export const IGNORECASE = 2;
export const MULTILINE = 8;
export const DOTALL = 16;
export const UNICODE = 32;
export const VERBOSE = 64;
export const ASCII = 256;

export type Node =
  /** One character, or a test of a position such as `$`, already in JavaScript's syntax. */
  | { readonly kind: 'character' | 'anchor'; readonly source: string }
  | { readonly kind: 'sequence' | 'choice'; readonly items: readonly Node[] }
  | { readonly kind: 'group'; readonly index: number; readonly body: Node }
  | { readonly kind: 'look'; readonly behind: boolean; readonly negated: boolean; readonly body: Node }
  | { readonly kind: 'reference'; readonly index: number; readonly flags: number; readonly width: Width }
  | { readonly kind: 'condition'; readonly index: number; readonly items: readonly [yes: Node, no: Node] }
  | Repeat;

export interface Repeat {
  readonly kind: 'repeat';
  readonly min: number;
  readonly max: number;
  readonly lazy: boolean;
  readonly body: Node;
}

export interface Tree {
  readonly root: Node;
  readonly groupCount: number;
  readonly names: ReadonlyMap<string, number>;
}

/** The fewest and the most characters that something can match. */
export type Width = readonly [least: number, most: number];

const widths = new WeakMap<Node, Width>();

export function widthOf(node: Node): Width {
  const width = widths.get(node) ?? measure(node);
  widths.set(node, width);
  return width;
}

function measure(node: Node): Width {
  switch (node.kind) {
    case 'character':
      return [1, 1];
    case 'anchor':
    case 'look':
      return [0, 0];
    case 'group':
      return widthOf(node.body);
    case 'reference':
      return node.width;
    case 'sequence':
      return node.items.map(widthOf).reduce((a, b) => [a[0] + b[0], a[1] + b[1]], [0, 0]);
    case 'choice':
    case 'condition':
      return node.items.map(widthOf).reduce((a, b) => [Math.min(a[0], b[0]), Math.max(a[1], b[1])]);
    case 'repeat': {
      const [least, most] = widthOf(node.body);
      return [least * node.min, most && node.max && most * node.max];
    }
  }
}

/** Python's `re.error`. */
export function regexError(detail: string): Fault {
  return pyError('error', say`bad regular expression: ${detail}`);
}
