import { Fault } from '../../base/fault.js';
import { areIdentical } from '../../base/identical.js';
import { nearMatches } from '../../base/near.js';
import type { Dict } from '../../semantics/values/dict.js';
import { overlaid, readOverlay } from './overlay.js';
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

const LATEST = new WeakMap<Environments, { sent: readonly unknown[]; roots: Environments }>();

/**
 * `withOverlay` for a request's `files`. What reads a whole tree is kept only for that very tree, so minions in a row
 * that send the same files get the same one.
 */
export function withSentFiles(mounted: Environments, saltenv: string, files: Dict): Environments {
  const sent = [saltenv, ...files.pairsForReading()];
  const latest = LATEST.get(mounted);
  if (latest && areIdentical(latest.sent, sent)) return latest.roots;
  const roots = withOverlay(mounted, saltenv, readOverlay(files));
  LATEST.set(mounted, { sent, roots });
  return roots;
}

/** Fails with `not_found`. */
export function requireTree(roots: Environments, saltenv: string): Tree {
  // Salt always has `base`, even with no root for it.
  const tree = roots.tree(saltenv) ?? (saltenv === 'base' ? overlaid(undefined, new Map()) : undefined);
  if (tree) return tree;
  const suggestions = nearMatches(saltenv, roots.names());
  throw new Fault('not_found', `there is no saltenv '${saltenv}'`, { suggestions });
}
