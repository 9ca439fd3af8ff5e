/** A case and what its run gives. Both are plain data, since they cross between the processes. */
import type { Reached } from '../../salt/context/reached.js';
import type { FileRead } from '../../salt/files/reads.js';
import type { Packed } from '../../service/pack.js';
import type { TestFailure, TestSpan } from './report.js';

export interface Expectation {
  /** The name of its kind in kinds/registry.ts. */
  readonly kind: string;
  readonly at: TestSpan;
  /** A mapping, which that kind reads. */
  readonly fields: Packed;
  /** Where each of its keys stands. */
  readonly keys?: Readonly<Record<string, TestSpan>>;
}

/** A pillar in place of the mounted one, and of every `ext_pillar`. */
export interface PillarTree {
  /** Texts by path, with a `top.sls`. */
  readonly files: Readonly<Record<string, string>>;
  /** Whether its values stay masked, although the test names its files. */
  readonly isSecret?: boolean;
  /** Where a file came from, as a path from the project's folder. */
  readonly paths?: Readonly<Record<string, string>>;
}

/** One test for one minion. */
export interface Case {
  readonly name: string;
  /** Tells the cases of one test apart, as `debian-12` or `web1, salt-3008` does. */
  readonly variant: string;
  readonly at: TestSpan;
  /** A request to `/check`: `sls`, `platform`, `profile`, `grains`, `files`, `ignore` and so on. The clock and chance are fixed. */
  readonly fields: Packed;
  /** The id of its minion in the inventory. `fields` are laid over what that says. */
  readonly minion?: string;
  readonly pillarTree?: PillarTree;
  /** Where the `files` of its request came from, as paths from the project's folder. */
  readonly filePaths?: Readonly<Record<string, string>>;
  /** Whether it is of a matrix, in which each system comes again with other releases of Salt. */
  readonly isOfMatrix?: boolean;
  /** With none, it passes unless the check finds an error. */
  readonly expect: readonly Expectation[];
  /** Why it is not run. */
  readonly skip?: string;
}

/** The text of each part of a snapshot, by a label such as `file /etc/motd`. */
export type Parts = readonly (readonly [label: string, text: string])[];

export interface Ran {
  readonly failures: readonly TestFailure[];
  /** Why an expectation could not be judged. Without a failure, the case then counts as skipped. */
  readonly skip?: string;
  /** The functions that were called and had no answer. */
  readonly unanswered?: readonly string[];
  /** What its snapshot is now, if that was asked for. */
  readonly snapshot?: Parts;
  /** If they were asked for: the arms that it entered, and the files that it read. */
  readonly reached?: readonly Reached[];
  readonly reads?: readonly FileRead[];
}

export interface Finished {
  readonly case: Case;
  /** Absent if it was skipped. */
  readonly ran?: Ran;
}

export function titleOf({ name, variant }: Pick<Case, 'name' | 'variant'>): string {
  return variant ? `${name} (${variant})` : name;
}
