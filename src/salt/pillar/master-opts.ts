/** The options of a master, as its pillar sees them. */
import { truthy } from '../../semantics/operations/truth.js';
import { deepCopy } from '../../semantics/values/copy.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import type { RenderContext } from '../context/render-context.js';
import { Deferred } from '../data/deferred.js';

/** What the pillar's execution functions see. `given` is the master's config. */
export function masterOpts({ site, grains, release }: RenderContext, given: Dict): Dict {
  const opts = release.defaultMasterOpts().update(deepCopy(site.opts)).set('state_top', 'top.sls');
  given.each((value, key) => opts.set(key, withSdbDeferred(value, given)));
  // A master with no `id` makes one from its host's name.
  if (!given.has('id')) opts.set('id', new Deferred('config.get', ['id']));
  return opts.set('grains', grains);
}

/** What the pillar's templates see on top of that: of the minion's own options, only these reach a master. */
export function addMinion(opts: Dict, minion: RenderContext): void {
  const [saltenv, pillarenv] = ['saltenv', 'pillarenv'].map((key) => minion.opts.get(key) ?? null);
  const followsSaltenv = truthy(opts.get('pillarenv_from_saltenv') ?? false);
  opts
    .set('id', minion.id)
    .set('saltenv', saltenv ?? opts.get('saltenv') ?? null)
    .set('pillarenv', pillarenv ?? (followsSaltenv ? saltenv : (opts.get('pillarenv') ?? null)));
}

/** A copy. A master looks up each `sdb://PROFILE/KEY` as it starts, if its config has that profile. */
function withSdbDeferred(value: Value, config: Dict): Value {
  if (value instanceof Dict) return value.copy((item) => withSdbDeferred(item, config));
  if (Array.isArray(value)) return value.map((item) => withSdbDeferred(item, config));
  const name = typeof value === 'string' ? /^sdb:\/\/([^/]*)\/./s.exec(value)?.[1] : undefined;
  const profile = name === undefined ? undefined : config.get(name);
  return profile instanceof Dict && profile.has('driver') ? new Deferred('sdb.get', [value]) : value;
}
