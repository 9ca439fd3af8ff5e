/** What a render process says of a case that fails. */
import { excerptOf } from '../../base/excerpt.js';
import type { Place } from '../../base/fault.js';
import { linesOf } from '../../base/spans.js';
import type { Finding } from '../../salt/analysis/check/findings.js';
import { replied } from '../../salt/operations/check.js';
import type { Session } from '../../salt/session/session.js';
import type { Dict } from '../../semantics/values/dict.js';
import { toPlain } from '../../semantics/values/plain.js';
import type { Expectation } from './case.js';
import type { Mismatch } from './kinds/kind.js';
import type { TestFailure, TestSource, TestSpan } from './report.js';

type Reported = NonNullable<TestFailure['finding']>;

const LONGEST_LINE = 200;

export function failureOfMismatch(
  session: Session,
  mismatch: Mismatch,
  { at, keys }: Expectation,
): TestFailure {
  const { detail, key, expected, got, place } = mismatch;
  const source = place && sourceOf(session, place);
  return { at: (key !== undefined && keys?.[key]) || at, detail, expected, got, source };
}

export function failureOfFinding(session: Session, found: Finding, at: TestSpan): TestFailure {
  const { place } = found;
  const excerpt = place && session.mask.allowsExcerpt(place) ? excerptOf(place) : undefined;
  const finding = { ...(toPlain(replied(session, found)) as Reported), excerpt };
  return { at, detail: 'the check finds an error', finding };
}

/** `problem` is masked. */
export function failureOfProblem(problem: Dict, at: TestSpan): TestFailure {
  const finding = problem.copy().set('severity', 'error');
  // The arguments in `needs` are not masked.
  for (const field of ['status', 'title', 'errors', 'needs']) finding.delete(field);
  return { at, detail: 'it could not be rendered', finding: toPlain(finding) as Reported };
}

function sourceOf({ mask }: Session, place: Place): TestSource {
  const { file, line, column, source, inPillar } = place;
  const isOpen = source !== undefined && mask.allowsExcerpt(place);
  const text = isOpen ? linesOf(source).line(line).trim().slice(0, LONGEST_LINE) : undefined;
  return { root: inPillar ? 'pillar' : 'states', file, line, column, text };
}
