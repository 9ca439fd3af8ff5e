/** The runs of a tree that has no top file. Only its run shows what an SLS includes, and so which others are no entry points. */
import { entryPoints } from '../discover/entry-points.js';
import { type Project, runEach, type Work } from '../project.js';
import type { Minion, Named } from './plan.js';
import type { Run, RunResult, Tried } from './result.js';

type Checking = Omit<Work<'checkRun'>, 'items'>;

/** The result for each minion and each of `names` that is an entry point for it, in that order. */
export async function checkEntryPoints(
  project: Project,
  work: Checking,
  minions: readonly Minion[],
  names: readonly Named[],
): Promise<Map<Run, RunResult>> {
  const tried = await tryNames(project, work, minions, names);
  const results = new Map<Run, RunResult | undefined>();
  for (const [minion, own] of tried) {
    const inOrder = names.flatMap(([sls]) =>
      own.has(sls) ? [[sls, (own.get(sls) as Tried).files] as const] : [],
    );
    for (const sls of entryPoints(new Map(inOrder))) {
      const { fits, result } = own.get(sls) as Tried;
      if (fits) results.set({ minion, sls: [sls] }, result);
    }
  }
  const items = [...results.keys()].filter((one) => !results.get(one));
  await runEach(project, 'checkRun', { ...work, items }, (result, index) =>
    results.set(items[index], result),
  );
  return results as Map<Run, RunResult>;
}

/** Goes down the folders, and passes over what an SLS further up has taken in, as `nginx` does `nginx.service`. */
async function tryNames(
  project: Project,
  work: Checking,
  minions: readonly Minion[],
  names: readonly Named[],
): Promise<Map<Minion, Map<string, Tried>>> {
  const tried = new Map(minions.map((minion) => [minion, new Map<string, Tried>()]));
  const depthOf = ([sls]: Named): number => sls.split('.').length;
  for (const depth of [...new Set(names.map(depthOf))].sort((a, b) => a - b)) {
    const level = names.filter((name) => depthOf(name) === depth);
    const items = [...tried].flatMap(([minion, own]) => {
      const covered = new Set([...own.values()].flatMap(({ files }) => files));
      return level.filter(([, path]) => !covered.has(path)).map(([sls]) => ({ minion, sls: [sls] }));
    });
    await runEach<'tryEntryPoint'>(
      project,
      'tryEntryPoint',
      // Past a limit it stays an entry point, so that the check names it.
      {
        ...work,
        items,
        pastLimit: (fault, one) => ({ files: [], fits: true, result: work.pastLimit(fault, one) }),
      },
      (one, index) => tried.get(items[index].minion)?.set(items[index].sls[0], one),
    );
  }
  return tried;
}
