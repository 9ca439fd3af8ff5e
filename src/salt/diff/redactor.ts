import { Dict } from '../../python/dict.js';
import { spend } from '../../python/limits.js';
import type { Value } from '../../python/object.js';
import { str } from '../../python/print.js';
import { itemsOf, textOf } from '../../python/values.js';
import { DISTINCTIVE_LENGTH, MASKED, Secrets } from '../mask.js';

/** A regex for a longer word would pass V8's limit, so such a word is found by its start. */
const LONGEST_PATTERN = 2000;
const SEARCHES_PER_STEP = 16;

interface Secret {
  readonly text: string;
  /** In lower case. A text without it cannot hold the secret. */
  readonly clue: string;
  pattern?: RegExp;
}

export function literal(text: string): string {
  return text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');
}

/** Hides pillar values in data and in files. Unlike a `Mask`, it spares nothing that a template spells out. */
export class Redactor {
  private secrets: Secret[] | undefined;

  constructor(private readonly pillars: Value[]) {}

  /** Keeps every line break, so that a diff's line numbers hold. Secrets among `known` stay readable. */
  text(text: string, known: readonly string[] = []): string {
    this.secrets ??= this.collect();
    spend(Math.ceil((this.secrets.length * (1 + text.length / 4096)) / SEARCHES_PER_STEP));
    const folded = text.toLowerCase();
    let hidden: Uint8Array | undefined;
    for (const secret of this.secrets) {
      if (!folded.includes(secret.clue) || known.includes(secret.text)) continue;
      secret.pattern ??= patternOf(secret.text);
      for (const { index, 0: found } of text.matchAll(secret.pattern)) {
        hidden ??= new Uint8Array(text.length);
        const unmatched = Math.max(0, secret.text.length - LONGEST_PATTERN);
        hidden.fill(1, index, index + found.length + unmatched);
      }
    }
    return hidden ? without(text, hidden) : text;
  }

  /** A copy. Booleans and None stay, as they would match by chance. */
  value(value: Value): Value {
    spend(1);
    if (value === null || typeof value === 'boolean') return value;
    if (value instanceof Dict) {
      const copy = new Dict();
      value.each((item, key) => {
        let shown = this.value(key);
        // Two hidden keys must stay two.
        if (copy.has(shown)) shown = `${str(shown)} (${copy.size + 1})`;
        copy.set(shown, this.value(item));
      });
      return copy;
    }
    const items = itemsOf(value);
    if (items) return items.map((item) => this.value(item));
    const text = textOf(value) ?? str(value);
    const shown = this.text(text);
    return shown === text ? value : shown;
  }

  private collect(): Secret[] {
    const values = new Secrets(() => false);
    values.add(() => this.pillars);
    const texts = new Set(values.all().flatMap(spellingsOf));
    return [...texts].map((text) => ({ text, clue: text.slice(0, 64).split(/\s/)[0].toLowerCase() }));
  }
}

/** The forms in which a value usually reaches a file. Each line counts alone, as it may be indented or quoted. */
function spellingsOf(value: string): string[] {
  const whole = value.trim();
  if (whole.length < DISTINCTIVE_LENGTH) return whole ? [whole] : [];
  const json = JSON.stringify(value).slice(1, -1);
  const bytes = Buffer.from(value);
  const forms = [
    ...whole.split('\n'),
    json,
    json.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
    whole.replaceAll("'", "''"),
    whole.replaceAll("'", `'"'"'`),
    encodeURIComponent(bytes.toString()),
    bytes.toString('base64'),
  ];
  return [whole, ...forms.map((form) => form.trim()).filter((form) => form.length >= DISTINCTIVE_LENGTH)];
}

/** A short value is hidden where it stands alone. A longer one anywhere, in any case, however it is folded. */
function patternOf(secret: string): RegExp {
  if (secret.length < DISTINCTIVE_LENGTH)
    return new RegExp(`(?<!\\w|\\d\\.)${literal(secret)}(?!\\w|\\.\\d)`, 'g');
  return new RegExp(secret.slice(0, LONGEST_PATTERN).split(/\s+/).map(literal).join('\\s+'), 'gi');
}

function without(text: string, hidden: Uint8Array): string {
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
