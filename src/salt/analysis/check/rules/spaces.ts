import { say, term } from '../../../../base/message.js';
import type { Finding } from '../findings.js';
import type { Rule } from './run.js';

/** Spaces that YAML takes for letters, and characters with no width. Pasting from a web page brings them in. */
const INVISIBLE = /[\u00a0\u1680\u180e\u2000-\u200b\u202f\u205f\u3000\ufeff]/;
/** In text for people, such a character may be meant. */
const PROSE = new Set(['contents', 'content', 'text', 'comment', 'repl', 'fullname', 'description']);

/** An invisible character in the name of an argument, or in a value such as a path or a user. */
export const invisibleCharacters: Rule = (state) => {
  const findings: Finding[] = [];
  for (const key of state.keys()) {
    const found = INVISIBLE.exec(key) ?? INVISIBLE.exec((!PROSE.has(key) && state.text(key)) || '');
    if (!found) continue;
    const code = found[0].charCodeAt(0).toString(16).toUpperCase().padStart(4, '0');
    const detail = say`${key} holds the invisible character U+${term(code)}: type it again`;
    findings.push(state.warning('invisible_character', key, detail));
  }
  return findings;
};
