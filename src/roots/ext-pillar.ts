import type { Dict } from '../semantics/values/dict.js';
import type { Value } from '../semantics/values/object.js';
import { dumpYaml } from '../yaml/dump.js';
import type { VolumeRoots } from './config.js';
import { type GitPillarRemote, leadingWord, readGitPillar } from './git/config.js';
import { fileTreeFolders, type PillarFolder, stackFolders } from './pillar-folders.js';
import { isMapping, listSetting, textsSetting } from './settings.js';

/** The kinds whose arguments we read. */
export const OWN_KINDS = ['git', 'stack', 'file_tree'];

/** One entry of `ext_pillar`. */
export interface ExtPillarConfig {
  readonly name: string;
  /** Only `git` has any. */
  readonly remotes: readonly GitPillarRemote[];
  /** Only `stack` and `file_tree` have these two. The arguments of other kinds may hold credentials. */
  readonly folders: readonly PillarFolder[];
  readonly arguments?: string;
}

export interface ExtPillarContext {
  readonly baseDir: string;
  readonly pillarRoots: VolumeRoots;
  /** The setting as it was loaded. A plain object has only text for keys, and a stack tells `12` from `'12'`. */
  readonly exact: Value;
  readonly unhonoured: string[];
}

/** The master's `ext_pillar` in its order, less the kinds in `exclude_ext_pillar`. */
export function readExtPillar(
  master: Record<string, unknown>,
  { baseDir, pillarRoots, exact, unhonoured }: ExtPillarContext,
): ExtPillarConfig[] {
  const excluded = textsSetting('exclude_ext_pillar', master.exclude_ext_pillar);
  return listSetting('ext_pillar', master.ext_pillar).flatMap((entry, position) => {
    const kinds = isMapping(entry) ? entry : { [typeof entry === 'string' ? entry : '']: null };
    // The kind `saltern` is how the master asks this very service.
    if ([...excluded, 'saltern'].includes(Object.keys(kinds)[0])) return [];
    // Of several kinds in one entry, Salt keeps only the data of the last.
    const lost = Object.keys(kinds)
      .filter((name) => OWN_KINDS.includes(name))
      .slice(0, -1);
    return Object.entries(kinds)
      .filter(([name]) => !lost.includes(name))
      .map(([name, given]): ExtPillarConfig => {
        const where = `ext_pillar[${position}]:${name}`;
        if (name === 'git')
          return { name, remotes: readGitPillar(where, given, master, baseDir, unhonoured), folders: [] };
        if (name === 'stack' || name === 'file_tree') {
          const folders =
            name === 'stack'
              ? stackFolders(where, given, baseDir)
              : fileTreeFolders(where, given, pillarRoots);
          const written = (exact as Dict[])[position].get(name) as Value;
          return { name, remotes: [], folders, arguments: dumpYaml([written], { sortKeys: false }) };
        }
        unhonoured.push(`ext_pillar[${position}]: ${leadingWord(name)}`);
        return { name: leadingWord(name), remotes: [], folders: [] };
      });
  });
}
