/** Where the quick reader found each node. It may still give up, so an Observer is told only at the end. */
import type { Extent } from '../base/lines.js';
import type { Dict } from '../semantics/values/dict.js';
import type { Value } from '../semantics/values/object.js';
import type { Observer } from './construct.js';

interface Scalar extends Extent {
  readonly value: Value;
  readonly plain: boolean;
  isKey: boolean;
}

interface Collection extends Extent {
  readonly value: Dict | Value[];
  /** A mapping's keys and values alternate. */
  readonly children: readonly (Scalar | Collection)[];
}

/** The extents are those that compose.ts gives. */
export class Layout {
  /** Each after those that it holds. */
  private readonly nodes: (Scalar | Collection)[] = [];
  /** Those whose collection is not complete yet. */
  private readonly loose: (Scalar | Collection)[] = [];
  /** The end of the last node that is not empty, with its closing quote or bracket. */
  private closed = 0;

  /** `start` and `end` leave out any quotes. */
  scalar(value: Value, start: number, end: number, style: 'plain' | 'quoted' | 'block' | 'empty'): void {
    if (style !== 'empty') this.closed = style === 'quoted' ? end + 1 : end;
    this.add({ value, start, end, plain: style === 'plain' || style === 'empty', isKey: false });
  }

  /** It holds the last `count` nodes. Only one in brackets has an `end` of its own. */
  collection(value: Dict | Value[], count: number, start: number, end = this.closed): void {
    this.closed = end;
    const children = this.loose.splice(this.loose.length - count, count);
    if (!Array.isArray(value)) for (let at = 0; at < count; at += 2) (children[at] as Scalar).isKey = true;
    this.add({ value, start, end, children });
  }

  tell(observer: Observer): void {
    for (const node of this.nodes) {
      if (!('children' in node)) {
        observer.scalar(node.value, node.start, node.end, node.plain, node.isKey);
        continue;
      }
      const { value, children } = node;
      if (Array.isArray(value)) {
        for (const [index, item] of children.entries()) observer.entry(value, index, item, item);
      } else {
        for (let at = 0; at < children.length; at += 2)
          observer.entry(value, children[at].value, children[at], children[at + 1]);
      }
    }
  }

  private add(node: Scalar | Collection): void {
    this.nodes.push(node);
    this.loose.push(node);
  }
}
