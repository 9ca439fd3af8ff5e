import { Fault, limitIfOverflow } from '../../../base/fault.js';
import { withLimits } from '../../../base/limits.js';
import type { MaskLevel } from '../../../base/mask-level.js';
import { checkShape } from '../../../config/shape.js';
import { update } from '../../../salt/data/merge.js';
import { type FileRead, notingReads } from '../../../salt/files/reads.js';
import type { Site } from '../../../salt/files/site.js';
import { asListed, bareId } from '../../../salt/fleet/listed.js';
import { compareSides, countCompared } from '../../../salt/operations/diff/compare.js';
import { compileSides, type Side } from '../../../salt/operations/diff/side.js';
import { isUntouched } from '../../../salt/operations/diff/untouched.js';
import { verdictsOn } from '../../../salt/operations/diff/verdicts.js';
import { MASK } from '../../../salt/operations/request-fields.js';
import { flag, mapping, only, readerOf } from '../../../salt/operations/schema.js';
import { encodeReply, loadJson } from '../../../semantics/json/index.js';
import { Dict } from '../../../semantics/values/dict.js';
import type { Value } from '../../../semantics/values/object.js';
import { type FleetMinion, fleetMinion, MINIONS, TARGET } from '../../../service/batch-tasks.js';
import type { Host } from '../../../service/host.js';
import { type Packed, pack, unpack } from '../../../service/pack.js';
import { type Reply, replyOf } from '../../../service/reply.js';
import { type Body, checkPart, parseBody, type Want, wantOf } from '../../../service/request.js';
import type { View } from '../../view.js';
import { Workspace } from '../../workspace.js';
import type { Ledger } from '../accounts.js';
import { readReply } from '../reply.js';
import { markdownOf } from './markdown.js';
import { entryOf, failedDiff, type MinionDiff } from './report.js';

const SIDE = { type: "Omit<StatesRequest, 'format'>" };

/** Those that an upgrade has too. */
export const FLEET_FIELDS = {
  'request?': { ...mapping('The fields of `/states` that the sides and the minions share.'), client: SIDE },
  'minions?': { ...MINIONS, client: { type: `${SIDE.type}[]`, required: true } },
  'target?': TARGET,
  'mask?': MASK,
  'show_pillar?': flag("Shows the pillar's values in the changes, but not in errors. `mask` overrides it."),
};

const FIELDS = {
  from: {
    ...mapping('The old side: fields laid over `request`, such as `saltenv`, `revision` or `pillar`.'),
    client: SIDE,
  },
  to: { ...mapping('The new side, in the same way.'), client: SIDE },
  ...FLEET_FIELDS,
};

export const DIFF_REQUEST = only(FIELDS);

export type Both<T> = readonly [from: T, to: T];

/** What all the minions of a diff share. */
export interface Question {
  readonly request: Packed;
  readonly sides: Both<Packed>;
  readonly mask?: MaskLevel;
  readonly showPillar: boolean;
  /** Whether there is only one minion, so that no changes are to be grouped. */
  readonly isAlone?: boolean;
}

export interface DiffPlan extends Pick<Ledger, 'madeUp'> {
  /** Whether the minions are the inventory's, so that one that did not return is missed. */
  readonly wantsInventory: boolean;
  readonly question: Question;
  readonly minions: FleetMinion[];
  readonly target?: string;
  readonly wants: Both<Want>;
}

interface MinionInput {
  readonly question: Question;
  readonly views: Both<View>;
  readonly ledger: Ledger;
  readonly item: FleetMinion;
}

export function planDiff(body: Body, host: Host): DiffPlan {
  return planOf(parseBody(body, host));
}

/** Checks a diff and cuts it up. Fails with `bad_request`. */
export function planOf(body: Value): DiffPlan {
  checkShape(DIFF_REQUEST, body);
  const diff = readerOf(FIELDS)(body as Dict);
  const { request: given = new Dict(), from, to, target, minions = [new Dict()] } = diff;
  if (target !== undefined && diff.minions)
    throw new Fault('bad_request', 'give only one of "minions", "target"');
  for (const [field, part] of Object.entries({ request: given, from, to })) checkPart('states', part, field);
  for (const [index, minion] of minions.entries()) {
    checkPart('states', minion, `minions[${index}]`);
    if (minion.has('revision'))
      throw new Fault('bad_request', `move "minions[${index}].revision" to "request", "from" or "to"`);
  }
  // With the clock and chance fixed, neither can pass for a change.
  const now = Math.floor(Date.now() / 1000);
  const request = Dict.of({ on_unanswered: 'unknown', now, seed: 0 }).update(given);
  const want = (side: Dict): Want => wantOf(request.copy().update(side), ...minions);
  return {
    question: {
      request: pack(request),
      sides: [pack(from), pack(to)],
      mask: diff.mask,
      showPillar: diff.show_pillar === true && diff.mask === undefined,
    },
    minions: toldApart(request, minions),
    target,
    wantsInventory: target !== undefined,
    wants: [want(from), want(to)],
  };
}

/** One id on several platforms is named with each, since the reply has nothing else to tell them by. */
function toldApart(request: Dict, given: readonly Dict[]): FleetMinion[] {
  const minions = given.map((minion) => fleetMinion(request, minion));
  const isOneId = minions.length > 1 && minions.every(({ id }) => id === minions[0].id);
  return minions.map((minion, index) => {
    const platform = given[index].get('platform');
    return isOneId && typeof platform === 'string' ? { ...minion, id: `${minion.id} (${platform})` } : minion;
  });
}

export function diffMinion(
  { question, views: [from, to], ledger, item }: MinionInput,
  host: Host,
): MinionDiff {
  return compareMinion(question, item, [Workspace.of(from, host).site, Workspace.of(to, host).site], ledger);
}

/** Fails with a Fault if the request is at fault, and not the roots. */
export function compareMinion(
  question: Question,
  minion: FleetMinion,
  given: Both<Site>,
  { edits, isAllInReads }: Ledger = { edits: [] },
): MinionDiff {
  const sites = given.map((site) => ({ ...site, mask: question.mask ?? site.mask }));
  const [readFrom, readTo] = question.sides.map(
    (side, index) => () => requestFor(question.request, minion, side, [sites[index], sites[1]]),
  );
  const reads = new Set<FileRead>();
  const standsForBoth = (side: Side): boolean => !!isAllInReads && isUntouched(side, reads, edits);
  const [from, to] = notingReads(reads, () => compileSides(readFrom, readTo, sites, standsForBoth));
  try {
    const warnings = [...to.warnings(), ...from.warnings()].map((warning) => encodeReply(warning));
    return withLimits(sites[0].limits, () => {
      const shown = compareSides(from, to, question.showPillar);
      return {
        ...verdictsOn(edits, [from, to], reads, shown),
        warnings,
        compared: countCompared(from, to),
        entry: shown && entryOf(shown, question.isAlone ? undefined : () => compareSides(from, to, true)),
      };
    });
  } catch (error) {
    const fault = limitIfOverflow(error);
    if (fault instanceof Fault) return failedDiff(fault);
    throw fault;
  }
}

/**
 * A side's fields win, but its grains only add to a minion's own. The first of `sites` that lists the minion
 * describes it, so one that is new in the inventory has an old side too.
 */
export function requestFor(request: Packed, minion: FleetMinion, side: Packed, sites: readonly Site[]): Dict {
  const [shared, own, over] = [request, minion.fields, side].map((fields) => unpack(fields) as Dict);
  shared.update(own).update(Dict.of({ id: over.get('id') }));
  const id = minion.listed ? (shared.get('id') as string) : bareId(shared);
  const [listed] = sites.flatMap(
    ({ snapshot, mayReadPillar }) =>
      (id !== undefined && mayReadPillar && snapshot.inventory?.().find(id)) || [],
  );
  const [grains, more] = [(listed ? shared : own).get('grains'), over.get('grains')];
  if (grains && more) over.set('grains', update(grains, more));
  shared.update(over);
  return listed ? asListed(listed, shared) : shared;
}

/** A diff's JSON in another form. */
export function convertDiff({ json, form }: { json: string; form: 'yaml' | 'markdown' }): Reply {
  if (form === 'yaml') return replyOf(200, loadJson(json) as Dict, form);
  return {
    status: 200,
    type: 'text/markdown; charset=utf-8',
    bytes: Buffer.from(markdownOf(readReply(json))),
  };
}
