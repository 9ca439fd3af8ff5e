import { type GitPillarRemote, leadingWord, readGitPillar } from './git/config.js';
import { isMapping, listSetting } from './settings.js';

/** One entry of `ext_pillar`. */
export interface ExtPillarConfig {
  readonly name: string;
  /** Only `git` has any. */
  readonly remotes: readonly GitPillarRemote[];
}

/** The master's `ext_pillar`, in its order. */
export function readExtPillar(
  master: Record<string, unknown>,
  baseDir: string,
  unhonoured: string[],
): ExtPillarConfig[] {
  return listSetting('ext_pillar', master.ext_pillar).flatMap((entry, position) => {
    const where = `ext_pillar[${position}]`;
    const kinds = isMapping(entry) ? entry : { [typeof entry === 'string' ? entry : '']: null };
    return Object.entries(kinds).flatMap(([name, given]) => {
      if (name === 'git') {
        return [{ name, remotes: readGitPillar(`${where}:git`, given, master, baseDir, unhonoured) }];
      }
      // Its arguments may hold credentials, so only its name goes on.
      unhonoured.push(`${where}: ${leadingWord(name)}`);
      return [{ name: leadingWord(name), remotes: [] }];
    });
  });
}
