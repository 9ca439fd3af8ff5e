/** Which results an edit of the roots makes stale. */
import { withLimits } from '../../base/limits.js';
import { LISTING, MINE } from '../../salt/files/reads.js';
import { type Edit, editsBetween } from '../../salt/operations/diff/edits.js';
import { Session } from '../../salt/session/session.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Host } from '../../service/host.js';
import { pack } from '../../service/pack.js';
import type { View } from '../view.js';
import { Workspace } from '../workspace.js';
import type { Ran } from './case.js';

interface Touched {
  /** Whether reads cannot tell, as with a new file that a render may have looked for in vain. */
  readonly isAll: boolean;
  /** The files that differ, by each path that a render may read them by. */
  readonly paths: readonly string[];
  /** Whether a file came or went. */
  readonly isOtherListing: boolean;
}

/** Tests, snapshots, and what editors leave beside a file. */
const NO_TEMPLATE = /(_test\.ya?ml|\.snap|\.sw[a-p]|~|#|(^|\/)4913)$|(^|\/)\.#/;

export function listTouched({ views }: { views: readonly View[] }, host: Host): Touched {
  const workspaces = views.map((view) => Workspace.of(view, host));
  const [from, to] = workspaces.map(({ site }) => new Session(site, () => new Dict(), 'plain'));
  const edits = withLimits(host.limits, () => editsBetween(from, to));
  const [before, after] = workspaces.map(({ inventory }) =>
    pack(inventory?.minions.map(({ entry }) => entry) ?? null),
  );
  return {
    isAll: before !== after || edits.some(isUntold),
    paths: edits.flatMap(({ versions }) => versions.map(({ path }) => path)),
    isOtherListing: edits.some(({ isAdded, isRemoved }) => isAdded || isRemoved),
  };
}

/** The tree's Python and git's own files are read once for all renders. */
function isUntold({ file, isAdded }: Edit): boolean {
  return (isAdded && !NO_TEMPLATE.test(file)) || /\.py$|(^|\/)\.git[^/]*$/.test(file);
}

/** A case that passed a limit has no reads. */
export function isTouched({ reads }: Ran, { isAll, paths, isOtherListing }: Touched): boolean {
  if (isAll || !reads) return true;
  return reads.some(
    ({ path, hash }) =>
      paths.includes(path) ||
      (hash === MINE.hash && paths.length > 0) ||
      (hash === LISTING.hash && isOtherListing),
  );
}
