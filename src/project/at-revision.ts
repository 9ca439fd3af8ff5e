import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Options } from '../cli/options.js';
import { note } from '../cli/terminal.js';
import type { Config } from '../config/load.js';
import { makeScratch } from '../roots/cache.js';
import { configAt } from './revisions.js';
import { Workspace } from './workspace.js';

/** As `Workspace.use`, with the roots as they were at a git revision. With none, as they are now. */
export async function useRevision<T>(
  config: Config,
  revision: string | undefined,
  options: Options,
  work: (workspace: Workspace) => T | Promise<T>,
): Promise<T> {
  if (revision === undefined) return Workspace.use(config, options, work);
  const scratch = makeScratch(config.settings.cache_dir);
  const discard = (): void => rmSync(scratch, { recursive: true, force: true });
  // A folder may be younger than the commit.
  const onProblem =
    config.roots.fileRoots.size > 0 ? (problem: string) => note(`at ${revision}, ${problem}`) : undefined;
  const opened = (workspace: Workspace): T | Promise<T> => {
    // The copies hold the pillar, and must not outlive an interrupted run.
    discard();
    return work(workspace);
  };
  try {
    return await Workspace.use(
      await configAt(config, revision, join(scratch, 'tree')),
      options,
      opened,
      onProblem,
    );
  } finally {
    discard();
  }
}
