/** A Project with roots and a pool of its own. A server has both already. */
import { fileURLToPath } from 'node:url';
import type { Config } from '../config/load.js';
import { SETTINGS } from '../config/settings.js';
import { Roots, type RootsOptions } from '../roots/roots.js';
import { Pool, type PoolOptions } from '../service/pool/pool.js';
import { misuse, type Project } from './project.js';

/** Node's arguments for a render process. */
export const RENDER_PROGRAM = [fileURLToPath(new URL('./child.js', import.meta.url))];

/** The share of its memory that a command's render process gives to the file cache. An upgrade keeps each minion in six forms. */
const CACHE_SHARE = 1 / 3;

export interface OpenProject extends Project {
  /** Ends its processes, and deletes its copies of the files. */
  close(): Promise<void>;
}

type Opening = Pick<Project, 'folder' | 'onNote' | 'progress'> &
  Pick<PoolOptions, 'program' | 'first' | 'isBrief'> & { readonly comparesFiles?: boolean };

/** A root that cannot be read is a `bad_request` Fault. */
export async function openFolder(
  config: Config,
  { program, first, isBrief, comparesFiles, ...rest }: Opening,
): Promise<OpenProject> {
  // It starts while the roots are read. Nobody else asks it, so nothing is refused for a full queue.
  const settings = { ...config.settings, queue: Infinity };
  if (isBrief && settings.file_cache_size === SETTINGS.file_cache_size.fallback)
    settings.file_cache_size = Math.floor(settings['limits.memory'] * CACHE_SHARE);
  const runner = new Pool({ ...config, settings }, { program, first, size: 1, isBrief });
  try {
    const roots = await openRoots(config, rest.onNote, { once: isBrief, skipsLargeFiles: !comparesFiles });
    const close = async (): Promise<void> => void (await Promise.all([runner.close(), roots.close()]));
    return { ...rest, config, roots, runner, mayReadPillar: true, close };
  } catch (error) {
    await runner.close();
    throw error;
  }
}

/** A root that cannot be read is a `bad_request` Fault, unless `onProblem` takes it. */
export async function openRoots(
  config: Config,
  onNote: Project['onNote'],
  options: Pick<RootsOptions, 'once' | 'skipsLargeFiles'>,
  onProblem?: (problem: string) => void,
): Promise<Roots> {
  const { cache_dir: cacheDir, 'limits.file': maxFileSize } = config.settings;
  const roots = await Roots.open(config.roots, { cacheDir, maxFileSize, ...options });
  try {
    checkMounts(roots, onNote, onProblem);
    return roots;
  } catch (error) {
    await roots.close();
    throw error;
  }
}

export function checkMounts(
  roots: Roots,
  onNote: Project['onNote'],
  onProblem?: (problem: string) => void,
): void {
  for (const { name, error, warning } of roots.status().mounts) {
    if (warning) onNote?.(`${name}: ${warning}`);
    if (error && !onProblem) throw misuse(`${name}: ${error}`);
    if (error) onProblem?.(`${name}: ${error}`);
  }
}

/** What the config says that its reader should know. */
export function notesOn({ notes, roots }: Config): string[] {
  return [...notes, ...roots.unhonoured.map((setting) => `the setting ${setting} is not honoured`)];
}
