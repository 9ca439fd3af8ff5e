import { locate } from '../paths.js';
import type { Project } from '../project.js';
import type { View } from '../view.js';
import type { Finished } from './case.js';
import type { TestResult, TestSummary } from './report.js';

/** With the path from the project's folder of each file that a failure names. */
export function resultOf(project: Project, view: View, { case: one, ran }: Finished): TestResult {
  const { name, variant, at, pillarTree, filePaths = {} } = one;
  const skip = one.skip ?? ran?.skip;
  if (!ran || (skip !== undefined && ran.failures.length === 0))
    return { name, variant, at, status: 'skipped', failures: [], reason: skip };
  const placed = <T extends { file?: string; root?: string }>(spot: T): T & { path?: string } => {
    const { file, root } = spot;
    if (file === undefined) return spot;
    const inPillar = root === 'pillar';
    if (!inPillar && Object.hasOwn(filePaths, file)) return { ...spot, path: filePaths[file] };
    return {
      ...spot,
      path: inPillar && pillarTree ? pillarTree.paths?.[file] : locate(project, view, file, inPillar),
    };
  };
  const failures = ran.failures.map(({ source, finding, ...rest }) => ({
    ...rest,
    source: source && placed(source),
    finding: finding && placed(finding),
  }));
  const unanswered = ran.unanswered?.length ? [...ran.unanswered] : undefined;
  return {
    name,
    variant,
    at,
    status: failures.length > 0 ? 'fail' : 'pass',
    failures,
    reason: skip,
    unanswered,
  };
}

export function summaryOf(results: readonly TestResult[]): TestSummary {
  const count = (wanted: TestResult['status']): number =>
    results.filter(({ status }) => status === wanted).length;
  return { passed: count('pass'), failed: count('fail'), skipped: count('skipped') };
}
