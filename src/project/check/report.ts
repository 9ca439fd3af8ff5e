/** What a check of a project gives. It is plain data, and its JSON is that of `saltern check --json`. */
import type { Coverage, Failure, Finding, Warning } from '../../client/generated/types.js';

export type { Coverage, Failure, Finding, Warning };

/** A finding of the whole fleet. */
export interface FleetFinding extends Finding {
  /** The file's path from the project's folder. A file from git has none, and neither has a server's. */
  path?: string;
  /** A state file's lines around the finding. */
  excerpt?: string;
  /** Those that have it. */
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
  /** What could not be seen, such as calls with no answer. */
  warnings: Warning[];
  summary: CheckSummary;
  coverage: Coverage;
  /** What was assumed, such as the minions and their platform. */
  notes: string[];
  revision: string;
}
