/** A test's `pillar_from`. Every failure is a `bad_request` Fault. */
import { dirname, join, relative, resolve, sep } from 'node:path';
import type { Checkout } from '../../../config/checkout.js';
import { loadDocument } from '../../../config/document.js';
import { foldersOf, isWithin, realPlace } from '../../../roots/volumes/folders.js';
import { Dict } from '../../../semantics/values/dict.js';
import { dumpReply } from '../../../yaml/dump.js';
import { asMapping, loadData } from '../../inputs.js';
import { misuse, type Project } from '../../project.js';
import type { PillarTree } from '../case.js';
import type { Found, Search } from '../search.js';
import { filesUnder, isFolder } from './find.js';

const MOST_FILES = 1000;

/** `names` start at the folder of `test`. A later file is merged over an earlier one. */
export function pillarFrom(
  project: Project,
  search: Search,
  test: Found,
  names: readonly string[],
): PillarTree {
  const { checkout } = test;
  const given = names.map((name) => resolve(dirname(test.path), name));
  for (const path of given) checkout.require(path, 'a file of pillar_from', 'copy it into the checkout');
  const sources = given.some(isFolder)
    ? inFolder(search, given)
    : new Map(given.map((path, at) => [`given${at}.sls`, path]));
  const [files, paths]: Record<string, string>[] = [Object.create(null), Object.create(null)];
  for (const [name, path] of sources) {
    const shown = search.shown(path);
    const text = loadDocument(search.read({ path, checkout }), shown, (decoded) => decoded) as string;
    const isData = !given.some(isFolder) && /\.(json|ya?ml|tfvars)$/i.test(path);
    files[name] = isData ? asSls(text, shown) : text;
    if (files[name] === text) paths[name] = shown;
  }
  files['top.sls'] ??= `{{ saltenv }}:\n  '*':\n${given.map((_, at) => `    - given${at}\n`).join('')}`;
  const isSecret = given.some((path) => isSitesPillar(project, path, checkout));
  return { files: { ...files }, paths: { ...paths }, isSecret };
}

function inFolder(search: Search, [folder, ...others]: readonly string[]): Map<string, string> {
  if (others.length > 0)
    throw misuse('a folder is the whole pillar, so pillar_from can name nothing beside it');
  const paths = filesUnder(folder);
  if (!paths.includes(join(folder, 'top.sls'))) throw misuse(`${search.shown(folder)} has no top.sls`);
  if (paths.length > MOST_FILES) throw misuse(`${search.shown(folder)} has more than ${MOST_FILES} files`);
  return new Map(paths.map((path) => [relative(folder, path).replaceAll(sep, '/'), path]));
}

/** A file of data holds no Jinja. It stays as it is where that makes no difference, so that its lines still count. */
function asSls(text: string, path: string): string {
  const data = asMapping(
    loadDocument(text, path, () => loadData(text, path)),
    path,
  );
  // So `salt-call pillar.items` wraps it.
  const local = data.size === 1 ? data.get('local') : undefined;
  if (local instanceof Dict) return `#!yaml\n${dumpReply(local)}`;
  return /\.ya?ml$/i.test(path) && !/\{[{%#]|^#!/.test(text) ? text : `#!yaml\n${dumpReply(data)}`;
}

/** The site's own pillar does not become public by being named. */
export function isSitesPillar({ config: { roots } }: Project, path: string, checkout: Checkout): boolean {
  if (checkout.isInOtherRepository(path)) return true;
  const sets = [
    roots.pillarRoots,
    ...roots.extPillar.flatMap(({ folders }) => folders.map((one) => one.roots)),
  ];
  const place = realPlace(path);
  return sets
    .flatMap(foldersOf)
    .some((folder) => isWithin(realPlace(folder), place) || isWithin(place, realPlace(folder)));
}
