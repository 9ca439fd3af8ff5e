/** The cases of one minion, in a render process. It depends on nothing but its input. */
import { Fault } from '../../base/fault.js';
import type { MaskLevel } from '../../base/mask-level.js';
import { NOTHING_CHECKED } from '../../salt/analysis/check/coverage.js';
import { unansweredCalls } from '../../salt/context/journal.js';
import { Reach } from '../../salt/context/reached.js';
import { type FileRead, notingReads } from '../../salt/files/reads.js';
import { callsWithNoAnswer, inspect } from '../../salt/operations/check.js';
import type { Outcome } from '../../salt/operations/perform.js';
import { problemOf } from '../../salt/operations/problem.js';
import type { Session } from '../../salt/session/session.js';
import type { Dict } from '../../semantics/values/dict.js';
import type { Host } from '../../service/host.js';
import { unpack } from '../../service/pack.js';
import type { View } from '../view.js';
import { Workspace } from '../workspace.js';
import type { Case, Expectation, Ran } from './case.js';
import { failureOfFinding, failureOfMismatch, failureOfProblem } from './failures.js';
import { withRoster } from './files/targets.js';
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
  /** They have one minion, so one check of its states serves them all. */
  readonly item: readonly Case[];
}

/** What some work touched, as far as that was asked for. */
interface Notes {
  readonly reach?: Reach;
  readonly read?: Set<FileRead>;
}

const MOST_MISMATCHES = 50;

/**
 * A result for each case. Whatever goes wrong with a case is one of its failures. It gives none if several cases
 * passed a limit together, since only a run of each alone can tell which is at fault.
 */
export function runCases({ view, item: cases, mask, arms, reads }: Input, host: Host): Ran[] {
  const newNotes = (): Notes => ({
    reach: arms ? new Reach() : undefined,
    read: reads ? new Set() : undefined,
  });
  try {
    const stage = new Stage(workspaceOf(view, cases[0], host), cases[0], mask);
    const shared = newNotes();
    const outcome = performNoting(stage, shared, (session) => judgeStates(session, stage, cases));
    if (outcome.fault?.code === 'limit' && cases.length > 1) return [];
    return cases.map((one, index) => {
      const ran = outcome.fault
        ? { failures: [failureOfProblem(outcome.problem, one.at)] }
        : outcome.value[index];
      const own = newNotes();
      const failures = [...ran.failures, ...judgeAlone(stage, one, own)];
      own.reach?.add(shared.reach?.list() ?? []);
      const read = own.read && [...new Set([...(shared.read ?? []), ...own.read])];
      return {
        ...ran,
        failures: failures.sort((a, b) => a.at.line - b.at.line),
        reached: own.reach?.list(),
        reads: read?.map(({ path, hash }) => ({ path, hash })),
      };
    });
  } catch (error) {
    if (!(error instanceof Fault) || error.code === 'overloaded') throw error;
    return cases.map(({ at }) => ({ failures: [failureOfProblem(problemOf(error), at)] }));
  }
}

function workspaceOf(view: View, { minion }: Case, host: Host): Workspace {
  return Workspace.of(minion === undefined ? view : withRoster(view), host);
}

function performNoting<T>(stage: Stage, { reach, read }: Notes, run: (session: Session) => T): Outcome<T> {
  return read ? notingReads(read, () => stage.perform(run, reach)) : stage.perform(run, reach);
}

function judgeAlone(stage: Stage, { expect }: Case, notes: Notes): TestFailure[] {
  return expect.filter(isAlone).flatMap((expectation) => {
    const outcome = performNoting(stage, notes, (session) => judge(new Subject(session), expectation));
    return outcome.fault ? [failureOfProblem(outcome.problem, expectation.at)] : outcome.value;
  });
}

function judgeStates(session: Session, { request }: Stage, cases: readonly Case[]): Ran[] {
  const takesStencil = cases.every(({ expect }) => expect.every((one) => kindOf(one).takesStencil));
  const run = inspect(
    session,
    request.get('sls') as string[] | undefined,
    request.get('ignore'),
    takesStencil,
  );
  return cases.map(({ at, expect }) => {
    const subject = new Subject(session, run);
    const ofStates = expect.filter((expectation) => !isAlone(expectation));
    // A test of a map or a template needs no top file.
    const needsStates = ofStates.length > 0 || expect.length === 0;
    const unmet = ofStates.flatMap((expectation) => judge(subject, expectation));
    const errors = run.findings
      .filter((finding) => finding.severity === 'error' && !subject.expected.has(finding))
      .filter(({ code }) => needsStates || code !== NOTHING_CHECKED)
      .map((finding) => failureOfFinding(session, finding, at));
    // That its states are missing says nothing new of an SLS that does not render.
    const isBroken = errors.length > 0 && run.visits.some(({ rendered }) => !rendered);
    return {
      failures: isBroken ? errors : [...errors, ...unmet],
      snapshot: subject.snapshot,
      skip: subject.skip,
      unanswered: unansweredCalls(callsWithNoAnswer(session)),
    };
  });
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

function isAlone(expectation: Expectation): boolean {
  return kindOf(expectation).isAlone ?? false;
}
