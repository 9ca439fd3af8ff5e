/** Which minions of the inventory a target means, as the master's `CkMinions` decides it. */

import { LRUCache } from 'lru-cache';
import { spend } from '../../base/limits.js';
import type { Message } from '../../base/message.js';
import { str } from '../../semantics/operations/print.js';
import { truthy } from '../../semantics/operations/truth.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import { itemsOf, textOf } from '../../semantics/values/types.js';
import type { RenderContext } from '../context/render-context.js';
import { Faults } from '../files/faults.js';
import type { Inventory, ListedMinion } from '../files/inventory.js';
import { findMatcher } from '../match/matchers.js';
import type { Subject } from '../match/target.js';
import { GrainsWithStandIns } from '../releases/stand-ins.js';
import { Index, type Need, needsOf } from './candidates.js';
import { isFailure, type Visit } from './member.js';

/** The type of a compound target on Salt's command line, which each minion holds against itself. */
export const PUBLISHED = 'published compound';

const MOST_INDEXES = 64;

/** What came up while a target was held against the minions. */
interface Notes {
  /** Why we cannot tell whom the target means. It may quote the target. */
  doubt?: string;
  /** Whether a made-up grain had a say. */
  madeUp?: boolean;
  readsPillar?: boolean;
}

export interface Selection extends Readonly<Notes> {
  readonly minions: readonly ListedMinion[];
}

/** What the master has cached of one minion. Each part is made at its first use, and then kept. */
class CachedMinion {
  private described: Pick<RenderContext, 'release' | 'grains' | 'opts'> | undefined = undefined;
  private compiled: Dict | undefined = undefined;

  constructor(private readonly visit: Visit) {}

  get description(): Pick<RenderContext, 'release' | 'grains' | 'opts'> {
    this.described ??= this.visit('plain', ({ release, grains, opts, site }) => ({
      release,
      grains,
      opts: Dict.of({
        nodegroups: opts.get('nodegroups'),
        pillarenv: opts.get('pillarenv') ?? site.masterOpts?.get('pillarenv'),
      }),
    }));
    return this.described;
  }

  /** What is out of reach is unknown in it. */
  get pillar(): Dict {
    this.compiled ??= this.visit('traced', (context) => {
      context.compilePillar(new Faults());
      return context.pillar;
    });
    return this.compiled;
  }
}

export class Targets {
  private readonly cached = new Map<ListedMinion, CachedMinion>();
  /** Each with what came up while it was made, which holds for every target that it narrows. */
  private readonly indexes = new LRUCache<string, { index: Index; notes: Notes }>({ max: MOST_INDEXES });

  constructor(
    private readonly inventory: Inventory,
    private readonly visitOf: (minion: ListedMinion) => Visit,
  ) {}

  /** `type` is the name of a matcher, `compound_pillar_exact` or `PUBLISHED`. */
  select(target: Value, type: string): Selection {
    const text = textOf(target);
    if (type === 'list') return this.named(text?.split(',') ?? itemsOf(target)?.map(str) ?? []);
    // Trees ask for each minion by its id, which must not cost a walk over all.
    if (type === 'glob' && text !== undefined && !/[*?[,]/.test(text)) return this.named([text]);
    const exactPillar = type === 'compound_pillar_exact';
    const onMaster = type !== PUBLISHED;
    const name = exactPillar || !onMaster ? 'compound' : type;
    const matcher = findMatcher(name);
    if (!matcher) return { minions: [], doubt: 'its type is not known' };
    const notes: Notes = {};
    const complain = (reason: Message): void => {
      notes.doubt ??= String(reason);
    };
    try {
      const candidates = this.candidates(text === undefined ? [[]] : needsOf(text, name), notes, onMaster);
      const minions = candidates.filter((listed) => {
        spend(1);
        const subject = { minion: this.subjectOf(listed, notes, onMaster), complain, exactPillar, onMaster };
        return notes.doubt === undefined && matcher(subject, target) === true;
      });
      return { minions, ...notes };
    } catch (error) {
      if (!isFailure(error)) throw error;
      return { minions: [], ...notes, doubt: error.message };
    }
  }

  /** In order, all who may meet the needs of one of `alternatives`. */
  private candidates(alternatives: Need[][], notes: Notes, onMaster: boolean): readonly ListedMinion[] {
    if (alternatives.some((needs) => needs.length === 0)) return this.inventory.sorted;
    const found = alternatives.flatMap((needs) => {
      const lookups = needs.map((need) => ({ key: need.key, index: this.indexFor(need, notes, onMaster) }));
      const [{ index, key }] = lookups.sort((a, b) => a.index.count(a.key) - b.index.count(b.key));
      return index.find(key);
    });
    // The first minion is always asked, so that a malformed target is still noticed.
    return [...new Set([0, ...found])]
      .sort((a, b) => a - b)
      .flatMap((place) => this.inventory.sorted[place] ?? []);
  }

  private indexFor({ filing }: Need, notes: Notes, onMaster: boolean): Index {
    const name = `${onMaster} ${filing.name}`;
    let known = this.indexes.get(name);
    if (!known) {
      const own: Notes = {};
      const minions = this.inventory.sorted.map((listed) => this.subjectOf(listed, own, onMaster));
      known = { index: new Index(filing, minions), notes: own };
      this.indexes.set(name, known);
    }
    Object.assign(notes, known.notes);
    return known.index;
  }

  private named(ids: readonly string[]): Selection {
    return { minions: [...new Set(ids)].flatMap((id) => this.inventory.find(id) ?? []) };
  }

  private subjectOf(listed: ListedMinion, notes: Notes, onMaster: boolean): Subject['minion'] {
    const cached = this.cached.get(listed) ?? new CachedMinion(this.visitOf(listed));
    this.cached.set(listed, cached);
    return {
      id: listed.id,
      testId: (test, pattern) => test(listed.id, pattern),
      get grains() {
        const { grains } = cached.description;
        if (grains instanceof GrainsWithStandIns)
          grains.onRead = () => Object.assign(notes, { madeUp: true });
        return grains;
      },
      get release() {
        return cached.description.release;
      },
      get opts() {
        return cached.description.opts;
      },
      get pillar() {
        notes.readsPillar = true;
        const { release, opts } = cached.description;
        if (onMaster && release.cachesPillarByEnv && truthy(opts.get('pillarenv') ?? null))
          notes.doubt ??= 'the master may have no pillar under the id of a minion with a pillarenv';
        return cached.pillar;
      },
      read() {},
      warn() {
        notes.doubt ??= `it reads a part of ${listed.id}'s pillar that cannot be worked out`;
      },
    };
  }
}
