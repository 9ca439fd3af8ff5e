/** One run of a check and its result, as they cross between the processes. */
import type { Reached } from '../../salt/context/reached.js';
import type { Packed } from '../../service/pack.js';
import type { Loads } from './loads.js';
import type { Minion } from './plan.js';
import type { Coverage, Finding, Warning } from './report.js';

export interface Run {
  readonly minion: Minion;
  /** Absent: the minion's own list, or else its highstate. */
  readonly sls?: readonly string[];
}

export interface Checked {
  readonly findings: readonly Finding[];
  readonly warnings: readonly Warning[];
  /** A run that passed a limit has none. */
  readonly coverage?: Coverage;
  readonly reached?: readonly Reached[];
  /** Only on request. */
  readonly loads?: Loads;
}

/** `refused` is the problem with a request that could not be checked. */
export type RunResult = Checked | { readonly refused: Packed };

/** The run of an SLS that may be an entry point. */
export interface Tried {
  /** Those that the SLS takes in, its own first. */
  readonly files: readonly string[];
  /** Whether it is meant for the minion's system. */
  readonly fits: boolean;
  /** Absent if it would take many further runs, which only an entry point is worth. */
  readonly result?: RunResult;
}

/** A result whose one finding is the limit. */
export function pastLimit({ detail, file, line, root }: Omit<Warning, 'code'>, sls: Run['sls']): Checked {
  const why = `${sls?.join(', ') ?? 'the highstate'} could not be checked: ${detail}`;
  return { findings: [{ code: 'limit', severity: 'error', detail: why, file, line, root }], warnings: [] };
}
