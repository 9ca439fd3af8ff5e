/** Filters that write URLs and find them in text. */

import { checkSize, spend } from '../../base/limits.js';
import { say } from '../../base/message.js';
import { less } from '../../semantics/operations/compare.js';
import { isIterable, toList } from '../../semantics/operations/iterate.js';
import { str } from '../../semantics/operations/print.js';
import { getSlice } from '../../semantics/operations/subscript.js';
import { truthy } from '../../semantics/operations/truth.js';
import {
  compareText,
  encode,
  join,
  split,
  textLength,
  WHITESPACE,
  WORD,
} from '../../semantics/text/strings.js';
import { type Builtins, builtin } from '../../semantics/values/builtin.js';
import { Dict } from '../../semantics/values/dict.js';
import { escape as escapeHtml } from '../../semantics/values/markup.js';
import type { Value } from '../../semantics/values/object.js';
import { Bytes, Markup, textOf } from '../../semantics/values/types.js';
import { requireText } from '../arguments.js';
import type { EvalContext } from '../eval-context.js';
import { argumentError, requirePair } from './arguments.js';

export const URL_FILTERS: Builtins<EvalContext> = {
  // {'q': 'a b/c'} | urlencode -> 'q=a+b%2Fc'
  urlencode: builtin('value', (_, value) => {
    if (textOf(value) !== undefined || !isIterable(value)) return urlQuote(value).replaceAll('%2F', '/');
    const pairs =
      value instanceof Dict ? value.entries() : toList(value).map((item) => requirePair(item, 'urlencode'));
    const fields = pairs.map((pair) => pair.map(urlQuote).join('='));
    return join('&', fields).replaceAll('%20', '+');
  }),

  // 'see example.com' | urlize -> 'see <a href="https://example.com" rel="noopener">example.com</a>'
  urlize: builtin(
    'value, trim_url_limit?, nofollow?, target?, rel?, extra_schemes?',
    (context, value, limit = null, nofollow = false, target = null, rel = null, extraSchemes = null) => {
      const given = truthy(rel) ? split(requireText(rel, say`rel`)) : [];
      const relations = new Set([...given, 'noopener', ...(truthy(nofollow) ? ['nofollow'] : [])]);
      const style: LinkStyle = {
        limit,
        schemes: extraSchemes === null ? [] : toList(extraSchemes).map(requireScheme),
        attributes:
          attribute('rel', [...relations].sort(compareText).join(' ')) + attribute('target', target),
      };
      const words = escapeHtml(value).text.split(SPACES);
      const text = join(
        '',
        words.map((word) => linkWithin(word, style)),
      );
      return context.autoescape ? new Markup(text) : text;
    },
  ),
};

/** Python's `urllib.parse.quote`, with no character marked as safe. */
export function urlQuote(value: Value): string {
  const bytes = value instanceof Bytes ? value.data : encode(str(value));
  spend(bytes.length);
  const quoted = bytes
    .toString('latin1')
    .replace(/[^\w.~-]/g, (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`);
  checkSize(quoted.length);
  return quoted;
}

interface LinkStyle {
  readonly limit: Value;
  readonly schemes: readonly string[];
  readonly attributes: string;
}

const SPACES = new RegExp(`([${WHITESPACE}]+)`);
const SCHEME = new RegExp(`^[${WORD}.+-]{2,}:/{0,2}$`, 'u');
const LABEL = `[${WORD}%-]`;
const HOSTS = [
  `(?:https?://|www\\.)(?:${LABEL}+\\.)*(?:[a-z]{2,63}|xn--[${WORD}%]{2,59})`,
  `(?:${LABEL}{2,63}\\.)+(?:com|net|int|edu|gov|org|info|mil)`,
  'https?://\\p{Nd}{1,3}(?:\\.\\p{Nd}{1,3}){3}',
  'https?://\\[(?:[\\da-f]{0,4}:){2}(?:[\\da-f]{0,4}:?){1,6}\\]',
];
const WEB_ADDRESS = new RegExp(`^(?:${HOSTS.join('|')})(?::\\p{Nd}{1,5})?(?:[/?#].*)?$`, 'iu');
const MAIL_ADDRESS = new RegExp(`^.+@[${WORD}][${WORD}.-]*\\.[${WORD}]+$`, 'u');
const LEADING = /^(?:[(<]|&lt;)*/;
const TRAILING = /$(?<=((?:[)>.,\n]|&gt;)*))/;
const BRACKETS = [
  ['(', ')'],
  ['<', '>'],
  ['&lt;', '&gt;'],
];

function requireScheme(scheme: Value): string {
  const text = requireText(scheme, say`a scheme`);
  if (!SCHEME.test(text)) throw argumentError(say`each of extra_schemes must look like 'tel:' or 'ftp://'`);
  return text;
}

function attribute(name: string, value: Value): string {
  return truthy(value) ? ` ${name}="${escapeHtml(value).text}"` : '';
}

/** Leaves the punctuation around a link outside it, but for brackets that the link opened. */
function linkWithin(word: string, style: LinkStyle): string {
  const start = (LEADING.exec(word) as RegExpExecArray)[0].length;
  let end = word.length - (TRAILING.exec(word.slice(start)) as RegExpExecArray)[1].length;
  for (const [open, close] of BRACKETS) {
    const count = (part: string): number => word.slice(start, end).split(part).length - 1;
    const opened = count(open);
    if (opened <= count(close)) continue;
    for (let left = opened; left > 0 && word.includes(close, end); left--) {
      end = word.indexOf(close, end) + close.length;
    }
  }
  return word.slice(0, start) + link(word.slice(start, end), style) + word.slice(end);
}

function link(text: string, { limit, schemes, attributes }: LinkStyle): string {
  if (WEB_ADDRESS.test(text)) {
    const isLong = limit !== null && less('>', textLength(text), limit);
    const label = isLong ? `${str(getSlice(text, null, limit, null))}...` : text;
    return `<a href="${/^https?:\/\//.test(text) ? '' : 'https://'}${text}"${attributes}>${label}</a>`;
  }
  const mailbox = text.replace(/^mailto:/, '');
  if ((mailbox !== text || !/^www\.|^@|:/.test(text)) && MAIL_ADDRESS.test(mailbox)) {
    return `<a href="mailto:${mailbox}">${mailbox}</a>`;
  }
  const isLink = schemes.some((scheme) => text !== scheme && text.startsWith(scheme));
  return isLink ? `<a href="${text}"${attributes}>${text}</a>` : text;
}
