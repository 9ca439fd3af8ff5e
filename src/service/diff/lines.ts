/** A diff's reply in words. The lines start as a unified diff's do, so that the same colours fit them. */
import type { Dict } from '../../python/dict.js';
import { encodeReply } from '../../python/json.js';
import type { Value } from '../../python/object.js';
import type { Outcome } from '../../salt/diff/compare.js';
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

/** One line that shows what it holds: what would move the cursor or turn the text around is spelt out. */
export function visible(text: string): string {
  return text.replace(/(?!\t)[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu, (char) => {
    const code = char.charCodeAt(0).toString(16);
    if (char === '\n' || char === '\r') return char === '\n' ? '\\n' : '\\r';
    return code.length > 2 ? `\\u${code.padStart(4, '0')}` : `\\x${code.padStart(2, '0')}`;
  });
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** The mappings in a reply's list, if it has that list. */
export function listed(dict: Dict, field: string): Dict[] {
  return (dict.get(field) ?? []) as Dict[];
}

/** Such as `3 minions: 2 changed, 1 unchanged`. */
export function summaryOf(reply: Dict): string {
  const summary = reply.get('summary') as Dict;
  const parts = [...OUTCOMES.map((outcome) => [outcome, WORDS[outcome]]), ['unchanged', 'unchanged']]
    .filter(([field]) => summary.get(field) !== 0)
    .map(([field, word]) => `${summary.get(field)} ${word}`);
  return `${counted(summary.get('minions') as number, 'minion')}: ${parts.join(', ') || 'nothing to compare'}`;
}

/** Such as `2 minions changed: web1, web2`. `quote` is given each id. */
export function headingOf(entry: Dict, quote: (id: string) => string): string {
  const minions = entry.get('minions') as string[];
  const named = minions.slice(0, MOST_NAMED_MINIONS).map((id) => quote(visible(id)));
  const more = minions.length > named.length ? ` and ${minions.length - named.length} more` : '';
  const word = WORDS[entry.get('outcome') as Outcome];
  return `${counted(minions.length, 'minion')} ${word}: ${named.join(', ')}${more}`;
}

export function entryLines(entry: Dict): string[] {
  const error = entry.get('error') as Dict | undefined;
  const changes = listed(entry, 'changes');
  // A long list may be cut short, and must not lose its failures then.
  const fails = (change: Dict): number => Number(listed(change, 'files').some((file) => file.has('error')));
  const blocks = error
    ? problemBlocks(error)
    : changes.toSorted((a, b) => fails(b) - fails(a)).map(changeLines);
  return blocks.flatMap((block, index) => (index > 0 ? ['', ...block] : block)).map(visible);
}

/** `file:line:column`, as far as it is known. */
export function placeIn(problem: Dict): string {
  return ['file', 'line', 'column'].flatMap((field) => problem.get(field) ?? []).join(':');
}

export function warningLine(warning: Dict): string {
  const place = placeIn(warning);
  return visible(`${place && `${place}: `}${warning.get('detail')} [${warning.get('code')}]`);
}

function changeLines(change: Dict): string[] {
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
