/** The findings of one file, soon enough for each key: its reading, its forced runs, and one SLS of one minion. */
import { Fault } from '../../base/fault.js';
import { readAlone } from '../../salt/analysis/reading/index.js';
import type { Host } from '../../service/host.js';
import { Checker } from '../check/checker.js';
import { forceFiles } from '../check/lines/force.js';
import { inSession, type Setting } from '../check/lines/session.js';
import type { Finding, FleetFinding } from '../check/report.js';
import type { Checked } from '../check/result.js';
import { checkRun } from '../check/run.js';
import { type Project, run } from '../project.js';
import { Workspace } from '../workspace.js';
import type { Reader } from './question.js';
import type { Subject } from './watch/observe.js';

/** An SLS by itself may lack these only because the rest of the run has them. */
const NEEDS_COMPANY = ['missing_requisite', 'missing_extend'];

/** Without a `reader` no minion is run. What needs the rest of the tree or the fleet is left to `checkProject`. */
export async function checkQuickly(
  project: Project,
  subject: Subject,
  reader: Reader | undefined,
): Promise<FleetFinding[]> {
  const { view, root, file } = subject;
  const checker = new Checker(project, view, false);
  try {
    const { withoutMinion, checked } = await run(project, 'checkFile', { ...subject, reader });
    if (checked && reader) checker.add(reader.minion.name, checked);
    checker.addWithoutMinion(withoutMinion);
  } catch (error) {
    if (!(error instanceof Fault && error.code === 'limit')) throw error;
    return [{ code: 'limit', severity: 'error', detail: error.message, root, file, line: 1, minions: [] }];
  }
  return checker.findings().flatMap((finding) => {
    const isOwn = finding.file === file && (finding.root ?? 'states') === root;
    if (finding.code === 'limit')
      return isOwn ? finding : { ...finding, root, file, line: 1, column: undefined };
    return isOwn && !NEEDS_COMPANY.includes(finding.code) ? finding : [];
  });
}

export function checkFile(
  { view, mask, root, file, reader }: Subject & { reader: Reader | undefined },
  host: Host,
): { withoutMinion: Finding[]; checked?: Checked } {
  const workspace = Workspace.of(view, host);
  const setting: Setting = { view, mask, minion: reader?.minion };
  const isRendered = reader !== undefined && !reader.isAlone;
  const read = inSession(setting, host, (session, report) => {
    const found = readAlone(session, root, file, isRendered);
    return found && { role: found.role, findings: report(found.findings) };
  });
  const { role, findings = [] } = (read.fault ? undefined : read.value) ?? {};
  // Nothing can run a file that does not parse.
  if (findings.some(({ code }) => code === 'syntax')) return { withoutMinion: findings };

  const own = role === 'state' || role === 'orchestration' ? workspace.slsAt(file) : undefined;
  if (own !== undefined) {
    const subjects = [{ kind: 'sls', file, sls: own, isIncluded: false } as const];
    const [forced] = forceFiles({ ...setting, subjects, entered: new Map() }, host).results;
    findings.push(...(forced?.findings ?? []));
  }
  if (!isRendered || !reader.sls || role === 'top') return { withoutMinion: findings };
  const item = { minion: reader.minion, sls: reader.sls.slice(0, 1) };
  const checked = checkRun({ view, mask, alone: false, item }, host);
  return { withoutMinion: findings, checked: 'refused' in checked ? undefined : checked };
}
