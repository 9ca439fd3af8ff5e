/** What a check of a project gives. It is plain data, and its JSON is that of `saltern check --json`. */
import type {
  Cause,
  Coverage,
  CoveredArm,
  CoveredFile,
  Failure,
  Finding,
  LineCounts,
  ProjectCoverage,
  Warning,
} from '../../client/generated/types.js';

export type {
  Cause,
  Coverage,
  CoveredArm,
  CoveredFile,
  Failure,
  Finding,
  LineCounts,
  ProjectCoverage,
  Warning,
};

/** A finding of the whole fleet. */
export interface FleetFinding extends Finding {
  /** The file's path from the project's folder. A file from git has none, and neither has a server's. */
  path?: string;
  /** A state file's lines around the finding. */
  excerpt?: string;
  /** Those that have it. None if it was found with no minion, by reading the file or by a forced run. */
  minions: string[];
}

export interface CheckSummary {
  minions: number;
  /** How many SLS were checked each on its own. */
  entry_points?: number;
  errors: number;
  warnings: number;
  /** How many findings were left out, since the revision `since` has them too. */
  known?: number;
}

export interface CheckReport {
  /** By file and line. */
  data: FleetFinding[];
  /** Each explains several findings of `data`. */
  causes: Cause[];
  /** What could not be seen, such as calls with no answer. */
  warnings: Warning[];
  summary: CheckSummary;
  coverage: ProjectCoverage;
  /** What was assumed, such as the minions and their platform. */
  notes: string[];
  revision: string;
}
