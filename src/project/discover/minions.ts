/** The inventory of a command: the file of `--minions`, or else the config's. */

import type { Options } from '../../cli/options.js';
import { note } from '../../cli/terminal.js';
import { readNamedFile } from '../../config/checkout.js';
import { readInventory } from '../../config/inventory.js';
import type { Inventory } from '../../salt/files/inventory.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import type { Workspace } from '../workspace.js';

/** The options that hold for every minion, and so for the mine too. */
const FOR_ALL: readonly Value[] = [
  'pillarenv',
  'pillar',
  'pillar_override',
  'opts',
  'answers',
  'now',
  'seed',
];

export function inventoryOf({ minions: path }: Options, workspace: Workspace): Inventory | undefined {
  const what = path === '-' ? 'standard input' : path;
  const inventory =
    path === undefined || what === undefined
      ? workspace.site.snapshot.inventory?.()
      : readInventory(readNamedFile(path, what), path, what);
  for (const id of inventory?.silent ?? [])
    note(`${id} is left out: ${path ?? 'the inventory'} says that it did not return`);
  return inventory;
}

/** `workspace`, in which the minions of `inventory` see one another with the command's `shared` fields. */
export function withFleet(
  workspace: Workspace,
  inventory: Inventory | undefined,
  shared: Dict,
  platform: string | undefined,
): Workspace {
  if (!inventory) return workspace;
  const common = Dict.from(shared.entries().filter(([field]) => FOR_ALL.includes(field)));
  const entries = inventory.minions.map(({ entry }) => entry);
  return workspace.withInventory(Dict.of({ platform }).update(common), entries, inventory.silent);
}
