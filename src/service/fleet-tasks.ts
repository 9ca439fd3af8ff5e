/** The tasks that read the inventory. */
import { Fault } from '../base/fault.js';
import { withLimits } from '../base/limits.js';
import type { SnapshotRef } from '../roots/manifest.js';
import { selectMinions } from '../salt/session/session.js';
import { Dict } from '../semantics/values/dict.js';
import { textOf } from '../semantics/values/types.js';
import type { FleetMinion } from './batch-tasks.js';
import type { Host } from './host.js';
import { type Packed, pack, unpack } from './pack.js';
import { type Form, type Reply, replyOf } from './reply.js';

interface Choice {
  readonly ref: SnapshotRef;
  readonly mayReadPillar: boolean;
}

/** The minions of a batch or a diff. Fails if there is none, since an empty run would pass for a good one. */
export function targeted(input: Choice & { target: string; request: Packed }, host: Host): FleetMinion[] {
  const request = unpack(input.request) as Dict;
  const outlook = { profile: textOf(request.get('profile')), pillarenv: textOf(request.get('pillarenv')) };
  const minions = selectMinions(host.site(input.ref, input.mayReadPillar), input.target, outlook);
  if (minions.length === 0) throw new Fault('not_found', 'the target matches no minion of the inventory');
  return minions.map(({ id }) => ({ id, fields: pack(Dict.of({ id })), listed: true }));
}

export function listMinions(input: Choice & { target?: string; form: Form }, host: Host): Reply {
  const site = host.site(input.ref, input.mayReadPillar);
  const { inventory, revision } = site.snapshot;
  const minions = inventory ? selectMinions(site, input.target ?? '*', {}) : [];
  const data = minions.map(({ id, fields }) => {
    const osfinger = textOf((fields.get('grains') as Dict | undefined)?.get('osfinger'));
    return Dict.of({ id, platform: fields.get('platform'), osfinger });
  });
  return withLimits(host.limits, () => replyOf(200, Dict.of({ data, revision }), input.form));
}
