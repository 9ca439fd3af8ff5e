import { resolve } from 'node:path';
import type { Value } from '../semantics/values/object.js';
import { fromPlain } from '../semantics/values/plain.js';
import { type ExtPillarConfig, readExtPillar } from './ext-pillar.js';
import { type GitfsRemote, leadingWord, readGitfsRemotes } from './git/config.js';
import type { MinionsConfig } from './minions-file.js';
import {
  badSetting,
  flagSetting,
  isMapping,
  listSetting,
  namesSetting,
  textSetting,
  textsSetting,
} from './settings.js';

/** Absolute folders, which may hold globs and `__env__`, by environment. */
export type VolumeRoots = ReadonlyMap<string, readonly string[]>;

export type Backend = 'roots' | 'gitfs';

export interface RootsConfig {
  readonly backends: readonly Backend[];
  readonly fileRoots: VolumeRoots;
  readonly pillarRoots: VolumeRoots;
  readonly ignoreRegex: readonly string[];
  readonly ignoreGlob: readonly string[];
  /** The symlinks that Salt serves and lists as we do. Any other is refused when it is asked for. */
  readonly symlinks: 'all' | 'to files in the root' | 'none';
  readonly gitfsRemotes: readonly GitfsRemote[];
  readonly extPillar: readonly ExtPillarConfig[];
  readonly gitPillarIncludes: boolean;
  /** `extension_modules` and the `*_dirs`, where the tree's own Python is on. */
  readonly extensions?: VolumeRoots;
  readonly minions?: MinionsConfig;
  /** gpg's key folder, if it has a secret key. No root serves it. */
  readonly keyFolder?: string;
  /** Settings that have no effect, or whose part of a result needs an answer. They are logged at start. */
  readonly unhonoured: readonly string[];
}

const BACKENDS = new Map<string, Backend>([
  ['roots', 'roots'],
  ['gitfs', 'gitfs'],
  ['git', 'gitfs'],
]);

/** Reads the roots' keys of a master config. Relative paths start at `baseDir`. Fails with `bad_request`. */
export function readRootsConfig(
  master: Record<string, unknown>,
  baseDir: string,
  extPillar: Value = fromPlain(master.ext_pillar),
): RootsConfig {
  const named = namesSetting('fileserver_backend', master.fileserver_backend ?? ['roots', 'gitfs']);
  const backends = [...new Set(named.flatMap((name) => BACKENDS.get(name) ?? []))];
  const foreign = named.find((name) => !BACKENDS.has(name));
  if (foreign !== undefined) {
    const instead = `to go on without its files, set SALTERN_FILESERVER_BACKEND=${backends.join(',') || 'roots'}`;
    throw badSetting(
      'fileserver_backend',
      `has ${leadingWord(foreign)}, which saltern cannot read: ${instead}`,
    );
  }
  const unhonoured: string[] = [];
  const pillarRoots = readVolumes('pillar_roots', master.pillar_roots, baseDir);
  return {
    backends,
    fileRoots: readVolumes('file_roots', backends.includes('roots') ? master.file_roots : null, baseDir),
    pillarRoots,
    ignoreRegex: textsSetting('file_ignore_regex', master.file_ignore_regex),
    ignoreGlob: textsSetting('file_ignore_glob', master.file_ignore_glob),
    symlinks: readSymlinks(master),
    gitfsRemotes: backends.includes('gitfs') ? readGitfsRemotes(master, baseDir, unhonoured) : [],
    extPillar: readExtPillar(master, { baseDir, pillarRoots, exact: extPillar, unhonoured }),
    gitPillarIncludes: flagSetting('git_pillar_includes', master.git_pillar_includes ?? true),
    unhonoured,
  };
}

function readSymlinks(master: Record<string, unknown>): RootsConfig['symlinks'] {
  const isSet = (key: string, usually: boolean): boolean => flagSetting(key, master[key] ?? usually);
  if (isSet('fileserver_ignoresymlinks', false)) return 'none';
  return isSet('fileserver_followsymlinks', true) ? 'all' : 'to files in the root';
}

function readVolumes(key: string, value: unknown, baseDir: string): VolumeRoots {
  if (value === undefined || value === null) return new Map();
  if (!isMapping(value)) throw badSetting(key, 'must map each environment to a list of folders');
  return new Map(
    Object.entries(value).map(([name, folders]) => {
      const where = `${key}:${name}`;
      return [
        name,
        listSetting(where, folders).map((folder) => resolve(baseDir, textSetting(where, folder))),
      ];
    }),
  );
}
