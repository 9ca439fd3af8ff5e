import type { Place } from './fault.js';
import { BOM } from './lines.js';
import { linesOf } from './spans.js';

const LINES_AROUND = 2;
const WIDTH = 160;

const WIDE = /[\p{Emoji_Presentation}\p{Script=Han}\u3000-\u30ff\uac00-\ud7a3\uff01-\uff60]/u;

/** The template's own lines around a place, with carets under its span. A span of several lines has them in its first. */
export function excerptOf({ source, line, column, endLine, endColumn }: Place): string | undefined {
  if (source === undefined) return undefined;
  const lines = linesOf(source);
  const last = Math.min(line + LINES_AROUND, Math.max(lines.count, line));
  const shift = column && column > WIDTH ? column - WIDTH / 2 : 0;
  const gutter = (label: string): string => `${label.padStart(String(last).length)} | `;
  const shown: string[] = [];
  for (let number = Math.max(line - LINES_AROUND, 1); number <= last; number++) {
    const skipped = shift + (number === 1 && source.startsWith(BOM) ? 1 : 0);
    const text = lines.line(number).slice(skipped, skipped + WIDTH);
    shown.push(`${number === line ? '>' : ' '} ${gutter(String(number))}${text}`.trimEnd());
    if (number !== line || !column) continue;
    const from = column - 1 - shift;
    const to = endLine && endLine > line ? text.trimEnd().length : (endColumn ?? column) - 1 - shift;
    shown.push(`  ${gutter('')}${under(text.slice(0, from), ' ')}${under(text.slice(from, to), '^') || '^'}`);
  }
  return shown.join('\n');
}

/** As many of `mark` as `text` takes cells in a terminal. A tab stays, so that it is as wide as the one above. */
function under(text: string, mark: string): string {
  return text.replace(/[^\t]/gu, (char) =>
    /\p{Mn}/u.test(char) ? '' : mark.repeat(WIDE.test(char) ? 2 : 1),
  );
}
