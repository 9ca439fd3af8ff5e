import {
  accountSections,
  DIFF_TITLES,
  hasGaps,
  otherWarnings,
  type Section,
} from '../project/preview/account-lines.js';
import { diffFolder, type Side } from '../project/preview/diff/diff.js';
import { diffSections, notComparedLines, summaryOf } from '../project/preview/diff/lines.js';
import { markdownOf } from '../project/preview/diff/markdown.js';
import type { Both } from '../project/preview/diff/tasks.js';
import { type DiffReply, readReply } from '../project/preview/reply.js';
import type { Project } from '../project/project.js';
import { Dict } from '../semantics/values/dict.js';
import { EXIT } from './exit.js';
import { choicesForOne, readPillar, readPillarFile, sharedFields } from './inputs.js';
import type { DiffOptions } from './options.js';
import { printBriefly } from './problems.js';
import { stdout } from './terminal.js';

const SIDES = ['from', 'to'] as const;

/** An absent revision stands for the files as they are. */
export async function diff(
  project: Project,
  [first, second]: Both<string | undefined>,
  options: DiffOptions,
): Promise<number> {
  const own = SIDES.map((side) => ({
    saltenv: options[`${side}Saltenv`],
    pillar: options[`${side}Pillar`],
    profile: options[`${side}Profile`],
  }));
  const differs = own.some((side) => Object.values(side).some((value) => value !== undefined));
  const revisions = [first ?? (differs ? undefined : 'HEAD'), second];
  const [from, to] = own.map(
    ({ pillar = options.pillar, ...rest }, index): Side => ({
      revision: revisions[index],
      fields: Dict.of({ ...rest, pillar: readPillar(pillar) }),
      pillarFile: readPillarFile(pillar),
    }),
  );
  const shared = { ...options, pillar: undefined };
  const { sls, showPillar } = options;
  const { minions, answers, grains, pillar, pillarOverride, opts } = options;
  const inputs = [minions, answers, grains, pillar, pillarOverride, opts].flatMap((path) => path ?? []);
  const preview = { request: sharedFields(shared), choices: choicesForOne(shared), sls, showPillar, inputs };
  return report(await diffFolder(project, preview, [from, to]), options);
}

function report(json: string, options: DiffOptions): number {
  const reply = readReply<DiffReply>(json);
  if (options.json) stdout.data(`${json}\n`);
  else if (options.markdown) stdout.data(markdownOf(reply));
  else {
    printBriefly(otherWarnings(reply));
    const sections = [...diffSections(reply), ...accountSections(reply, DIFF_TITLES)];
    stdout.lines([...sections.flatMap(sectionLines), ...notComparedLines(reply), summaryOf(reply)]);
  }
  return exitCodeOf(reply, options);
}

function exitCodeOf(reply: DiffReply, options: DiffOptions): number {
  const { data, summary, coverage } = reply;
  const failing = data.filter(({ outcome }) => outcome === 'still_fails');
  const blind = new Set(coverage.not_compared);
  // A minion that was mended, or that has no states beside others that do, hides nothing.
  const isBlind =
    (blind.size > 0 && coverage.states === 0 && summary.fixed === 0) ||
    failing.some(({ minions }) => minions.some((id) => blind.has(id)));
  if (summary.newly_fails > 0 || isBlind) return EXIT.failed;
  const differs = summary.changes + summary.fixed > 0 || failing.some(({ changes }) => changes.length > 0);
  return options.exitCode && (differs || hasGaps(reply)) ? EXIT.changed : EXIT.ok;
}

export function sectionLines({ heading, lines }: Section): string[] {
  return [stdout.colors.bold(heading), '', ...lines.map(painted), ''];
}

function painted(line: string): string {
  const { green, red, yellow, cyan } = stdout.colors;
  return [green, red, yellow, cyan]['+-!@'.indexOf(line[0])]?.(line) ?? line;
}
