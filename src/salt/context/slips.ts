/** A `get` of a mistyped key fails nowhere: it gives an empty value, and the state goes on with that. */

import { spend } from '../../base/limits.js';
import { didYouMean, say, term } from '../../base/message.js';
import { isOneSlip } from '../../base/near.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import { traverse } from '../data/traverse.js';
import type { RenderContext } from './render-context.js';

const GETTERS = new Map<string, 'pillar' | 'grains'>([
  ['pillar.get', 'pillar'],
  ['pillar.fetch', 'pillar'],
  ['grains.get', 'grains'],
  ['grains.fetch', 'grains'],
]);

/** Core grains that are one slip from another, and that a minion's description may well leave out. */
const REAL_GRAINS = new Set(['fqdn', 'fqdns', 'num_cpus', 'num_gpus', 'ssds', 'host', 'uuid']);

/** Looks at a call such as `salt['pillar.get']('app:prot')`. */
export function checkCall(context: RenderContext, fun: string, args: readonly Value[], kwargs?: Dict): void {
  const store = GETTERS.get(fun);
  const [key, ...others] = [...args, ...(kwargs?.values() ?? [])];
  if (!store || typeof key !== 'string' || others.length > 0) return;
  warnOfSlip(context, store, '', context[store], key.split(':'));
}

/** Looks at a dict's own `get`, as in `pillar.app.get('prot')`. `prefix` is the path to `dict`, with a last colon. */
export function checkMethod(
  context: RenderContext,
  store: 'pillar' | 'grains',
  prefix: string,
  dict: Dict,
  [key, ...fallback]: readonly Value[],
): void {
  if (typeof key !== 'string' || dict.has(key) || dict.unseen) return;
  if (key.includes(':') && traverse(dict, key) !== undefined) {
    const detail = say`a dict's get does not follow colons, so it misses '${key}' in the ${term(store)}: use salt['${term(store)}.get']`;
    context.warn('misspelt_key', detail);
  } else if (fallback.length === 0) warnOfSlip(context, store, prefix, dict, [key]);
}

function warnOfSlip(
  context: RenderContext,
  store: string,
  prefix: string,
  data: Dict,
  steps: string[],
): void {
  if (traverse(data, steps) !== undefined) return;
  const at = steps.findIndex((_, index) => traverse(data, steps.slice(0, index + 1)) === undefined);
  const owner = traverse(data, steps.slice(0, at));
  const step = steps[at];
  // A key that the template does not spell out comes from data, such as the name of a host.
  const isWritten = context.journal.running?.place()?.source?.includes(step) ?? true;
  if (!(owner instanceof Dict) || owner.unseen || !isWritten || (store === 'grains' && REAL_GRAINS.has(step)))
    return;
  spend(owner.size);
  const meant = owner
    .keys()
    .filter((key): key is string => typeof key === 'string' && isOneSlip(step, key))
    .map((key) => steps.with(at, key))
    .filter((path) => traverse(data, path) !== undefined)
    .map((path) => prefix + path.join(':'));
  if (meant.length === 0) return;
  const detail = say`'${prefix}${steps.join(':')}' is not in the ${term(store)}, and the get has no default`;
  context.warn('misspelt_key', say`${detail}${didYouMean(meant.slice(0, 2))}`);
}
