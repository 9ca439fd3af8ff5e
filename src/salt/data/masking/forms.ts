/** The ways in which a template can write a value out. test/salt/masking-forms.test.ts holds them to every serializer. */

import { limits, withLimits } from '../../../base/limits.js';
import { urlQuote } from '../../../jinja/filters/urls.js';
import { dumpJson, htmlSafe, unicodeEscape } from '../../../semantics/json/dump.js';
import { ascii, repr } from '../../../semantics/operations/print.js';
import { escapeRegex } from '../../../semantics/regex/index.js';
import { escape as escapeHtml, escapeXml } from '../../../semantics/values/markup.js';
import { Bytes } from '../../../semantics/values/types.js';
import { escapeText } from '../../../yaml/writer.js';

/** A shorter value, such as `80` or `yes`, would match by chance inside other words. */
export const DISTINCTIVE_LENGTH = 4;

type Escape = (text: string) => string;

const unquoted = (literal: string): string => literal.slice(literal.search(/['"]/) + 1, -1);
const json: Escape = (text) => unquoted(dumpJson(text, { ensureAscii: false }));
const asciiJson: Escape = (text) => unquoted(dumpJson(text, { ensureAscii: true }));

/** The serializers' own escapes. How they quote a text and fold its lines does not matter, since finder.ts skips that. */
const BACKSLASH_ESCAPES: readonly Escape[] = [
  (text) => escapeText(text, true),
  (text) => escapeText(text, false),
  json,
  asciiJson,
  (text) => htmlSafe(json(text)),
  (text) => htmlSafe(asciiJson(text)),
  // As Go and Terraform write JSON.
  (text) => json(text).replace(/[<>&\u2028\u2029]/g, unicodeEscape),
  (text) => unquoted(repr(text)),
  (text) => unquoted(ascii(text)),
  (text) => unquoted(repr(new Bytes(Buffer.from(text)))),
];

/** Forms of one kind. They are made only once a text has the `clue` that all of them share. */
export interface Family {
  readonly clue?: RegExp;
  /** `whole` is `value` without the white space around it. */
  formsOf(whole: string, value: string): string[];
}

export const FAMILIES: readonly Family[] = [
  {
    formsOf(whole, value) {
      const forms = [whole];
      if (whole.length >= DISTINCTIVE_LENGTH) forms.push(Buffer.from(value).toString('base64'));
      // Some letters become two in the other case, as ß does.
      if (/[^ -~]/.test(whole)) forms.push(whole.toUpperCase(), whole.toLowerCase());
      if (!whole.includes('\n')) return forms;
      return forms.concat(
        whole.split('\n').flatMap((line) => (line.trim().length < DISTINCTIVE_LENGTH ? [] : line.trim())),
      );
    },
  },
  {
    clue: /\\/,
    formsOf: (whole) => [
      escapeRegex(whole),
      ...(/[^ -~]|["&'<>\\]/.test(whole) ? BACKSLASH_ESCAPES.map((write) => write(whole)) : []),
    ],
  },
  {
    clue: /%[\da-f]{2}|\S\+\S/i,
    formsOf(whole) {
      if (/^[\w.~-]*$/.test(whole)) return [];
      // Bytes replace a lone surrogate, on which the quoting would fail.
      const quoted = urlQuote(new Bytes(Buffer.from(whole)));
      return [quoted, quoted.replaceAll('%2F', '/'), quoted.replaceAll('%20', '+')];
    },
  },
  { clue: /&[#\w]+;/, formsOf: (whole) => [escapeHtml(whole).text, escapeXml(whole)] },
];

export function formsOf(values: Iterable<string>, family: Family): Set<string> {
  const forms = new Set<string>();
  // The limits are for templates. A large pillar must not keep its own values from being hidden.
  withLimits({ ...limits(), steps: Infinity, time: Infinity, output: Infinity }, () => {
    for (const value of values) {
      const whole = value.trim();
      if (whole === '') continue;
      for (const form of family.formsOf(whole, value)) if (form !== whole || !family.clue) forms.add(form);
    }
  });
  return forms;
}
