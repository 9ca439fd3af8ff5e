/** One case, in a render process. It depends on nothing but its input. */
import { Fault } from '../../base/fault.js';
import type { MaskLevel } from '../../base/mask-level.js';
import { NOTHING_CHECKED } from '../../salt/analysis/check/coverage.js';
import { unansweredCalls } from '../../salt/context/journal.js';
import { Reach } from '../../salt/context/reached.js';
import { type FileRead, notingReads } from '../../salt/files/reads.js';
import { callsWithNoAnswer, inspect } from '../../salt/operations/check.js';
import { problemOf } from '../../salt/operations/problem.js';
import type { Session } from '../../salt/session/session.js';
import type { Dict } from '../../semantics/values/dict.js';
import type { Host } from '../../service/host.js';
import { unpack } from '../../service/pack.js';
import type { View } from '../view.js';
import { Workspace } from '../workspace.js';
import type { Case, Expectation, Ran } from './case.js';
import { failureOfFinding, failureOfMismatch, failureOfProblem } from './failures.js';
import type { Kind, Mismatch } from './kinds/kind.js';
import { KINDS } from './kinds/registry.js';
import type { TestFailure } from './report.js';
import { Stage } from './stage.js';
import { Subject } from './subject.js';

export interface RunOptions {
  readonly mask?: MaskLevel;
  /** Whether to give `reached`, and `reads`. */
  readonly arms?: boolean;
  readonly reads?: boolean;
}

interface Input extends RunOptions {
  readonly view: View;
  readonly item: Case;
}

const MOST_MISMATCHES = 50;

/** Whatever goes wrong with the case is one of its failures. */
export function runCase({ view, item, mask, arms, reads }: Input, host: Host): Ran {
  const [reach, read] = [new Reach(), new Set<FileRead>()];
  const work = (): Ran => {
    try {
      return judgeAll(new Stage(Workspace.of(view, host), item, mask, arms ? reach : undefined), item);
    } catch (error) {
      if (!(error instanceof Fault) || error.code === 'overloaded') throw error;
      return { failures: [failureOfProblem(problemOf(error), item.at)] };
    }
  };
  const ran = reads ? notingReads(read, work) : work();
  return {
    ...ran,
    reached: arms ? reach.list() : undefined,
    reads: reads ? [...read].map(({ path, hash }) => ({ path, hash })) : undefined,
  };
}

function judgeAll(stage: Stage, item: Case): Ran {
  const alone = item.expect.filter((expectation) => kindOf(expectation).isAlone);
  const ofStates = item.expect.filter((expectation) => !alone.includes(expectation));
  // A test of a map or a template needs no top file.
  const needsStates = ofStates.length > 0 || alone.length === 0;
  const outcome = stage.perform((session) => judgeStates(session, stage, ofStates, needsStates));
  const ran = outcome.fault ? { failures: [failureOfProblem(outcome.problem, item.at)] } : outcome.value;
  const others = alone.flatMap((expectation) => {
    const own = stage.perform((session) => judge(new Subject(session), expectation));
    return own.fault ? [failureOfProblem(own.problem, expectation.at)] : own.value;
  });
  return { ...ran, failures: [...ran.failures, ...others].sort((a, b) => a.at.line - b.at.line) };
}

function judgeStates(session: Session, stage: Stage, all: readonly Expectation[], needsStates: boolean): Ran {
  const { request, item } = stage;
  const run = inspect(session, request.get('sls') as string[] | undefined, request.get('ignore'));
  const subject = new Subject(session, run);
  const unmet = all.flatMap((expectation) => judge(subject, expectation));
  const errors = run.findings
    .filter((finding) => finding.severity === 'error' && !subject.expected.has(finding))
    .filter(({ code }) => needsStates || code !== NOTHING_CHECKED)
    .map((finding) => failureOfFinding(session, finding, item.at));
  // That its states are missing says nothing new of an SLS that does not render.
  const isBroken = errors.length > 0 && run.visits.some(({ rendered }) => !rendered);
  return {
    failures: isBroken ? errors : [...errors, ...unmet],
    snapshot: subject.snapshot,
    skip: subject.skip,
    unanswered: unansweredCalls(callsWithNoAnswer(session)),
  };
}

function judge(subject: Subject, expectation: Expectation): TestFailure[] {
  try {
    const mismatches = shortened(kindOf(expectation).judge(subject, unpack(expectation.fields) as Dict));
    return mismatches.map((mismatch) => failureOfMismatch(subject.session, mismatch, expectation));
  } catch (error) {
    if (!(error instanceof Fault) || ['limit', 'overloaded'].includes(error.code)) throw error;
    return [failureOfProblem(problemOf(error, subject.session.mask), expectation.at)];
  }
}

/** A rule or a snapshot can fail for each of a thousand states. */
function shortened(all: readonly Mismatch[]): Mismatch[] {
  const sure = all.filter(({ isDoubt }) => !isDoubt);
  const more = sure.length > MOST_MISMATCHES ? [{ detail: `and ${sure.length - MOST_MISMATCHES} more` }] : [];
  return [...sure.slice(0, MOST_MISMATCHES), ...more, ...all.filter(({ isDoubt }) => isDoubt).slice(0, 1)];
}

function kindOf({ kind }: Expectation): Kind {
  return KINDS.get(kind) as Kind;
}
