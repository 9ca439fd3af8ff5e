/** `salt.utils.aggregation`: the merge that yamlex's `!aggregate` asks for. */
import { checkSize, spend } from '../base/limits.js';
import { contains } from '../semantics/operations/iterate.js';
import { copyList } from '../semantics/values/copy.js';
import { Dict } from '../semantics/values/dict.js';
import type { Value } from '../semantics/values/object.js';

/** Salt gives these dicts and lists classes of their own. To everything but a merge they are as any other. */
const aggregates = new WeakSet<Dict | Value[]>();

/** A shallow copy that joins others of its kind in a merge. Any value but a dict or list becomes a list of one. */
export function asAggregate(value: Value): Dict | Value[] {
  const copy = value instanceof Dict ? value.copy() : Array.isArray(value) ? copyList(value) : [value];
  if (copy instanceof Dict) copy.ordered = true;
  aggregates.add(copy);
  return copy;
}

/** Two dicts or lists are joined if both are aggregates. Otherwise `newer` wins, but for the aggregates inside it. */
export function aggregate(older: Value, newer: Value): Value {
  if (older instanceof Dict && newer instanceof Dict) {
    spend(newer.size);
    const merged = shallowCopy(aggregates.has(older) && aggregates.has(newer) ? older : newer);
    newer.each((value, key) => {
      const before = older.get(key);
      const origin = older.originOf(key);
      if (origin) merged.setOrigin(key, origin);
      merged.adopt(newer, key, before === undefined ? value : aggregate(before, value));
    });
    return merged;
  }
  if (!Array.isArray(newer)) return newer instanceof Dict ? shallowCopy(newer) : newer;
  if (!(Array.isArray(older) && aggregates.has(older) && aggregates.has(newer))) return shallowCopy(newer);
  checkSize(older.length + newer.length);
  const joined = shallowCopy(older);
  for (const item of newer) if (!contains(older, item)) joined.push(item);
  return joined;
}

function shallowCopy<T extends Dict | Value[]>(value: T): T {
  const copy = value instanceof Dict ? value.copy() : copyList(value);
  if (aggregates.has(value)) aggregates.add(copy);
  return copy as T;
}
