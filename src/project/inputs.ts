/** The files and names by which users describe a minion. Every failure is a `bad_request` Fault. */
import { nearMatches } from '../base/near.js';
import { load as loadHcl } from '../hcl/deferred.js';
import { loadDataFile } from '../salt/files/data-file.js';
import { inventoryOf, isNoReturn } from '../salt/files/inventory.js';
import { PLATFORM_NAMES } from '../salt/releases/platforms.js';
import { Dict } from '../semantics/values/dict.js';
import type { Value } from '../semantics/values/object.js';
import { misuse } from './project.js';

/** `path` tells the syntax. */
export function loadData(text: string, path: string): Value {
  return /\.tfvars$/i.test(path) ? loadHcl().loadTfvars(text) : loadDataFile(text, path);
}

export function asMapping(data: Value, path: string): Dict {
  if (data === null) return new Dict();
  if (data instanceof Dict) return data;
  throw misuse(`${path} must hold a mapping`);
}

/** `{grains}` from the `data` of a file, with the `id` too if that is Salt's output. */
export function readGrains(
  data: Dict,
  path: string,
  id: string | undefined,
  onNote: (note: string) => void,
): Dict {
  const isSilent = (value: Value): boolean => value !== false && isNoReturn(value);
  if (data.values().every(isSilent)) throw misuse(`${path} has no grains`);
  const isReturn = ([key, value]: [Value, Value]): boolean =>
    value instanceof Dict &&
    (key === 'local' || value.has('os') || value.has('saltern_format') || value.get('id') === key);
  const entries = data.entries().filter(([, value]) => !isNoReturn(value));
  if (entries.length === 0 || !entries.every(isReturn)) return Dict.of({ grains: data });
  const inventory = inventoryOf(data, path);
  for (const silent of inventory.silent) onNote(`${silent} is left out: ${path} says that it did not return`);
  const minions = inventory.minions.map(({ fields }) => fields);
  const chosen = minions.length === 1 ? minions[0] : minions.find((minion) => minion.get('id') === id);
  if (chosen) return chosen;
  const ids = minions.map((minion) => minion.get('id') as string);
  const detail = `${path} has the grains of ${ids.length} minions: name one with --id, such as ${ids[0]}`;
  throw misuse(detail, id === undefined ? [] : nearMatches(id, ids));
}

/** Each of `names` once. */
export function readPlatforms(names: readonly string[]): string[] {
  const unknown = names.find((name) => !PLATFORM_NAMES.includes(name));
  if (unknown === undefined) return [...new Set(names)];
  throw misuse(`there is no platform '${unknown}'; there are ${PLATFORM_NAMES.join(', ')}`);
}
