/** A file's findings with their actions, for a caller that keeps no Problems of its own. */
import { groupBy } from '../../base/groups.js';
import { withLimits } from '../../base/limits.js';
import { findingFrom } from '../../salt/analysis/check/findings.js';
import { check, heard, replied } from '../../salt/operations/check.js';
import type { Dict } from '../../semantics/values/dict.js';
import { toPlain } from '../../semantics/values/plain.js';
import type { Host } from '../../service/host.js';
import type { Finding } from '../check/report.js';
import { type Project, run } from '../project.js';
import { Sources } from '../sources.js';
import { Workspace } from '../workspace.js';
import { type Action, actionsFor } from './actions.js';
import { type Problem, problemsOf } from './problems.js';
import { type FileQuestion, waysOf } from './question.js';
import { checkQuickly } from './quick-check.js';
import { observe, subjectOf } from './watch/observe.js';

export interface Mendable extends Problem {
  readonly actions: readonly Action[];
}

/** Each comment is tried out by parsing the file again. */
const MOST_FINDINGS = 100;

/** For the first minion alone, in the order of the file. Findings with no action are left out. */
export async function fixesIn(project: Project, question: FileQuestion): Promise<Mendable[]> {
  const { view, root, file, saltenv, minions } = question;
  const ran = await run(project, 'findOwnFindings', question);
  const read = await checkQuickly(project, subjectOf(question), { minion: minions[0] });
  const all = [...ran.map((finding) => ({ ...finding, minions: [] })), ...read];
  const distinct = [...groupBy(all, ({ code, line, column }) => `${code} ${line} ${column}`).values()]
    .map((alike) => alike.find(({ fix }) => fix) ?? alike[0])
    .sort((a, b) => (a.line ?? 0) - (b.line ?? 0));
  const text = new Sources(view).textOf(file, root === 'pillar', saltenv) ?? '';
  const problems = problemsOf(distinct.slice(0, MOST_FINDINGS), text);
  const found = await actionsFor(project, question, problems);
  return problems.flatMap((problem, at) => (found[at]?.length ? { ...problem, actions: found[at] } : []));
}

/** What the caller's own render finds in the file, and then what `/check` does. */
export function findOwnFindings(question: FileQuestion, host: Host): Finding[] {
  const { view, mask, root, file, minions } = question;
  const [way] = waysOf(question);
  const observed = way.through && observe(subjectOf(question), way, host);
  const rendered = observed?.sights
    ? withLimits(host.limits, () =>
        heard(
          observed.session,
          observed.faults.map((fault) => findingFrom(fault)),
          null,
        ).map((one) => replied(observed.session, one)),
      )
    : [];
  const workspace = Workspace.of(view, host);
  const request = workspace.requestOf(minions[0]).set('mask', mask);
  const checked = workspace.perform('check', request, check);
  const all = [...rendered, ...(checked.fault ? [] : (checked.value.get('data') as Dict[]))];
  return (toPlain(all) as Finding[]).filter((one) => one.file === file && (one.root ?? 'states') === root);
}
