/** What the judges of files, macros and keys share. */
import type { Span } from '../../editor/question.js';
import type { Seen } from '../fleet.js';
import type { TreeIndex } from '../tree.js';
import type { Mentions, Text } from './mentions.js';

export const UNUSED_KINDS = ['sls', 'source', 'macro', 'pillar'] as const;

/** What keeps a thing although it does not name it. */
export interface Doubt {
  /** A sentence that goes on from the place, if there is one. */
  readonly detail: string;
  readonly at?: Span;
}

/** The span is that of the whole key or macro, or a file's start. */
export interface Unnamed extends Span {
  readonly kind: (typeof UNUSED_KINDS)[number];
  readonly name: string;
  /** Absent if nothing can use it. */
  readonly doubt?: Doubt;
}

export interface Evidence {
  readonly index: TreeIndex;
  readonly seen: Seen;
  readonly texts: readonly Text[];
  readonly mentions: Mentions;
  /** The SLS files that are applied and that the roots lack, such as a formula's. They may use anything of theirs. */
  readonly missing: readonly { readonly name: string; readonly doubt: Required<Doubt> }[];
  /** Whether a file of the states is the tree's own, and no part of a formula that is mounted beside it. */
  isOwn(path: string): boolean;
  readonly hasTopFile: boolean;
}

/** For a file: an SLS that is out of sight and has the same top folder. */
export function doubtOnFile({ missing }: Evidence, root: Span['root'], path: string): Doubt | undefined {
  const [folder] = path.split(/[/.]/);
  return missing.find(
    ({ name, doubt }) => doubt.at.root === root && (root === 'pillar' || name.split('.')[0] === folder),
  )?.doubt;
}
