import { checkSize } from './limits.js';
import type { Value } from './object.js';
import { str } from './print.js';
import { Markup } from './values.js';

const ENTITIES: Readonly<Record<string, string>> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  "'": '&#39;',
  '"': '&#34;',
};

/** MarkupSafe's `escape`: Markup stays as it is, and anything else is printed and made safe for HTML. */
function escapeValue(value: Value): Markup {
  if (value instanceof Markup) return value;
  const text = str(value).replace(/[&<>'"]/g, (found) => ENTITIES[found]);
  checkSize(text.length);
  return new Markup(text);
}

export { escapeValue as escape };
