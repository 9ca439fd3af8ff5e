/** The runs of a check: one for each minion, or for each minion and entry point. */
import type { Fault } from '../../base/fault.js';
import { type Project, run, runEach } from '../project.js';
import { faultOf } from '../refusal.js';
import type { View } from '../view.js';
import { Checker } from './checker.js';
import { checkEntryPoints } from './each.js';
import type { Minion } from './plan.js';
import type { CheckQuestion } from './question.js';
import { pastLimit, type Run, type RunResult } from './result.js';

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
  const checker = new Checker(project, view, plan.madeUp);
  const shared = { view, alone: each, ignore, mask, withLoads: listener !== undefined };
  const work = {
    label: 'checking',
    shared,
    pastLimit: (fault: Fault, { sls }: Run) => pastLimit({ detail: fault.message }, sls),
  };
  const take = (one: Run, result: RunResult): void => {
    if ('refused' in result) throw faultOf(result.refused);
    checker.add(one.minion.name, result);
    if (result.loads) listener?.ran(one, result.loads);
  };
  let runs: Run[];
  if (each && given.length === 0) {
    const results = await checkEntryPoints(
      project,
      work,
      minions,
      await run(project, 'listStates', { view }),
    );
    for (const [one, result] of results) take(one, result);
    runs = [...results.keys()];
  } else {
    runs = each
      ? minions.flatMap((minion) => given.map((sls) => ({ minion, sls: [sls] })))
      : minions.map((minion) => ({ minion, sls: given.length > 0 ? given : undefined }));
    await runEach(project, 'checkRun', { ...work, items: runs }, (result, index) =>
      take(runs[index], result),
    );
  }
  return { checker, entries: each ? new Set(runs.map(({ sls }) => String(sls))).size : undefined };
}
