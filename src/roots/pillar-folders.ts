/** The folders that `stack` and `file_tree` read, from their entries in `ext_pillar`. */
import { isAbsolute, resolve } from 'node:path';
import { dirname } from '../semantics/library/posixpath.js';
import type { VolumeRoots } from './config.js';
import { ANY_ENV } from './manifest.js';
import { badSetting, isMapping, textSetting, textsSetting } from './settings.js';
import type { VolumeSet } from './volumes/volumes.js';

export interface PillarFolder extends VolumeSet {
  /** Its path as the config has it, by which a render asks for it. */
  readonly written: string;
}

/** The folder of each config. `given` is a path, a list of paths, or `{'grains:os': {Debian: paths}}`. */
export function stackFolders(where: string, given: unknown, baseDir: string): PillarFolder[] {
  const lists = isMapping(given)
    ? Object.entries(given).flatMap(([condition, cases]) => {
        if (/^(pillar|grains|opts):/.test(condition) && isMapping(cases)) return Object.values(cases);
        throw badSetting(
          where,
          'must map pillar:KEY, grains:KEY or opts:KEY to a mapping of values to configs',
        );
      })
    : [given];
  if (lists.includes(null)) throw badSetting(where, 'must name a config');
  const folders = new Set(lists.flatMap((paths) => textsSetting(where, paths)).map((path) => dirname(path)));
  return [...folders].map((written, index) => ({
    kind: 'stack',
    name: `${where}[${index}]`,
    written,
    roots: new Map([[ANY_ENV, [resolve(baseDir, written)]]]),
    optional: written.includes(ANY_ENV),
  }));
}

/** As in Salt, a relative `root_dir` starts at each pillar root, and none gives no data. */
export function fileTreeFolders(
  where: string,
  given: Record<string, unknown>,
  pillarRoots: VolumeRoots,
): PillarFolder[] {
  if (!given.root_dir) return [];
  const written = textSetting(`${where}:root_dir`, given.root_dir);
  const folder = { kind: 'file_tree', name: where, written } as const;
  if (isAbsolute(written)) return [{ ...folder, roots: new Map([[ANY_ENV, [written]]]) }];
  const roots = [...pillarRoots].map(
    ([name, folders]) => [name, folders.map((root) => resolve(root, written))] as const,
  );
  return [{ ...folder, roots: new Map(roots), optional: true }];
}
