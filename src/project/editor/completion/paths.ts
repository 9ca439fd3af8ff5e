/** The files of a root, by their paths and as SLS names. */
import { GAP } from '../../../salt/analysis/reading/patterns.js';
import type { Tree } from '../../../salt/files/site.js';
import { slsNameOf, slsNames } from '../../../salt/files/sls.js';
import { isRelative } from '../../../salt/renderers/jinja/environment.js';
import { absoluteName } from '../../../salt/states/render.js';
import { dirname, normpath } from '../../../semantics/library/posixpath.js';
import type { Draft } from './draft.js';
import { type Candidate, named, type Offer } from './item.js';

export const SCHEME = 'salt://';

/** The next step of a path that ends at `cursor`. `typed` has the text of its computed parts, or a GAP for each. */
export function pathsAfter(draft: Draft, typed: string, cursor: number): Offer {
  const isUrl = typed.startsWith(SCHEME);
  const path = isUrl ? typed.slice(SCHEME.length) : typed;
  const cut = path.lastIndexOf('/') + 1;
  const given = path.slice(0, cut);
  const folder = normpath(isRelative(given) ? `./${dirname(draft.file.path)}/${given}` : `./${given}`);
  // A URL leads to the states even from the pillar.
  const tree = isUrl ? draft.session.tree(draft.session.saltenv) : draft.tree;
  const candidates = tree && !path.includes(GAP) ? entriesOf(tree, folder === '.' ? '' : `${folder}/`) : [];
  return { start: cursor - (path.length - cut), candidates };
}

function entriesOf(tree: Tree, folder: string): Candidate[] {
  return tree
    .paths()
    .filter((path) => path.startsWith(folder))
    .map((path): Candidate => {
      const [label, below] = path.slice(folder.length).split('/', 2);
      return { label, kind: below === undefined ? 'file' : 'folder' };
    })
    .filter(({ label }) => !label.startsWith('.'));
}

/**
 * The SLS names that may stand where `typed` does, but for the file's own. `written` is the end of it that no
 * expression wrote, as `.con` is in `{{ tplroot }}.con`.
 */
export function slsNamesAfter(draft: Draft, typed: string, written: string, cursor: number): Offer {
  const own = slsNameOf(draft.file.path);
  const dots = /^\.*/.exec(typed)?.[0] ?? '';
  const computed = typed.slice(0, typed.length - written.length);
  const base = dots === '' ? computed : absoluteName(dots, own, draft.file);
  const names = slsNames(draft.tree).filter((name) => name !== own && name !== 'top');
  const fitting = base === undefined ? [] : names.filter((name) => name.startsWith(base) && name !== base);
  const labels = fitting.map((name) => dots + name.slice(base?.length));
  return { start: cursor - written.length, candidates: named(labels, 'module') };
}
