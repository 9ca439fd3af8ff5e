/**
 * The mine of a whole inventory. A pillar may read the mine, and the mine comes from the pillars. A real fleet gets
 * there over several refreshes, and so do we: in each round, the pillars see the mine of the round before.
 */
import { LRUCache } from 'lru-cache';
import { spend } from '../../base/limits.js';
import { repr, str } from '../../semantics/operations/print.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import type { Inventory, ListedMinion } from '../files/inventory.js';
import { type Entry, MinionMine, type Visit } from './member.js';
import { PUBLISHED, type Selection, Targets } from './targets.js';

const MOST_ROUNDS = 4;
/** Entries in the results that one round keeps. One that is dropped is put together again, with no render. */
const MOST_KEPT = 200_000;

export interface Query {
  readonly target: Value;
  readonly type: string;
  readonly names: readonly Value[];
}

export interface Found extends Entry {
  readonly id: string;
  readonly name: Value;
  /** The ids that may read it. Absent: all. */
  readonly readers?: ReadonlySet<string>;
}

/** What a query finds, whoever asks. */
export interface Finds {
  /** Absent if we cannot tell whom the target means, or what an entry holds that all may read. */
  readonly found?: readonly Found[];
  readonly madeUp?: boolean;
  readonly impure?: boolean;
  /** Whether it found nothing, though its minions may have `mine_functions` in their config files. */
  readonly mayBeInConfig?: boolean;
}

export interface MineReader {
  read(query: Query): Finds;
}

/** Opens `minion`, whose own calls of the mine go to `mine`. */
export type Visitor = (minion: ListedMinion, mine: MineReader) => Visit;

/** Queries by their keys. */
type Reads = Map<string, Query>;

interface Gathered extends Finds {
  /** What the pillars behind it asked of the round before. */
  readonly reads: Reads;
  settled?: boolean;
}

function keyOf({ target, type, names }: Query): string {
  return repr([target, type, [...names]]);
}

/** As text, for comparing two rounds. */
function contentOf({ found }: Finds): string {
  const rows = found?.map(({ id, name, value, readers }) =>
    Dict.of({ id, name, value, readers: readers && [...readers] }),
  );
  return repr(rows ?? null);
}

class Round {
  private readonly mines = new Map<ListedMinion, { mine: MinionMine; reads: Reads }>();
  private readonly gathered = new LRUCache<string, Gathered>({
    maxSize: MOST_KEPT,
    sizeCalculation: ({ found = [], reads }) => 1 + found.length + reads.size,
  });
  private readonly selections = new LRUCache<string, Selection>({ max: 256 });
  private readonly targets: Targets;
  /** What the pillars that targets looked at have asked. */
  private readonly readsOfTargets: Reads = new Map();

  constructor(
    inventory: Inventory,
    private readonly visitor: Visitor,
    /** Absent: the mine was empty. */
    private readonly before: Round | undefined,
  ) {
    this.targets = new Targets(inventory, (minion) => visitor(minion, this.readerFor(this.readsOfTargets)));
  }

  /** Whether the pillars behind `query` would find in this round's mine just what they were shown. */
  isSettled(query: Query): boolean {
    const gathered = this.gather(query);
    if (gathered.settled !== undefined) return gathered.settled;
    const pending = new Map(gathered.reads);
    for (const read of pending.values()) {
      const now = this.gather(read);
      if (now.settled === false || contentOf(now) !== contentOf(this.shown(read))) {
        gathered.settled = false;
        return false;
      }
      if (!now.settled) for (const [key, further] of now.reads) pending.set(key, further);
    }
    for (const read of pending.values()) this.gather(read).settled = true;
    gathered.settled = true;
    return true;
  }

  /** Whether what a pillar was shown for `read` is final. */
  agrees(read: Query): boolean {
    return contentOf(this.gather(read)) === contentOf(this.shown(read)) && this.isSettled(read);
  }

  gather(query: Query): Gathered {
    const key = keyOf(query);
    const gathered = this.gathered.get(key) ?? this.gatherAfresh(query);
    this.gathered.set(key, gathered);
    return gathered;
  }

  select(target: Value, type: string, reads: Reads = new Map()): Selection {
    const key = repr([target, type]);
    const selection = this.selections.get(key) ?? this.targets.select(target, type);
    this.selections.set(key, selection);
    if (selection.readsPillar) for (const [name, read] of this.readsOfTargets) reads.set(name, read);
    return selection;
  }

  private gatherAfresh({ target, type, names }: Query): Gathered {
    const reads: Reads = new Map();
    const { minions, doubt, madeUp = false } = this.select(target, type, reads);
    if (doubt !== undefined) return { reads };
    const found: Found[] = [];
    const used: MinionMine[] = [];
    const readerSets = new Map<Selection, Set<string>>();
    for (const minion of minions) {
      const { mine, reads: own } = this.mineOf(minion);
      spend(names.length + own.size);
      for (const [key, read] of own) reads.set(key, read);
      for (const name of names) {
        const entry = mine.entry(name);
        if (!entry) continue;
        // No asker can be told the whole, so the other minions' pillars are not compiled.
        if (entry.value === undefined && !entry.allowed) return { reads };
        const allowed = entry.allowed && this.select(entry.allowed[0], str(entry.allowed[1]), reads);
        if (allowed?.doubt !== undefined) return { reads };
        if (allowed && !readerSets.has(allowed))
          readerSets.set(allowed, new Set(allowed.minions.map(({ id }) => id)));
        found.push({ ...entry, id: minion.id, name, readers: allowed && readerSets.get(allowed) });
        used.push(mine);
      }
    }
    return {
      found,
      reads,
      madeUp: madeUp || used.some((mine) => mine.madeUp),
      impure: used.some((mine) => !mine.repeatable),
      mayBeInConfig: found.length === 0 && minions.some((minion) => !this.mineOf(minion).mine.isRecorded),
    };
  }

  private mineOf(minion: ListedMinion): { mine: MinionMine; reads: Reads } {
    let known = this.mines.get(minion) ?? this.before?.independent(minion);
    if (!known) {
      const reads: Reads = new Map();
      known = { mine: new MinionMine(minion, this.visitor(minion, this.readerFor(reads))), reads };
    }
    this.mines.set(minion, known);
    return known;
  }

  /** A minion whose pillar does not read the mine is the same in every round. */
  private independent(minion: ListedMinion): { mine: MinionMine; reads: Reads } | undefined {
    const known = this.mineOf(minion);
    return known.reads.size === 0 ? known : undefined;
  }

  private shown(query: Query): Finds {
    return this.before?.gather(query) ?? { found: [] };
  }

  private readerFor(reads: Reads): MineReader {
    return {
      read: (query) => {
        reads.set(keyOf(query), query);
        return this.shown(query);
      },
    };
  }
}

export class Mine implements MineReader {
  private readonly rounds: Round[] = [];

  constructor(inventory: Inventory, visitor: Visitor) {
    while (this.rounds.length < MOST_ROUNDS)
      this.rounds.push(new Round(inventory, visitor, this.rounds.at(-1)));
  }

  read(query: Query): Finds {
    return this.rounds.find((round) => round.isSettled(query))?.gather(query) ?? {};
  }

  /** Whom a target on Salt's command line means. */
  select(target: Value): Selection {
    for (const round of this.rounds) {
      const asked: Reads = new Map();
      const selection = round.select(target, PUBLISHED, asked);
      if ([...asked.values()].every((read) => round.agrees(read))) return selection;
    }
    return { minions: [], doubt: 'the pillars that it reads keep changing with the mine' };
  }
}
