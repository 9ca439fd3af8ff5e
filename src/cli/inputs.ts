/** A request's fields from the options and the files that they name. Every failure is a `bad_request` Fault. */

import { Fault } from '../base/fault.js';
import { nearMatches } from '../base/near.js';
import { readNamedFile } from '../config/checkout.js';
import { loadDocument } from '../config/document.js';
import { load as loadHcl } from '../hcl/deferred.js';
import { loadDataFile } from '../salt/files/data-file.js';
import { inventoryOf, isNoReturn } from '../salt/files/inventory.js';
import { PLATFORM_NAMES } from '../salt/releases/platforms.js';
import { Dict } from '../semantics/values/dict.js';
import type { Value } from '../semantics/values/object.js';
import type { Options } from './options.js';
import { note } from './terminal.js';

export function misuse(detail: string, suggestions: string[] = []): Fault {
  return new Fault('bad_request', detail, { suggestions });
}

function read(path: string, load: (text: string) => Value): Value {
  const what = path === '-' ? 'standard input' : path;
  return loadDocument(readNamedFile(path, what), what, load);
}

export function readText(path: string): string {
  return read(path, (text) => text) as string;
}

function readData(path: string): Value {
  return read(path, (text) => {
    if (/\.tfvars$/i.test(path)) return loadHcl().loadTfvars(text);
    return loadDataFile(text, path);
  });
}

function asMapping(data: Value, path: string): Dict {
  if (data === null) return new Dict();
  if (data instanceof Dict) return data;
  throw misuse(`${path} must hold a mapping`);
}

export function readMapping(path: string | undefined): Dict | undefined {
  return path === undefined ? undefined : asMapping(readData(path), path);
}

/** Whether `--pillar` names a file to render, and not plain data. */
export function isPillarSls(path: string | undefined): path is string {
  return path !== undefined && /\.(sls|example)$/i.test(path);
}

/** Nothing for a pillar SLS, which a Workspace mounts. */
export function readPillar(path: string | undefined): Dict | undefined {
  const pillar = isPillarSls(path) ? undefined : readMapping(path);
  if (pillar?.size === 0) note(`${path} is empty, and so is the pillar`);
  // So `salt-call pillar.items` wraps it.
  const local = pillar?.size === 1 ? pillar.get('local') : undefined;
  return local instanceof Dict ? local : pillar;
}

/** `{grains}`, with the `id` too if the file is Salt's output. */
function readGrains(path: string, id: string | undefined): Dict {
  const data = asMapping(readData(path), path);
  const isSilent = (value: Value): boolean => value !== false && isNoReturn(value);
  if (data.values().every(isSilent)) throw misuse(`${path} has no grains`);
  const isReturn = ([key, value]: [Value, Value]): boolean =>
    value instanceof Dict &&
    (key === 'local' || value.has('os') || value.has('saltern_format') || value.get('id') === key);
  const entries = data.entries().filter(([, value]) => !isNoReturn(value));
  if (entries.length === 0 || !entries.every(isReturn)) return Dict.of({ grains: data });
  const inventory = inventoryOf(data, path);
  for (const silent of inventory.silent) note(`${silent} is left out: ${path} says that it did not return`);
  const minions = inventory.minions.map(({ fields }) => fields);
  const chosen = minions.length === 1 ? minions[0] : minions.find((minion) => minion.get('id') === id);
  if (chosen) return chosen;
  const ids = minions.map((minion) => minion.get('id') as string);
  const detail = `${path} has the grains of ${ids.length} minions: name one with --id, such as ${ids[0]}`;
  throw misuse(detail, id === undefined ? [] : nearMatches(id, ids));
}

/** The platforms given, each once. */
export function platformsOf({ platform = [] }: Options): string[] {
  const names = [...new Set(platform.flatMap((list) => list.split(',')))];
  const unknown = names.find((name) => !PLATFORM_NAMES.includes(name));
  if (unknown === undefined) return names;
  throw misuse(`there is no platform '${unknown}'; there are ${PLATFORM_NAMES.join(', ')}`);
}

export function onePlatform(options: Options): string | undefined {
  const [platform, another] = platformsOf(options);
  if (another) throw misuse('only check takes several platforms');
  return platform;
}

/** The fields that all routes share, but for `platform`. */
export function sharedFields(options: Options): Dict {
  const { grains, id, answers, now, seed } = options;
  const numeric = (text?: string): Value | undefined =>
    text && /^\d{1,15}$/.test(text) ? Number(text) : text;
  return (grains === undefined ? new Dict() : readGrains(grains, id)).update(
    Dict.of({
      id,
      saltenv: options.saltenv,
      pillarenv: options.pillarenv,
      pillar: readPillar(options.pillar),
      pillar_override: readMapping(options.pillarOverride),
      opts: readMapping(options.opts),
      answers: answers === undefined ? undefined : (readData(answers) ?? []),
      on_unanswered: options.onUnanswered,
      profile: options.profile,
      now: numeric(now),
      seed: numeric(seed),
    }),
  );
}
