import type { Place } from '../../base/fault.js';
import { Fault } from '../../base/fault.js';
import { fact, say, term } from '../../base/message.js';
import { nearMatches } from '../../base/near.js';
import { normpath } from '../../semantics/library/posixpath.js';
import { StateFault } from './faults.js';
import { remembered } from './remembered.js';
import type { SourceFile, Tree } from './site.js';

const namesOfTrees = new WeakMap<Tree, string[]>();

const UNTIDY = /(^|\/)\.{0,2}\//;

/** A file by a path as a user spells it, perhaps with `//` or `..` in it. */
export function findFile(tree: Tree, path: string): SourceFile | undefined {
  return tree.file(path) ?? (UNTIDY.test(path) ? tree.file(normpath(path)) : undefined);
}

/** The paths at which an SLS is looked for, in order. */
export const pathsOfSls = remembered((name) => {
  const stem = name.replaceAll('.', '/').replace(/^\//, '');
  return [`${stem}.sls`, `${stem}/init.sls`].flatMap((path) =>
    UNTIDY.test(path) ? [path, normpath(path)] : path,
  );
});

/** As `get_state`: `a/b.sls` wins over `a/b/init.sls`. */
export function findSls(tree: Tree, name: string): SourceFile | undefined {
  for (const path of pathsOfSls(name)) {
    const file = tree.file(path);
    if (file) return file;
  }
  return undefined;
}

export function slsNameOf(path: string): string {
  return path.replace(/(\/init)?\.sls$/, '').replaceAll('/', '.');
}

/** As `list_states`, sorted. Callers must not change the list. */
export function slsNames(tree: Tree): string[] {
  let names = namesOfTrees.get(tree);
  if (!names) {
    const files = tree.paths().filter((path) => path.endsWith('.sls'));
    names = [...new Set(files.map(slsNameOf))].sort();
    namesOfTrees.set(tree, names);
  }
  return names;
}

export function requireSls(tree: Tree, name: string, saltenv: string): SourceFile {
  const file = findSls(tree, name);
  if (file) return file;
  const names = slsNames(tree);
  const bare = slsNameOf(name);
  const suggestions = bare !== name && names.includes(bare) ? [bare] : nearMatches(name, names);
  throw new Fault('not_found', `there is no SLS '${name}' in the saltenv '${saltenv}'`, { suggestions });
}

/** The file that a request names, with or without `salt://`. */
export function requireFile(tree: Tree, path: string, saltenv: string): SourceFile {
  const file = findFile(tree, path.replace(/^salt:\/\//, ''));
  if (file) return file;
  const suggestions = nearFiles(tree, path);
  throw new Fault('not_found', `there is no file '${path}' in the saltenv '${saltenv}'`, { suggestions });
}

/** Misspellings of `path`, or else files of its name in other folders. */
export function nearFiles(tree: Tree, path: string): string[] {
  const near = nearMatches(path, tree.paths());
  if (near.length > 0) return near;
  const ending = `/${path.replace(/^[./]+/, '')}`;
  return tree
    .paths()
    .filter((candidate) => `/${candidate}`.endsWith(ending))
    .slice(0, 3);
}

export interface SlsName {
  readonly sls: string;
  readonly saltenv: string;
}

/** Says that an SLS is missing, with the names that may have been meant. */
export function missingSls(
  tree: Tree | undefined,
  { sls, saltenv }: SlsName,
  place?: Place,
  kind = 'SLS',
): Fault {
  const dotted = tree && slsNames(tree).includes(sls) ? say`: a dot in a name is read as a slash` : '';
  const fault = new StateFault(
    say`there is no ${term(kind)} '${fact('sls', sls)}' in the environment '${saltenv}'${dotted}`,
    place,
  );
  fault.suggestions = nearMatches(sls, tree ? slsNames(tree) : []);
  return fault;
}
