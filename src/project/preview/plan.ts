/** The task that finds the minions and the SLS for a preview of a folder. A route's request names its own. */
import { Dict } from '../../semantics/values/dict.js';
import type { Host } from '../../service/host.js';
import { type Packed, unpack } from '../../service/pack.js';
import { hasTopFile, stateNames } from '../discover/entry-points.js';
import { fleetOf } from '../discover/fleet.js';
import { misuse } from '../project.js';
import type { View } from '../view.js';
import { Workspace } from '../workspace.js';
import { type DiffPlan, planOf } from './diff/tasks.js';
import { upgradePlanOf } from './upgrade/tasks.js';

interface Input {
  readonly kind: 'diff' | 'upgrade';
  /** One for each side, or one for both. */
  readonly views: readonly View[];
  /** That of the route, less its `minions`. */
  readonly body: Packed;
  readonly withoutTopFiles?: boolean;
}

/** Fails with `bad_request`. */
export function planPreview(input: Input, host: Host): DiffPlan & { notes: string[] } {
  const workspaces = input.views.map((view) => Workspace.of(view, host));
  const body = unpack(input.body) as Dict;
  const request = body.get('request') as Dict;
  const notes: string[] = [];
  if (!request.has('sls') && !workspaces.some((workspace) => hasTopFile(workspace, workspace.request()))) {
    const names = stateNames(workspaces[workspaces.length - 1]).filter((name) => !name.includes('.'));
    if (names.length === 0) throw misuse('there is no top file here: give --sls or --root');
    notes.push(`there is no top file, so ${names.join(', ')} is compared; give --sls for another`);
    request.set('sls', names);
  }
  const fleet = fleetOf(workspaces, request, { withoutTopFiles: input.withoutTopFiles });
  if (!body.has('from') && fleet.madeUp)
    throw misuse("give --from, or an inventory with each minion's saltversion grain");
  body.update(Dict.of({ minions: fleet.minions }));
  return {
    ...(input.kind === 'diff' ? planOf(body) : upgradePlanOf(body)),
    madeUp: fleet.madeUp,
    // A run for one minion says nothing of the others.
    wantsInventory: !request.has('id') && !request.has('grains'),
    notes: [...notes, ...fleet.notes],
  };
}
