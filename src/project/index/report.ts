/** The answers of `refs` and `unused`. They are the routes' replies, with paths where the project is a folder. */
import type { ProjectRefsReply, ProjectUnusedReply } from '../../client/generated/types.js';

interface OnDisk {
  /** From the project's folder. Absent for a file from git. */
  readonly path?: string;
}

type Reference = ProjectRefsReply['data'][number] & OnDisk;
export type Located = Omit<Reference, 'kind' | 'minions'>;
export type Unused = ProjectUnusedReply['data'][number] & OnDisk;
type Doubtful = ProjectUnusedReply['doubtful'][number];

export interface RefsReport extends Omit<ProjectRefsReply, 'data'> {
  readonly data: readonly (Omit<Reference, 'minions'> & { readonly minions: readonly string[] })[];
}

export interface UnusedReport extends Omit<ProjectUnusedReply, 'data' | 'doubtful'> {
  readonly data: readonly Unused[];
  readonly doubtful: readonly (Unused & { readonly kept_by: Doubtful['kept_by'] & OnDisk })[];
}
