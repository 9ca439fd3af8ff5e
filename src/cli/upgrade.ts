import { accountSections, hasGaps } from '../project/preview/account-lines.js';
import {
  UPGRADE_TITLES,
  upgradeMarkdown,
  upgradeSections,
  upgradeSummary,
} from '../project/preview/upgrade/lines.js';
import { upgradeFolder } from '../project/preview/upgrade/upgrade.js';
import { misuse, type Project } from '../project/project.js';
import { loadJson } from '../semantics/json/index.js';
import type { Dict } from '../semantics/values/dict.js';
import { listed } from '../service/wording.js';
import { sectionLines } from './diff.js';
import { EXIT } from './exit.js';
import { choicesOf, sharedFields } from './inputs.js';
import type { UpgradeOptions } from './options.js';
import { printBriefly, printJson, warningsIn } from './problems.js';
import { stdout } from './terminal.js';

export async function upgrade(project: Project, options: UpgradeOptions): Promise<number> {
  const { from, to, profile, sls, showPillar } = options;
  if (profile !== undefined) throw misuse('upgrade takes --from and --to, and no --profile');
  const preview = { request: sharedFields(options), choices: choicesOf(options), sls, showPillar };
  const reply = loadJson(await upgradeFolder(project, preview, from, to)) as Dict;
  if (options.json) printJson(reply);
  else if (options.markdown) stdout.data(upgradeMarkdown(reply));
  else {
    printBriefly(warningsIn(reply));
    const sections = [...upgradeSections(reply), ...accountSections(reply, UPGRADE_TITLES)].flatMap(
      sectionLines,
    );
    stdout.lines([...sections, ...upgradeSummary(reply)]);
  }
  return exitCodeOf(reply, options);
}

/** A fleet that was not seen whole is no proof that the upgrade is safe. */
function exitCodeOf(reply: Dict, { exitCode }: UpgradeOptions): number {
  const kinds = new Set(listed(reply, 'data').map((effect) => effect.get('kind')));
  const isBlind =
    (reply.get('coverage') as Dict).get('states') === 0 ||
    listed(reply, 'warnings').some((warning) => warning.get('code') === 'fails_already');
  if (kinds.has('fails') || kinds.has('gone') || isBlind) return EXIT.failed;
  return exitCode && (kinds.has('differs') || kinds.has('order') || hasGaps(reply)) ? EXIT.changed : EXIT.ok;
}
