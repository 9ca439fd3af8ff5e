import { type Project, run } from '../project.js';
import { plainView, type View } from '../view.js';
import type { Both, DiffPlan } from './diff/tasks.js';

/** Gives `work` the snapshots that a request names, and its plan with the minions of its `target`. */
export async function useWanted<T>(
  project: Project,
  plan: DiffPlan,
  work: (views: Both<View>, plan: DiffPlan) => Promise<T>,
): Promise<T> {
  const { roots, mayReadPillar } = project;
  const { question, target, wants } = plan;
  // Sides that name no revision share one, whatever lands in between.
  const latest = (await roots.current()).revision;
  const [from, to] = await Promise.all(
    wants.map(({ revision = latest, saltenvs }) => roots.current({ revision, saltenvs })),
  );
  const releases = [roots.hold(from), roots.hold(to)];
  try {
    const minions =
      target === undefined
        ? plan.minions
        : await run(project, 'targeted', { ref: to, mayReadPillar, target, request: question.request });
    return await work([plainView(from, mayReadPillar), plainView(to, mayReadPillar)], { ...plan, minions });
  } finally {
    for (const release of releases) release();
  }
}
