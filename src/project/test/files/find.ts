import { readdirSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Checkout } from '../../../config/checkout.js';
import { misuse } from '../../project.js';
import type { Found, Search } from '../search.js';

const TEST_NAME = /_test\.ya?ml$/;
const OF_KITCHEN = /^\.?kitchen(\.[\w-]+)*\.ya?ml$/;
const FOREIGN = /^(\.|node_modules$)/;

export function isTestFile(path: string): boolean {
  return TEST_NAME.test(path);
}

/** Fails with `bad_request` for a folder that leads out of its checkout. */
export function findTestFiles(search: Search): Found[] {
  const named = search.paths.filter((path) => !isFolder(path) && !OF_KITCHEN.test(basename(path)));
  const all = [
    ...named.map((path) => ({ path, checkout: search.checkoutOf(dirname(path)) })),
    ...filesInTestFolders(search).filter(({ path }) => TEST_NAME.test(path)),
  ];
  return [...new Map(all.map((found) => [found.path, found])).values()];
}

/** All files of the folders that were named, or else of the usual ones. */
export function filesInTestFolders(search: Search): Found[] {
  const under = (folder: string, checkout: Checkout): Found[] => {
    checkout.require(folder, 'a folder of tests', 'if you trust it, name the path that it leads to');
    return filesUnder(folder).map((path) => ({ path, checkout }));
  };
  if (search.paths.length > 0)
    return search.paths.filter(isFolder).flatMap((path) => under(path, search.checkoutOf(path)));
  const inHomes = (homes: readonly string[]): Found[] =>
    homes.flatMap((home) =>
      ['test', 'tests']
        .map((name) => join(home, name))
        .filter(isFolder)
        .flatMap((folder) => under(folder, search.checkoutOf(home))),
    );
  // The other roots of a project that has tests are what it depends on.
  const own = inHomes(search.homes.slice(0, search.homes.indexOf(search.folder) + 1));
  return own.some(({ path }) => TEST_NAME.test(path)) ? own : inHomes(search.homes);
}

export function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

/** Sorted. It enters no link, and no hidden folder. */
export function filesUnder(folder: string): string[] {
  try {
    const entries = readdirSync(folder, { withFileTypes: true }).filter(({ name }) => !FOREIGN.test(name));
    return entries
      .sort((a, b) => (a.name < b.name ? -1 : 1))
      .flatMap((entry) =>
        entry.isDirectory() ? filesUnder(join(folder, entry.name)) : join(folder, entry.name),
      );
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw code?.startsWith('E') ? misuse(`the folder ${basename(folder)} cannot be read (${code})`) : error;
  }
}
