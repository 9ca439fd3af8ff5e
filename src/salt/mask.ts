import { Dict } from '../python/dict.js';
import type { Place } from '../python/fault.js';
import type { Value } from '../python/object.js';
import { repr, str } from '../python/print.js';
import { itemsOf } from '../python/values.js';

/** Hides pillar values in a message about `place`. */
export type Mask = (text: string, place?: Place) => string;

export const MASKED = '***';
/** A shorter value, such as `80` or `yes`, would match by chance, so it is hidden only where it is quoted whole. */
export const DISTINCTIVE_LENGTH = 4;
const QUOTED = /'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"|(?<=element |: )(-?\d[\d.]*)$/g;

/** As after `upper` or `lower`. A mere word in lower case could be one of our own. */
function spellings(secret: string): string[] {
  return [secret, secret.toUpperCase(), /^[a-z]+$/i.test(secret) ? secret : secret.toLowerCase()];
}

/** The values of a request's pillars. */
export class Secrets {
  private readonly sources: (() => Value | undefined)[] = [];
  private texts: string[] | undefined;

  /** `isName` says whether a text names something in the roots, and so is known without the pillar. */
  constructor(private readonly isName: (text: string) => boolean) {}

  /** `source` is called only if there is a message to mask, so a sound render pays nothing. */
  add(source: () => Value | undefined): void {
    this.sources.push(source);
    this.texts = undefined;
  }

  /**
   * Hides every value, and quoted text that is part of one in any case, as after `split` or `upper`.
   * What the template itself spells out is no secret, and stays readable.
   */
  readonly mask: Mask = (text, place) => {
    const isPublic = (part: string): boolean =>
      (!!place && `${place.file}\n${place.source ?? ''}`.includes(part)) || this.isName(part);
    const secrets = this.all();
    let masked = text;
    for (const secret of secrets.flatMap(spellings)) {
      if (secret.length < DISTINCTIVE_LENGTH || !masked.includes(secret) || isPublic(secret)) continue;
      // A plain word must stand alone, or 'temp' would be found in our own 'template'.
      masked = masked.replaceAll(
        /^[a-z]+$/.test(secret) ? new RegExp(`\\b${secret}\\b`, 'g') : secret,
        MASKED,
      );
    }
    return masked.replace(QUOTED, (whole, single, double, number) => {
      const part: string = single ?? double ?? number;
      const folded = part.toLowerCase();
      const reveals = (secret: string): boolean =>
        secret === part ||
        (part.length >= DISTINCTIVE_LENGTH && secret.toLowerCase().includes(folded)) ||
        (secret.length >= DISTINCTIVE_LENGTH && folded.includes(secret.toLowerCase()) && !isPublic(secret));
      const isOurs = /^(\w+ object|None|NoneType|dict|list|str|int|float|bool|tuple)$/.test(part);
      return !isOurs && !isPublic(part) && secrets.some(reveals) ? whole.replace(part, MASKED) : whole;
    });
  };

  /** Longest first, so that no value is left half hidden by one inside it. */
  all(): string[] {
    if (!this.texts) {
      const texts = new Set<string>();
      const seen = new Set<Value>();
      const collect = (value: Value): void => {
        if (value === null || typeof value === 'boolean' || value === '' || seen.has(value)) return;
        seen.add(value);
        const items = value instanceof Dict ? value.values() : itemsOf(value);
        if (items) items.forEach(collect);
        else texts.add(str(value)).add(typeof value === 'string' ? repr(value).slice(1, -1) : str(value));
      };
      for (const source of this.sources) collect(source() ?? null);
      this.texts = [...texts].sort((a, b) => b.length - a.length);
    }
    return this.texts;
  }
}
