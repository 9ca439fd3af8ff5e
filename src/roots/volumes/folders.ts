import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import { errorCode } from '../cache.js';
import type { VolumeRoots } from '../config.js';
import { ANY_ENV } from '../manifest.js';
import { environmentsOf, expandRoot } from './patterns.js';

export interface Folder {
  readonly path: string;
  /** Absent if it cannot be found. */
  readonly real?: string;
  /** For a root with `__env__` in its path: the name that stands there. */
  readonly only?: string;
}

/** A root is resolved once for a whole walk, so that swapping its symlink never mixes two releases. */
export function findFolders(pattern: string, only?: string): Folder[] {
  return expandRoot(pattern).map((path) => ({ path, real: realPath(path), only }));
}

/** Every folder that `roots` stand for now, under any saltenv. */
export function foldersOf(roots: VolumeRoots): string[] {
  return [...roots.values()]
    .flat()
    .flatMap((pattern) =>
      pattern.includes(ANY_ENV)
        ? environmentsOf(pattern).map((name) => pattern.split(ANY_ENV).join(name))
        : [pattern],
    )
    .flatMap(expandRoot);
}

/** Each root as it is written, and then all that it stands for. A caller that stops at a root never lists its folder. */
export function* placesOf(roots: VolumeRoots): Generator<string> {
  const patterns = [...roots.values()].flat();
  yield* patterns;
  yield* new Set([...patterns.flatMap(expandRoot), ...foldersOf(roots)]);
}

/** A path that exists behind a closed folder is kept, so that the walk reports it as unreadable. */
export function realPath(path: string): string | undefined {
  try {
    return realpathSync.native(path);
  } catch (error) {
    return errorCode(error) === 'EACCES' ? path : undefined;
  }
}

/** The real path of as much of the absolute `path` as exists, and then the rest. */
export function realPlace(path: string): string {
  return realPath(path) ?? (path === dirname(path) ? path : join(realPlace(dirname(path)), basename(path)));
}

/** The nearest folder with a `.git`, from the real path `folder` upwards. No commit can hold that name. */
export function gitTop(folder: string): string | undefined {
  if (existsSync(join(folder, '.git'))) return folder;
  return folder === dirname(folder) ? undefined : gitTop(dirname(folder));
}

/** As `isWithin`, less what is in a `.git`, where CI keeps its token. */
export function holdsFile(folder: string, path: string): boolean {
  return isWithin(folder, path) && !path.slice(folder.length).split(sep).includes('.git');
}

export function isWithin(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}
