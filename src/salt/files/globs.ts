import { spend } from '../../base/limits.js';
import { fnmatch } from '../../semantics/library/fnmatch.js';
import type { Tree } from './site.js';
import { slsNames } from './sls.js';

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
