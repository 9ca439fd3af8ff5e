/** The tasks that find out what a check must run. */
import type { Dict } from '../../semantics/values/dict.js';
import { fleetMinion } from '../../service/batch-tasks.js';
import type { Host } from '../../service/host.js';
import { type Packed, unpack } from '../../service/pack.js';
import { filesReached, fitsSystem, hasTopFile, stateNames } from '../discover/entry-points.js';
import { fleetOf } from '../discover/fleet.js';
import type { View } from '../view.js';
import { Workspace } from '../workspace.js';

export interface Minion {
  /** Its id, and its platform if there are several. */
  readonly name: string;
  /** Its own fields of a request. */
  readonly fields: Packed;
}

export interface Fleet {
  readonly minions: readonly Minion[];
  /** Whether they only stand for the top file's targets. */
  readonly madeUp: boolean;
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
  const { minions, madeUp, notes } = fleetOf([workspace], request, withoutTopFiles);
  const named = minions.map((minion) => {
    const { id, fields } = fleetMinion(request, minion);
    return { name: (view.platforms?.length ?? 0) > 1 ? `${id} on ${minion.get('platform')}` : id, fields };
  });
  return { minions: named, madeUp, hasTopFile: hasTop, notes };
}

/** The SLS files that are meant to be applied. */
export function listStates({ view }: { view: View }, host: Host): string[] {
  return stateNames(Workspace.of(view, host));
}

export interface Followed {
  /** Those that the SLS takes in, its own first. */
  readonly files: readonly string[];
  /** Whether it is meant for the minion's system. */
  readonly fits: boolean;
}

export function followIncludes(
  { view, item: { minion, sls } }: { view: View; item: { minion: Minion; sls: string } },
  host: Host,
): Followed {
  const workspace = Workspace.of(view, host);
  const request = workspace.request(unpack(minion.fields) as Dict);
  return { files: filesReached(workspace, request, sls), fits: fitsSystem(sls, request) };
}
