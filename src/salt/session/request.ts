import { Fault } from '../../base/fault.js';
import { truthy } from '../../semantics/operations/truth.js';
import { Dict } from '../../semantics/values/dict.js';
import { itemsOf, textOf } from '../../semantics/values/types.js';
import type { MinionRequest } from '../context/request.js';
import type { Site } from '../files/site.js';
import type { ProfileName } from '../releases/profiles.js';

/** `request`, with the `saltenv` of a masterless minion's config if it names none. */
export function withConfiguredSaltenv(request: MinionRequest, { opts }: Site): MinionRequest {
  const saltenv = textOf(opts.get('saltenv'));
  if (request.saltenv === undefined) return saltenv === undefined ? request : { ...request, saltenv };
  if (request.saltenv === saltenv || !truthy(opts.get('lock_saltenv') ?? false)) return request;
  throw new Fault('bad_request', 'lock_saltenv is set in the config, so the saltenv cannot be changed');
}

/** The common fields of a request that fits its route's schema. */
export function readMinionRequest(fields: Dict, usualProfile = 'default'): MinionRequest {
  const text = (name: string): string | undefined => textOf(fields.get(name));
  const dict = (name: string): Dict | undefined => {
    const value = fields.get(name);
    return value instanceof Dict ? value : undefined;
  };
  return {
    saltenv: text('saltenv'),
    pillarenv: text('pillarenv'),
    id: text('id'),
    platform: text('platform'),
    grains: dict('grains'),
    pillar: dict('pillar'),
    pillarOverride: dict('pillar_override'),
    opts: dict('opts'),
    withheldOpts: itemsOf(fields.get('withheld_opts')) ?? [],
    overridden: itemsOf(fields.get('overridden')) ?? [],
    answers: (itemsOf(fields.get('answers')) ?? []) as Dict[],
    onUnanswered: text('on_unanswered') as MinionRequest['onUnanswered'],
    files: dict('files'),
    pillarFiles: dict('pillar_files'),
    profile: (text('profile') ?? usualProfile) as ProfileName,
    now: fields.get('now') ?? undefined,
    cache: fields.get('cache') !== false,
    seed: fields.get('seed') ?? undefined,
    unseals: fields.get('unseals') === true,
  };
}
