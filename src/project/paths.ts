/** The way between the paths of the roots and those on this machine. A project with no `folder` has none of the latter. */
import { existsSync } from 'node:fs';
import { basename, join, relative, resolve, sep } from 'node:path';
import type { Project } from './project.js';
import type { Sources } from './sources.js';
import type { View } from './view.js';

/** The path in the roots of a file that is named from the project's folder. Any other text stays as it is. */
export function pathOf({ config, folder }: Project, { saltenv, tree }: Sources, given: string): string {
  const file = folder && resolve(folder, given);
  if (!file || !existsSync(file)) return given;
  const roots = config.roots.fileRoots.get(saltenv) ?? [];
  const paths = roots.map((root) => relative(root, file).replaceAll(sep, '/'));
  return paths.find((path) => tree?.file(path)) ?? given;
}

/** The name of an SLS that is given by its name or by its file. */
export function slsOf(project: Project, sources: Sources, given: string): string {
  return sources.slsAt(pathOf(project, sources, given)) ?? given;
}

/** The path of a file of the roots from the project's folder. Nothing for one from git. */
export function locate(
  { config, folder }: Project,
  view: View,
  file: string,
  inPillar: boolean,
): string | undefined {
  if (folder === undefined) return undefined;
  if (inPillar && view.pillarFile) return relative(folder, resolve(folder, view.pillarFile.path));
  const { fileRoots, pillarRoots, extPillar } = config.roots;
  const roots = inPillar ? pillarRoots : fileRoots;
  const external = inPillar ? extPillar.flatMap(({ folders }) => folders.map((one) => one.roots)) : [];
  const folders = [
    ...(roots.get(view.saltenv ?? 'base') ?? []),
    ...[roots, ...external].flatMap((set) => [...set.values()].flat()),
  ];
  const found = folders.map((root) => join(root, file)).find((path) => existsSync(path));
  return found && relative(folder, found);
}

/** Says so if the pillar is a formula's sample. */
export function sampleNotes({ folder }: Project, { pillarFile }: View): string[] {
  if (!pillarFile?.isFound) return [];
  return [`the pillar is ${folder ? relative(folder, pillarFile.path) : basename(pillarFile.path)}`];
}
