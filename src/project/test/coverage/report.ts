/** Which Jinja of the states the tests ran. It is plain data, and part of `saltern test --json`. */
import type { ArmKind } from '../../../jinja/runtime/arm.js';

export interface Share {
  ran: number;
  total: number;
}

export interface ArmCoverage {
  /** An `if` with no `else` gets one here all the same, for the case that none of its tests holds. */
  kind: Exclude<ArmKind, 'file'>;
  /** That of its condition. */
  line: number;
  /** As written: the test of an `if`, the items of a loop or the name of a macro. An `else` has that of the arm before it. */
  condition: string;
  /** The same for all arms of one `if` or loop. */
  group: number;
  /** Whether the code around it ran. */
  met: boolean;
  ran: boolean;
  /** If it never ran, that in words. */
  detail?: string;
}

export interface FileCoverage {
  /** Its path in the roots. */
  file: string;
  /** Its path from the project's folder, if it has one. */
  path?: string;
  /** Why none of it ran. */
  reason?: string;
  lines: Share;
  /** The arms of its `if`s and loops. */
  branches: Share;
  /** Blank lines and Jinja's comments are in neither list. */
  ran: number[];
  not_run: number[];
  arms: ArmCoverage[];
  /** Only if it was asked for, and is no secret. */
  text?: string;
}

export interface TestCoverage {
  lines: Share;
  branches: Share;
  files: FileCoverage[];
  /** The SLS files and templates that are no Jinja, and so are not counted. */
  left_out: string[];
}

export function isBranch({ kind }: ArmCoverage): boolean {
  return kind !== 'macro' && kind !== 'rest';
}

/** Rounded down, so that 100 means all. Where there is nothing to run, all of it ran. */
export function percentOf({ ran, total }: Share): number {
  return total === 0 ? 100 : Math.floor((1000 * ran) / total) / 10;
}
