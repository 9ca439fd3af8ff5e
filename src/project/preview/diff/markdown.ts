/** A diff as a comment on a pull request. Users' text stands only in code, where Markdown and mentions are inert. */

import { counted } from '../../../service/wording.js';
import { accountSections, DIFF_TITLES, otherWarnings, type Section, type Titles } from '../account-lines.js';
import type { DiffReply, PreviewReply } from '../reply.js';
import { diffSections, notComparedLines, summaryOf, warningLine } from './lines.js';

/** Bytes. GitHub takes 65,536 characters, and callers may add a few lines. */
const LARGEST_COMMENT = 60_000;
/** The room of the closing lines, that of the warnings and of each list of files, and the least that is worth giving to a group. */
const ENDING = 200;
const WARNINGS_ROOM = 3000;
const ACCOUNT_ROOM = 4000;
const LEAST_ROOM = 2000;
const LONGEST_LINE = 400;
const LONGEST_ID = 100;

export function markdownOf(reply: DiffReply): string {
  const sentences = [`${summaryOf(reply)}.`, ...notComparedLines(reply, inline)];
  return commentOf('Salt changes', sentences, diffSections(reply, inline), reply, DIFF_TITLES);
}

/** As much of `entries`, and of the reply's accounts and warnings, as fits in a comment. */
export function commentOf(
  title: string,
  sentences: readonly string[],
  entries: readonly Section[],
  reply: PreviewReply,
  titles: Titles,
): string {
  const warnings = otherWarnings(reply).map(warningLine);
  // What was not compared stands first and open, and the other files are folded away.
  const missed = accountSections(reply, titles, ['not_compared']).map(
    ({ heading, lines }) => `\n**${heading}**\n\n${fenced(lines, 'text', ACCOUNT_ROOM)}`,
  );
  const head = `### ${title}\n\n${sentences.join(' ')}\n${missed.join('')}`;
  const folds = accountSections(reply, titles, ['shown', 'unreached']).map(({ heading, lines }) =>
    folded(heading, fenced(lines, 'text', ACCOUNT_ROOM)),
  );
  if (warnings.length > 0)
    folds.push(folded(counted(warnings.length, 'warning'), fenced(warnings, 'text', WARNINGS_ROOM)));
  const foot = folds.join('');
  let room = LARGEST_COMMENT - size(head + foot) - ENDING;
  const sections: string[] = [];
  for (const entry of entries) {
    const heading = `\n**${entry.heading}**\n\n`;
    if (room < size(heading) + LEAST_ROOM) break;
    // No group may crowd out those after it.
    const share = Math.max((room - size(heading)) / (entries.length - sections.length), LEAST_ROOM);
    const section = heading + fenced(entry.lines, 'diff', share);
    sections.push(section);
    room -= size(section);
  }
  const left = entries.length - sections.length;
  const ending = left > 0 ? `\nNot shown: ${counted(left, 'more group')}. The JSON form has them all.\n` : '';
  return head + sections.join('') + ending + foot;
}

function size(text: string): number {
  return Buffer.byteLength(text);
}

function clipped(text: string, longest: number): string {
  return text.length > longest ? `${text.slice(0, longest)}...` : text;
}

/** More backticks than any run of them in `text`, which therefore cannot end its code. */
function fenceFor(text: string, least: number): string {
  return '`'.repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));
}

export function inline(id: string): string {
  const text = clipped(id, LONGEST_ID);
  const fence = fenceFor(text, 1);
  return fence.length > 1 || text === '' ? `${fence} ${text} ${fence}` : fence + text + fence;
}

/** A code block of as many of `lines` as fit in `room` bytes. */
function fenced(lines: readonly string[], language: string, room: number): string {
  let body = '';
  let fence = '```';
  let used = ENDING;
  for (const [index, whole] of lines.entries()) {
    const line = `${clipped(whole, LONGEST_LINE)}\n`;
    const needed = fenceFor(line, fence.length);
    used += size(line);
    if (used + 2 * needed.length > room) {
      body += `... and ${counted(lines.length - index, 'more line')}\n`;
      break;
    }
    body += line;
    fence = needed;
  }
  return `${fence}${language}\n${body}${fence}\n`;
}

function folded(summary: string, body: string): string {
  return `\n<details><summary>${summary}</summary>\n\n${body}\n</details>\n`;
}
