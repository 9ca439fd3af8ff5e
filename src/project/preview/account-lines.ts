/** The accounts of a preview's reply in words. */
import { groupBy } from '../../base/groups.js';
import { counted, someOf, visible } from '../../service/wording.js';
import { HEADINGS, type Heading } from './accounts.js';
import type { FileAccount, PreviewReply } from './reply.js';

/** The heading is Markdown, and the lines are plain text. */
export interface Section {
  readonly heading: string;
  readonly lines: readonly string[];
}

export type Titles = Readonly<Record<Heading, string>>;

export const DIFF_TITLES: Titles = {
  shown: 'Shown as a change',
  unreached: 'Reaches no compared minion',
  not_compared: 'Not compared',
};
/** Under one reason. What is not compared is always named in full. */
const MOST_FILES = 10;
const MOST_MINIONS = 20;

function silentIn(reply: PreviewReply): string[] {
  return reply.coverage.did_not_return ?? [];
}

/** Whether a file or a minion was not compared, so that nobody may take the reply for "unchanged". */
export function hasGaps(reply: PreviewReply): boolean {
  return reply.files.not_compared.length + silentIn(reply).length > 0;
}

/** The end of a summary, such as `; 2 files not compared`. Empty if all were. */
export function gapsInSummary(reply: PreviewReply): string {
  const counts = { file: reply.files.not_compared.length, minion: silentIn(reply).length };
  const parts = Object.entries(counts).flatMap(([noun, count]) => (count > 0 ? counted(count, noun) : []));
  return parts.length > 0 ? `; ${parts.join(' and ')} not compared` : '';
}

/** A sentence that names the minions that did not return, if there are any. `quote` is given each id. */
export function silentLines(reply: PreviewReply, quote?: (id: string) => string): string[] {
  const ids = silentIn(reply);
  return ids.length > 0
    ? [`The inventory says that ${someOf(ids, MOST_MINIONS, quote)} did not return.`]
    : [];
}

/** One for each heading that has files, with those of one reason together. */
export function accountSections(
  reply: PreviewReply,
  titles: Titles,
  headings: readonly Heading[] = HEADINGS,
): Section[] {
  return headings.flatMap((heading) => {
    const files = reply.files[heading];
    const byReason = groupBy(files, ({ reason }) => reason);
    const most = heading === 'not_compared' ? Infinity : MOST_FILES;
    const lines = [...byReason]
      .flatMap(([reason, group]) => linesOf(reason, group.map(nameOf), most))
      .map(visible);
    return files.length > 0
      ? [{ heading: `${titles[heading]} (${counted(files.length, 'file')})`, lines }]
      : [];
  });
}

function linesOf(reason: string | undefined, names: readonly string[], most: number): string[] {
  const shown = names.length > most ? [...names.slice(0, most), `and ${names.length - most} more`] : names;
  if (reason === undefined) return shown.map((name) => `  ${name}`);
  if (names.length === 1) return [`  ${names[0]}: ${reason}`];
  return [`  For each of these, ${reason}:`, ...shown.map((name) => `    ${name}`)];
}

function nameOf({ root, file, saltenv }: FileAccount): string {
  const where = [['states', 'outside'].includes(root) ? undefined : root, saltenv].filter(Boolean);
  return `${file}${where.length > 0 ? ` (${where.join(', ')})` : ''}`;
}

/** The warnings that the accounts do not tell already. */
export function otherWarnings(reply: PreviewReply): PreviewReply['warnings'] {
  return reply.warnings.filter(({ code }) => code !== 'unseen_change');
}
