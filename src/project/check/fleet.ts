/** The runs of a check: one for each minion, or for each minion and entry point. */
import { Fault } from '../../base/fault.js';
import { onAllCores } from '../../cli/cores.js';
import type { Job } from '../../cli/job.js';
import { orPastLimit } from '../../cli/past-limit.js';
import { findSls } from '../../salt/files/sls.js';
import { Dict } from '../../semantics/values/dict.js';
import { entryPoints, filesReached, fitsSystem, stateNames } from '../discover/entry-points.js';
import type { Workspace } from '../workspace.js';
import { Checker } from './checker.js';
import { checkRun, type Run } from './run.js';

export interface Plan {
  readonly minions: readonly Run[];
  /** Whether they only stand for the top file's targets. */
  readonly madeUp: boolean;
  /** The SLS names that were asked for. */
  readonly given: readonly string[];
  /** Whether each SLS is checked on its own. */
  readonly each: boolean;
}

export const CHECKING: Job<boolean, Dict, Dict> = {
  label: 'checking',
  run: ([workspace], alone, request) => checkRun(workspace, request, alone),
};

/** An item has a `request` and an `sls`. */
export const FOLLOWING: Job<undefined, Dict, string[]> = {
  label: 'following includes',
  run([workspace], _, item) {
    const files = orPastLimit(workspace.site.limits, () =>
      filesReached(workspace, item.get('request') as Dict, item.get('sls') as string),
    );
    // It stays an entry point, and its check then names it.
    return files instanceof Fault ? [] : files;
  },
};

/** Fails with `Unchecked` if a request is refused. `entries` counts the entry points, under `each`. */
export async function checkFleet(
  workspace: Workspace,
  plan: Plan,
): Promise<{ checker: Checker; entries?: number }> {
  const { given, each } = plan;
  const minions = given.length > 0 ? plan.minions.map((run) => withSls(run, given)) : plan.minions;
  const runs = each ? await runsForEach(workspace, minions, given) : minions;
  const checker = new Checker(workspace, plan.madeUp);
  const items = runs.map(({ request }) => request);
  await onAllCores(CHECKING, { workspaces: [workspace], shared: each, items }, (reply, index) =>
    checker.add(runs[index].minion, reply),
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
async function runsForEach(
  workspace: Workspace,
  minions: readonly Run[],
  given: readonly string[],
): Promise<Run[]> {
  if (given.length > 0) return minions.flatMap((run) => given.map((sls) => withSls(run, [sls])));
  const names = stateNames(workspace);
  const items = minions.flatMap(({ request }) => names.map((sls) => Dict.of({ request, sls })));
  const reached: string[][] = [];
  await onAllCores(FOLLOWING, { workspaces: [workspace], shared: undefined, items }, (files) =>
    reached.push(files),
  );
  return minions.flatMap((run, index) => {
    const own = new Map(names.map((sls, at) => [sls, reached[index * names.length + at]]));
    return entryPoints(own)
      .filter((sls) => fitsSystem(sls, run.request))
      .map((sls) => withSls(run, [sls]));
  });
}
