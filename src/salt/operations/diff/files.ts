import { structuredPatch } from 'diff';
import { spend } from '../../../base/limits.js';
import { Dict } from '../../../semantics/values/dict.js';
import { errorsBeyond } from './failures.js';
import { type Likeness, pairs } from './likeness.js';
import type { ShownState } from './shown.js';
import type { PlannedFile, PlannedState } from './side.js';

const CONTEXT_LINES = 3;
/** Lines added and removed. The time for a diff grows with the square of this. */
const MOST_EDITS = 2000;
/** A few lines can be very long, as in a minified script. */
const LONGEST_DIFF = 1_000_000;
const UNREADABLE = 'differs, but is binary, too large or known only to the minion';

/** `{name, diff}`, `{name, error}` or `{name, note}` for each file of a state that differs. */
export function fileChanges(from: ShownState | undefined, to: ShownState, likeness: Likeness): Dict[] {
  const [before, after] = [from?.state, to.state];
  // The files of any other state are one file, which may have moved.
  const keyOf = (file: PlannedFile): string =>
    file.namedBy ?? (after.args.get('fun') === 'recurse' ? likeness.key(file.name) : '');
  const broken = after.files.some((file) => file.error);
  return pairs(before?.files ?? [], after.files, keyOf).flatMap(([old, now]) => {
    const fields = now
      ? differenceOf(old, now, likeness, [from, to])
      : !broken && { note: `no longer ${old?.namedBy ? 'taken' : 'written'} from the roots` };
    return fields
      ? [Dict.of({ name: now ? to.nameOf(now) : from?.nameOf(old as PlannedFile), ...fields })]
      : [];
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
): { diff: string } | { error: Dict } | { note: string } | undefined {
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
  const hunks = unifiedDiff(aligned, after, () => [
    old && from ? from.contents(old, before, paths) : '',
    to.contents(now, after, paths),
  ]);
  if (hunks === undefined) return { note: `differs in more than ${MOST_EDITS} lines` };
  if (hunks.length > LONGEST_DIFF) return { note: `differs in more than ${LONGEST_DIFF} characters` };
  const labels = [old && from ? from.nameOf(old) : '/dev/null', to.nameOf(now)];
  const [oldLabel, newLabel] = labels.map((label) => label.replace(/[\r\n]/g, ' '));
  return { diff: `--- ${oldLabel}\n+++ ${newLabel}\n${hunks}` };
}

/** The lines are compared as they are and shown as `masked` gives them, so a changed secret is still a change. */
function unifiedDiff(before: string, after: string, masked: () => string[]): string | undefined {
  const patch = structuredPatch('', '', before, after, '', '', {
    context: CONTEXT_LINES,
    maxEditLength: MOST_EDITS,
  });
  // For a large file, enough to have the clock read before the next. Thousands of small ones must stay cheap.
  spend(Math.min((before.length + after.length) >> 3, 2 * MOST_EDITS));
  if (!patch) return undefined;
  const [oldLines, newLines] = masked().map((text) => text.split('\n'));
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
