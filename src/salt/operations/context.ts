import { Fault } from '../../base/fault.js';
import { str } from '../../python/operations/print.js';
import { Dict } from '../../python/values/dict.js';
import type { Value } from '../../python/values/object.js';
import { itemsOf } from '../../python/values/types.js';
import { differencesOf, type Report, reportOf } from '../analysis/report.js';
import { type Operation, Session } from '../session/session.js';
import { problemOf } from './problem.js';
import { targetOf } from './render.js';

interface Inspection {
  readonly report: Report;
  readonly fault?: Fault;
}

/** Renders the target, and reports what it had reached even if it failed. */
function inspect(session: Session): Inspection {
  const { job, run } = targetOf(session);
  let fault: Fault | undefined;
  try {
    run();
  } catch (error) {
    if (!(error instanceof Fault) || error.code === 'limit' || error.code === 'forbidden') throw error;
    fault = error;
  }
  return {
    report: reportOf(session, job, session.readRequest().get('context') as Dict | undefined, session.mask),
    fault,
  };
}

/** `differences` between the profiles, and `failures` for those under which the render fails. */
function compare(session: Session, listed: readonly Value[]): Record<string, Value | undefined> {
  const profiles = new Set(listed.length === 1 ? [session.request.profile, ...listed] : listed);
  const reports = new Map<Value, Report>();
  const failures = new Dict();
  for (const profile of profiles) {
    const other = new Session(session.site, () => session.readRequest().set('profile', profile), 'traced');
    const { report, fault } = inspect(other);
    reports.set(profile, report);
    if (fault) failures.set(profile, problemOf(fault, other.mask));
    if (!other.journal.repeatable) session.effect();
  }
  return { differences: differencesOf(reports), failures: failures.size > 0 ? failures : undefined };
}

/** A key may be made of a pillar value, which an error must not show. */
function maskedReads(session: Session, reads: Dict, { place }: Fault): Dict {
  const masked = (keys: Value): Value => (itemsOf(keys) ?? []).map((key) => session.mask(str(key), place));
  return Dict.from(reads.entries().map(([source, keys]) => [source, masked(keys)]));
}

/** `POST /context`. */
export const context: Operation = (session) => {
  const { report, fault } = inspect(session);
  const listed = itemsOf(session.fields.get('compare'));
  const fields = Dict.of({
    imports: report.imports,
    reads: fault ? maskedReads(session, report.reads, fault) : report.reads,
    ...(listed && compare(session, listed)),
  });
  if (!fault) return Dict.of({ data: report.variables }).update(fields);
  fault.members = { ...fault.members, variables: report.variables, ...Object.fromEntries(fields.entries()) };
  throw fault;
};
