/** What the search for one kind of cause is given, and what it gives. */
import type { Survey } from '../../discover/survey.js';
import type { Project } from '../../project.js';
import type { Sources } from '../../sources.js';
import type { Minion } from '../plan.js';
import type { Cause, FleetFinding } from '../report.js';

/** Fewer findings than this are read faster as they are. */
export const FEWEST = 3;
export const MOST_NAMED = 8;

export interface Scene {
  readonly project: Project;
  readonly sources: Sources;
  /** The folder around the roots. A server has none. */
  readonly survey?: Survey;
  readonly minions: readonly Minion[];
  readonly findings: readonly FleetFinding[];
}

export interface Explainer {
  readonly kind: Cause['kind'];
  /** Findings with the same subject have the same cause. */
  subjectOf(finding: FleetFinding): string | undefined;
  describe(subject: string, findings: readonly FleetFinding[]): Pick<Cause, 'detail' | 'remedy'>;
}
