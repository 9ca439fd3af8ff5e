import { Dict } from '../semantics/values/dict.js';
import type { Value } from '../semantics/values/object.js';
import { toPlain } from '../semantics/values/plain.js';
import { dumpYaml } from '../yaml/dump.js';
import type { VolumeRoots } from './config.js';
import { type GitPillarRemote, leadingWord, readGitPillar } from './git/config.js';
import { fileTreeFolders, type PillarFolder, stackFolders } from './pillar-folders.js';
import { badSetting, isMapping, listSetting } from './settings.js';

/** The kinds whose arguments we read. */
export const OWN_KINDS = ['git', 'stack', 'file_tree', 'nodegroups'];

/** Those, and the kinds that need nothing but what a render has. */
const RUN_KINDS = [...OWN_KINDS, 'gpg'];

/** The parameters of each `ext_pillar` function that has names for them, in their order. */
const PARAMETERS: Record<string, readonly string[] | undefined> = {
  nodegroups: ['pillar_name'],
  file_tree: [
    ...['root_dir', 'follow_dir_links', 'debug', 'keep_newline'],
    ...['render_default', 'renderer_blacklist', 'renderer_whitelist', 'template'],
  ],
};

/** One entry of `ext_pillar`. */
export interface ExtPillarConfig {
  readonly name: string;
  /** Only `git` has any. */
  readonly remotes: readonly GitPillarRemote[];
  /** Only `stack` and `file_tree` have any. */
  readonly folders: readonly PillarFolder[];
  /** Only of the kinds that we run, and not of `git`. Those of the others may hold credentials. */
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
  return listSetting('ext_pillar', master.ext_pillar).flatMap((entry, position) => {
    const kinds = isMapping(entry) ? entry : { [typeof entry === 'string' ? entry : '']: null };
    // The kind `saltern` is how the master asks this very service.
    const [first] = Object.keys(kinds);
    if (first === 'saltern' || isExcluded(first, master.exclude_ext_pillar)) return [];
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
        if (!RUN_KINDS.includes(name)) {
          unhonoured.push(`ext_pillar[${position}]: ${leadingWord(name)}`);
          return { name: leadingWord(name), remotes: [], folders: [] };
        }
        const own = (exact as Value[])[position];
        if (!(own instanceof Dict)) throw badSetting(where, 'must be followed by a colon');
        const written = byName(where, own.get(name) as Value, PARAMETERS[name]);
        const folders =
          name === 'stack'
            ? stackFolders(where, given, baseDir)
            : name === 'file_tree'
              ? fileTreeFolders(where, toPlain(written) as Record<string, unknown>, pillarRoots)
              : [];
        return { name, remotes: [], folders, arguments: dumpYaml([written], { sortKeys: false }) };
      });
  });
}

/** Python's `in`, so one text excludes every kind whose name is part of it. */
function isExcluded(name: string, excluded: unknown): boolean {
  if (typeof excluded === 'string') return excluded.includes(name);
  return (isMapping(excluded) ? Object.keys(excluded) : listSetting('exclude_ext_pillar', excluded)).includes(
    name,
  );
}

/** Salt passes a mapping as keywords, a list as the arguments in order, and anything else as the first. */
function byName(where: string, given: Value, parameters: readonly string[] | undefined): Value {
  if (!parameters) return given;
  const items = Array.isArray(given) ? given : [given];
  const named =
    given instanceof Dict ? given : Dict.from(items.map((item, at) => [parameters[at] ?? at, item]));
  if (named.keys().every((name) => parameters.includes(name as string))) return named;
  throw badSetting(where, `has an unknown option (known: ${parameters.join(', ')})`);
}
