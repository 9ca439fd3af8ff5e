import { selectMinions } from '../../../salt/session/session.js';
import type { Host } from '../../../service/host.js';
import { misuse } from '../../project.js';
import type { View } from '../../view.js';
import { Workspace } from '../../workspace.js';

/** A roster that was only found is the inventory of a view with a target. */
export function withRoster(view: View): View {
  return view.signs?.roster ? { ...view, target: '*', key: `${view.key} with its roster` } : view;
}

/** The ids that a compound target means. Fails with `bad_request` if there is none. */
export function listTargeted({ view, target }: { view: View; target: string }, host: Host): string[] {
  const { site } = Workspace.of(withRoster(view), host);
  if (!site.snapshot.inventory)
    throw misuse('a target needs an inventory: set "saltern.minions", or give --minions');
  const ids = selectMinions(site, target, {}).map(({ id }) => id);
  if (ids.length === 0) throw misuse('the target matches no minion of the inventory');
  return ids;
}
