import { Fault } from '../base/fault.js';
import { useRevision } from '../project/at-revision.js';
import { hasTopFile, stateNames } from '../project/discover/entry-points.js';
import { fleetOf } from '../project/discover/fleet.js';
import { findConfig } from '../project/discover/layout.js';
import { inventoryOf, withFleet } from '../project/discover/minions.js';
import type { Workspace } from '../project/workspace.js';
import { loadJson } from '../semantics/json/index.js';
import { Dict } from '../semantics/values/dict.js';
import type { FleetMinion } from '../service/batch-tasks.js';
import { entryLines, headingOf, notCompared, notComparedLines, summaryOf } from '../service/diff/lines.js';
import { markdownOf } from '../service/diff/markdown.js';
import type { MinionDiff } from '../service/diff/report.js';
import { DiffReport, failedDiff } from '../service/diff/report.js';
import type { Question } from '../service/diff/tasks.js';
import { type Both, compareMinion, planOf } from '../service/diff/tasks.js';
import { listed } from '../service/wording.js';
import { onAllCores } from './cores.js';
import { withDeadline } from './deadline.js';
import { EXIT } from './exit.js';
import { isPillarSls, misuse, onePlatform, readPillar, sharedFields } from './inputs.js';
import type { Job } from './job.js';
import type { DiffOptions } from './options.js';
import { orPastLimit } from './past-limit.js';
import { printBriefly, printJson } from './problems.js';
import { note, stdout } from './terminal.js';

const SIDES = ['from', 'to'] as const;
/** Each side, and their comparison, has a render's time. */
const PASSES = 3;

export const COMPARING: Job<Question, FleetMinion, MinionDiff> = {
  label: 'comparing',
  run([from, to], question, minion) {
    const result = orPastLimit(to.site.limits, () =>
      withDeadline(to.site, PASSES, () => compareMinion(question, minion, [from.site, to.site])),
    );
    return result instanceof Fault ? failedDiff(result) : result;
  },
};

/** An absent revision stands for the files as they are. */
export async function diff([first, second]: Both<string | undefined>, options: DiffOptions): Promise<number> {
  const own = SIDES.map((side) => ({
    saltenv: options[`${side}Saltenv`],
    pillar: options[`${side}Pillar`],
    profile: options[`${side}Profile`],
  }));
  const differs = own.some((side) => Object.values(side).some((value) => value !== undefined));
  const revisions = [first ?? (differs ? undefined : 'HEAD'), second];
  const config = findConfig(options);
  const useSide = <T>(index: number, work: (workspace: Workspace) => T | Promise<T>): Promise<T> => {
    const { pillar = options.pillar, saltenv = options.saltenv } = own[index];
    return useRevision(config, revisions[index], { pillar, saltenv }, work);
  };
  const reply = await useSide(0, (from) =>
    useSide(1, (to) => {
      const sides = own.map(({ pillar = options.pillar, ...rest }) =>
        Dict.of({ ...rest, pillar: isPillarSls(pillar) ? undefined : readPillar(pillar) }),
      );
      return compare([from, to], sides, options);
    }),
  );
  return report(reply, options);
}

async function compare(
  mounted: Both<Workspace>,
  sides: readonly Dict[],
  options: DiffOptions,
): Promise<Dict> {
  const request = sharedFields({ ...options, pillar: undefined });
  const platform = onePlatform(options);
  const inventory = inventoryOf(options, mounted[1]);
  const workspaces = mounted.map((workspace, index) =>
    withFleet(workspace, inventory, request.copy().update(sides[index]), platform),
  );
  const [from, to] = workspaces;
  if (options.sls)
    request.set(
      'sls',
      options.sls.map((name) => to.slsOf(name)),
    );
  else if (
    !workspaces.some((workspace, index) => hasTopFile(workspace, request.copy().update(sides[index])))
  ) {
    request.set('sls', formulaNames(to));
  }
  const minions = fleetOf(workspaces, inventory, request, platform ? [platform] : [], options);
  const body = Dict.of({ request, from: sides[0], to: sides[1], minions, show_pillar: options.showPillar });
  const plan = planOf(body);
  const results = new DiffReport(to.config.settings['limits.fleet_body']);
  await onAllCores(COMPARING, { workspaces, shared: plan.question, items: plan.minions }, (result, index) =>
    results.add(plan.minions[index].id, result),
  );
  return loadJson(results.json(from.site.snapshot.revision, to.site.snapshot.revision)) as Dict;
}

export function formulaNames(workspace: Workspace): string[] {
  const names = stateNames(workspace).filter((name) => !name.includes('.'));
  if (names.length === 0) throw misuse('there is no top file here: give --sls or --root');
  note(`there is no top file, so ${names.join(', ')} is compared; give --sls for another`);
  return names;
}

function report(reply: Dict, options: DiffOptions): number {
  if (options.json) printJson(reply);
  else if (options.markdown) stdout.data(markdownOf(reply));
  else {
    printBriefly(listed(reply, 'warnings'));
    const entries = listed(reply, 'data').flatMap((entry) => [
      stdout.colors.bold(headingOf(entry, (id) => id)),
      '',
      ...entryLines(entry).map(painted),
      '',
    ]);
    stdout.lines([...entries, ...notComparedLines(reply), summaryOf(reply)]);
  }
  return exitCodeOf(reply, options);
}

function exitCodeOf(reply: Dict, options: DiffOptions): number {
  const count = (outcome: string): number => (reply.get('summary') as Dict).get(outcome) as number;
  const failing = listed(reply, 'data').filter((entry) => entry.get('outcome') === 'still_fails');
  const blind = new Set(notCompared(reply));
  // A minion that was mended, or that has no states beside others that do, hides nothing.
  const isBlind =
    (blind.size > 0 && (reply.get('coverage') as Dict).get('states') === 0 && count('fixed') === 0) ||
    failing.some((entry) => (entry.get('minions') as string[]).some((id) => blind.has(id)));
  if (count('newly_fails') > 0 || isBlind) return EXIT.failed;
  const differs =
    count('changes') + count('fixed') > 0 || failing.some((entry) => listed(entry, 'changes').length > 0);
  return options.exitCode && differs ? EXIT.changed : EXIT.ok;
}

export function painted(line: string): string {
  const { green, red, yellow, cyan } = stdout.colors;
  return [green, red, yellow, cyan]['+-!@'.indexOf(line[0])]?.(line) ?? line;
}
