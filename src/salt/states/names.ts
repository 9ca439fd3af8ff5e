import { spend } from '../../base/limits.js';
import { fnmatch } from '../../python/library/fnmatch.js';
import { str } from '../../python/operations/print.js';
import { itemsOf } from '../../python/values/types.js';
import type { Session } from '../session.js';
import type { Tree } from '../site.js';
import { slsNames } from '../sls.js';

export function isGlob(pattern: string): boolean {
  return /[*?[]/.test(pattern);
}

/** The tree's SLS names that fit a glob, sorted. */
export function matchingSls(tree: Tree | undefined, pattern: string): string[] {
  if (!tree) return [];
  const names = slsNames(tree);
  if (!isGlob(pattern)) return names.includes(pattern) ? [pattern] : [];
  spend(names.length);
  return names.filter((name) => fnmatch(name, pattern));
}

/** What a name in a top file or an include stands for. A glob that fits nothing stays, and will be missed. */
export function expandSls(tree: Tree | undefined, pattern: string): string[] {
  const names = isGlob(pattern) ? matchingSls(tree, pattern) : [];
  return names.length > 0 ? names : [pattern];
}

/** The saltenvs whose top files count, in order, as `_get_envs` gives them. */
export function stateEnvironments(session: Session): string[] {
  const served = session.saltenvs();
  const order = itemsOf(session.opts.get('env_order'))?.map((name) => str(name)) ?? [];
  return [...new Set(order.length > 0 ? order.filter((name) => served.includes(name)) : ['base', ...served])];
}

export function isKnownSaltenv(session: Session, name: string): boolean {
  return name === 'base' || name === session.requestedSaltenv || stateEnvironments(session).includes(name);
}
