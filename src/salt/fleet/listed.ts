/**
 * The fleet: what a render knows of the minions in the inventory.
 *
 *   listed.ts     a request that names one of them
 *   member.ts     one of them as the others see it: its grains, its pillar and its mine
 *   targets.ts    which of them a target means, as the master decides it
 *   mine.ts       the mine of them all, worked out once for a snapshot
 *   functions.ts  `mine.get`, the only way in which a render reads another minion
 */
import { Fault } from '../../base/fault.js';
import { deepCopy } from '../../semantics/values/copy.js';
import { Dict } from '../../semantics/values/dict.js';
import { itemsOf } from '../../semantics/values/types.js';
import { update } from '../data/merge.js';
import type { Inventory, ListedMinion } from '../files/inventory.js';
import type { Site } from '../files/site.js';
import { fittingPlatform } from '../releases/platforms.js';

/** Fails with `not_found` if there is none, and with `forbidden` if the caller may not read it. */
export function requireInventory({ snapshot, mayReadPillar }: Site): Inventory {
  if (!snapshot.inventory) throw new Fault('not_found', 'no inventory is mounted: set "saltern.minions"');
  if (mayReadPillar) return snapshot.inventory();
  const detail =
    "the inventory needs the scope 'pillar'; without it, send the minion's `grains` or a `platform`";
  throw new Fault('forbidden', detail);
}

/** The id of a request that names a minion and does not say what it is like. */
export function bareId(fields: Dict): string | undefined {
  const id = fields.get('id');
  return typeof id === 'string' && !fields.has('grains') && !fields.has('platform') ? id : undefined;
}

/** `fields`, with what the inventory says of the minion that they only name. Fails if it is not listed. */
export function withListed(fields: Dict, site: Site): Dict {
  const id = site.snapshot.inventory && bareId(fields);
  return id === undefined ? fields : asListed(requireInventory(site).require(id), fields);
}

/** A request for `minion`. What `fields` hold wins, but their grains and answers only add to the minion's. */
export function asListed(minion: ListedMinion, fields: Dict): Dict {
  const own = deepCopy(minion.fields);
  const grains = update(own.get('grains') ?? new Dict(), fields.get('grains') ?? new Dict());
  const answers = [fields, own].flatMap((part) => itemsOf(part.get('answers')) ?? []);
  if (minion.isPartial && !own.has('platform')) own.set('platform', fittingPlatform(grains));
  return own.update(fields).update(Dict.of({ id: minion.id, grains, answers }));
}
