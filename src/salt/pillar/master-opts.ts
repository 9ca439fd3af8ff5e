/** The options of a master, as its pillar sees them. */
import { truthy } from '../../semantics/operations/truth.js';
import { deepCopy } from '../../semantics/values/copy.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import type { RenderContext } from '../context/render-context.js';
import { Deferred } from '../data/deferred.js';
import type { Faults } from '../files/faults.js';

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

/** Under `pillar_opts`, the options that the pillar's templates saw become its key `master`. */
export function addMasterOpts(context: RenderContext, pillar: Dict, faults: Faults): void {
  if (!truthy(context.opts.get('pillar_opts') ?? false)) return;
  const { site, release } = context;
  const opts = new Dict();
  for (const [key, value] of context.opts.entries()) {
    if (key === release.pillarOptsLack || String(key).startsWith('saltern_')) continue;
    try {
      opts.set(key, withAnswers(context, value));
    } catch (error) {
      faults.add(error);
    }
    // The rest of a master's config may hold passwords under any name.
    const isOwn = site.masterOpts?.has(key) && !site.opts.has(key) && !/_roots$|env$|^id$/.test(String(key));
    if (isOwn) context.secret(opts.get(key) ?? null);
  }
  pillar.set('master', opts.set('saltversion', release.grains.get('saltversion') ?? null));
}

/** A copy. */
function withAnswers(context: RenderContext, value: Value): Value {
  if (value instanceof Deferred) return context.ask(value.fun, value.args);
  if (value instanceof Dict) return value.copy((item) => withAnswers(context, item));
  return Array.isArray(value) ? value.map((item) => withAnswers(context, item)) : value;
}

/** A copy. A master looks up each `sdb://PROFILE/KEY` as it starts, if its config has that profile. */
function withSdbDeferred(value: Value, config: Dict): Value {
  if (value instanceof Dict) return value.copy((item) => withSdbDeferred(item, config));
  if (Array.isArray(value)) return value.map((item) => withSdbDeferred(item, config));
  const name = typeof value === 'string' ? /^sdb:\/\/([^/]*)\/./s.exec(value)?.[1] : undefined;
  const profile = name === undefined ? undefined : config.get(name);
  return profile instanceof Dict && profile.has('driver') ? new Deferred('sdb.get', [value]) : value;
}
