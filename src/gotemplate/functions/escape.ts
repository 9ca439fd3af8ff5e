/** The builtins `html`, `js` and `urlquery`, on bytes. */
import { codeOf, hex, isPrint, runeBytes, runesOf } from '../bytes.js';

const ENTITIES: Readonly<Record<string, string>> = {
  '"': '&#34;',
  "'": '&#39;',
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '\0': runeBytes(0xfffd),
};

export function escapeHtml(text: string): string {
  return text.replace(/["'&<>\0]/g, (character) => ENTITIES[character]);
}

export function escapeJs(text: string): string {
  const escaped = (rune: string): string => {
    if ('\\\'"'.includes(rune)) return `\\${rune}`;
    const code = codeOf(rune);
    const plain = rune === '\x7f' || (isPrint(code) && !'<>&='.includes(rune));
    return plain ? rune : `\\u${hex(code, 4).toUpperCase()}`;
  };
  return runesOf(text).map(escaped).join('');
}

export function escapeQuery(text: string): string {
  return text.replace(/[^\w.~-]/g, (byte) =>
    byte === ' ' ? '+' : `%${hex(byte.charCodeAt(0), 2).toUpperCase()}`,
  );
}
