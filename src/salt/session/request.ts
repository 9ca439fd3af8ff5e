import { Dict } from '../../semantics/values/dict.js';
import { itemsOf, textOf } from '../../semantics/values/types.js';
import type { MinionRequest } from '../context/request.js';
import type { ProfileName } from '../releases/profiles.js';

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
  };
}
