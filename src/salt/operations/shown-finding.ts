/** Most minions of a fleet have the same findings and the same secrets, so a finding is masked and worded once. */
import type { Dict } from '../../semantics/values/dict.js';
import type { Warning } from '../context/journal.js';
import { type Outcome, reuse } from '../context/reuse.js';
import { identityOf, identityOfMessage, identityOfPlace } from '../files/reuse/identity.js';
import type { Session } from '../session/session.js';
import { findingOf } from './problem.js';

/** Bytes, roughly. */
const FINDING_SIZE = 1500;

/** As `findingOf`. */
export function shownFinding(session: Session, finding: Warning): Dict {
  const { store, mask, maskLevel, site } = session;
  // Keeping a result takes the pillar, and with nothing to mask there is little to save.
  if (!store || !session.hasPillar || maskLevel === 'none') return findingOf(finding, mask);
  const { code, severity, detail, place } = finding;
  const said = `${code} ${severity} ${identityOfMessage(detail)} ${place && identityOfPlace(place)}`;
  return reuse(session, store, {
    key: `${session.situation}finding ${said} ${maskLevel} ${site.samplePillar}`,
    roots: [mask],
    run() {
      // The Mask may have looked at these files for an earlier message.
      for (const saltenv of [session.saltenv, ...session.saltenvs()]) session.tree(saltenv);
      return { values: [findingOf(finding, mask)], rest: undefined };
    },
    sizeOf: () => FINDING_SIZE,
  }).values[0] as Dict;
}

/** Each as `shownFinding` gives it. */
export function shownWarnings(session: Session, warnings: readonly Warning[]): Dict[] {
  const show = (): Outcome<undefined> => ({
    values: warnings.map((warning) => shownFinding(session, warning)),
    rest: undefined,
  });
  return ofFindings(session, 'warnings', warnings, show).values as Dict[];
}

/**
 * What `work` makes of `findings`. It is kept once a second minion brings the same ones.
 * `name` has all else that it depends on, beside what it reads of the session and its Mask.
 */
export function ofFindings<T>(
  session: Session,
  name: string,
  findings: readonly Warning[],
  work: () => Outcome<T>,
): Outcome<T> {
  const { store, mask, maskLevel, site } = session;
  if (!store || !session.hasPillar || findings.length < 2) return work();
  const parts: unknown[] = [];
  for (const { code, severity, detail, place } of findings)
    parts.push(code, severity, identityOfMessage(detail), place && identityOfPlace(place));
  const size = findings.length * FINDING_SIZE;
  const list = store.derived(
    'findings',
    parts,
    () => ({ minions: 0 }),
    () => size,
  );
  if (++list.minions === 1) return work();
  return reuse(session, store, {
    key: `${session.situation}findings ${identityOf(list)} ${maskLevel} ${site.samplePillar} ${name}`,
    roots: [mask],
    run: work,
    sizeOf: () => size,
  });
}
