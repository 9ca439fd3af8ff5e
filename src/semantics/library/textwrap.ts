/** Python's `textwrap.wrap`, as `wordwrap` calls it: tabs and other whitespace stay as they are. */

import { spend } from '../../base/limits.js';
import { say } from '../../base/message.js';
import { less } from '../operations/compare.js';
import { toIndex } from '../operations/convert.js';
import { truthy } from '../operations/truth.js';
import { codePoints, strip, WORD } from '../text/strings.js';
import { valueError } from '../values/exceptions.js';
import type { Value } from '../values/object.js';
import { numberOf } from '../values/types.js';

const BLANK = '\\t-\\r ';
const LETTER = '[\\p{L}\\p{Nl}\\p{No}_]';
const AFTER_WORD = `(?<=[${WORD}!"'&.,?])`;
const DASH = `-{2,}(?=[${WORD}])`;
const HYPHEN = `-(?<=${LETTER}-?${LETTER}-)(?=${LETTER}-?${LETTER})`;

const CHUNKS = new RegExp(`[${BLANK}]+|[^${BLANK}]+`, 'gu');
const HYPHENATED_CHUNKS = new RegExp(
  `[${BLANK}]+|${AFTER_WORD}${DASH}|[^${BLANK}]+?(?:${HYPHEN}|(?![^${BLANK}])|${AFTER_WORD}(?=${DASH}))`,
  'gu',
);

/** Only `True` itself as `breakOnHyphens` splits words that would fit on a line. */
export function wrap(text: string, width: Value, breakLongWords: boolean, breakOnHyphens: Value): string[] {
  if (less('<=', width, 0)) throw valueError(say`the width to wrap at must be above 0`);
  const most = Number(numberOf(width));
  const chunks = (text.match(breakOnHyphens === true ? HYPHENATED_CHUNKS : CHUNKS) ?? []).map(codePoints);
  const lines: string[] = [];
  spend(text.length >> 4);
  let next = 0;
  while (next < chunks.length) {
    if (lines.length > 0 && isBlank(chunks[next])) next++;
    const line: string[][] = [];
    let used = 0;
    for (; next < chunks.length && used + chunks[next].length <= most; next++) {
      line.push(chunks[next]);
      used += chunks[next].length;
    }
    const long = chunks.at(next);
    // Cutting a long word moves the rest of it in one quick copy.
    spend(1 + ((long?.length ?? 0) >> 8));
    if (long && long.length > most) {
      if (breakLongWords) {
        const room = most < 1 ? 1 : toIndex(width) - used;
        line.push(long.splice(0, truthy(breakOnHyphens) ? lastBreak(long, room) : room));
      } else if (line.length === 0) line.push(chunks[next++]);
    }
    if (line.length > 0 && isBlank(line[line.length - 1])) line.pop();
    if (line.length > 0) lines.push(line.flat().join(''));
  }
  return lines;
}

function isBlank(chunk: readonly string[]): boolean {
  return chunk.every((character) => strip(character) === '');
}

/** How much of a long word goes into `room`: up to its last hyphen there, unless only hyphens lead to it. */
function lastBreak(word: readonly string[], room: number): number {
  const hyphen = word.slice(0, room).lastIndexOf('-');
  return hyphen > 0 && word.slice(0, hyphen).some((character) => character !== '-') ? hyphen + 1 : room;
}
