import { resolve } from 'node:path';
import type { Value } from '../semantics/values/object.js';
import { fromPlain } from '../semantics/values/plain.js';
import { type ExtPillarConfig, readExtPillar } from './ext-pillar.js';
import { type GitfsRemote, readGitfsRemotes } from './git/config.js';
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
  readonly gitfsRemotes: readonly GitfsRemote[];
  readonly extPillar: readonly ExtPillarConfig[];
  readonly gitPillarIncludes: boolean;
  /** `extension_modules` and the `*_dirs`, where the tree's own Python is on. */
  readonly extensions?: VolumeRoots;
  readonly minions?: MinionsConfig;
  /** gpg's key folder, if it has a secret key. No root serves it. */
  readonly keyFolder?: string;
  /** Settings that would change a result and are not honoured. They are logged at start. */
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
  const unhonoured = named.filter((name) => !BACKENDS.has(name)).map((name) => `fileserver_backend: ${name}`);
  if (master.fileserver_followsymlinks === false) unhonoured.push('fileserver_followsymlinks');
  if (master.fileserver_ignoresymlinks === true) unhonoured.push('fileserver_ignoresymlinks');
  const pillarRoots = readVolumes('pillar_roots', master.pillar_roots, baseDir);
  return {
    backends,
    fileRoots: readVolumes('file_roots', backends.includes('roots') ? master.file_roots : null, baseDir),
    pillarRoots,
    ignoreRegex: textsSetting('file_ignore_regex', master.file_ignore_regex),
    ignoreGlob: textsSetting('file_ignore_glob', master.file_ignore_glob),
    gitfsRemotes: backends.includes('gitfs') ? readGitfsRemotes(master, baseDir, unhonoured) : [],
    extPillar: readExtPillar(master, { baseDir, pillarRoots, exact: extPillar, unhonoured }),
    gitPillarIncludes: flagSetting('git_pillar_includes', master.git_pillar_includes ?? true),
    unhonoured,
  };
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
