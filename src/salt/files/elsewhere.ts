import { fnmatch } from '../../semantics/library/fnmatch.js';
import { normpath } from '../../semantics/library/posixpath.js';
import type { Elsewhere, Site, Tree } from './site.js';
import { slsNameOf } from './sls.js';

export type Root = 'states' | 'pillar';

/** See `RenderContext.elsewhere`. */
export function whyElsewhere(
  site: Site,
  tree: Tree | undefined,
  given: string,
  root: Root,
): Elsewhere | undefined {
  const path = normpath(given) + (given.endsWith('/') ? '/' : '');
  if (/^(\/|\.\.?(\/|$))/.test(path)) return undefined;
  return isPrivate(site, path, root) ? 'private' : tree?.elsewhere?.(path);
}

function isPrivate({ privateFiles = [], privatePillar = [] }: Site, path: string, root: Root): boolean {
  if (root === 'states')
    return privateFiles.some((glob) => fnmatch(path, glob) || fnmatch(path, `${glob.replace(/\/$/, '')}/*`));
  const sls = slsNameOf(path);
  return privatePillar.some((glob) => fnmatch(sls, glob));
}
