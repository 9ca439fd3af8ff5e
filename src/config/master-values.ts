/**
 * What Salt makes of the values in a config. It only logs one of the wrong type and goes on, so we start too,
 * and say how the value is read. Only one with which no render could be right is refused.
 */
import { Fault } from '../base/fault.js';
import { str } from '../semantics/operations/print.js';
import { truthy } from '../semantics/operations/truth.js';
import { compileRegex } from '../semantics/regex/index.js';
import { Dict } from '../semantics/values/dict.js';
import { isPyError } from '../semantics/values/exceptions.js';
import type { Value } from '../semantics/values/object.js';
import { RENDER_KEYS, ROOTS_KEY, shapeOfRootsKey } from './master.js';
import { checkShape, type Shape } from './shape.js';

/** With anything but text in one of these, Salt fails or finds nothing: the number 2024 names no environment. */
const NEED_TEXT = ['renderer', 'state_top', 'decrypt_pillar_delimiter', 'saltenv', 'pillarenv'];
/** Salt reads any false value in these as if the key were not there. */
const OFF_IF_FALSE = /^(saltenv|pillarenv|file_ignore_\w+|gitfs_(remotes|saltenv)|exclude_ext_pillar)$/;

/** Changes `master` in place, and gives a note for each value that does not mean what it seems to. */
export function readAsSalt(master: Dict): string[] {
  followEnvironment(master);
  const notes: string[] = [];
  for (const [key, value] of master.entries()) {
    if (typeof key !== 'string') continue;
    const shape = RENDER_KEYS.get(key) ?? (ROOTS_KEY.test(key) ? shapeOfRootsKey(key) : undefined);
    if (shape?.type === 'boolean') notes.push(...readFlag(master, key, value));
    else if (OFF_IF_FALSE.test(key) && !truthy(value)) master.set(key, null);
    else if (shape && NEED_TEXT.includes(key)) checkShape(shape, value, key);
    else if (shape && RENDER_KEYS.has(key) && value !== null) notes.push(...misfitNote(shape, value, key));
  }
  // Whatever is no mapping lets no minion read the mine.
  if (master.has('mine_get') && !(master.get('mine_get') instanceof Dict)) master.set('mine_get', new Dict());
  if (master.get('default_top') === null) master.set('default_top', '');
  return [...notes, ...readRemotesMapping(master)];
}

/** `environment` is the old name of `saltenv`, which wins if both are set. */
function followEnvironment(master: Dict): void {
  if (!master.has('environment')) return;
  const saltenv = master.get('saltenv') ?? master.get('environment') ?? null;
  master.set('saltenv', saltenv).set('environment', saltenv);
}

/** Salt asks only whether a flag is true. So one without a value is off, whatever its default. */
function readFlag(master: Dict, key: string, value: Value): string[] {
  // A slip must not turn off the check of a certificate.
  if (value === null && !key.endsWith('_ssl_verify')) master.set(key, false);
  const seemsOff = typeof value === 'string' && /^(false|no|off|none|0)$/i.test(value);
  return seemsOff ? [`"${key}" is in quotes, and to Salt any text is true`] : [];
}

function misfitNote(shape: Shape, value: Value, key: string): string[] {
  try {
    checkShape(shape, value, key);
    return [];
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    return [`${error.message}. Salt starts all the same, and the value is read as Salt reads it`];
  }
}

function dropBadPatterns(master: Dict): string[] {
  const given = master.get('file_ignore_regex') || [];
  const patterns = Array.isArray(given) ? given : [given];
  if (patterns.every(isPattern)) return [];
  master.set('file_ignore_regex', patterns.filter(isPattern));
  return patterns.flatMap((pattern, index) =>
    isPattern(pattern) ? [] : `file_ignore_regex[${index}] is no regular expression, so Salt skips it`,
  );
}

/** One that Python takes and we do not support is left for the roots to refuse. */
function isPattern(pattern: Value): boolean {
  if (typeof pattern !== 'string') return false;
  try {
    compileRegex(pattern);
    return true;
  } catch (error) {
    return !isPyError(error);
  }
}

/** Salt loops over the value, so of a mapping it sees only the URLs. */
function readRemotesMapping(master: Dict): string[] {
  const remotes = master.get('gitfs_remotes');
  if (!(remotes instanceof Dict)) return [];
  master.set('gitfs_remotes', remotes.keys().map(str));
  return ['"gitfs_remotes" is a mapping and no list, so Salt ignores the parameters of each remote'];
}

/** What Salt forgives in the roots' keys. A master's defaults are added afterwards, and a minion's never. */
export function readRootsAsSalt(master: Dict, isMaster: boolean): string[] {
  return [...dropUnlistedRoots(master, isMaster), ...(isMaster ? dropBadPatterns(master) : [])];
}

function dropUnlistedRoots(master: Dict, isMaster: boolean): string[] {
  return ['file_roots', 'pillar_roots'].flatMap((key) => {
    const roots = master.get(key) ?? null;
    if (roots === null) return [];
    if (!(roots instanceof Dict)) {
      if (!isMaster) return [];
      master.delete(key);
      return `"${key}" is no mapping, so a master uses its default folder`;
    }
    const unlisted = roots.entries().filter(([, folders]) => folders !== null && !Array.isArray(folders));
    for (const [name] of unlisted) roots.set(name, []);
    return unlisted.map(([name]) => `"${key}:${str(name)}" is no list, so Salt serves nothing from it`);
  });
}
