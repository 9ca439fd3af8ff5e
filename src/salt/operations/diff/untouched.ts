/** A minion that read no changed file on the new side would do just the same on the old one, so that is not compiled. */
import { type FileRead, LISTING, MINE } from '../../files/reads.js';
import type { Edit } from './edits.js';
import type { Side } from './side.js';

/**
 * Whether the new side's reads would tell of this edit. They cannot tell of a file that is gone, nor of those that
 * are read once for a whole tree: its Python, and git's own files.
 */
export function isToldByReads({ file, isRemoved, module, doubt }: Edit): boolean {
  return !isRemoved && !module && doubt === undefined && !/(^|\/)\.git/.test(file);
}

/** `reads` are those of `side`. The sides must differ in `edits` alone, each of which `isToldByReads`. */
export function isUntouched(side: Side, reads: ReadonlySet<FileRead>, edits: readonly Edit[]): boolean {
  const paths = new Set(edits.flatMap(({ versions }) => versions.map(({ path }) => path)));
  for (const { path, hash } of reads) {
    if (paths.has(path) || hash === MINE.hash || hash === LISTING.hash) return false;
  }
  // A new file may be among the suggestions.
  return !side.warnings().some((warning) => warning.has('suggestions'));
}
