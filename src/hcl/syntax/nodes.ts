/** The syntax tree. `at` is the offset that a failure of the node points to. */
import type { HclValue } from '../values/value.js';

export type Operator = '||' | '&&' | '==' | '!=' | '<' | '<=' | '>' | '>=' | '+' | '-' | '*' | '/' | '%';

/** `.name`, `[key]`, or a splat, whose own steps apply to each item. */
export type Step = { readonly at: number } & (
  | { readonly kind: 'attribute'; readonly name: string }
  | { readonly kind: 'index'; readonly key: Node }
  | { readonly kind: 'splat'; readonly steps: readonly Step[] }
);

/** `for key, item in collection` */
export interface Loop {
  readonly keyName?: string;
  readonly itemName: string;
  readonly collection: Node;
}

interface Choice {
  readonly test: Node;
  readonly yes: Node;
  readonly no: Node;
}

export type Node = { readonly at: number } & (
  | { readonly kind: 'literal'; readonly value: HclValue }
  /** A template's own text. */
  | { readonly kind: 'text'; readonly value: string }
  | { readonly kind: 'variable'; readonly name: string }
  | { readonly kind: 'parentheses'; readonly inner: Node }
  | { readonly kind: 'traversal'; readonly source: Node; readonly steps: readonly Step[] }
  | {
      readonly kind: 'call';
      readonly name: string;
      readonly args: readonly Node[];
      readonly expandsLast: boolean;
    }
  | { readonly kind: 'unary'; readonly operator: '-' | '!'; readonly operand: Node }
  | { readonly kind: 'binary'; readonly operator: Operator; readonly left: Node; readonly right: Node }
  | ({ readonly kind: 'conditional' } & Choice)
  | { readonly kind: 'tuple'; readonly items: readonly Node[] }
  | { readonly kind: 'object'; readonly entries: readonly (readonly [key: Node, value: Node])[] }
  /** With a `key` it makes an object. */
  | {
      readonly kind: 'for';
      readonly loop: Loop;
      readonly key?: Node;
      readonly value: Node;
      readonly grouped: boolean;
      readonly test?: Node;
    }
  | { readonly kind: 'template'; readonly parts: readonly Node[] }
  | ({ readonly kind: 'ifDirective' } & Choice)
  | { readonly kind: 'forDirective'; readonly loop: Loop; readonly body: Node }
);

export type NodeOf<Kind extends Node['kind']> = Extract<Node, { kind: Kind }>;

/** Whether the template spells the value out. */
export function isWritten(node: Node): node is NodeOf<'literal' | 'text'> {
  return node.kind === 'literal' || node.kind === 'text';
}
