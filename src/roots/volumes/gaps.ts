/** What the git checkout around a root says of the files that the root lacks. */
import { existsSync, lstatSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join, relative, sep } from 'node:path';
import type { Elsewhere } from '../../salt/files/site.js';
import { errorCode } from '../cache.js';
import { foldersAbove, ignoredPart } from '../ignored.js';
import type { Gaps } from '../manifest.js';
import { gitTop, isWithin, realPlace } from './folders.js';

const LARGEST_FILE = 256 * 1024;
const SUBMODULE_PATH = /(?<=^[ \t]*path[ \t]*=).*/gm;
/** By custom, `nginx-formula` and `salt-formula-nginx` have their states in `nginx`. */
const FORMULA = /^salt-formula-(.+)$|^(?:salt-)?(.+)-formula$/;

/** A symlink that leads nowhere: its path in the root, and its absolute target. */
export type DanglingLink = readonly [path: string, target: string];

/** `root` need not exist. If it is itself a gap, that is `whole`. */
export function findGaps(root: string, links: readonly DanglingLink[]): { gaps: Gaps; whole?: Elsewhere } {
  const real = realPlace(root);
  const top = gitTop(real) ?? real;
  const inCheckout = (place: string): string => relative(top, place).replaceAll(sep, '/');
  const ignoreIn = (folder: string): string | undefined => textAt(join(top, folder, '.gitignore'));
  const submodules = emptySubmodules(top);
  const reasonFor = (place: string): Elsewhere | undefined => {
    if (submodules.some((submodule) => isWithin(submodule, place))) return 'submodule';
    const isAbsent = place !== top && isWithin(top, place) && isEmpty(place);
    return isAbsent && ignoredPart(`${inCheckout(place)}/`, ignoreIn) ? 'ignored' : undefined;
  };

  const whole = reasonFor(real);
  if (whole) {
    const folders = foldersOfFormula(basename(real));
    return { gaps: { paths: (folders.length > 0 ? folders : ['']).map((folder) => [folder, whole]) }, whole };
  }
  const inside = submodules
    .filter((submodule) => isWithin(real, submodule))
    .map((submodule): DanglingLink => [relative(real, submodule).replaceAll(sep, '/'), submodule]);
  const paths = [...inside, ...links].flatMap(([path, target]) => {
    const reason = reasonFor(realPlace(target));
    return reason ? [[path, reason] as const] : [];
  });
  // The master's config, which we may not have, mounts a formula beside the root.
  const formulas = submodules
    .filter((submodule) => !isWithin(real, submodule))
    .flatMap((submodule) => foldersOfFormula(basename(submodule)));
  paths.push(...formulas.map((folder) => [folder, 'submodule'] as const));
  const prefix = real === top ? '' : `${inCheckout(real)}/`;
  const ignores = (prefix ? foldersAbove(prefix) : []).flatMap((folder) => {
    const text = ignoreIn(folder);
    return text ? [[folder, text] as const] : [];
  });
  return { gaps: { paths, above: ignores.length > 0 ? { prefix, ignores } : undefined } };
}

/** The folders of states that a repository of this name may have. None if it is not named as a formula. */
export function foldersOfFormula(repository: string): string[] {
  const name = FORMULA.exec(repository)?.slice(1).find(Boolean);
  return name ? [...new Set([name, name.replaceAll('-', '_'), name.replaceAll('-', '')])] : [];
}

/** The absolute paths of the submodules that are not checked out, also of those inside one that is. */
function emptySubmodules(top: string): string[] {
  const paths = textAt(join(top, '.gitmodules'))?.match(SUBMODULE_PATH) ?? [];
  return [...new Set(paths)].flatMap((path) => {
    const place = realPlace(join(top, path.trim().replace(/^"(.*)"$/, '$1')));
    if (place === top || !isWithin(top, place)) return [];
    if (isEmpty(place)) return [place];
    return existsSync(join(place, '.git')) ? emptySubmodules(place) : [];
  });
}

function isEmpty(folder: string): boolean {
  try {
    return readdirSync(folder).length === 0;
  } catch (error) {
    return errorCode(error) === 'ENOENT';
  }
}

/** As git does, it follows no symlink here. */
function textAt(path: string): string | undefined {
  try {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    return stats?.isFile() && stats.size <= LARGEST_FILE ? readFileSync(path, 'utf8') : undefined;
  } catch {
    return undefined;
  }
}
