import { Fault } from '../../base/fault.js';
import { nearMatches } from '../../base/near.js';
import { overlaid } from './overlay.js';
import type { Environments, SourceFile, Tree } from './site.js';

/** The saltenvs of `mounted`, with a request's files laid over one of them. */
export function withOverlay(
  mounted: Environments,
  saltenv: string,
  files: ReadonlyMap<string, SourceFile>,
): Environments {
  const own = mounted.tree(saltenv);
  const tree = own || saltenv === 'base' ? overlaid(own, files) : undefined;
  return {
    names: () => (mounted.names().includes(saltenv) ? mounted.names() : [saltenv, ...mounted.names()]),
    tree: (name) => (name === saltenv ? tree : mounted.tree(name)),
  };
}

/** Fails with `not_found`. */
export function requireTree(roots: Environments, saltenv: string): Tree {
  // Salt always has `base`, even with no root for it.
  const tree = roots.tree(saltenv) ?? (saltenv === 'base' ? overlaid(undefined, new Map()) : undefined);
  if (tree) return tree;
  const suggestions = nearMatches(saltenv, roots.names());
  throw new Fault('not_found', `there is no saltenv '${saltenv}'`, { suggestions });
}
