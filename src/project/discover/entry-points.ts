/** A formula has no top file, and many of its SLS files are alternatives that must not be applied together. */

import { isIn } from '../../salt/analysis/reading/index.js';
import { isSpareTop } from '../../salt/analysis/reading/roles.js';
import { findSls, slsNames } from '../../salt/files/sls.js';
import { platformGrains } from '../../salt/releases/platforms.js';
import { findTopFile } from '../../salt/top/file.js';
import { str } from '../../semantics/operations/print.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Workspace } from '../workspace.js';

/** Top files, sample pillars, tests, Salt's extension folders, and SLS files that a formula only ships. */
const NOT_STATES = /^(top|pillars?|tests?|docs?|examples?|dev|node_modules|_\w+)(\.|$)|\.(files|templates)\./;

/** Words in an SLS's name that keep it for one `os_family`. */
const FAMILIES = new Map(
  Object.entries({
    Debian: ['debian', 'ubuntu'],
    RedHat: ['redhat', 'rhel', 'centos', 'fedora'],
    Suse: ['suse', 'opensuse'],
    Arch: ['arch', 'archlinux'],
    FreeBSD: ['freebsd'],
    MacOS: ['macos', 'darwin'],
    Windows: ['windows'],
  }).flatMap(([family, words]) => words.map((word) => [word, family])),
);

/** False for an SLS such as `mysql.macos`, unless the minion of `request` runs that system. */
export function fitsSystem(sls: string, request: Dict): boolean {
  const layers = [request.get('grains'), platformGrains(str(request.get('platform') ?? null))];
  const [own] = layers.flatMap((grains) => (grains instanceof Dict && grains.get('os_family')) || []);
  return sls
    .split('.')
    .slice(1)
    .every((word) => (FAMILIES.get(word.toLowerCase()) ?? own) === own);
}

/** Fails with a Fault if the request does not fit. */
export function hasTopFile(workspace: Workspace, request: Dict): boolean {
  const outcome = workspace.inspect('states', request, (session) => {
    const saltenvs = session.request.saltenv ? [session.request.saltenv] : session.saltenvs();
    return saltenvs.some((saltenv) => findTopFile(session, session.requireTree(saltenv)));
  });
  // A request that fails here fails again as a highstate, and is reported then.
  return outcome.fault !== undefined || outcome.value;
}

/** The SLS files that are meant to be applied. Salt cannot name one with a dot in its path. */
export function stateNames({ tree, snapshot }: Workspace): string[] {
  if (!tree) return [];
  const { pillarRoots } = snapshot;
  const pillars = pillarRoots.names().flatMap((name) => pillarRoots.tree(name) ?? []);
  return slsNames(tree).filter((name) => {
    const file = !NOT_STATES.test(name) && findSls(tree, name);
    return file && !isSpareTop(file) && !pillars.some((pillar) => isIn(pillar, file));
  });
}

/** The names whose files no other takes in. Of files that include one another, the first stands for all. */
export function entryPoints(reached: ReadonlyMap<string, readonly string[]>): string[] {
  const covered = new Set<string>();
  const entries = new Set<string>();
  for (const [name, paths] of [...reached].sort(([, a], [, b]) => b.length - a.length)) {
    if (covered.has(paths[0])) continue;
    entries.add(name);
    for (const path of paths) covered.add(path);
  }
  return [...reached.keys()].filter((name) => entries.has(name));
}
