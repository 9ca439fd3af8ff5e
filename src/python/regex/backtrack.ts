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
  const attempt = new Attempt(text);
  let whole: string | undefined;
  const finish = (end: number): boolean => {
    whole = text.slice(start, end);
    return accept(end);
  };
  if (!attempt.match(tree.root, start, finish, false)) return undefined;
  return [whole, ...Array.from({ length: tree.groupCount }, (_, index) => attempt.group(index + 1))];
}

/**
 * After a dead end CPython 3.10 drops the marks of higher groups, but only loops bring back marks that were
 * overwritten, and a negative lookaround undoes nothing. Results show that, so it is the same here.
 */
class Attempt {
  /** Where each group starts and ends, up to the highest mark that is set. */
  private marks: (number | undefined)[] = [];

  constructor(private readonly text: string) {}

  group(index: number): string | undefined {
    const [start, end] = this.marks.slice(index * 2 - 2);
    return start === undefined || end === undefined ? undefined : this.text.slice(start, end);
  }

  match(node: Node, at: number, rest: Rest, inLoop: boolean): boolean {
    spend(1);
    switch (node.kind) {
      case 'character':
      case 'anchor': {
        const end = this.leafEnd(node, at);
        return end >= 0 && rest(end);
      }
      case 'sequence':
        return this.sequence(node.items, 0, at, rest, inLoop);
      case 'choice':
        if (node.items.length === 1) return this.match(node.items[0], at, rest, inLoop);
        return node.items.some((item) => this.undoable(inLoop, () => this.match(item, at, rest, inLoop)));
      case 'condition':
        return this.match(node.items[this.referred(node.index) === undefined ? 1 : 0], at, rest, inLoop);
      case 'group': {
        this.marks[node.index * 2 - 2] = at;
        const close = (end: number): boolean => {
          this.marks[node.index * 2 - 1] = end;
          return rest(end);
        };
        return this.match(node.body, at, close, inLoop);
      }
      case 'look': {
        const start = node.behind ? this.stepBack(at, widthOf(node.body)[0]) : at;
        return (start >= 0 && this.match(node.body, start, () => true, inLoop)) !== node.negated && rest(at);
      }
      case 'reference': {
        const end = this.referenceEnd(this.referred(node.index), at, node.flags);
        return end >= 0 && rest(end);
      }
      case 'repeat':
        return isOneCharacter(node.body) ? this.run(node, at, rest) : this.loop(node, 0, -1, at, rest);
    }
  }

  /** A group that has opened again, past its old end, counts as unset. */
  private referred(index: number): string | undefined {
    const [start = 0, end = 0] = this.marks.slice(index * 2 - 2);
    return end < start ? undefined : this.group(index);
  }

  /** Tries one way. `fully` brings back overwritten marks too, except for a lone first one. */
  private undoable(fully: boolean, way: () => boolean): boolean {
    const count = this.marks.length;
    const saved = fully && count > 1 ? this.marks.slice() : undefined;
    if (way()) return true;
    if (saved) this.marks = saved;
    else this.marks.length = count;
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

  private sequence(items: readonly Node[], index: number, at: number, rest: Rest, inLoop: boolean): boolean {
    if (index === items.length) return rest(at);
    return this.match(items[index], at, (end) => this.sequence(items, index + 1, end, rest, inLoop), inLoop);
  }

  /** A repeat of one character, without a call on the stack for each. */
  private run({ min, max, lazy, body }: Repeat, start: number, rest: Rest): boolean {
    const stopAt = (end: number): boolean => this.undoable(false, () => rest(end));
    const ends: number[] = [];
    for (let at = start, count = 0; count <= max; at += stride(this.text, at), count++) {
      const more = this.match(body, at, () => true, false);
      if (count >= min && !lazy) ends.push(at);
      else if (count >= min && (more ? stopAt(at) : rest(at))) return true;
      if (!more) break;
    }
    return ends.findLast(stopAt) !== undefined;
  }

  /** Python allows one round that matches nothing, and then no more. */
  private loop(node: Repeat, count: number, lastStart: number, at: number, rest: Rest): boolean {
    const round = (start: number): boolean =>
      this.match(node.body, at, (end) => this.loop(node, count + 1, start, end, rest), true);
    if (count < node.min) return round(lastStart);
    const mayGoOn = count < node.max && at !== lastStart;
    if (node.lazy) return this.undoable(false, () => rest(at)) || (mayGoOn && round(at));
    return (mayGoOn && this.undoable(true, () => round(at))) || rest(at);
  }
}

function isOneCharacter(node: Node): boolean {
  if (node.kind === 'choice') return node.items.every(isOneCharacter);
  return node.kind === 'sequence'
    ? node.items.length === 1 && isOneCharacter(node.items[0])
    : node.kind === 'character';
}
