import { resolve } from 'node:path';
import { Fault } from '../base/fault.js';
import { Dict } from '../semantics/values/dict.js';
import type { Value } from '../semantics/values/object.js';
import { toPlain } from '../semantics/values/plain.js';
import { loadDocument, readBytes } from './document.js';
import { readSize, SETTINGS, type Settings, TOKENS_SHAPE, type Token, variableOf } from './settings.js';
import { checkShape, type Shape } from './shape.js';
import type { Trust } from './trust.js';

export type Variables = Readonly<Record<string, string | undefined>>;

/** The command line's text for each setting that it gives. */
export type SettingFlags = Partial<Record<keyof Settings, string>>;

/** Settings of ours whose names are keys of a master too. */
const ALSO_SALTS = ['log_level'];

/** Flags beat variables, which beat `section`, the file's `saltern:`. Fails with `bad_request`. */
export function readSettings(
  section: Value,
  baseDir: string,
  env: Variables,
  flags: SettingFlags,
  trust?: Trust,
): Settings {
  const inFile = flatten(section ?? new Dict(), 'saltern', '');
  const entries = Object.entries(SETTINGS).map(([key, { shape, fallback, unit }]) => {
    const flag = flags[key as keyof Settings];
    const text = flag ?? variable(env, variableOf(key));
    const outside = flag === undefined ? variableOf(key) : `--${key.replaceAll('_', '-')}`;
    const where = text === undefined ? `saltern.${key}` : outside;
    const written = text === undefined ? inFile.get(key) : readText(text, shape, where);
    if (written === undefined || written === null) return [key, fallback];
    const value = unit === 'size' && typeof written === 'string' ? (readSize(written) ?? written) : written;
    checkShape(shape, value, where);
    const isPath = unit === 'path' && typeof value === 'string';
    const given = isPath ? resolve(text === undefined ? baseDir : '.', value) : toPlain(value);
    const admitted = trust && text === undefined ? trust.admitSetting(key as keyof Settings, given) : given;
    if (isPath) trust?.admitPath(key as keyof Settings, admitted as string);
    return [key, admitted];
  });
  const settings: Settings = Object.fromEntries(entries);
  return { ...settings, tokens: [...settings.tokens, ...readTokensFile(settings.tokens_file)] };
}

/**
 * A variable's or flag's value: a string as it stands, and anything else as YAML. Where both a string and a list
 * will do, it is YAML only if it starts as a list or with a quote.
 */
export function readText(text: string, shape: Shape, where: string): Value {
  const mayBeText = shape.anyOf?.some(({ type }) => type === 'string');
  const isText = shape.type === 'string' || (mayBeText && !/^\s*(['"[]|-\s)/.test(text));
  // A secret that was made with `echo` ends in a line break.
  return isText ? text.replace(/\r?\n$/, '') : loadDocument(text, where);
}

function variable(env: Variables, name: string): string | undefined {
  const text = env[name];
  // Kubernetes sets SALTERN_PORT=tcp://... in every pod beside a Service named saltern.
  return text === '' || text?.startsWith('tcp://') ? undefined : text;
}

/** The section's values by dotted key. An unknown key is an error. */
function flatten(section: Value, where: string, prefix: string): Map<string, Value> {
  const names = Object.keys(SETTINGS)
    .filter((key) => key.startsWith(prefix))
    .map((key) => [key.slice(prefix.length).split('.')[0], {}]);
  checkShape(
    { type: 'object', properties: Object.fromEntries(names), additionalProperties: false, hasSecrets: true },
    section,
    where,
  );
  return new Map(
    (section as Dict).entries().flatMap(([name, value]): [string, Value][] => {
      const key = `${prefix}${name}`;
      return Object.hasOwn(SETTINGS, key)
        ? [[key, value]]
        : [...flatten(value ?? new Dict(), `${where}.${name}`, `${key}.`)];
    }),
  );
}

/**
 * Our settings that stand at the file's top level, where they have no effect. Fails with `bad_request` for tokens,
 * since the server would be open to all.
 */
export function misplacedSettings(master: Dict): string[] {
  const ours = new Set(Object.keys(SETTINGS).flatMap((key) => [key, key.split('.')[0]]));
  return master.entries().flatMap(([key]) => {
    if (typeof key !== 'string' || ALSO_SALTS.includes(key)) return [];
    const name = key.replace(/^saltern\./, '');
    if (name === 'tokens' || name === 'tokens_file')
      throw new Fault(
        'bad_request',
        `"${key}" has no effect at the top level: indent ${name} under "saltern:"`,
      );
    return ours.has(name) ? [`${key} (it belongs under "saltern:")`] : [];
  });
}

function readTokensFile(path: string | undefined): Token[] {
  if (path === undefined) return [];
  const tokens = loadDocument(readBytes(path, 'tokens_file'), 'tokens_file');
  checkShape(TOKENS_SHAPE, tokens, 'tokens_file');
  // An emptied file must not turn authentication off.
  if ((tokens as Value[]).length === 0) throw new Fault('bad_request', 'tokens_file has no tokens');
  return toPlain(tokens) as Token[];
}
