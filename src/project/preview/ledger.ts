/** What a preview must account for. It is worked out once, before any minion is compared. */

import { withLimits } from '../../base/limits.js';
import type { Site } from '../../salt/files/site.js';
import { type Edit, editsBetween } from '../../salt/operations/diff/edits.js';
import { isToldByReads } from '../../salt/operations/diff/untouched.js';
import { Session } from '../../salt/session/session.js';
import { Dict } from '../../semantics/values/dict.js';
import type { FleetMinion } from '../../service/batch-tasks.js';
import type { Host } from '../../service/host.js';
import { pack, unpack } from '../../service/pack.js';
import { type Project, run } from '../project.js';
import type { View } from '../view.js';
import { Workspace } from '../workspace.js';
import type { Ledger } from './accounts.js';
import { type Both, type DiffPlan, type Question, requestFor } from './diff/tasks.js';

/** The fields by which a minion may have other files than the rest. */
const OWN_FILES = ['files', 'pillar_files', 'saltenv', 'pillarenv'];

interface Input {
  readonly question: Question;
  readonly views: Both<View>;
  /** The first minion, and any that may have files of its own. */
  readonly minions: readonly FleetMinion[];
  readonly wantsInventory: boolean;
  readonly all: boolean;
}

/** `all` takes every file for changed. */
export async function ledgerOf(
  project: Project,
  views: Both<View>,
  { question, minions, madeUp, wantsInventory }: DiffPlan,
  all = false,
): Promise<Ledger> {
  const some = minions.filter(
    ({ fields }, index) => index === 0 || OWN_FILES.some((name) => fields.includes(`${name}"`)),
  );
  return {
    madeUp,
    ...(await run(project, 'listEdits', { question, views, minions: some, wantsInventory, all })),
  };
}

export function listEdits({ question, views, minions, wantsInventory, all }: Input, host: Host): Ledger {
  const workspaces = views.map((view) => Workspace.of(view, host));
  const sites = workspaces.map(({ site }) => site);
  const { edits, isAllInReads } = compareFiles(question, minions, sites, all);
  const [before, after] = views.map(({ mayReadPillar }, index) =>
    mayReadPillar ? workspaces[index].inventory : undefined,
  );
  const silent = wantsInventory && after?.silent.length ? after.silent : undefined;
  // A server's revisions each have their inventory. The same content gives the same object.
  const isOther = before !== after && !views[1].minionsFile && textOf(before) !== textOf(after);
  return {
    edits: [...edits, ...(isOther ? [INVENTORY] : [])],
    isAllInReads: isAllInReads && !isOther,
    silent,
  };
}

/** The files that differ for any of `minions`. */
export function compareFiles(
  question: Question,
  minions: readonly FleetMinion[],
  sites: readonly Site[],
  all: boolean,
): Ledger {
  const edits = new Map<string, Edit>();
  for (const minion of new Map(minions.map((one) => [filesOf(one), one])).values()) {
    const [from, to] = question.sides.map(
      (side, index) => () => requestFor(question.request, minion, side, [sites[index], sites[1]]),
    );
    const found = withLimits(sites[0].limits, () =>
      editsBetween(new Session(sites[0], from, 'plain'), new Session(sites[1], to, 'plain'), all),
    );
    for (const edit of found) edits.set(JSON.stringify([edit.root, edit.saltenv, edit.versions]), edit);
  }
  const found = [...edits.values()];
  return { edits: found, isAllInReads: found.every(isToldByReads) && differInFilesAlone(question, sites) };
}

/** Also false under `cache: false`, which asks for all the work to be done. */
function differInFilesAlone({ request, sides }: Question, sites: readonly Site[]): boolean {
  const [shared, from, to] = [request, ...sides].map((fields) => unpack(fields) as Dict);
  for (const field of ['files', 'pillar_files']) to.delete(field);
  for (const side of [from, to]) side.delete('revision');
  const [old, now] = sites.map(
    ({ opts, masterOpts, samplePillar, snapshot: { fileRoots, pillarRoots, extPillar } }) =>
      JSON.stringify([
        pack([opts, masterOpts ?? null]),
        samplePillar,
        [fileRoots, pillarRoots].map((roots) => roots.names()),
        extPillar.map((entry) => [entry.name, entry.arguments]),
      ]),
  );
  return shared.get('cache') !== false && from.size + to.size === 0 && old === now;
}

const INVENTORY: Edit = {
  root: 'config',
  file: 'the inventory',
  versions: [],
  doubt: "only the new side's minions are compared",
};

function textOf(inventory: Workspace['inventory']): string {
  return pack(inventory?.minions.map(({ entry }) => entry) ?? null);
}

function filesOf({ fields }: FleetMinion): string {
  const own = unpack(fields) as Dict;
  return pack(Dict.from(OWN_FILES.map((name) => [name, own.get(name) ?? null])));
}
