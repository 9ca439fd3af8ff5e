/** Gives a session the mine of its snapshot, whose minions are sessions too. */

import { LRUCache } from 'lru-cache';
import { Dict } from '../../semantics/values/dict.js';
import { spoilWatchers } from '../../semantics/values/watch.js';
import type { FunctionProvider, Mode, Question, RenderContext } from '../context/render-context.js';
import type { ListedMinion } from '../files/inventory.js';
import { MINE, noteRead, unnoted } from '../files/reads.js';
import type { Site, Snapshot } from '../files/site.js';
import { mineFunctions } from '../fleet/functions.js';
import { asListed, requireInventory } from '../fleet/listed.js';
import { Mine } from '../fleet/mine.js';

/** Runs `work` in a new session, which reads the mine through `mine`. */
export type Opener = <T>(
  site: Site,
  readRequest: () => Dict,
  mode: Mode,
  mine: FunctionProvider,
  work: (context: RenderContext) => T,
) => T;

/** The fields of a request that hold for the other minions too. */
export interface Outlook {
  readonly profile?: string;
  readonly pillarenv?: string;
}

export class Fleets {
  private readonly mines = new WeakMap<Snapshot, LRUCache<string, Mine>>();
  readonly functions: FunctionProvider = mineFunctions((context) => {
    noteRead(MINE);
    return this.mineOf(context.site, JSON.parse(context.learn(this.outlookOf, '') as string));
  });

  /** As JSON. Most minions have the same, and so can share a render that read the mine. One that is being gathered has none. */
  private readonly outlookOf: Question<string | undefined> = ({ site, id, request, functions }) => {
    if (!functions.includes(this.functions)) return undefined;
    const { profile, pillarenv } = request;
    const isOwn = requireInventory(site).find(id)?.fields.get('pillarenv') === pillarenv;
    return JSON.stringify({ profile, pillarenv: isOwn ? undefined : pillarenv } satisfies Outlook);
  };

  constructor(private readonly open: Opener) {}

  /** The same object for as long as the snapshot lives. Fails unless the caller may read an inventory. */
  mineOf(site: Site, { profile = site.profile ?? 'default', pillarenv }: Outlook): Mine {
    const inventory = requireInventory(site);
    const known = this.mines.get(site.snapshot) ?? new LRUCache<string, Mine>({ max: 4 });
    this.mines.set(site.snapshot, known);
    const key = `${profile} ${pillarenv ?? ''}`;
    const requestOf = (minion: ListedMinion): Dict =>
      Dict.of({ profile, pillarenv }).update(asListed(minion, Dict.of({ on_unanswered: 'unknown' })));
    const mine =
      known.get(key) ??
      new Mine(
        inventory,
        (minion, reader) => (mode, work) =>
          unnoted(() =>
            this.open(
              { ...site, release: undefined },
              () => requestOf(minion),
              mode,
              mineFunctions(() => {
                // Each round shows another mine.
                spoilWatchers();
                return reader;
              }),
              work,
            ),
          ),
      );
    known.set(key, mine);
    return mine;
  }
}
