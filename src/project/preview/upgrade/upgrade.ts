/**
 * What another release of Salt does to a fleet. tasks.ts checks the request and tries a minion, report.ts gathers the
 * results, and lines.ts words them.
 */

import type { Body } from '../../../service/request.js';
import { type Project, run, runEach } from '../../project.js';
import { scopeOf, useView, type View } from '../../view.js';
import { type Preview, planFolder } from '../diff/diff.js';
import type { DiffPlan } from '../diff/tasks.js';
import { ledgerOf } from '../ledger.js';
import { useWanted } from '../wanted.js';
import { failedUpgrade, UpgradeReport } from './report.js';

/** The JSON for a request of `/upgrade`. Fails with a Fault if the request is at fault, and not the roots. */
export async function upgradeRequest(project: Project, body: Body): Promise<string> {
  const planned = await run(project, 'planUpgrade', body);
  return useWanted(project, planned, ([, view], plan) => tryFleet(project, view, plan));
}

/** As `upgradeRequest`, for the minions that a folder has. An absent `from` is each minion's own release. */
export function upgradeFolder(
  project: Project,
  preview: Preview,
  from: string | undefined,
  to: string,
): Promise<string> {
  return useView(project, scopeOf(preview.request, preview.choices), async (view) =>
    tryFleet(project, view, await planFolder(project, 'upgrade', [view], preview, from, to)),
  );
}

async function tryFleet(project: Project, view: View, plan: DiffPlan): Promise<string> {
  const { question, minions } = plan;
  const ledger = await ledgerOf(project, [view, view], plan, true);
  const report = new UpgradeReport(project.config.settings['limits.fleet_body'], ledger);
  const work = {
    label: 'upgrading',
    shared: { question, view, edits: ledger.edits },
    items: minions,
    pastLimit: failedUpgrade,
  };
  await runEach(project, 'tryUpgrade', work, (result, index) => report.add(minions[index].id, result));
  return report.json(view.ref.revision);
}
