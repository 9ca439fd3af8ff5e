/**
 * What a change does to a fleet. tasks.ts checks the request and compares a minion, report.ts groups the results,
 * and lines.ts words them for people, in markdown.ts and on the command line.
 */
import { Dict } from '../../../semantics/values/dict.js';
import { pack } from '../../../service/pack.js';
import type { Body } from '../../../service/request.js';
import { useRevision } from '../../at-revision.js';
import { discover } from '../../discover/plan.js';
import { slsOf } from '../../paths.js';
import { type Project, run, runEach, tell } from '../../project.js';
import { Sources } from '../../sources.js';
import { type Choices, scopeOf, type View } from '../../view.js';
import { ledgerOf } from '../ledger.js';
import { type GitChanges, gitChanges, withGitChanges } from '../outside.js';
import { useWanted } from '../wanted.js';
import { DiffReport, failedDiff } from './report.js';
import type { Both, DiffPlan } from './tasks.js';

/** What a diff and an upgrade of a folder are both asked. */
export interface Preview {
  /** The fields that the sides and the minions share. */
  readonly request: Dict;
  readonly choices: Choices;
  /** Names or paths. Absent: the highstate, or with no top file the formula. */
  readonly sls?: readonly string[];
  readonly showPillar?: boolean;
  /** The paths of the other files that describe the run, such as its answers. */
  readonly inputs?: readonly string[];
}

export interface Side extends Pick<Choices, 'pillarFile'> {
  /** A git revision. Absent: the files as they are. */
  readonly revision?: string;
  /** Laid over the shared ones. */
  readonly fields: Dict;
}

/** The JSON for a request of `/diff`. Fails with a Fault if the request is at fault, and not the roots. */
export async function diffRequest(project: Project, body: Body): Promise<string> {
  return useWanted(project, await run(project, 'planDiff', body), (views, plan) =>
    compare(project, views, plan),
  );
}

/** As `diffRequest`, between two states of a folder, for the minions that it has. */
export function diffFolder(project: Project, preview: Preview, sides: Both<Side>): Promise<string> {
  const useSide = (
    { revision, fields, pillarFile }: Side,
    work: (view: View) => Promise<string>,
  ): Promise<string> => {
    const scope = scopeOf(preview.request.copy().update(fields), { ...preview.choices, pillarFile });
    return useRevision(project, revision, scope, work);
  };
  return useSide(sides[0], (from) =>
    useSide(sides[1], async (to) => {
      // So they go to a render process once, and not with each task.
      const views = Object.freeze([from, to] as const);
      const [plan, changes] = await Promise.all([
        planFolder(project, 'diff', views, preview, sides[0].fields, sides[1].fields),
        gitChanges(project, [sides[0].revision, sides[1].revision], preview.inputs ?? []),
      ]);
      return compare(project, views, plan, changes);
    }),
  );
}

/** `from` and `to` are those of the route's request. */
export async function planFolder(
  project: Project,
  kind: 'diff' | 'upgrade',
  views: readonly View[],
  { request, sls, showPillar }: Preview,
  from: Dict | string | undefined,
  to: Dict | string,
): Promise<DiffPlan> {
  const sources = new Sources(views[views.length - 1]);
  const named = request.copy().update(Dict.of({ sls: sls?.map((name) => slsOf(project, sources, name)) }));
  const body = pack(Dict.of({ request: named, from, to, show_pillar: showPillar }));
  const plan = await discover(project, 'planPreview', { kind, views, body });
  tell(project, plan.notes);
  return plan;
}

async function compare(
  project: Project,
  views: Both<View>,
  plan: DiffPlan,
  changes?: GitChanges,
): Promise<string> {
  const { question, minions } = plan;
  const found = await ledgerOf(project, views, plan);
  const { edits, more } = withGitChanges(found.edits, changes);
  const ledger = { ...found, edits };
  const report = new DiffReport(project.config.settings['limits.fleet_body'], {
    ...ledger,
    edits: [...edits, ...more],
  });
  const work = {
    label: 'comparing',
    shared: { question: { ...question, isAlone: minions.length === 1 }, views, ledger },
    items: minions,
    pastLimit: failedDiff,
  };
  await runEach(project, 'diffMinion', work, (result, index) => report.add(minions[index].id, result));
  return report.json(views[0].ref.revision, views[1].ref.revision);
}
