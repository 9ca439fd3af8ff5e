import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { makeScratch } from '../roots/cache.js';
import { openRoots } from './open.js';
import type { Project } from './project.js';
import { configAt } from './revisions.js';
import { optionsOf, type Scope, useView, type View } from './view.js';

/** As `useView`, with the roots as they were at a git revision. With none, as they are now. */
export async function useRevision<T>(
  project: Project,
  revision: string | undefined,
  scope: Scope,
  work: (view: View) => Promise<T>,
): Promise<T> {
  if (revision === undefined) return useView(project, scope, work);
  const { config: now, onNote } = project;
  const scratch = makeScratch(now.settings.cache_dir);
  const discard = (): void => rmSync(scratch, { recursive: true, force: true });
  // A folder may be younger than the commit.
  const onProblem =
    now.roots.fileRoots.size > 0 ? (problem: string) => onNote?.(`at ${revision}, ${problem}`) : undefined;
  try {
    const config = await configAt(now, revision, join(scratch, 'tree'));
    const roots = await openRoots(config, onNote, { once: true }, onProblem);
    const options = config.findAgain === now.findAgain ? undefined : optionsOf(config);
    const saved = { ...scope, revision: undefined, files: undefined, pillarFiles: undefined, options };
    return await useView({ ...project, config, roots }, saved, (view) => {
      // The copies hold the pillar, and must not outlive an interrupted run.
      discard();
      return work(view);
    }).finally(() => roots.close());
  } finally {
    discard();
  }
}
