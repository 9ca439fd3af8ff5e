/** The runs of a check: one for each minion, or for each minion and entry point. */
import { entryPoints } from '../discover/entry-points.js';
import { type Project, run, runEach } from '../project.js';
import { faultOf } from '../refusal.js';
import type { View } from '../view.js';
import { Checker } from './checker.js';
import type { Followed, Minion } from './plan.js';
import type { CheckQuestion } from './question.js';
import { pastLimit, type Run } from './result.js';

export interface Plan extends Pick<CheckQuestion, 'ignore' | 'mask' | 'listener'> {
  readonly minions: readonly Minion[];
  /** Whether they only stand for the top file's targets. */
  readonly madeUp: boolean;
  /** The SLS names that were asked for. */
  readonly given: readonly string[];
  /** Whether each SLS is checked on its own. */
  readonly each: boolean;
}

/** Fails with a Fault if a request is refused. `entries` counts the entry points, under `each`. */
export async function checkFleet(
  project: Project,
  view: View,
  plan: Plan,
): Promise<{ checker: Checker; entries?: number }> {
  const { minions, given, each, ignore, mask, listener } = plan;
  let runs: Run[];
  if (!each) runs = minions.map((minion) => ({ minion, sls: given.length > 0 ? given : undefined }));
  else if (given.length > 0) runs = minions.flatMap((minion) => given.map((sls) => ({ minion, sls: [sls] })));
  else runs = await runsForEntryPoints(project, view, minions, await run(project, 'listStates', { view }));

  const checker = new Checker(project, view, plan.madeUp);
  await runEach(
    project,
    'checkRun',
    {
      label: 'checking',
      shared: { view, alone: each, ignore, mask, withLoads: listener !== undefined },
      items: runs,
      pastLimit: (fault, { sls }) => pastLimit({ detail: fault.message }, sls),
    },
    (result, index) => {
      if ('refused' in result) throw faultOf(result.refused);
      checker.add(runs[index].minion.name, result);
      if (result.loads) listener?.ran(runs[index], result.loads);
    },
  );
  return { checker, entries: each ? new Set(runs.map(({ sls }) => String(sls))).size : undefined };
}

/** A run for each minion and each of `names` that is an entry point for that minion. */
async function runsForEntryPoints(
  project: Project,
  view: View,
  minions: readonly Minion[],
  names: readonly string[],
): Promise<Run[]> {
  const followed: Followed[] = [];
  await runEach(
    project,
    'followIncludes',
    {
      label: 'following includes',
      shared: { view },
      items: minions.flatMap((minion) => names.map((sls) => ({ minion, sls }))),
      // It stays an entry point, and its check then names it.
      pastLimit: () => ({ files: [], fits: true }),
    },
    (result) => followed.push(result),
  );
  return minions.flatMap((minion, index) => {
    const own = new Map(names.map((sls, at) => [sls, followed[index * names.length + at]]));
    return entryPoints(new Map([...own].map(([sls, { files }]) => [sls, files])))
      .filter((sls) => own.get(sls)?.fits)
      .map((sls) => ({ minion, sls: [sls] }));
  });
}
