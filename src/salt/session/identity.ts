/** Who the minion of a request is. */

import { Fault } from '../../base/fault.js';
import { say, term } from '../../base/message.js';
import { nearMatches } from '../../base/near.js';
import { str } from '../../semantics/operations/print.js';
import { truthy } from '../../semantics/operations/truth.js';
import { deepCopy } from '../../semantics/values/copy.js';
import { Dict } from '../../semantics/values/dict.js';
import { textOf } from '../../semantics/values/types.js';
import type { Journal } from '../context/journal.js';
import type { MinionRequest } from '../context/request.js';
import { update } from '../data/merge.js';
import type { Site } from '../files/site.js';
import { PLATFORM_NAMES, platformGrains } from '../releases/platforms.js';
import type { Release } from '../releases/release.js';
import { GrainsWithStandIns } from '../releases/stand-ins.js';

/** With `id`, and with stand-ins if there is a platform. Fails with `bad_request` for an unknown platform. */
export function grainsOf(
  { id, platform, grains = new Dict() }: MinionRequest,
  release: Release,
  journal: Journal,
): Dict {
  const all = platform === undefined ? grains : update(requirePlatform(platform, release), grains);
  const name = id ?? str(all.get('id') ?? 'minion');
  all.set('id', name);
  if (platform === undefined) return all;
  const filled = GrainsWithStandIns.over(all, name);
  const warn = (grain: string): void =>
    journal.warn('stand_in', say`the grain '${term(grain)}' is made up, since a platform cannot know it`);
  filled.onRead = warn;
  return filled;
}

function requirePlatform(name: string, release: Release): Dict {
  const grains = platformGrains(name, release);
  if (grains) return grains;
  const suggestions = nearMatches(name, PLATFORM_NAMES);
  throw new Fault('bad_request', say`there is no platform '${name}' in GET /platforms`, { suggestions });
}

/** The minion's options, still without `grains` and `pillar`. */
export function optsOf(request: MinionRequest, id: string, site: Site, release: Release): Dict {
  const opts = release.defaultOpts().update(deepCopy(site.opts));
  // A master tells its minions the names of the saltenvs, and none of their folders.
  if (site.masterOpts)
    opts.set('file_roots', Dict.from(site.snapshot.fileRoots.names().map((name) => [name, []])));
  opts.update(request.opts ?? new Dict());
  const followsSaltenv = truthy(opts.get('pillarenv_from_saltenv') ?? false);
  const pillarenv = request.pillarenv ?? (followsSaltenv ? request.saltenv : textOf(opts.get('pillarenv')));
  return opts
    .set('id', id)
    .set('saltenv', request.saltenv ?? null)
    .set('pillarenv', pillarenv ?? null);
}
