/** One file to read and what came of it, as they cross between the processes. */
import type { LineRange } from '../../../salt/analysis/check/lines.js';
import type { CoveredArm, Finding, LineCounts } from '../report.js';
import type { Located } from './located.js';

export interface FileToRead extends Located {
  /** Whether some minion's render of it came to an end. */
  readonly hasRun: boolean;
  /** The arms that minions entered, as in `Reached`. */
  readonly entered?: string;
  /** 1 for each arm that a forced run checked. */
  readonly forced: Uint8Array;
  /** Whether it is an SLS with states, which reading alone does not check. */
  readonly holdsStates: boolean;
}

export interface FileRead {
  readonly findings: readonly Finding[];
  readonly lines: LineCounts;
  readonly notRun: LineRange[];
  readonly notSeen: LineRange[];
  /** Why not, if there are lines that were not seen. */
  readonly reason?: string;
  /** Only on request. A file that is not Jinja has none. */
  readonly arms?: CoveredArm[];
}

export function notRead(reason: string): FileRead {
  return { findings: [], lines: { ran: 0, read: 0, not_seen: 0 }, notRun: [], notSeen: [], reason };
}
