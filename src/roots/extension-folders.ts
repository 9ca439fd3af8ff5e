/** The folders of Python that a config names outside its roots. They are read only where `saltern.python` is on. */
import { resolve } from 'node:path';
import type { VolumeRoots } from './config.js';
import { textsSetting } from './settings.js';

const EXTENSION_KEYS = [
  'extension_modules',
  'module_dirs',
  'utils_dirs',
  'render_dirs',
  'pillar_dirs',
  'top_dirs',
];

/** Salt syncs a tree's modules into its cache, and we read those from the roots themselves. */
const SALTS_CACHE = '/var/cache/salt/';

/** Each folder under a name of its own, such as `module_dirs[0]`. Relative paths start at `baseDir`. */
export function readExtensionFolders(master: Record<string, unknown>, baseDir: string): VolumeRoots {
  return new Map(
    EXTENSION_KEYS.flatMap((key) =>
      textsSetting(key, master[key])
        .map((folder, index): [string, string[]] => [
          key === 'extension_modules' ? key : `${key}[${index}]`,
          [resolve(baseDir, folder)],
        ])
        .filter(([, [folder]]) => !folder.startsWith(SALTS_CACHE)),
    ),
  );
}
