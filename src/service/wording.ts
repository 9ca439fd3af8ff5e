/** The parts of a reply in words, for the command line and for a diff's Markdown. */
import type { Dict } from '../semantics/values/dict.js';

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

/** `file:line:column`, as far as it is known. */
export function placeOf({
  file,
  line,
  column,
}: {
  file?: unknown;
  line?: unknown;
  column?: unknown;
}): string {
  return [file, line, column].flatMap((part) => part ?? []).join(':');
}

export function placeIn(part: Dict): string {
  return placeOf({ file: part.get('file'), line: part.get('line'), column: part.get('column') });
}

/** Such as `web1, web2 and 3 more`. `quote` is given each name that is shown. */
export function someOf(names: readonly string[], most: number, quote = (name: string) => name): string {
  const shown = names.slice(0, most).map((name) => quote(visible(name)));
  return shown.join(', ') + (names.length > most ? ` and ${names.length - most} more` : '');
}
