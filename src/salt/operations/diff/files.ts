import { type StructuredPatch, structuredPatch } from 'diff';
import { spend } from '../../../base/limits.js';
import { Dict } from '../../../semantics/values/dict.js';
import { differInMode } from './edits.js';
import { errorsBeyond } from './failures.js';
import { type Likeness, pairs } from './likeness.js';
import type { PlannedFile, PlannedState } from './planned.js';
import type { Showable, ShownState } from './shown.js';

const CONTEXT_LINES = 3;
/** Lines added and removed. The time for a diff grows with the square of this. */
const MOST_EDITS = 2000;
/** A few lines can be very long, as in a minified script. */
const LONGEST_DIFF = 1_000_000;
const UNREADABLE = 'differs, but is binary, too large or known only to the minion';
const EMPTY = 'is new, and empty';

export interface FileChange {
  readonly hasDiff: boolean;
  /** Gives `{name, diff}`, `{name, error}` or `{name, note}`. */
  readonly show: Showable<Dict>;
}

type Difference = { diff: Showable<string> } | { error: Dict } | { note: string };

/** One for each file of a state that differs in its contents, and one for each that does in its mode. */
export function fileChanges(from: ShownState | undefined, to: ShownState, likeness: Likeness): FileChange[] {
  const [before, after] = [from?.state, to.state];
  // The files of any other state are one file, which may have moved.
  const keyOf = (file: PlannedFile): string =>
    file.namedBy ?? (after.args.get('fun') === 'recurse' ? likeness.key(file.name) : '');
  const broken = after.files.some((file) => file.error);
  return pairs(before?.files ?? [], after.files, keyOf).flatMap(([old, now]) => {
    const inContents = now
      ? (differenceOf(old, now, likeness, [from, to]) ?? (before && !old && { note: EMPTY }))
      : !broken && { note: `no longer ${old?.namedBy ? 'taken' : 'written'} from the roots` };
    const inMode = differInMode(old, now) && {
      note: `${now?.isExecutable ? 'now' : 'no longer'} executable`,
    };
    return [inContents, inMode].flatMap((fields) => {
      if (!fields) return [];
      const show: Showable<Dict> = (form) => {
        const name = now ? to.nameOf(form, now) : from?.nameOf(form, old as PlannedFile);
        return Dict.of('diff' in fields ? { name, diff: fields.diff(form) } : { name, ...fields });
      };
      return { hasDiff: 'diff' in fields, show };
    });
  });
}

/** Whether a file of `after` has an error that none had `before`. */
export function breaksFile(
  before: PlannedState | undefined,
  after: PlannedState,
  likeness: Likeness,
): boolean {
  const errors = (state?: PlannedState): Dict[] => state?.files.flatMap((file) => file.error ?? []) ?? [];
  return errorsBeyond(errors(after), errors(before), likeness).length > 0;
}

function differenceOf(
  old: PlannedFile | undefined,
  now: PlannedFile,
  likeness: Likeness,
  [from, to]: readonly [ShownState | undefined, ShownState],
): Difference | undefined {
  const sameSource = old !== undefined && old.hash === now.hash;
  if (now.error) {
    const known = sameSource && likeness.same(old.error?.get('detail'), now.error.get('detail'));
    return known ? undefined : { error: now.error };
  }
  if (old?.error) return { note: 'no longer fails' };
  if (sameSource && old.copied && now.copied) return undefined;
  const [before, after] = [old ? old.text?.() : '', now.text?.()];
  if (before === undefined || after === undefined) {
    if (sameSource && before === after) return undefined;
    return { note: UNREADABLE };
  }
  const aligned = likeness.align(before, after);
  if (aligned === after) return undefined;
  if (before.includes('\0') || after.includes('\0')) return { note: UNREADABLE };
  const paths = [old?.name, old?.source, now.name, now.source].filter((path) => path !== undefined);
  const patch = patchOf(aligned, after);
  if (!patch) return { note: `differs in more than ${MOST_EDITS} lines` };
  if (sizeOf(patch) > LONGEST_DIFF) return { note: `differs in more than ${LONGEST_DIFF} characters` };
  const diff: Showable<string> = (form) => {
    const labels = [old && from ? from.nameOf(form, old) : '/dev/null', to.nameOf(form, now)];
    const [oldLabel, newLabel] = labels.map((label) => label.replace(/[\r\n]/g, ' '));
    const oldText = old && from ? from.contents(form, old, before, paths) : '';
    return `--- ${oldLabel}\n+++ ${newLabel}\n${hunksOf(patch, oldText, to.contents(form, now, after, paths))}`;
  };
  return { diff };
}

function patchOf(before: string, after: string): StructuredPatch | undefined {
  const patch = structuredPatch('', '', before, after, '', '', {
    context: CONTEXT_LINES,
    maxEditLength: MOST_EDITS,
  });
  // For a large file, enough to have the clock read before the next. Thousands of small ones must stay cheap.
  spend(Math.min((before.length + after.length) >> 3, 2 * MOST_EDITS));
  return patch;
}

function sizeOf({ hunks }: StructuredPatch): number {
  let size = 0;
  for (const { lines } of hunks) for (const line of lines) size += line.length + 1;
  return size;
}

/** The lines were compared as they are and are shown masked, so a changed secret is still a change. */
function hunksOf(patch: StructuredPatch, maskedOld: string, maskedNew: string): string {
  const [oldLines, newLines] = [maskedOld.split('\n'), maskedNew.split('\n')];
  const lines = patch.hunks.flatMap((hunk) => {
    let [oldAt, newAt] = [hunk.oldStart - 1, hunk.newStart - 1];
    const body = hunk.lines.map((line) => {
      if (line[0] === '\\') return line;
      if (line[0] === '-') return `-${oldLines[oldAt++]}`;
      if (line[0] === ' ') oldAt++;
      return line[0] + newLines[newAt++];
    });
    return [`@@ -${range(hunk.oldStart, hunk.oldLines)} +${range(hunk.newStart, hunk.newLines)} @@`, ...body];
  });
  return `${lines.join('\n')}\n`;
}

/** An empty range is named by the line before it. */
function range(start: number, count: number): string {
  return `${count === 0 ? start - 1 : start},${count}`;
}
