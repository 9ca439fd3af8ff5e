/** A diff's reply in words. The lines start as a unified diff's do, so that the same colours fit them. */

import type { Outcome } from '../../../salt/operations/diff/compare.js';
import { counted, placeOf, someOf, visible } from '../../../service/wording.js';
import type { Warning } from '../../check/report.js';
import { gapsInSummary, type Section, silentLines } from '../account-lines.js';
import type { Change, DiffReply, PreviewReply, Problem } from '../reply.js';
import { OUTCOMES } from './report.js';

type Entry = DiffReply['data'][number];
type FileChange = NonNullable<Change['files']>[number];

const MARKS: Record<Change['kind'], string> = { added: '+', removed: '-', changed: '!' };

const WORDS: Record<Outcome | 'unchanged', string> = {
  newly_fails: 'newly failing',
  changes: 'changed',
  fixed: 'no longer failing',
  still_fails: 'failing on both sides',
  unchanged: 'unchanged',
};

const MOST_NAMED_MINIONS = 20;

/** Such as `3 minions: 2 changed, 1 unchanged`. */
export function summaryOf(reply: DiffReply): string {
  const { summary } = reply;
  const parts = [...OUTCOMES, 'unchanged' as const]
    .filter((field) => summary[field] > 0)
    .map((field) => `${summary[field]} ${WORDS[field]}`);
  return `${counted(summary.minions, 'minion')}: ${parts.join(', ') || 'nothing to compare'}${gapsInSummary(reply)}`;
}

/** Sentences that name the minions of which no state was compared, or that did not return. `quote` is given each id. */
export function notComparedLines(reply: PreviewReply, quote?: (id: string) => string): string[] {
  const ids = reply.coverage.not_compared;
  const sentence = `Nothing could be compared for ${someOf(ids, MOST_NAMED_MINIONS, quote)}.`;
  return [...(ids.length > 0 ? [sentence] : []), ...silentLines(reply, quote)];
}

/**
 * One for each entry. But old errors would part minions with the same changes, and bury those, so they stand once, at
 * the end. `quote` is given each id.
 */
export function diffSections(reply: DiffReply, quote?: (id: string) => string): Section[] {
  const section = (minions: readonly string[], word: string, blocks: readonly string[][]): Section => ({
    heading: `${counted(minions.length, 'minion')} ${word}: ${someOf(minions, MOST_NAMED_MINIONS, quote)}`,
    lines: blocks.flatMap((block, index) => (index > 0 ? ['', ...block] : block)).map(visible),
  });
  const old = reply.data.filter(({ outcome }) => outcome === 'still_fails');
  const failing = old.flatMap(({ minions }) => minions);
  const changes = shared(old, (entry) => (entry.changes.length > 0 ? [changeBlocks(entry)] : []));
  const errors = shared(old, errorBlocks).map(({ part, minions }) =>
    minions.length === failing.length ? part : [...part, `  on ${someOf(minions, MOST_NAMED_MINIONS)}`],
  );
  return [
    ...reply.data
      .filter((entry) => !old.includes(entry))
      .map((entry) =>
        section(entry.minions, WORDS[entry.outcome], [...errorBlocks(entry), ...changeBlocks(entry)]),
      ),
    ...changes.map(({ part, minions }) => section(minions, 'changed in what does compile', part)),
    ...(old.length > 0 ? [section(failing, WORDS.still_fails, errors)] : []),
  ];
}

/** Each distinct part of `entries`, with the minions that have it. */
function shared<T>(
  entries: readonly Entry[],
  partsOf: (entry: Entry) => T[],
): { part: T; minions: string[] }[] {
  const found = new Map<string, { part: T; minions: string[] }>();
  for (const entry of entries) {
    for (const [key, part] of new Map(partsOf(entry).map((one) => [JSON.stringify(one), one]))) {
      found.set(key, { part, minions: [...(found.get(key)?.minions ?? []), ...entry.minions] });
    }
  }
  return [...found.values()];
}

function errorBlocks({ error }: Entry): string[][] {
  return error ? problemBlocks(error) : [];
}

function changeBlocks(entry: Entry): string[][] {
  // A long list may be cut short, and must not lose its failures then.
  const fails = ({ files = [] }: Change): number => Number(files.some(({ error }) => error));
  return entry.changes.toSorted((a, b) => fails(b) - fails(a)).map(changeLines);
}

export function warningLine(warning: Warning): string {
  const place = placeOf(warning);
  return visible(`${place && `${place}: `}${warning.detail_by_key ?? warning.detail} [${warning.code}]`);
}

export function changeLines(masked: Change): string[] {
  const { id, name, state, sls, kind, arguments: changed = [], files = [] } = masked.by_key ?? masked;
  return [
    `${MARKS[kind]} ${id}: ${state}${name === id ? '' : ` ${name}`} (${sls})`,
    ...changed.flatMap((argument) => [
      ...('from' in argument ? [`-   ${argument.name}: ${argument.from}`] : []),
      ...('to' in argument ? [`+   ${argument.name}: ${argument.to}`] : []),
    ]),
    ...files.flatMap(fileLines),
  ];
}

function fileLines({ name, diff, note = 'fails', error }: FileChange): string[] {
  if (diff !== undefined) return diff.slice(0, -1).split('\n');
  return [`!   ${name}: ${note}`, ...(error ? problemBlocks(error).flat() : [])];
}

function problemBlocks(problem: Problem): string[][] {
  return (problem.errors ?? [problem]).map((one) => [
    `! ${warningLine(one)}`,
    ...(one.excerpt?.split('\n') ?? []).map((line) => `  ${line}`),
    ...(one.chain ?? []).map((step) => `  from ${placeOf(step)}`),
  ]);
}
