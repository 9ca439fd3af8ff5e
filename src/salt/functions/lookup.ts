/** What the grains, pillar and config modules share. */

import { spend } from '../../base/limits.js';
import { say } from '../../base/message.js';
import { fnmatch } from '../../semantics/library/fnmatch.js';
import { str } from '../../semantics/operations/print.js';
import { truthy } from '../../semantics/operations/truth.js';
import { deepCopy } from '../../semantics/values/copy.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import { Unknown, Unseen } from '../../semantics/values/types.js';
import type { Minion, Store } from '../context/minion.js';
import { requireDict } from '../data/arguments.js';
import { markUnseen, update } from '../data/merge.js';
import { follow, stepsOf } from '../data/traverse.js';

/** The value at a path in `data`, by reference. The path is noted as read from `source`. */
export function lookUp(
  minion: Minion,
  source: Store,
  key: Value,
  delimiter: Value = ':',
  data: Value = sourceOf(minion, source),
): Value | undefined {
  const steps = stepsOf(key, delimiter);
  minion.read(source, steps);
  const found = follow(data, steps);
  return found === undefined ? minion.lacking(source, steps[0] ?? null) : found;
}

/** `dict[key]`, or what stands for a key that we may not have seen. */
export function orUnseen(dict: Dict, key: Value): Value | undefined {
  return dict.has(key) ? dict.get(key) : dict.unseen;
}

/** `minion[source]`, without the cost of a computed name. */
export function sourceOf(minion: Minion, source: Store): Dict {
  return source === 'grains' ? minion.grains : source === 'pillar' ? minion.pillar : minion.opts;
}

/**
 * `??` for Python's values, among which `null` is one. Where the key may be in a part that we could not see,
 * a default dict keeps its own keys, so that a formula's defaults can still be checked.
 */
export function orElse(found: Value | undefined, fallback: Value): Value {
  if (found instanceof Unseen && fallback instanceof Dict) return markUnseen(deepCopy(fallback), found);
  return found === undefined ? fallback : found;
}

/**
 * `salt.utils.data.filter_by`: the entry of `table` whose key, as a glob, matches `selector`.
 * Without a `base`, `merge` goes into that very entry and so changes the table.
 */
export function filterBy(
  table: Value,
  selector: Value | undefined,
  merge: Value = null,
  fallback: Value = 'default',
  base: Value = null,
): Value {
  const entries = requireDict(table, say`filter_by's lookup_dict`);
  let chosen = choose(entries, selector) ?? entries.get(fallback) ?? null;
  const common = truthy(base) ? entries.get(base) : undefined;
  if (common !== undefined && chosen === null) chosen = common;
  else if (common instanceof Dict) {
    chosen = update(deepCopy(common), requireDict(chosen, say`the entry that filter_by lays over its base`));
  }
  if (!truthy(merge)) return chosen;
  requireDict(merge, say`filter_by's merge argument`);
  return chosen === null ? merge : update(chosen, deepCopy(merge));
}

function choose(entries: Dict, selector: Value | undefined): Value {
  if (selector === undefined) return null;
  if (selector instanceof Unknown) return selector;
  const keys = entries.keys();
  for (const candidate of Array.isArray(selector) ? selector : [selector]) {
    spend(keys.length);
    const name = str(candidate);
    const key = keys.find((pattern) => fnmatch(name, str(pattern)));
    const entry = key === undefined ? null : (entries.get(key) as Value);
    if (entry !== null) return entry;
  }
  return null;
}
