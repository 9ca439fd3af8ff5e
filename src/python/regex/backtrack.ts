/** Matches by Python's own rules, for the few patterns and positions where JavaScript's engine would differ. */
import { spend } from '../limits.js';
import { codePoints } from '../text.js';
import { lowerCase } from './characters.js';
import { IGNORECASE, type Node, type Repeat, type Tree, widthOf } from './tree.js';

/** Whether the rest of the pattern matches from a position. */
type Rest = (at: number) => boolean;

const leaves = new WeakMap<Node, RegExp>();

/** How many UTF-16 units the character at `at` takes. */
export function stride(text: string, at: number): number {
  return (text.codePointAt(at) ?? 0) > 0xffff ? 2 : 1;
}

/** The text of the match that starts at `start` and whose end passes `accept`, then that of each group. */
export function backtrack(
  tree: Tree,
  text: string,
  start: number,
  accept: Rest,
): (string | undefined)[] | undefined {
  const attempt = new Attempt(text, tree.groupCount);
  return attempt.match({ kind: 'group', index: 0, body: tree.root }, start, accept)
    ? attempt.groups
    : undefined;
}

class Attempt {
  groups: (string | undefined)[];

  constructor(
    private readonly text: string,
    groupCount: number,
  ) {
    this.groups = new Array(groupCount + 1).fill(undefined);
  }

  /** Leaves the groups as they were if it fails. */
  match(node: Node, at: number, rest: Rest): boolean {
    spend(1);
    switch (node.kind) {
      case 'character':
      case 'anchor': {
        const end = this.leafEnd(node, at);
        return end >= 0 && rest(end);
      }
      case 'sequence':
        return this.sequence(node.items, 0, at, rest);
      case 'choice':
        return node.items.some((item) => this.match(item, at, rest));
      case 'condition':
        return this.match(node.items[this.groups[node.index] === undefined ? 1 : 0], at, rest);
      case 'group':
        return this.match(node.body, at, (end) => {
          const before = this.groups;
          this.groups = before.with(node.index, this.text.slice(at, end));
          return rest(end) || this.restore(before);
        });
      case 'look': {
        const before = this.groups;
        const start = node.behind ? this.stepBack(at, widthOf(node.body)[0]) : at;
        const found = start >= 0 && this.match(node.body, start, () => true);
        return (found !== node.negated && rest(at)) || this.restore(before);
      }
      case 'reference': {
        const end = this.referenceEnd(this.groups[node.index], at, node.flags);
        return end >= 0 && rest(end);
      }
      case 'repeat':
        return node.body.kind === 'character'
          ? this.run(node, node.body, at, rest)
          : this.loop(node, 0, -1, at, rest);
    }
  }

  private restore(groups: (string | undefined)[]): false {
    this.groups = groups;
    return false;
  }

  /** Where a character or an anchor ends, or -1. */
  private leafEnd(leaf: Node & { source: string }, at: number): number {
    const regex = leaves.get(leaf) ?? new RegExp(leaf.source, 'uy');
    leaves.set(leaf, regex);
    regex.lastIndex = at;
    return regex.test(this.text) ? regex.lastIndex : -1;
  }

  private stepBack(from: number, count: number): number {
    let at = from;
    for (let left = count; left > 0 && at >= 0; left--) at -= stride(this.text, at - 2);
    return at;
  }

  private referenceEnd(wanted: string | undefined, at: number, flags: number): number {
    if (wanted === undefined) return -1;
    spend(wanted.length >> 4);
    const fold = (text: string): string =>
      flags & IGNORECASE
        ? codePoints(text)
            .map((character) => lowerCase(character, flags))
            .join('')
        : text;
    return fold(this.text.slice(at, at + wanted.length)) === fold(wanted) ? at + wanted.length : -1;
  }

  private sequence(items: readonly Node[], index: number, at: number, rest: Rest): boolean {
    if (index === items.length) return rest(at);
    return this.match(items[index], at, (end) => this.sequence(items, index + 1, end, rest));
  }

  /** A repeat of one character, without a call on the stack for each. */
  private run(
    { min, max, lazy }: Repeat,
    leaf: Node & { source: string },
    start: number,
    rest: Rest,
  ): boolean {
    const ends: number[] = [];
    for (let at = start, count = 0; at >= 0 && count <= max; at = this.leafEnd(leaf, at), count++) {
      spend(1);
      if (count < min) continue;
      if (!lazy) ends.push(at);
      else if (rest(at)) return true;
    }
    return ends.findLast(rest) !== undefined;
  }

  /** Python allows one round that matches nothing, and then no more. */
  private loop(node: Repeat, count: number, lastStart: number, at: number, rest: Rest): boolean {
    const round = (start: number): boolean =>
      this.match(node.body, at, (end) => this.loop(node, count + 1, start, end, rest));
    if (count < node.min) return round(lastStart);
    if (count >= node.max || at === lastStart) return rest(at);
    return node.lazy ? rest(at) || round(at) : round(at) || rest(at);
  }
}
