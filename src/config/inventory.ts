import { basename, extname } from 'node:path';
import type { KeptFile, MinionsConfig } from '../roots/minions-file.js';
import { loadDataFile } from '../salt/files/data-file.js';
import { type Inventory, inventoryOf } from '../salt/files/inventory.js';
import { bareRoster } from '../salt/files/roster.js';
import { MINION_FIELDS, SLS_LIST } from '../salt/operations/request-fields.js';
import { anything, integer, listOf, mapping, mappingOf, only, record } from '../salt/operations/schema.js';
import { PLATFORM_NAMES } from '../salt/releases/platforms.js';
import { Dict } from '../semantics/values/dict.js';
import { dumpYaml } from '../yaml/dump.js';
import { loadDocument } from './document.js';
import type { Settings } from './settings.js';
import { checkShape } from './shape.js';

const ENTRY = only({
  ...MINION_FIELDS,
  'platform?': { type: 'string', enum: PLATFORM_NAMES },
  'saltern_format?': integer(),
  'mine?': mapping(),
  'mine_config?': mappingOf(mapping()),
  'withheld?': record({ 'mine?': listOf(anything()), 'answers?': listOf(anything()) }),
  // These count only on the command line, whose routes check them.
  'sls?': SLS_LIST,
  'ignore?': anything(),
  'format?': anything(),
});

/** A minions file, checked. `path` tells its syntax. Fails with `bad_request`, which names `what`. */
export function readInventory(
  bytes: Uint8Array,
  path: string,
  what: string,
  rosterDefaults = new Dict(),
): Inventory {
  const inventory = inventoryOf(
    loadDocument(bytes, what, (text) => loadDataFile(text, basename(path))),
    what,
    /^roster(\.ya?ml)?$/.test(basename(path)) ? rosterDefaults : undefined,
  );
  for (const { id, entry } of inventory.minions) checkShape(ENTRY, entry, `${what}: ${id}`);
  return inventory;
}

/** What the roots need to mount `saltern.minions`. */
export function minionsConfig({
  minions: path,
  'limits.fleet_body': maxSize,
}: Settings): MinionsConfig | undefined {
  if (path === undefined) return undefined;
  const admit = (bytes: Uint8Array): KeptFile => {
    const { isRoster, minions } = readInventory(bytes, path, 'the minions file');
    if (!isRoster) return { bytes, extension: extname(path) };
    // The cache folder must never get a roster's passwords.
    const bare = bareRoster(minions.map(({ entry }) => entry));
    return { bytes: Buffer.from(dumpYaml(bare, { sortKeys: false })), extension: '.yaml' };
  };
  return { path, maxSize, admit };
}
