/** The runs of a check: one for each minion, or for each minion and entry point. */
import { Fault } from '../base/fault.js';
import { findSls } from '../salt/files/sls.js';
import { checkRun, type Run } from './check-run.js';
import { Checker } from './checker.js';
import { entryPoints, filesReached, fitsSystem, stateNames } from './entry-points.js';
import { orPastLimit } from './past-limit.js';
import { mapWithProgress } from './terminal.js';
import type { Workspace } from './workspace.js';

export interface Plan {
  readonly minions: readonly Run[];
  /** Whether they only stand for the top file's targets. */
  readonly madeUp: boolean;
  /** The SLS names that were asked for. */
  readonly given: readonly string[];
  /** Whether each SLS is checked on its own. */
  readonly each: boolean;
}

/** Fails with `Unchecked` if a request is refused. `entries` counts the entry points, under `each`. */
export function checkFleet(workspace: Workspace, plan: Plan): { checker: Checker; entries?: number } {
  const { given, each } = plan;
  const minions = given.length > 0 ? plan.minions.map((run) => withSls(run, given)) : plan.minions;
  const runs = each ? runsForEach(workspace, minions, given) : minions;
  const checker = new Checker(workspace, plan.madeUp);
  mapWithProgress('checking', runs, ({ minion, request }) =>
    checker.add(minion, checkRun(workspace, request, each)),
  );
  const { tree } = workspace;
  if (tree && given.length === 0)
    checker.coverage.addUnreached(stateNames(workspace).flatMap((sls) => findSls(tree, sls)?.path ?? []));
  const entries = each ? new Set(runs.map(({ request }) => String(request.get('sls')))).size : undefined;
  return { checker, entries };
}

function withSls({ minion, request }: Run, sls: readonly string[]): Run {
  return { minion, request: request.copy().set('sls', [...sls]) };
}

/** A run for each minion and each SLS that is `given`, or else each that is an entry point for that minion. */
function runsForEach(workspace: Workspace, minions: readonly Run[], given: readonly string[]): Run[] {
  if (given.length > 0) return minions.flatMap((run) => given.map((sls) => withSls(run, [sls])));
  const names = stateNames(workspace);
  const probes = minions.flatMap((run) => names.map((sls) => ({ run, sls })));
  const reached = mapWithProgress('following includes', probes, ({ run, sls }) => {
    const files = orPastLimit(workspace.site.limits, () => filesReached(workspace, run.request, sls));
    // It stays an entry point, and its check then names it.
    return files instanceof Fault ? [] : files;
  });
  return minions.flatMap((run, index) => {
    const own = new Map(names.map((sls, at) => [sls, reached[index * names.length + at]]));
    return entryPoints(own)
      .filter((sls) => fitsSystem(sls, run.request))
      .map((sls) => withSls(run, [sls]));
  });
}
