/** The minions of a fleet, as a minions file lists them. docs/fleet.md has its forms. */
import { Fault } from '../../base/fault.js';
import { nearMatches } from '../../base/near.js';
import { str } from '../../semantics/operations/print.js';
import { compareText } from '../../semantics/text/strings.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import { isRoster, rosterEntry } from './roster.js';

/** The newest form of `saltern.describe`'s output that we read. */
const FORMAT = 1;
/** What a minion's entry may hold that is no field of a request. */
const OWN_FIELDS: readonly Value[] = ['saltern_format', 'mine', 'mine_config', 'withheld'];
/** In a mapping by id, any other key shows that the entry is the grains themselves. */
const NAMED_FIELDS: readonly Value[] = ['id', 'platform', 'grains', 'pillar', 'pillar_override', 'answers'];

export interface ListedMinion {
  readonly id: string;
  /** Its fields of a request. */
  readonly fields: Dict;
  /** Its whole entry, with what is recorded of its mine. */
  readonly entry: Dict;
  /** Whether it is a roster's, whose grains are only those that are added to the system's. */
  readonly isPartial: boolean;
}

/** It never changes, so copy what a template will get. */
export class Inventory {
  /** In the file's order. An id may occur twice, as for two platforms. */
  readonly minions: readonly ListedMinion[];
  private readonly byId: ReadonlyMap<string, ListedMinion>;
  private inOrder: readonly ListedMinion[] | undefined;

  /** `silent` are the ids that did not return when the file was made. */
  constructor(
    entries: readonly Dict[],
    readonly silent: readonly string[] = [],
    readonly isRoster = false,
  ) {
    this.minions = entries.map((entry) => listed(entry, isRoster));
    this.byId = new Map(this.minions.toReversed().map((minion) => [minion.id, minion]));
  }

  /** Each id once, in the order of the master's list of keys. */
  get sorted(): readonly ListedMinion[] {
    this.inOrder ??= this.minions
      .filter((minion) => this.find(minion.id) === minion)
      .sort((a, b) => compareText(a.id.toLowerCase(), b.id.toLowerCase()));
    return this.inOrder;
  }

  /** The first with that id. */
  find(id: string): ListedMinion | undefined {
    return this.byId.get(id);
  }

  /** Fails with `not_found`. */
  require(id: string): ListedMinion {
    const minion = this.find(id);
    if (minion) return minion;
    const why = this.silent.includes(id)
      ? 'did not return when the inventory was made'
      : 'is not in the inventory';
    throw new Fault(
      'not_found',
      `the minion '${id}' ${why}; for another minion, give its grains or a platform`,
      {
        suggestions: nearMatches(id, this.byId.keys()),
      },
    );
  }
}

function listed(entry: Dict, isPartial: boolean): ListedMinion {
  const grains = entry.get('grains');
  const id = entry.get('id') ?? (grains instanceof Dict ? grains.get('id') : undefined) ?? 'minion';
  return {
    id: str(id),
    entry,
    isPartial,
    fields: Dict.from(entry.entries().filter(([key]) => !OWN_FIELDS.includes(key))),
  };
}

/** What Salt prints for a minion that is down. */
export function isNoReturn(value: Value): boolean {
  return value === false || (typeof value === 'string' && value.startsWith('Minion did not return'));
}

/**
 * From a list of ids or of entries, from Salt's output, or from a roster, as which `rosterDefaults` mark it.
 * Fails with `bad_request`, which names `what`.
 */
export function inventoryOf(data: Value, what: string, rosterDefaults?: Dict): Inventory {
  if (!(Array.isArray(data) || data instanceof Dict || data === null))
    throw new Fault('bad_request', `${what} must hold a mapping`);
  const returns = data instanceof Dict ? data.entries() : [];
  if (data instanceof Dict && data.size > 0 && (rosterDefaults || isRoster(data)))
    return new Inventory(
      returns.map(([id, login]) => rosterEntry(id, login, rosterDefaults)),
      [],
      true,
    );
  const entries = Array.isArray(data)
    ? data.map((item, index) => entryInList(item, `${what}: entry ${index + 1}`))
    : returns.filter(([, value]) => !isNoReturn(value)).map(([key, value]) => entryOf(key, value, what));
  if (entries.length === 0) throw new Fault('bad_request', `${what} has no minions`);
  const format = entries
    .map((entry) => entry.get('saltern_format') ?? FORMAT)
    .find((given) => given !== FORMAT);
  if (format !== undefined) {
    const detail = `${what} has the format ${str(format)}, and this saltern reads only ${FORMAT}: upgrade it`;
    throw new Fault('bad_request', detail);
  }
  return new Inventory(
    entries,
    returns.filter(([, value]) => isNoReturn(value)).map(([key]) => str(key)),
  );
}

/** An entry with no usable id can be named only by `where` it stands. YAML reads an id of digits as a number. */
function entryInList(item: Value, where: string): Dict {
  const entry = item instanceof Dict ? item : Dict.single('id', item);
  const id = entry.get('id');
  if (typeof id === 'number' || typeof id === 'bigint') return entry.set('id', str(id));
  if (id === undefined || (typeof id === 'string' && id !== '')) return entry;
  throw new Fault('bad_request', `${where} has no id that is a text; quote one such as 1.10 or no`);
}

/** `salt-call` calls its minion `local`. */
function entryOf(key: Value, value: Value, what: string): Dict {
  if (!(value instanceof Dict)) {
    const detail = `${what} must list minions or map ids to grains, but "${str(key)}" has no mapping`;
    throw new Fault('bad_request', detail);
  }
  const id = key === 'local' ? (value.get('id') ?? key) : key;
  const hasMine = value.has('mine') && (value.has('grains') || value.has('platform'));
  const hasFields =
    value.has('saltern_format') ||
    value.keys().every((field) => NAMED_FIELDS.includes(field) || (hasMine && field === 'mine'));
  return Dict.of({ id: str(id) }).update(hasFields ? value : Dict.of({ grains: value }));
}
