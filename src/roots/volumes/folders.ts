import { realpathSync } from 'node:fs';
import { sep } from 'node:path';
import { errorCode } from '../cache.js';
import { expandRoot } from './patterns.js';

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

/** A path that exists behind a closed folder is kept, so that the walk reports it as unreadable. */
export function realPath(path: string): string | undefined {
  try {
    return realpathSync.native(path);
  } catch (error) {
    return errorCode(error) === 'EACCES' ? path : undefined;
  }
}

export function isWithin(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}
