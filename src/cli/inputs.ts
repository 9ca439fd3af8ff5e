/** A request's fields from the options and the files that they name. Every failure is a `bad_request` Fault. */

import { Fault } from '../base/fault.js';
import { nearMatches } from '../base/near.js';
import { loadDocument, readBytes } from '../config/document.js';
import { load as loadHcl } from '../hcl/deferred.js';
import { loadJson } from '../python/json/index.js';
import { str } from '../python/operations/print.js';
import { Dict } from '../python/values/dict.js';
import type { Value } from '../python/values/object.js';
import { PLATFORM_NAMES } from '../salt/releases/platforms.js';
import { loadYaml } from '../yaml/load.js';
import type { Options } from './options.js';
import { note } from './terminal.js';

/** Without `--static`, `salt` prints one JSON object for each minion, each on a new line. */
const BETWEEN_OBJECTS = /\}(?=[ \t\r]*\n\s*\{)/g;
const MINION_FIELDS: readonly Value[] = ['id', 'platform', 'grains', 'pillar', 'pillar_override', 'answers'];

export function misuse(detail: string, suggestions: string[] = []): Fault {
  return new Fault('bad_request', detail, { suggestions });
}

function read(path: string, load: (text: string) => Value): Value {
  const what = path === '-' ? 'standard input' : path;
  return loadDocument(readBytes(path === '-' ? 0 : path, what), what, load);
}

export function readText(path: string): string {
  return read(path, (text) => text) as string;
}

/** JSON is not read as YAML, which takes some numbers and escapes differently. */
function readData(path: string): Value {
  return read(path, (text) => {
    if (/\.tfvars$/i.test(path)) return loadHcl().loadTfvars(text);
    const isJson = path.endsWith('.json') || (!/\.ya?ml$/.test(path) && /^[\s[]*\{\s*"/.test(text));
    if (!isJson) return loadYaml(text);
    const joined = text.replace(BETWEEN_OBJECTS, '},');
    if (joined === text || !/^\s*\{/.test(text)) return loadJson(text);
    const objects = (loadJson(`[${joined}]`) as Value[]).map((object) => asMapping(object, path));
    return objects.reduce((all, object) => all.update(object));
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
  return path !== undefined && /\.(sls|example)$/.test(path);
}

/** Nothing for a pillar SLS, which a Workspace mounts. */
export function readPillar(path: string | undefined): Dict | undefined {
  const pillar = isPillarSls(path) ? undefined : readMapping(path);
  if (pillar?.size === 0) note(`${path} is empty, and so is the pillar`);
  // So `salt-call pillar.items` wraps it.
  const local = pillar?.size === 1 ? pillar.get('local') : undefined;
  return local instanceof Dict ? local : pillar;
}

function isNoReturn(value: Value): boolean {
  return value === false || (typeof value === 'string' && value.startsWith('Minion did not return'));
}

/** Salt's grains by minion. `salt-call` calls its minion `local`. */
function minionsOfOutput(output: Dict, path: string): Dict[] {
  return output.entries().flatMap(([key, value]) => {
    if (isNoReturn(value)) {
      note(`${str(key)} is left out: ${path} says that it did not return`);
      return [];
    }
    if (!(value instanceof Dict))
      throw misuse(`${path} must list minions or map ids to grains, but "${str(key)}" has no mapping`);
    const id = key === 'local' ? (value.get('id') ?? key) : key;
    const hasFields = value.keys().every((field) => MINION_FIELDS.includes(field));
    return Dict.of({ id: str(id) }).update(hasFields ? value : Dict.of({ grains: value }));
  });
}

/** A list of ids or of `{id, grains, ...}`, or grains by id. */
export function readMinions(path: string): Dict[] {
  const data = readData(path);
  const minions = Array.isArray(data)
    ? data.map((item) => (item instanceof Dict ? item : Dict.of({ id: item })))
    : minionsOfOutput(asMapping(data, path), path);
  if (minions.length === 0) throw misuse(`${path} has no minions`);
  return minions;
}

/** `{grains}`, with the `id` too if the file is Salt's output. */
function readGrains(path: string, id: string | undefined): Dict {
  const data = asMapping(readData(path), path);
  const isSilent = (value: Value): boolean => value !== false && isNoReturn(value);
  if (data.values().every(isSilent)) throw misuse(`${path} has no grains`);
  const isReturn = ([key, value]: [Value, Value]): boolean =>
    value instanceof Dict && (key === 'local' || value.has('os') || value.get('id') === key);
  const entries = data.entries().filter(([, value]) => !isNoReturn(value));
  if (entries.length === 0 || !entries.every(isReturn)) return Dict.of({ grains: data });
  const minions = minionsOfOutput(data, path);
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
