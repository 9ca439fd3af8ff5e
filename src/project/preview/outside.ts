/** The changed files of a checkout that lie outside the roots, such as the config, the inventory and the answers. */
import { existsSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { everyIncluded } from '../../config/includes.js';
import type { Config } from '../../config/load.js';
import { changedPaths, findCheckout, resolveCommit } from '../../roots/git/checkout.js';
import { isWithin, placesOf, realPlace } from '../../roots/volumes/folders.js';
import { type Edit, MAY_BE_MODULE } from '../../salt/operations/diff/edits.js';
import type { FoundConfig } from '../discover/layout.js';
import type { Project } from '../project.js';

const OWN_CONFIG = 'saltern.yaml';

/** Between two revisions, of which an absent one is the checkout. `inputs` are the files that options name. */
export async function editsOutside(
  { config, folder = '.' }: Project,
  revisions: readonly (string | undefined)[],
  inputs: readonly string[],
): Promise<Edit[]> {
  const root = [...config.roots.fileRoots.values()].flat().find((path) => existsSync(path));
  const named = revisions.filter((revision) => revision !== undefined);
  if (root === undefined || named.length === 0) return [];
  const here = realPlace(folder);
  // A symlink may have changed, and so may the file that it leads to.
  const places = (paths: readonly string[]): string[] =>
    paths.map((path) => resolve(here, path)).flatMap((path) => [path, realPlace(path)]);
  const [taken, found] = [places([...settingsOf(config), ...inputs]), places(signsOf(config))];
  const [roots, others] = [rootsOf(config), otherPillarsOf(config)].map(places);
  const { url: top } = await findCheckout(root);
  const commits = await Promise.all(named.map((revision) => resolveCommit(top, revision)));
  // A job often writes its inventory or answers into the checkout, so those count only if git tracks them.
  const own = places(config.file ? [config.file] : []).filter((path) => isWithin(top, path));
  const changed = await changedPaths(top, commits, own);
  return changed.flatMap((inTop): Edit[] => {
    const path = join(top, inTop);
    const isIn = (some: readonly string[]): boolean => some.some((place) => isWithin(place, path));
    const edit = { file: relative(here, path), versions: [] };
    if (isIn(taken))
      return [{ ...edit, root: 'config', doubt: 'both sides are rendered with it as it is now' }];
    if (isIn(found))
      return [{ ...edit, root: 'config', doubt: 'the roots, options or minions were found in it' }];
    // A submodule is one path, and may hold a root.
    if (isIn(roots) || roots.some((place) => isWithin(path, place))) return [];
    const mayBeUsed = isIn(others) || inTop.endsWith('.sls') || MAY_BE_MODULE.test(inTop);
    const doubt = mayBeUsed ? 'it lies outside the roots, but Salt may have it in others' : undefined;
    return [{ ...edit, root: 'outside', isApart: true, doubt }];
  });
}

function settingsOf({ file, masterOpts, settings }: Config): string[] {
  const includes = masterOpts && file ? [join(dirname(file), 'master.d'), ...everyIncluded(file, true)] : [];
  const data = [settings.minions, settings.answers].filter((path) => typeof path === 'string');
  return [file ?? OWN_CONFIG, ...includes, ...data];
}

/** Salt's own config files and the roster, where they were found and not named. */
function signsOf({ layout }: FoundConfig): string[] {
  if (!layout) return [];
  const { fileRoots, pillarRoots, options, roster } = layout;
  const files = [...fileRoots, ...pillarRoots, ...options].flatMap(({ reason: { sign, file } }) =>
    file !== undefined && ['saltfile', 'salt_config', 'kitchen'].includes(sign) ? file : [],
  );
  return roster ? [...files, roster.value] : files;
}

function otherPillarsOf({ layout }: FoundConfig): string[] {
  return layout?.otherPillars.map(({ path }) => path) ?? [];
}

function rootsOf({ roots }: Config): string[] {
  const external = roots.extPillar.flatMap(({ folders }) => folders.map((one) => one.roots));
  return [roots.fileRoots, roots.pillarRoots, ...external, roots.extensions ?? new Map()].flatMap((set) => [
    ...placesOf(set),
  ]);
}
