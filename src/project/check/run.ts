/** One run of a check, in a render process. It depends on nothing but its input. */
import { check, inspect, replyOf } from '../../salt/operations/check.js';
import type { Visit } from '../../salt/states/visits.js';
import type { Dict } from '../../semantics/values/dict.js';
import { fromPlain, toPlain } from '../../semantics/values/plain.js';
import type { Host } from '../../service/host.js';
import { pack } from '../../service/pack.js';
import { fitsSystem, stateNames } from '../discover/entry-points.js';
import type { View } from '../view.js';
import { Workspace } from '../workspace.js';
import { withGuessesNamed } from './guesses/guesses.js';
import { asWarning, Trial } from './guesses/trial.js';
import { loadsOf } from './loads.js';
import type { CheckQuestion } from './question.js';
import type { Coverage, Finding, Warning } from './report.js';
import { pastLimit, type Run, type RunResult, type Tried } from './result.js';
import { sharedItems, sharedList, sharedReach } from './shared.js';

/** What an SLS checked alone may lack only because it is meant to be applied beside others. */
const NEEDS_COMPANY = ['missing_requisite', 'missing_extend'];

interface Input extends Pick<CheckQuestion, 'ignore' | 'mask'> {
  readonly view: View;
  /** Whether the run's one SLS is checked apart from the rest of its formula. */
  readonly alone: boolean;
  readonly withLoads?: boolean;
  readonly item: Run;
}

export function checkRun(input: Input, host: Host): RunResult {
  const workspace = Workspace.of(input.view, host);
  const request = requestOf(workspace, input);
  return finished(input, host, request, checkOnce(workspace, request, input.withLoads));
}

/** `checkRun` for one SLS, which also shows the files that it takes in. */
export function tryEntryPoint(input: Input, host: Host): Tried {
  const workspace = Workspace.of(input.view, host);
  const request = requestOf(workspace, input);
  const first = checkOnce(workspace, request, input.withLoads);
  const fits = fitsSystem(String(input.item.sls), request);
  if ('refused' in first) return { files: [], fits, result: first };
  const isDone = fits && !first.findings.some(isLonely);
  return {
    files: first.visits?.flatMap(({ file }) => file?.path ?? []) ?? [],
    fits,
    result: isDone ? finished(input, host, request, first) : undefined,
  };
}

function requestOf(workspace: Workspace, { ignore, mask, item }: Input): Dict {
  return workspace
    .requestOf(item.minion, fromPlain({ ignore, mask }) as Dict)
    .update(fromPlain({ sls: item.sls }) as Dict);
}

/** `result`, with the errors that further runs explain as warnings. */
function finished({ view, alone, item }: Input, host: Host, request: Dict, result: RunResult): RunResult {
  if ('refused' in result) return result;
  const workspace = Workspace.of(view, host);
  const findings = alone ? inCompany(workspace, result.findings, request) : result.findings;
  const again = (other: Dict): readonly Finding[] => {
    const repeated = checkOnce(workspace, other);
    return 'refused' in repeated ? [] : repeated.findings;
  };
  const trial = new Trial(workspace, request, { warnings: result.warnings, again });
  const named = withGuessesNamed(item.minion, trial, findings);
  const { warnings, coverage, reached, loads } = result;
  return { findings: sharedList(host.store, named), warnings, coverage, reached, loads };
}

function checkOnce(
  workspace: Workspace,
  request: Dict,
  withLoads = false,
): RunResult & { visits?: readonly Visit[] } {
  const { store } = workspace.site;
  const outcome = workspace.perform('check', request, {
    ...check,
    run(session, input) {
      const checked = inspect(session, input.sls, input.ignore, true);
      const { data, coverage } = replyOf(session, checked);
      return {
        findings: sharedItems<Finding>(store, data),
        coverage: coverage as Coverage,
        reached: sharedReach(store, session.journal.reached),
        loads: withLoads ? loadsOf(session) : undefined,
        visits: checked.visits,
      };
    },
  });
  if (!outcome.fault) return { ...outcome.value, warnings: sharedItems<Warning>(store, outcome.warnings) };
  if (outcome.fault.code !== 'limit') return { refused: pack(outcome.problem) };
  return pastLimit(toPlain(outcome.problem) as Warning, request.get('sls') as Run['sls']);
}

function isLonely({ code }: Finding): boolean {
  return NEEDS_COMPANY.includes(code);
}

/**
 * An add-on such as `nginx.extra` may count on `nginx` being applied too. If it needs any other SLS that
 * it does not include, that is a warning. The formula's own name must include what it needs of that formula.
 */
function inCompany(workspace: Workspace, findings: readonly Finding[], request: Dict): readonly Finding[] {
  const [sls] = request.get('sls') as string[];
  const placeOf = ({ file, line }: Finding): string => `${file}:${line}`;
  if (!findings.some(isLonely)) return findings;
  const solvedBy = (company: string[]): ((finding: Finding) => boolean) => {
    const result = checkOnce(workspace, request.copy().set('sls', [sls, ...company]));
    // A run that hit a limit has solved nothing.
    if ('refused' in result || !result.coverage) return () => false;
    const left = new Set(result.findings.filter(isLonely).map(placeOf));
    return (finding) => isLonely(finding) && !left.has(placeOf(finding));
  };
  const names = stateNames(workspace);
  const byParents = solvedBy(names.filter((name) => sls.startsWith(`${name}.`)));
  const left = findings.filter((finding) => !byParents(finding));
  // The next run takes in the whole formula, and costs as much as all its entry points.
  if (!left.some(isLonely)) return left;
  const byOthers = solvedBy(sls.includes('.') ? names : names.filter((name) => !name.startsWith(`${sls}.`)));
  return left.map((finding) =>
    byOthers(finding) ? asWarning(finding, `${sls} must be applied with another SLS`) : finding,
  );
}
