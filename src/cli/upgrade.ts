import { Fault } from '../base/fault.js';
import { hasTopFile } from '../project/discover/entry-points.js';
import { fleetOf, isMadeUp } from '../project/discover/fleet.js';
import { findConfig } from '../project/discover/layout.js';
import { inventoryOf, withFleet } from '../project/discover/minions.js';
import { Workspace } from '../project/workspace.js';
import { loadJson } from '../semantics/json/index.js';
import { Dict } from '../semantics/values/dict.js';
import type { FleetMinion } from '../service/batch-tasks.js';
import { upgradeMarkdown, upgradeSections, upgradeSummary } from '../service/upgrade/lines.js';
import { failedUpgrade, UpgradeReport } from '../service/upgrade/report.js';
import { upgradeOf, upgradePlanOf } from '../service/upgrade/tasks.js';
import { listed } from '../service/wording.js';
import { onAllCores } from './cores.js';
import { withDeadline } from './deadline.js';
import { formulaNames, painted } from './diff.js';
import { EXIT } from './exit.js';
import { misuse, sharedFields } from './inputs.js';
import type { Job } from './job.js';
import type { UpgradeOptions } from './options.js';
import { orPastLimit } from './past-limit.js';
import { printBriefly, printJson } from './problems.js';
import { stdout } from './terminal.js';

/** A minion is compiled, ordered and checked under each release, and compiled again to find the causes. */
const PASSES = 10;

export async function upgrade(options: UpgradeOptions): Promise<number> {
  if (options.profile !== undefined) throw misuse('upgrade takes --from and --to, and no --profile');
  const reply = await Workspace.use(findConfig(options), options, (workspace) =>
    tryFleet(workspace, options),
  );
  if (options.json) printJson(reply);
  else if (options.markdown) stdout.data(upgradeMarkdown(reply));
  else {
    printBriefly(listed(reply, 'warnings'));
    const sections = upgradeSections(reply).flatMap(({ heading, lines }) => [
      stdout.colors.bold(heading),
      '',
      ...lines.map(painted),
      '',
    ]);
    stdout.lines([...sections, ...upgradeSummary(reply)]);
  }
  return exitCodeOf(reply, options);
}

export const UPGRADING: Job<Parameters<typeof upgradeOf>[0], FleetMinion, ReturnType<typeof upgradeOf>> = {
  label: 'upgrading',
  run([{ site }], question, minion) {
    const result = orPastLimit(site.limits, () =>
      withDeadline(site, PASSES, () => upgradeOf(question, minion, site)),
    );
    return result instanceof Fault ? failedUpgrade(result) : result;
  },
};

async function tryFleet(mounted: Workspace, options: UpgradeOptions): Promise<Dict> {
  const { from, to, platform: platforms = [], showPillar } = options;
  const request = sharedFields(options);
  const inventory = inventoryOf(options, mounted);
  if (from === undefined && isMadeUp(inventory, platforms, options))
    throw misuse("give --from, or an inventory with each minion's saltversion grain");
  const workspace = withFleet(mounted, inventory, request, platforms[0]);
  if (options.sls)
    request.set(
      'sls',
      options.sls.map((name) => workspace.slsOf(name)),
    );
  else if (!hasTopFile(workspace, request)) request.set('sls', formulaNames(workspace));
  const minions = fleetOf([workspace], inventory, request, platforms, options);
  const plan = upgradePlanOf(Dict.of({ from, to, request, minions, show_pillar: showPillar }));
  const { site, config } = workspace;
  const report = new UpgradeReport(config.settings['limits.fleet_body']);
  const work = { workspaces: [workspace], shared: plan.question, items: plan.minions };
  await onAllCores(UPGRADING, work, (result, index) => report.add(plan.minions[index].id, result));
  return loadJson(report.json(site.snapshot.revision)) as Dict;
}

/** A fleet that was not seen whole is no proof that the upgrade is safe. */
function exitCodeOf(reply: Dict, { exitCode }: UpgradeOptions): number {
  const kinds = new Set(listed(reply, 'data').map((effect) => effect.get('kind')));
  const isBlind =
    (reply.get('coverage') as Dict).get('states') === 0 ||
    listed(reply, 'warnings').some((warning) => warning.get('code') === 'fails_already');
  if (kinds.has('fails') || kinds.has('gone') || isBlind) return EXIT.failed;
  return exitCode && (kinds.has('differs') || kinds.has('order')) ? EXIT.changed : EXIT.ok;
}
