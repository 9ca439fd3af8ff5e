/** One run of `saltern check`. It depends on nothing but the workspace and its request. */
import { Fault } from '../../base/fault.js';
import { orPastLimit } from '../../cli/past-limit.js';
import { problemOf } from '../../salt/operations/problem.js';
import { Dict } from '../../semantics/values/dict.js';
import { listed, placeIn } from '../../service/wording.js';
import { stateNames } from '../discover/entry-points.js';
import { sourceOf } from '../sources.js';
import type { Workspace } from '../workspace.js';

/** What an SLS checked alone may lack only because it is meant to be applied beside others. */
const NEEDS_COMPANY = ['missing_requisite', 'missing_extend'];

export interface Run {
  readonly minion: string;
  readonly request: Dict;
}

/** The problem reply of a request that could not be checked. */
export class Unchecked extends Error {
  constructor(readonly problem: Dict) {
    super();
  }
}

/** The reply of `/check`. `alone` says that the request's one SLS is checked apart from the rest of its formula. */
export function checkRun(workspace: Workspace, request: Dict, alone: boolean): Dict {
  const reply = ask(workspace, request);
  const findings = alone ? inCompany(workspace, listed(reply, 'data'), request) : listed(reply, 'data');
  return reply.set(
    'data',
    findings.map((finding) => excused(workspace, finding)),
  );
}

function ask(workspace: Workspace, request: Dict): Dict {
  const answered = orPastLimit(workspace.site.limits, () => workspace.ask('check', request));
  if (answered instanceof Fault) return pastLimit(problemOf(answered), request);
  if (answered.status === 200) return answered.body;
  if (answered.body.get('code') === 'limit') return pastLimit(answered.body, request);
  throw new Unchecked(answered.body);
}

/** A reply whose one finding is the limit. */
function pastLimit(problem: Dict, request: Dict): Dict {
  const sls = request.get('sls') as string[] | undefined;
  const finding = Dict.of({
    code: 'limit',
    severity: 'error',
    detail: `${sls?.join(', ') ?? 'the highstate'} could not be checked: ${problem.get('detail')}`,
    file: problem.get('file'),
    line: problem.get('line'),
    root: problem.get('root'),
  });
  return Dict.of({ data: [finding] });
}

/**
 * An add-on such as `nginx.extra` may count on `nginx` being applied too. If it needs any other SLS that
 * it does not include, that is a warning. The formula's own name must stand alone.
 */
function inCompany(workspace: Workspace, findings: Dict[], request: Dict): Dict[] {
  const [sls] = request.get('sls') as string[];
  const isLonely = (finding: Dict): boolean => NEEDS_COMPANY.includes(finding.get('code') as string);
  if (!sls.includes('.') || !findings.some(isLonely)) return findings;
  const solvedBy = (company: string[]): ((finding: Dict) => boolean) => {
    const reply = ask(workspace, request.copy().set('sls', [sls, ...company]));
    const left = new Set(listed(reply, 'data').filter(isLonely).map(placeIn));
    // A run that hit a limit has solved nothing.
    return (finding) => reply.has('coverage') && isLonely(finding) && !left.has(placeIn(finding));
  };
  const names = stateNames(workspace);
  const byParents = solvedBy(names.filter((name) => sls.startsWith(`${name}.`)));
  const byOthers = solvedBy(names);
  return findings
    .filter((finding) => !byParents(finding))
    .map((finding) =>
      byOthers(finding) ? asWarning(finding, `${sls} must be applied with another SLS`) : finding,
    );
}

/** A `pillar.example` names files that the formula's users are to bring. */
function excused(workspace: Workspace, finding: Dict): Dict {
  if (!workspace.site.samplePillar || finding.get('code') !== 'missing_source') return finding;
  const named = finding.get('source') as string | undefined;
  return named && sourceOf(workspace, 'pillar.example', true)?.includes(named)
    ? asWarning(finding, 'pillar.example names it')
    : finding;
}

function asWarning(finding: Dict, reason: string): Dict {
  return finding
    .copy()
    .set('severity', 'warning')
    .set('detail', `${finding.get('detail')} (${reason})`);
}
