/** How a pillar value may stand in a text. mask.ts hides it in messages, and diff/redactor.ts in a diff. */
import { unicodeEscape } from '../../python/json/dump.js';

export const MASKED = '***';
/** A shorter value, such as `80` or `yes`, would match by chance inside other words. */
export const DISTINCTIVE_LENGTH = 4;
/** A regex for a longer text would pass V8's limit, so such a text is found by its start. */
const LONGEST_PATTERN = 2000;

export type Span = readonly [start: number, end: number];

/** A regex's source that matches `text` alone. */
export function literal(text: string): string {
  return text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');
}

/** One form of a value. */
export class Spelling {
  /** In lower case. A text without it cannot hold this spelling. */
  readonly clue: string;
  private pattern: RegExp | undefined;

  constructor(readonly text: string) {
    this.clue = text.slice(0, 64).split(/\s/, 1)[0].toLowerCase();
  }

  /** A short one is found where it stands alone. A longer one anywhere, in any case, however it is folded. */
  spansIn(text: string): Span[] {
    this.pattern ??=
      this.text.length < DISTINCTIVE_LENGTH
        ? new RegExp(`(?<!\\w|\\d\\.)${literal(this.text)}(?!\\w|\\.\\d)`, 'g')
        : new RegExp(this.text.slice(0, LONGEST_PATTERN).split(/\s+/).map(literal).join('\\s+'), 'gi');
    const unmatched = Math.max(0, this.text.length - LONGEST_PATTERN);
    const spans: Span[] = [];
    for (const { index, 0: found } of text.matchAll(this.pattern)) {
      spans.push([index, index + found.length + unmatched]);
    }
    return spans;
  }
}

/** Each of `values` as it is, line by line, quoted for JSON, YAML, a shell or a URL, and in base64. */
export function spellingsOf(values: readonly string[]): Spelling[] {
  return Array.from(new Set(values.flatMap(formsOf)), (form) => new Spelling(form));
}

function formsOf(value: string): string[] {
  const whole = value.trim();
  if (whole.length < DISTINCTIVE_LENGTH) return whole ? [whole] : [];
  const plain = [whole, Buffer.from(value).toString('base64')];
  if (/^[\w.-]+$/.test(value)) return plain;
  const forms = [
    ...whole.split('\n'),
    ...jsonForms(value),
    ...urlForms(value),
    whole.replaceAll("'", "''"),
    whole.replaceAll("'", `'"'"'`),
  ];
  return plain.concat(forms.map((form) => form.trim()).filter((form) => form.length >= DISTINCTIVE_LENGTH));
}

/** As the filters `json` and `tojson` write it, and as `json.dumps` does. */
function jsonForms(value: string): string[] {
  const json = JSON.stringify(value).slice(1, -1);
  return [json, json.replace(/[^ -~]/g, unicodeEscape), json.replace(/[^ -~]|[<>&']/g, unicodeEscape)];
}

/** Quoted in full, and as `urlencode` writes a string and a dict's value. */
function urlForms(value: string): string[] {
  // The detour replaces a lone surrogate, on which the quoting would fail.
  const loose = encodeURIComponent(Buffer.from(value).toString());
  const full = loose.replace(/[!'()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`);
  return [loose, full, full.replaceAll('%2F', '/'), full.replaceAll('%20', '+')];
}

/** `text` with `***` in place of the spans, which may overlap. It keeps every line break. */
export function without(text: string, spans: readonly Span[]): string {
  if (spans.length === 0) return text;
  const hidden = new Uint8Array(text.length);
  for (const [start, end] of spans) hidden.fill(1, start, end);
  let shown = '';
  let end = 0;
  for (let start = hidden.indexOf(1); start >= 0; start = hidden.indexOf(1, end)) {
    shown += text.slice(end, start);
    const next = hidden.indexOf(0, start);
    end = next < 0 ? text.length : next;
    shown += text.slice(start, end).replace(/\S[^\n]*/g, MASKED);
  }
  return shown + text.slice(end);
}
