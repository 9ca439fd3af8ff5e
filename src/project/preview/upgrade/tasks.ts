import { Fault, limitIfOverflow } from '../../../base/fault.js';
import { withLimits } from '../../../base/limits.js';
import { checkShape } from '../../../config/shape.js';
import type { Site } from '../../../salt/files/site.js';
import type { Edit } from '../../../salt/operations/diff/edits.js';
import { choice, named, only } from '../../../salt/operations/schema.js';
import { upgradeMinion } from '../../../salt/operations/upgrade/minion.js';
import { EXACT_RELEASES } from '../../../salt/releases/release.js';
import { encodeReply, loadJson } from '../../../semantics/json/index.js';
import { str } from '../../../semantics/operations/print.js';
import { Dict } from '../../../semantics/values/dict.js';
import type { Value } from '../../../semantics/values/object.js';
import { textOf } from '../../../semantics/values/types.js';
import type { FleetMinion } from '../../../service/batch-tasks.js';
import type { Host } from '../../../service/host.js';
import { type Reply, replyOf } from '../../../service/reply.js';
import { type Body, parseBody } from '../../../service/request.js';
import type { View } from '../../view.js';
import { Workspace } from '../../workspace.js';
import { type DiffPlan, FLEET_FIELDS, planOf, type Question, requestFor } from '../diff/tasks.js';
import { readReply } from '../reply.js';
import { upgradeMarkdown } from './lines.js';
import { failedUpgrade, groupOf, type MinionUpgrade } from './report.js';

const RELEASE = named(
  'Release',
  choice(
    Object.keys(EXACT_RELEASES),
    "A major version of Salt. An absent `from` is each minion's own, by its `saltversion` grain.",
  ),
);

export const UPGRADE_REQUEST = only({ 'from?': RELEASE, to: RELEASE, ...FLEET_FIELDS });

export function planUpgrade(body: Body, host: Host): DiffPlan {
  return upgradePlanOf(parseBody(body, host));
}

/** An upgrade is planned as a diff between two profiles. Fails with `bad_request`. */
export function upgradePlanOf(given: Value): DiffPlan {
  // A release is a number to most who write one.
  const body = given instanceof Dict ? given.copy() : given;
  for (const side of ['from', 'to']) {
    if (body instanceof Dict && typeof body.get(side) === 'number')
      body.set(side, str(body.get(side) ?? null));
  }
  checkShape(UPGRADE_REQUEST, body);
  const fields = body as Dict;
  if (fields.get('from') === fields.get('to'))
    throw new Fault('bad_request', '"from" and "to" name the same release');
  for (const side of ['from', 'to']) {
    fields.set(side, Dict.of({ profile: fields.has(side) ? `salt-${fields.get(side)}` : 'minion' }));
  }
  return planOf(fields);
}

interface MinionInput {
  readonly question: Question;
  readonly view: View;
  readonly edits: readonly Edit[];
  readonly item: FleetMinion;
}

export function tryUpgrade({ question, view, edits, item }: MinionInput, host: Host): MinionUpgrade {
  return upgradeOf(question, item, Workspace.of(view, host).site, edits);
}

/** Fails with a Fault if the request is at fault, and not the roots. */
export function upgradeOf(
  question: Question,
  minion: FleetMinion,
  given: Site,
  edits: readonly Edit[],
): MinionUpgrade {
  const site = { ...given, mask: question.mask ?? given.mask };
  const [readFrom, readTo] = question.sides.map(
    (side) => () => requestFor(question.request, minion, side, [site]),
  );
  try {
    // Each render inside has a meter of its own.
    const { effects, compared, standing, warnings, verdicts } = withLimits(
      { ...site.limits, time: Infinity },
      () => upgradeMinion(readFrom, readTo, site, question.showPillar, edits),
    );
    return {
      ...verdicts,
      effects: effects.map(({ kind, fields }) => ({
        kind,
        group: groupOf({ kind, module: textOf(fields.get('module')), cause: textOf(fields.get('cause')) }),
        isPressing: fields.has('both_touch'),
        json: encodeReply(Dict.of({ kind }).update(fields)),
      })),
      compared,
      isPartial: standing.length > 0,
      warnings: [...standing.map(asWarning), ...warnings].map((warning) => encodeReply(warning)),
    };
  } catch (error) {
    const fault = limitIfOverflow(error);
    if (fault instanceof Fault && ['limit', 'unsupported'].includes(fault.code)) return failedUpgrade(fault);
    throw fault;
  }
}

function asWarning(error: Dict): Dict {
  const [root, file, line] = ['root', 'file', 'line'].map((field) => error.get(field));
  const [detail, byKey] = ['detail', 'detail_by_key'].map((field) =>
    error.has(field)
      ? `this fails before the upgrade too, and hides what it would give: ${error.get(field)}`
      : undefined,
  );
  return Dict.of({ code: 'fails_already', detail, detail_by_key: byKey, root, file, line });
}

/** A report's JSON in another form. */
export function convertUpgrade({ json, form }: { json: string; form: 'yaml' | 'markdown' }): Reply {
  if (form === 'yaml') return replyOf(200, loadJson(json) as Dict, form);
  return {
    status: 200,
    type: 'text/markdown; charset=utf-8',
    bytes: Buffer.from(upgradeMarkdown(readReply(json))),
  };
}
