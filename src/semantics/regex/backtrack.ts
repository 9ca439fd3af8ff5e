/** Matches by Python's own rules, for the few patterns and positions where JavaScript's engine would differ. */
import { checkSize, spend } from '../../base/limits.js';
import { codePoints } from '../text/strings.js';
import { lowerCase } from './characters.js';
import { IGNORECASE, type Node, type Repeat, type Tree, widthOf } from './tree.js';

/** A verdict, or the work that comes next. Handing that back keeps a long match off the call stack. */
type Step = boolean | (() => Step);

/** Matches the rest of the pattern from a position. */
type Rest = (at: number) => Step;

/** What one way back counts for against the size limit, beside the marks that it keeps. */
const RETREAT_SIZE = 128;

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
  accept: (end: number) => boolean,
): (string | undefined)[] | undefined {
  const attempt = new Attempt(text);
  let whole: string | undefined;
  const finish = (end: number): boolean => {
    whole = text.slice(start, end);
    return accept(end);
  };
  if (!attempt.matches(tree.root, start, finish, false)) return undefined;
  return [whole, ...Array.from({ length: tree.groupCount }, (_, index) => attempt.group(index + 1))];
}

/**
 * One try at a match. A mark is the start or the end of a group. When CPython 3.10 backs out of a dead end, it
 * drops the marks of later groups. It restores an overwritten mark only in a loop, and a negative lookaround
 * restores nothing. That shows in the groups of a match, so we do the same.
 */
class Attempt {
  /** Where each group starts and ends, up to the highest mark that is set. */
  private marks: (number | undefined)[] = [];
  /** Where to go on after a dead end, the latest last. */
  private readonly retreats: (() => Step)[] = [];

  constructor(private readonly text: string) {}

  group(index: number): string | undefined {
    const [start, end] = this.marks.slice(index * 2 - 2);
    return start === undefined || end === undefined ? undefined : this.text.slice(start, end);
  }

  /** Runs a match to its verdict. Nothing that fails later goes back into it. */
  matches(node: Node, at: number, rest: Rest, inLoop: boolean): boolean {
    const { retreats } = this;
    const outer = retreats.length;
    let step = this.match(node, at, rest, inLoop);
    while (step !== true) {
      if (step !== false) step = step();
      else if (retreats.length > outer) step = retreats.pop() as Step;
      else return false;
    }
    retreats.length = outer;
    return true;
  }

  private match(node: Node, at: number, rest: Rest, inLoop: boolean): Step {
    spend(1);
    switch (node.kind) {
      case 'character':
      case 'anchor': {
        const end = this.leafEnd(node, at);
        return end >= 0 && (() => rest(end));
      }
      case 'sequence':
        return this.sequence(node.items, 0, at, rest, inLoop);
      case 'choice':
        if (node.items.length === 1) return this.match(node.items[0], at, rest, inLoop);
        return this.firstOf(node.items, inLoop, (item) => this.match(item, at, rest, inLoop));
      case 'condition':
        return this.match(node.items[this.referred(node.index) === undefined ? 1 : 0], at, rest, inLoop);
      case 'group': {
        this.marks[node.index * 2 - 2] = at;
        const close = (end: number): Step => {
          this.marks[node.index * 2 - 1] = end;
          return rest(end);
        };
        return this.match(node.body, at, close, inLoop);
      }
      case 'look': {
        const start = node.behind ? this.stepBack(at, widthOf(node.body)[0]) : at;
        return (
          (start >= 0 && this.matches(node.body, start, () => true, inLoop)) !== node.negated && rest(at)
        );
      }
      case 'reference': {
        const end = this.referenceEnd(this.referred(node.index), at, node.flags);
        return end >= 0 && rest(end);
      }
      case 'repeat':
        if (!isOneCharacter(node.body)) return this.loop(node, 0, -1, at, rest);
        return node.lazy ? this.lazyRun(node, 0, at, rest) : this.greedyRun(node, at, rest);
    }
  }

  /** A group that has opened again, past its old end, counts as unset. */
  private referred(index: number): string | undefined {
    const [start = 0, end = 0] = this.marks.slice(index * 2 - 2);
    return end < start ? undefined : this.group(index);
  }

  /** Tries `way`, and after a dead end `otherwise`. With `fully`, overwritten marks are restored too, if more than one is set. */
  private either(fully: boolean, way: () => Step, otherwise: () => Step): Step {
    const count = this.marks.length;
    const saved = fully && count > 1 ? this.marks.slice() : undefined;
    this.retreats.push(() => {
      if (saved) this.marks = saved;
      else this.marks.length = count;
      return otherwise;
    });
    checkSize(this.retreats.length * (RETREAT_SIZE + count));
    return way;
  }

  private firstOf<Option>(options: readonly Option[], fully: boolean, way: (option: Option) => Step): Step {
    const from = (index: number): Step =>
      index < options.length &&
      this.either(
        fully,
        () => way(options[index]),
        () => from(index + 1),
      );
    return from(0);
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

  private sequence(items: readonly Node[], index: number, at: number, rest: Rest, inLoop: boolean): Step {
    if (index === items.length) return rest(at);
    return () =>
      this.match(items[index], at, (end) => this.sequence(items, index + 1, end, rest, inLoop), inLoop);
  }

  private hasCharacter(body: Node, at: number): boolean {
    return this.matches(body, at, () => true, false);
  }

  /** A repeat of one character is no loop to CPython, and so brings back no overwritten marks. */
  private greedyRun({ min, max, body }: Repeat, start: number, rest: Rest): Step {
    const ends: number[] = [];
    for (let at = start, count = 0; count <= max; at += stride(this.text, at), count++) {
      if (count >= min) ends.push(at);
      if (!this.hasCharacter(body, at)) break;
    }
    return this.firstOf(ends.reverse(), false, rest);
  }

  private lazyRun(node: Repeat, count: number, at: number, rest: Rest): Step {
    if (!this.hasCharacter(node.body, at)) return count >= node.min && rest(at);
    const longer = (): Step =>
      count < node.max && this.lazyRun(node, count + 1, at + stride(this.text, at), rest);
    return count < node.min ? longer : this.either(false, () => rest(at), longer);
  }

  /** Python allows one round that matches nothing, and then no more. */
  private loop(node: Repeat, count: number, lastStart: number, at: number, rest: Rest): Step {
    const round = (start: number): Step =>
      this.match(node.body, at, (end) => this.loop(node, count + 1, start, end, rest), true);
    if (count < node.min) return () => round(lastStart);
    const mayGoOn = count < node.max && at !== lastStart;
    const leave = (): Step => rest(at);
    const goOn = (): Step => mayGoOn && round(at);
    if (node.lazy) return this.either(false, leave, goOn);
    return mayGoOn ? this.either(true, goOn, leave) : leave;
  }
}

function isOneCharacter(node: Node): boolean {
  if (node.kind === 'choice') return node.items.every(isOneCharacter);
  return node.kind === 'sequence'
    ? node.items.length === 1 && isOneCharacter(node.items[0])
    : node.kind === 'character';
}
