/** The files outside the roots that shape a diff: the config, the inventory, the answers. Both sides take them as they are now. */
import { existsSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { everyIncluded } from '../../config/includes.js';
import { changedPaths, findCheckout, resolveCommit } from '../../roots/git/checkout.js';
import { isWithin, realPlace } from '../../roots/volumes/folders.js';
import type { Edit } from '../../salt/operations/diff/edits.js';
import type { Project } from '../project.js';

/** Those that differ between two revisions, of which an absent one is the checkout. `inputs` are named by options. */
export async function changedSettings(
  { config, folder = '.' }: Project,
  revisions: readonly (string | undefined)[],
  inputs: readonly string[],
): Promise<Edit[]> {
  const root = [...config.roots.fileRoots.values()].flat().find((path) => existsSync(path));
  const named = revisions.filter((revision) => revision !== undefined);
  if (root === undefined || named.length === 0) return [];
  const { url: top } = await findCheckout(root);
  const inCheckout = (paths: readonly string[]): string[] =>
    paths
      .map((path) => resolve(realPlace(folder), path))
      // A symlink may have changed, and so may the file that it leads to.
      .flatMap((path) => [path, realPlace(path)])
      .filter((path) => path !== top && isWithin(top, path))
      .map((path) => relative(top, path));
  const { file = 'saltern.yaml', masterOpts, settings } = config;
  const includes =
    masterOpts && config.file ? [join(dirname(file), 'master.d'), ...everyIncluded(file, true)] : [];
  const data = [settings.minions, settings.answers, ...inputs].filter((path) => typeof path === 'string');
  const paths = inCheckout([file, ...includes, ...data]);
  if (paths.length === 0) return [];
  const commits = await Promise.all(named.map((revision) => resolveCommit(top, revision)));
  // A job often writes its inventory or answers into the checkout, so those count only if git tracks them.
  const changed = await changedPaths(top, commits, paths, config.file ? inCheckout([file]) : []);
  return changed.map((path) => ({
    root: 'config',
    file: relative(realPlace(folder), join(top, path)),
    versions: [],
    doubt: 'both sides are rendered with it as it is now',
  }));
}
