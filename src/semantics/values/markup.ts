import { decodeHTML } from 'entities/decode';
import { checkSize, spend } from '../../base/limits.js';
import { str } from '../operations/print.js';
import { split } from '../text/strings.js';
import { PyObject, type Value } from './object.js';
import { Markup } from './types.js';

const ENTITIES: Readonly<Record<string, string>> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  "'": '&#39;',
  '"': '&#34;',
};

/** Whether the value has `__html__`, so that `escape` leaves its text alone. */
export function isSafe(value: Value): boolean {
  return value instanceof Markup || (value instanceof PyObject && value.isHtml === true);
}

/** MarkupSafe's `escape`: Markup stays as it is, and anything else is printed and made safe for HTML. */
function escapeValue(value: Value): Markup {
  if (value instanceof Markup) return value;
  if (isSafe(value)) return new Markup(str(value));
  const text = str(value).replace(/[&<>'"]/g, (found) => ENTITIES[found]);
  checkSize(text.length);
  return new Markup(text);
}

export { escapeValue as escape };

/** As minidom writes text and attributes. */
export function escapeXml(text: string): string {
  return text.replace(/[&<>"]/g, (found) => (found === '"' ? '&quot;' : ENTITIES[found]));
}

const REFERENCE = /&(?:#\d+|#[xX][\da-fA-F]+|[^\t\n\f <&#;]{1,32});?/g;
/** Python drops a numeric reference to a control character or a noncharacter. */
const DROPPED = /^(?![\t\n\f\r\x80-\x9f])[\p{Cc}\p{Noncharacter_Code_Point}]$/u;

/** Python's `html.unescape`. */
export function unescapeHtml(text: string): string {
  return text.replace(REFERENCE, (reference) => decodeHTML(reference).replace(DROPPED, ''));
}

/** `Markup.striptags`: the text without comments and tags, on one line and unescaped. */
export function stripTags(text: string): string {
  return unescapeHtml(split(dropSpans(dropSpans(text, '<!--', '-->'), '<', '>')).join(' '));
}

/** Searches from the start each time, since dropping one span can join the halves of another's opening. */
function dropSpans(text: string, open: string, close: string): string {
  let rest = text;
  for (;;) {
    const start = rest.indexOf(open);
    const end = start < 0 ? -1 : rest.indexOf(close, start);
    if (end < 0) return rest;
    spend(1 + (rest.length >> 8));
    rest = rest.slice(0, start) + rest.slice(end + close.length);
  }
}
