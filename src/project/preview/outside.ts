/** The changed files of a checkout that its roots do not show, such as the config, the inventory and the answers. */
import { existsSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { everyIncluded } from '../../config/includes.js';
import type { Config } from '../../config/load.js';
import { type ChangedPath, changedPaths, findCheckout, resolveCommit } from '../../roots/git/checkout.js';
import { isWithin, placesOf, realPlace } from '../../roots/volumes/folders.js';
import { type Edit, MAY_BE_MODULE } from '../../salt/operations/diff/edits.js';
import type { FoundConfig } from '../discover/layout.js';
import type { Project } from '../project.js';

const OWN_CONFIG = 'saltern.yaml';

/** Git's own list of changes. */
export interface GitChanges {
  readonly outside: readonly Edit[];
  /** `inRoots` has its path in each root that holds it. A submodule that holds a root has the empty path. */
  readonly inside: readonly (ChangedPath & { readonly inRoots: readonly string[] })[];
}

const NOT_SERVED: Record<NonNullable<ChangedPath['kind']>, string> = {
  symlink: 'it is a symlink, and only what it leads to is compared',
  submodule: 'it is a submodule, and none of its files is seen to change',
};

/** Between two revisions, of which an absent one is the checkout. `inputs` are the files that options name. */
export async function gitChanges(
  { config, folder = '.' }: Project,
  revisions: readonly (string | undefined)[],
  inputs: readonly string[],
): Promise<GitChanges | undefined> {
  const root = [...config.roots.fileRoots.values()].flat().find((path) => existsSync(path));
  const named = revisions.filter((revision) => revision !== undefined);
  if (root === undefined || named.length === 0) return undefined;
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
  const outside: Edit[] = [];
  const inside: GitChanges['inside'][number][] = [];
  for (const { path: inTop, kind } of changed) {
    const path = join(top, inTop);
    const isIn = (some: readonly string[]): boolean => some.some((place) => isWithin(place, path));
    const edit = { file: relative(here, path), versions: [] };
    if (isIn(taken))
      outside.push({ ...edit, root: 'config', doubt: 'both sides are rendered with it as it is now' });
    else if (isIn(found))
      outside.push({ ...edit, root: 'config', doubt: 'the roots, options or minions were found in it' });
    // A submodule is one path, and may hold a root.
    else if (isIn(roots) || roots.some((place) => isWithin(path, place))) {
      const inRoots = roots
        .filter((place) => isWithin(place, path))
        .map((place) => relative(place, path).replaceAll(sep, '/'));
      inside.push({ path: edit.file, kind, inRoots: inRoots.length > 0 ? inRoots : [''] });
    } else {
      const mayBeUsed = isIn(others) || inTop.endsWith('.sls') || MAY_BE_MODULE.test(inTop);
      const doubt = mayBeUsed ? 'it lies outside the roots, but Salt may have it in others' : undefined;
      outside.push({ ...edit, root: 'outside', isApart: true, doubt });
    }
  }
  return { outside, inside };
}

/**
 * `edits` without the modes that git does not count, as on a disk where every file is executable. `more` has the rest of
 * git's changes.
 */
export function withGitChanges(
  edits: readonly Edit[],
  changes: GitChanges | undefined,
): { edits: readonly Edit[]; more: Edit[] } {
  if (!changes) return { edits, more: [] };
  const listed = new Set(changes.inside.flatMap(({ inRoots }) => inRoots));
  const kept = edits.filter((edit) => !edit.isModeOnly || pathsTo(edit).some((path) => listed.has(path)));
  const known = new Set(kept.flatMap(pathsTo));
  const unknown = changes.inside.filter(({ inRoots }) => !inRoots.some((path) => known.has(path)));
  const more = unknown.map(
    ({ path, kind }): Edit => ({
      root: 'outside',
      file: path,
      versions: [],
      isApart: true,
      isUnserved: true,
      doubt: kind && NOT_SERVED[kind],
    }),
  );
  return { edits: kept, more: [...changes.outside, ...more] };
}

/** The file and the folders above it, any of which may be a symlink or a submodule. The root is the empty path. */
function pathsTo({ versions }: Edit): string[] {
  return versions.flatMap(({ path }) => [
    path,
    ...path.split('/').map((_, depth, names) => names.slice(0, depth).join('/')),
  ]);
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
