/** A hover in Markdown. Whatever comes from the tree stands in code, or is escaped. */
import type { Group, Hover, HoverValue, Setter } from '../project/editor/hover.js';
import type { Span } from '../project/editor/question.js';
import type { Callable } from '../project/editor/signatures.js';
import { counted, someOf, visible } from '../service/wording.js';

type UriOf = (span: Span) => string | undefined;

const MOST_GROUPS = 6;
const MOST_NAMED = 4;
const MOST_LINES = 30;
const LINE_WIDTH = 80;

export function hoverText(hover: Hover, uriOf: UriOf): string {
  const { callable, meaning, byMinion, byRelease, untried, notes } = hover;
  const reached = byMinion.filter(({ values }) => values.length > 0);
  const [passing, failing] = [false, true].map((failed) =>
    byMinion.flatMap(({ names, values, hasFailed }) =>
      values.length === 0 && hasFailed === failed ? names : [],
    ),
  );
  const more = reached.slice(MOST_GROUPS).flatMap(({ names }) => names).length;
  const remarks = [
    more > 0 && `other values for ${counted(more, 'more minion')}`,
    passing.length > 0 && `not run for ${named(passing)}`,
    failing.length > 0 && `the render fails before this for ${named(failing)}`,
    untried > 0 && `not rendered for ${counted(untried, 'more minion')}`,
    ...notes.map(escaped),
  ];
  return [
    ...reached.slice(0, MOST_GROUPS).map((group) => groupText(group, uriOf)),
    remarks.flatMap((remark) => (remark ? `*${remark}*` : [])).join('  \n'),
    releasesText(byRelease),
    meaning,
    callable && callableText(callable),
  ]
    .filter(Boolean)
    .join('\n\n---\n\n');
}

function groupText({ names, values, hasMore }: Group, uriOf: UriOf): string {
  const shown = [...new Set(values.map(({ text }) => text))];
  const setters = new Set(values.map((value) => settersText(value, uriOf)).filter(Boolean));
  const several = shown.length > 1 || hasMore ? `, ${hasMore ? 'among other values' : 'in turn'}` : '';
  const code = fenced(shown.join('\n'), values.every(isPython) ? 'python' : 'text');
  return `${code}\n${[`for ${named(names)}${several}`, ...[...setters].slice(0, MOST_NAMED)].join('  \n')}`;
}

function isPython({ type, text }: HoverValue): boolean {
  return type !== 'str' || !text.includes('\n');
}

function settersText({ setBy: [first, ...older] }: HoverValue, uriOf: UriOf): string {
  const link = (setter: Setter): string => {
    if (typeof setter === 'string') return `the ${setter}`;
    const [uri, { line }] = [uriOf(setter), setter.start];
    const label = `${escaped(setter.file)}:${line}`;
    const place =
      uri === undefined ? label : `[${label}](${uri.replace(/\(/g, '%28').replace(/\)/g, '%29')}#L${line})`;
    return setter.root === 'pillar' ? `${place} (pillar)` : place;
  };
  if (!first) return '';
  const over = older.length > 0 ? `, over ${older.map(link).join(', ')}` : '';
  return `${typeof first === 'string' ? 'from' : 'set at'} ${link(first)}${over}`;
}

/** The names of a formula's minions differ only in their platform. */
function named(names: readonly string[]): string {
  const [ids, platforms] = [0, 1].map((part) => names.map((name) => name.split(' on ')[part]));
  const isOneId = names.length > 1 && new Set(ids).size === 1 && platforms.every(Boolean);
  return someOf(isOneId ? platforms : names, MOST_NAMED, (name) => `**${escaped(name)}**`);
}

function releasesText(groups: readonly Group[]): string {
  const lines = groups.map(({ names, values }) => {
    const texts = values.map(({ text }) => escaped(text));
    return `Salt ${names.toSorted().join(', ')}: ${texts.join(', ')}`;
  });
  return lines.join('  \n');
}

function callableText({ kind, name, release, signatures, url, note }: Callable): string {
  const lines = signatures.map((parameters) => wrapped(`${name}(`, parameters));
  const page =
    url && `[${kind === 'states' ? 'The state' : 'The function'} in the manual of Salt ${release}](${url})`;
  return [lines.length > 0 && fenced(lines.join('\n'), 'python'), note, page].filter(Boolean).join('\n\n');
}

function wrapped(opening: string, parameters: readonly string[]): string {
  const lines = [opening];
  for (const [index, parameter] of parameters.entries()) {
    const part = index < parameters.length - 1 ? `${parameter}, ` : parameter;
    if (lines[lines.length - 1].length + part.length > LINE_WIDTH) lines.push('    ');
    lines[lines.length - 1] += part;
  }
  return `${lines.map((line) => line.trimEnd()).join('\n')})`;
}

function fenced(text: string, language: string): string {
  const lines = text
    .replace(/^\s*\n|\s+$/g, '')
    .split(/\r?\n/)
    .map(visible);
  const shown = lines.length > MOST_LINES ? [...lines.slice(0, MOST_LINES), '…'] : lines;
  const fence = '`'.repeat(Math.max(2, ...(text.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  return `${fence}${language}\n${shown.join('\n')}\n${fence}`;
}

/** An underscore inside a word marks nothing. */
function escaped(text: string): string {
  return visible(text).replace(/[\\`*[\]<>&~|$]|(?<![a-z\d])_|_(?![a-z\d])/gi, '\\$&');
}
