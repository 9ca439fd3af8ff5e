import { detached } from './detached.js';
import type { Inputs, Read, Seen } from './inputs.js';
import type { Recording } from './recording.js';

/** Past so many values for one read, such as a host's name, the one that was used longest ago goes. */
const MOST_BRANCHES = 64;
/** A read that has given so many values tells minions apart, and not only kinds of minion. */
const MANY_BRANCHES = 8;
/** Such a read gets room for so many more values each time that it serves a result. In a fleet's one run it never does. */
const ROOM_PER_USE = 4;
/** Of the results that would push others out, one in so many is kept: at first, and if none is used again. */
const KEPT_WHEN_FULL = { first: 32, last: 256 };
/** After so many misses in a row, only one search in so many is made. */
const HOPELESS = { after: 16, searchEvery: 8 };
/** Bytes, roughly, for a step's own objects. */
const STEP_SIZE = 160;

/** A read that is due, and for each value that it has given, what came next. */
class Step<T> {
  /** Most reads only ever give one value, and need no Map. */
  others: Map<Seen, Node<T>> | undefined = undefined;

  constructor(
    readonly read: Read,
    readonly seen: Seen,
    public next: Node<T>,
  ) {}
}

interface Leaf<T> {
  readonly result: T;
  readonly size: number;
}

type Node<T> = Step<T> | Leaf<T>;

/**
 * The results of one piece of work, by what it read. Work that has seen the same values so far makes the same read
 * next. So the recordings form a tree, and finding a result takes each read once, however many are kept.
 */
export class Variants<T> {
  /** Bytes, roughly. */
  size = 0;
  /** The misses for which there was no room, since a full read last served a result. */
  private turnedAway = 0;
  private missesInARow = 0;
  /** The most values that any read of the last `find` has given so far. */
  private widest = 0;
  /** How many values a read may give. */
  private room = MANY_BRANCHES;
  private root: Node<T> | undefined = undefined;

  /** Whether the last `find` made a read that tells minions apart. */
  get wasPersonal(): boolean {
    return this.widest >= MANY_BRANCHES;
  }

  /** Whether it made a read that has no room for another value. */
  get wasFull(): boolean {
    return this.widest >= this.room;
  }

  /** Whether to keep the result of a miss for which there is no room. A fleet's would be gone before their next use. */
  takesAnother(): boolean {
    const { first, last } = KEPT_WHEN_FULL;
    return ++this.turnedAway % (this.turnedAway <= last ? first : last) === 0;
  }

  /** Whether to take the next search for a miss. Work that reads the host's name would otherwise pay for one with each host. */
  skipsSearch(): boolean {
    return ++this.missesInARow > HOPELESS.after && this.missesInARow % HOPELESS.searchEvery !== 0;
  }

  find(inputs: Inputs): T | undefined {
    let node = this.root;
    let widest = 0;
    while (node instanceof Step) {
      const seen = inputs.seen(inputs.observe(node.read), node.read.look);
      const { others } = node;
      if (others && others.size > widest) widest = others.size;
      if (seen === node.seen) node = node.next;
      else {
        node = others?.get(seen);
        const isFull = others && others.size >= MOST_BRANCHES;
        if (node && isFull && others.delete(seen)) others.set(detached(seen), node);
      }
    }
    this.widest = widest;
    if (node) this.missesInARow = 0;
    if (node && this.wasFull) this.turnedAway %= KEPT_WHEN_FULL.first;
    if (node && this.wasPersonal) this.room = Math.min(MOST_BRANCHES, this.room + ROOM_PER_USE);
    return inputs.comparable ? node?.result : undefined;
  }

  /** `size` is that of `result`, in bytes. */
  add({ reads, seen }: Recording, result: T, size: number): void {
    const restFrom = (start: number): Node<T> => {
      let node: Node<T> = { result, size };
      for (let i = reads.length - 1; i >= start; i--) {
        const { from, look, key } = reads[i];
        node = new Step({ from, look, key: detached(key) }, detached(seen[i]), node);
      }
      this.size += sizeOf(node);
      return node;
    };
    const replaced = (node: Node<T> | undefined, start: number): Node<T> => {
      if (node) this.size -= sizeOf(node);
      return restFrom(start);
    };
    const continues = (node: Node<T> | undefined, at: number): node is Step<T> =>
      node instanceof Step && at < reads.length && isSame(node.read, reads[at]);

    let step = this.root;
    if (!continues(step, 0)) this.root = replaced(step, 0);
    else {
      for (let at = 0; ; at++) {
        const isFirst: boolean = seen[at] === step.seen;
        const next: Node<T> | undefined = isFirst ? step.next : step.others?.get(seen[at]);
        if (continues(next, at + 1)) {
          step = next;
          continue;
        }
        if (isFirst) step.next = replaced(next, at + 1);
        else this.branch(step, detached(seen[at]), replaced(next, at + 1));
        return;
      }
    }
  }

  private branch(step: Step<T>, seen: Seen, node: Node<T>): void {
    step.others ??= new Map();
    if (!step.others.has(seen)) this.size += lengthOf(seen);
    step.others.set(seen, node);
    if (step.others.size <= MOST_BRANCHES) return;
    const [[oldest, dropped]] = step.others;
    step.others.delete(oldest);
    this.size -= lengthOf(oldest) + sizeOf(dropped);
  }
}

function isSame(a: Read, b: Read): boolean {
  return a.from === b.from && a.look === b.look && a.key === b.key;
}

function lengthOf(seen: Seen): number {
  return typeof seen === 'string' ? 2 * seen.length : 0;
}

function sizeOf<T>(start: Node<T>): number {
  let size = 0;
  const waiting = [start];
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    if (!(node instanceof Step)) size += node.size;
    else {
      size += STEP_SIZE + lengthOf(node.seen);
      waiting.push(node.next);
      for (const [seen, other] of node.others ?? []) {
        size += lengthOf(seen);
        waiting.push(other);
      }
    }
  }
  return size;
}
