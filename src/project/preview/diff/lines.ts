/** A diff's reply in words. The lines start as a unified diff's do, so that the same colours fit them. */

import type { Outcome } from '../../../salt/operations/diff/compare.js';
import { encodeReply } from '../../../semantics/json/index.js';
import type { Dict } from '../../../semantics/values/dict.js';
import type { Value } from '../../../semantics/values/object.js';
import { counted, listed, placeIn, someOf, visible } from '../../../service/wording.js';
import { gapsInSummary, type Section, silentLines } from '../account-lines.js';
import { OUTCOMES } from './report.js';

const MARKS = new Map<Value | undefined, string>([
  ['added', '+'],
  ['removed', '-'],
  ['changed', '!'],
]);

const WORDS: Record<Outcome, string> = {
  newly_fails: 'newly failing',
  changes: 'changed',
  fixed: 'no longer failing',
  still_fails: 'failing on both sides',
};

const MOST_NAMED_MINIONS = 20;

/** Such as `3 minions: 2 changed, 1 unchanged`. */
export function summaryOf(reply: Dict): string {
  const summary = reply.get('summary') as Dict;
  const parts = [...OUTCOMES.map((outcome) => [outcome, WORDS[outcome]]), ['unchanged', 'unchanged']]
    .filter(([field]) => summary.get(field) !== 0)
    .map(([field, word]) => `${summary.get(field)} ${word}`);
  return `${counted(summary.get('minions') as number, 'minion')}: ${parts.join(', ') || 'nothing to compare'}${gapsInSummary(reply)}`;
}

/** The minions of which no state was compared. */
export function notCompared(reply: Dict): string[] {
  return (reply.get('coverage') as Dict).get('not_compared') as string[];
}

/** Sentences that name them, and those that did not return. `quote` is given each id. */
export function notComparedLines(reply: Dict, quote?: (id: string) => string): string[] {
  const ids = notCompared(reply);
  const sentence = `Nothing could be compared for ${someOf(ids, MOST_NAMED_MINIONS, quote)}.`;
  return [...(ids.length > 0 ? [sentence] : []), ...silentLines(reply, quote)];
}

/**
 * One for each entry. But old errors would part minions with the same changes, and bury those, so they stand once, at
 * the end. `quote` is given each id.
 */
export function diffSections(reply: Dict, quote?: (id: string) => string): Section[] {
  const section = (minions: readonly string[], word: string, blocks: readonly string[][]): Section => ({
    heading: `${counted(minions.length, 'minion')} ${word}: ${someOf(minions, MOST_NAMED_MINIONS, quote)}`,
    lines: blocks.flatMap((block, index) => (index > 0 ? ['', ...block] : block)).map(visible),
  });
  const entries = listed(reply, 'data');
  const old = entries.filter((entry) => entry.get('outcome') === 'still_fails');
  const failing = old.flatMap(minionsOf);
  const changes = shared(old, (entry) => (listed(entry, 'changes').length > 0 ? [changeBlocks(entry)] : []));
  const errors = shared(old, errorBlocks).map(({ part, minions }) =>
    minions.length === failing.length ? part : [...part, `  on ${someOf(minions, MOST_NAMED_MINIONS)}`],
  );
  return [
    ...entries
      .filter((entry) => !old.includes(entry))
      .map((entry) =>
        section(minionsOf(entry), WORDS[entry.get('outcome') as Outcome], [
          ...errorBlocks(entry),
          ...changeBlocks(entry),
        ]),
      ),
    ...changes.map(({ part, minions }) => section(minions, 'changed in what does compile', part)),
    ...(old.length > 0 ? [section(failing, WORDS.still_fails, errors)] : []),
  ];
}

function minionsOf(entry: Dict): string[] {
  return entry.get('minions') as string[];
}

/** Each distinct part of `entries`, with the minions that have it. */
function shared<T>(
  entries: readonly Dict[],
  partsOf: (entry: Dict) => T[],
): { part: T; minions: string[] }[] {
  const found = new Map<string, { part: T; minions: string[] }>();
  for (const entry of entries) {
    for (const [key, part] of new Map(partsOf(entry).map((one) => [JSON.stringify(one), one]))) {
      found.set(key, { part, minions: [...(found.get(key)?.minions ?? []), ...minionsOf(entry)] });
    }
  }
  return [...found.values()];
}

function errorBlocks(entry: Dict): string[][] {
  const error = entry.get('error') as Dict | undefined;
  return error ? problemBlocks(error) : [];
}

function changeBlocks(entry: Dict): string[][] {
  // A long list may be cut short, and must not lose its failures then.
  const fails = (change: Dict): number => Number(listed(change, 'files').some((file) => file.has('error')));
  return listed(entry, 'changes')
    .toSorted((a, b) => fails(b) - fails(a))
    .map(changeLines);
}

export function warningLine(warning: Dict): string {
  const place = placeIn(warning);
  return visible(
    `${place && `${place}: `}${warning.get('detail_by_key') ?? warning.get('detail')} [${warning.get('code')}]`,
  );
}

export function changeLines(masked: Dict): string[] {
  const change = (masked.get('by_key') as Dict | undefined) ?? masked;
  const [id, name] = [change.get('id'), change.get('name')];
  const title = `${id}: ${change.get('state')}${name === id ? '' : ` ${name}`} (${change.get('sls')})`;
  const values = (argument: Dict): string[] =>
    Object.entries({ from: '-', to: '+' })
      .filter(([side]) => argument.has(side))
      .map(([side, mark]) => `${mark}   ${argument.get('name')}: ${encodeReply(argument.get(side) ?? null)}`);
  return [
    `${MARKS.get(change.get('kind'))} ${title}`,
    ...listed(change, 'arguments').flatMap(values),
    ...listed(change, 'files').flatMap(fileLines),
  ];
}

function fileLines(file: Dict): string[] {
  const diff = file.get('diff') as string | undefined;
  if (diff !== undefined) return diff.slice(0, -1).split('\n');
  const error = file.get('error') as Dict | undefined;
  return [
    `!   ${file.get('name')}: ${file.get('note') ?? 'fails'}`,
    ...(error ? problemBlocks(error).flat() : []),
  ];
}

function problemBlocks(problem: Dict): string[][] {
  return (problem.has('errors') ? listed(problem, 'errors') : [problem]).map((one) => [
    `! ${warningLine(one)}`,
    ...((one.get('excerpt') as string | undefined)?.split('\n') ?? []).map((line) => `  ${line}`),
    ...listed(one, 'chain').map((step) => `  from ${placeIn(step)}`),
  ]);
}
