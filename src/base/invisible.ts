import type { Lines } from './lines.js';
import { cited, type Message, say, term } from './message.js';

/** Characters that an editor shows as a space or not at all. Pasting from a web page brings them in. */
const INVISIBLE = /(?! )[\p{Zs}\p{Cf}\u2028\u2029]/u;

const NAMES = new Map([
  ['\u00a0', 'a no-break space'],
  ['\u202f', 'a narrow no-break space'],
  ['\u00ad', 'a soft hyphen'],
  ['\u200b', 'a zero-width space'],
  ['\ufeff', 'a byte order mark'],
]);

/** The first such character of `text`, as in `a no-break space, U+00A0`. */
export function invisibleIn(text: string): string | undefined {
  const [found] = INVISIBLE.exec(text) ?? [];
  if (found === undefined) return undefined;
  const code = (found.codePointAt(0) as number).toString(16).toUpperCase().padStart(4, '0');
  return `${NAMES.get(found) ?? 'an invisible character'}, U+${code}`;
}

/** What follows a message about one of `lines`, if that line, the one above or the message itself has one. */
export function invisibleHint(message: string, lines?: Lines, line = 0): Message {
  // A parser often stops one line after the one that misled it.
  for (const number of [line, line - 1]) {
    const text = lines && number > 0 ? lines.line(number) : '';
    const found = invisibleIn(number === 1 ? text.replace(/^\ufeff/, '') : text);
    if (found) return say` (line ${cited(number)} has ${term(found)})`;
  }
  const found = invisibleIn(message);
  return found ? say` (a name here has ${term(found)})` : say``;
}
