import { Fault } from '../base/fault.js';
import { withLimits } from '../base/limits.js';
import { checkShape } from '../config/shape.js';
import type { SnapshotRef } from '../roots/manifest.js';
import { asListed, requireInventory } from '../salt/fleet/listed.js';
import { ROUTES, type Route } from '../salt/operations/registry.js';
import { choice, listOf, mapping, name, only, readerOf, type Schema } from '../salt/operations/schema.js';
import { encodeReply } from '../semantics/json/index.js';
import { Dict } from '../semantics/values/dict.js';
import { answer } from './answer.js';
import { batchLine, failedLine } from './batch-line.js';
import type { Host } from './host.js';
import { type Packed, pack, packJson, unpack } from './pack.js';
import type { Pieces } from './pool/pieces.js';
import { type Body, checkPart, checkRequest, parseBody, type Want, wantOf } from './request.js';

const MOST_MINIONS = 10_000;

export const MINIONS = {
  ...listOf(mapping('Fields laid over `request`, such as `id` and `grains`.')),
  maxItems: MOST_MINIONS,
};

export const TARGET = name(
  'In place of `minions`: a compound target over the inventory, such as `web* and G@os:Debian`.',
);

const FIELDS = {
  route: {
    ...choice([...ROUTES.map((route) => `/${route}`), ...ROUTES], 'The route to ask.'),
    client: { type: 'R' },
  },
  'minions?': { ...MINIONS, client: { type: 'Partial<Requests[R]>[]', required: true } },
  'target?': TARGET,
  'request?': {
    ...mapping("The route's fields that the minions share."),
    client: { type: 'Partial<Requests[R]>' },
  },
};

export const BATCH_REQUEST: Schema = { ...only(FIELDS), client: { parameters: '<R extends Route>' } };

export interface FleetMinion {
  readonly id: string;
  readonly fields: Packed;
  /** Whether a target chose it, so that the inventory describes it whatever the request holds. */
  readonly listed?: boolean;
}

interface BatchPlan {
  readonly route: Route;
  readonly request: Packed;
  readonly minions: FleetMinion[];
  readonly target?: string;
  readonly want: Want;
}

interface MinionInput {
  readonly route: Route;
  readonly request: Packed;
  readonly ref: SnapshotRef;
  readonly mayReadPillar: boolean;
  readonly item: FleetMinion;
}

/** All that `planBatch` reads of a minion. */
const PLANNED_KEYS = ['id', 'grains', 'revision', 'saltenv'];

/** Checks a batch and cuts it up, so that the server never parses a large body. */
export function planBatch(body: Body, host: Host): BatchPlan {
  // A minion's own JSON goes on as it came, since building and packing a large fleet would keep every other process waiting.
  const texts = new Map<Dict, string>();
  const batch = parseBody(body, host, { keys: PLANNED_KEYS, texts });
  checkShape(BATCH_REQUEST, batch);
  const { route: path, request = new Dict(), minions = [], target } = readerOf(FIELDS)(batch as Dict);
  if ((batch as Dict).has('minions') === (target !== undefined))
    throw new Fault('bad_request', 'give exactly one of "minions", "target"');
  const route = path.replace('/', '') as Route;
  checkPart(route, request, 'request');
  const pinned = minions.findIndex((minion) => minion.has('revision'));
  if (pinned >= 0) {
    throw new Fault(
      'bad_request',
      `a batch has one revision: move "minions[${pinned}].revision" to "request"`,
    );
  }
  return {
    route,
    request: pack(request),
    minions: minions.map((minion) => fleetMinion(request, minion, texts.get(minion))),
    target,
    want: wantOf(request, ...minions),
  };
}

/** The id that a render of `minion` over `request` has. */
export function idOver(request: Dict, minion: Dict): string {
  const grains = minion.get('grains') ?? request.get('grains');
  const id = minion.get('id') ?? request.get('id') ?? (grains instanceof Dict ? grains.get('id') : undefined);
  return typeof id === 'string' ? id : encodeReply(id ?? 'minion').replaceAll('"', '');
}

/** `json` is the text that `minion` came as. */
export function fleetMinion(request: Dict, minion: Dict, json?: string): FleetMinion {
  return { id: idOver(request, minion), fields: json === undefined ? pack(minion) : packJson(json) };
}

/** One minion's line of NDJSON. */
export function renderMinion({ route, request, ref, mayReadPillar, item }: MinionInput, host: Host): Pieces {
  try {
    const site = host.site(ref, mayReadPillar);
    const read = (): Dict => {
      const fields = (unpack(request) as Dict).update(unpack(item.fields) as Dict);
      return item.listed ? asListed(requireInventory(site).require(item.id), fields) : fields;
    };
    const unread = [withLimits(host.limits, read)];
    checkRequest(route, unread[0]);
    const { status, body } = answer(route, () => unread.pop() ?? read(), site);
    return withLimits(host.limits, () => batchLine(item.id, status, body));
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    return failedLine(item.id, error);
  }
}
