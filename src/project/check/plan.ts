/** The tasks that find out what a check must run. */

import { findSls } from '../../salt/files/sls.js';
import { idOver } from '../../service/batch-tasks.js';
import type { Host } from '../../service/host.js';
import { type Packed, pack } from '../../service/pack.js';
import type { FleetChoices, Reason } from '../discover/discovery.js';
import { hasTopFile, stateNames } from '../discover/entry-points.js';
import { fleetOf } from '../discover/fleet.js';
import type { View } from '../view.js';
import { Workspace } from '../workspace.js';

export interface Minion {
  /** Its id, and its platform if there are several. */
  readonly name: string;
  /** Its own fields of a request, or the index of the entry in the View's minions file that has just those. */
  readonly fields: Packed | number;
  /** Why it is there, unless the operator named it. */
  readonly reason?: Reason;
}

export interface Fleet extends Pick<FleetChoices, 'platforms' | 'unreached'> {
  readonly minions: readonly Minion[];
  /** Whether they only stand for the top file's targets. */
  readonly madeUp: boolean;
  /** Also true if each minion says which states it gets. */
  readonly hasTopFile: boolean;
  readonly notes: readonly string[];
}

/** Fails with a Fault if the View's fields do not fit. */
export function planCheck(
  { view, withoutTopFiles }: { view: View; withoutTopFiles?: boolean },
  host: Host,
): Fleet {
  const workspace = Workspace.of(view, host);
  const request = workspace.request();
  const hasTop = hasTopFile(workspace, request);
  const { minions, reasons, ...rest } = fleetOf([workspace], request, {
    withoutTopFiles,
    takesSeveral: true,
  });
  const hasSeveral = (view.platforms?.length || rest.platforms.length) > 1;
  // Each process has the file, so a large fleet need not be sent back and forth.
  const listed = view.minionsFile ? (workspace.inventory?.minions ?? []) : [];
  const indexes = new Map(listed.map(({ fields }, index) => [fields, index]));
  const named = minions.map((minion) => {
    const id = idOver(request, minion);
    return {
      name: hasSeveral ? `${id} on ${minion.get('platform')}` : id,
      fields: indexes.get(minion) ?? pack(minion),
      reason: reasons.get(minion),
    };
  });
  const areSuites = minions.every((minion) => reasons.has(minion) && minion.has('sls'));
  return { ...rest, minions: named, hasTopFile: hasTop || areSuites };
}

/** An SLS, with the path of its file. */
export type Named = readonly [sls: string, path: string];

/** The SLS files that are meant to be applied. */
export function listStates({ view }: { view: View }, host: Host): Named[] {
  const workspace = Workspace.of(view, host);
  const { tree } = workspace;
  return stateNames(workspace).map((sls) => [sls, (tree && findSls(tree, sls)?.path) ?? '']);
}
