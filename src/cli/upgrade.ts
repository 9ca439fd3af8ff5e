import { accountSections, hasGaps } from '../project/preview/account-lines.js';
import { readReply, type UpgradeReply } from '../project/preview/reply.js';
import {
  UPGRADE_TITLES,
  upgradeMarkdown,
  upgradeSections,
  upgradeSummary,
} from '../project/preview/upgrade/lines.js';
import { upgradeFolder } from '../project/preview/upgrade/upgrade.js';
import { misuse, type Project } from '../project/project.js';
import { sectionLines } from './diff.js';
import { EXIT } from './exit.js';
import { choicesOf, sharedFields } from './inputs.js';
import type { UpgradeOptions } from './options.js';
import { printBriefly } from './problems.js';
import { stdout } from './terminal.js';

export async function upgrade(project: Project, options: UpgradeOptions): Promise<number> {
  const { from, to, profile, sls, showPillar } = options;
  if (profile !== undefined) throw misuse('upgrade takes --from and --to, and no --profile');
  const preview = { request: sharedFields(options), choices: choicesOf(options), sls, showPillar };
  const json = await upgradeFolder(project, preview, from, to);
  const reply = readReply<UpgradeReply>(json);
  if (options.json) stdout.data(`${json}\n`);
  else if (options.markdown) stdout.data(upgradeMarkdown(reply));
  else {
    printBriefly(reply.warnings);
    const sections = [...upgradeSections(reply), ...accountSections(reply, UPGRADE_TITLES)].flatMap(
      sectionLines,
    );
    stdout.lines([...sections, ...upgradeSummary(reply)]);
  }
  return exitCodeOf(reply, options);
}

/** A fleet that was not seen whole is no proof that the upgrade is safe. */
function exitCodeOf(reply: UpgradeReply, { exitCode }: UpgradeOptions): number {
  const kinds = new Set(reply.data.map(({ kind }) => kind));
  const isBlind = reply.coverage.states === 0 || reply.warnings.some(({ code }) => code === 'fails_already');
  if (kinds.has('fails') || kinds.has('gone') || isBlind) return EXIT.failed;
  return exitCode && (kinds.has('differs') || kinds.has('order') || hasGaps(reply)) ? EXIT.changed : EXIT.ok;
}
