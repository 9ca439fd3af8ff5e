import type { Place } from '../../base/fault.js';
import { repr, str } from '../../python/operations/print.js';
import { Dict } from '../../python/values/dict.js';
import type { Value } from '../../python/values/object.js';
import { Bytes, itemsOf } from '../../python/values/types.js';
import { Finder, MASKED, without } from './masking/finder.js';
import { DISTINCTIVE_LENGTH } from './masking/forms.js';
import type { Span } from './masking/needles.js';

/** Hides pillar values in a message about `place`. */
export type Mask = (text: string, place?: Place) => string;

/** Quoted text, or a number that ends a message. Without a bound on the escapes, V8's stack would overflow. */
const QUOTED =
  /'([^'\\]*(?:\\.[^'\\]*){0,9999})'|"([^"\\]*(?:\\.[^"\\]*){0,9999})"|(?<=element |: )(-?\d[\d.]*)$/g;
const OUR_OWN_NAMES = /^(\w+ object|None|NoneType|dict|list|str|int|float|bool|tuple)$/;

/** Whether what was found for a mere word is more likely our own, as 'temp' in 'template' or 'Salt' for 'salt'. */
function isChance(secret: string, text: string, [start, end]: Span): boolean {
  if (!/^[a-z]+$/i.test(secret)) return false;
  const found = text.slice(start, end);
  if (found !== secret) return found !== secret.toUpperCase();
  return secret === secret.toLowerCase() && /\w/.test(text.charAt(start - 1) + text.charAt(end));
}

/** The values of a request's pillars. */
export class Secrets {
  private readonly sources: (() => Value | undefined)[] = [];
  private texts: string[] | undefined;
  private finder: Finder | undefined;

  /** `isName` says whether a text names something in the roots, and so is known without the pillar. */
  constructor(private readonly isName: (text: string) => boolean) {}

  /** `source` is called only if there is a message to mask, so a sound render pays nothing. */
  add(source: () => Value | undefined): void {
    this.sources.push(source);
    this.texts = undefined;
    this.finder = undefined;
  }

  /**
   * Hides every value in all its forms, and quoted text that is part of one, as after `split`.
   * What the template itself spells out is no secret, and stays readable.
   */
  readonly mask: Mask = (text, place) => {
    const isPublic = (part: string): boolean =>
      (!!place && `${place.file}\n${place.source ?? ''}`.includes(part)) || this.isName(part);
    return this.withoutQuotedParts(this.withoutValues(text, isPublic), isPublic);
  };

  private withoutValues(text: string, isPublic: (part: string) => boolean): string {
    this.finder ??= new Finder(new Set(this.all()));
    const spans = this.finder.distinctiveIn(text).filter((span) => {
      const found = text.slice(...span);
      const word =
        /^[a-z]+$/i.test(found) && this.all().find((value) => value.toLowerCase() === found.toLowerCase());
      return !isPublic(found) && !(word && (isPublic(word) || isChance(word, text, span)));
    });
    return without(text, spans);
  }

  /** A value that is too short to be distinctive is hidden only here, where it is quoted whole. */
  private withoutQuotedParts(text: string, isPublic: (part: string) => boolean): string {
    return text.replace(QUOTED, (whole, single, double, number) => {
      const part: string = single ?? double ?? number;
      const folded = part.toLowerCase();
      const reveals = (secret: string): boolean =>
        secret === part ||
        (part.length >= DISTINCTIVE_LENGTH && secret.toLowerCase().includes(folded)) ||
        (secret.length >= DISTINCTIVE_LENGTH && folded.includes(secret.toLowerCase()) && !isPublic(secret));
      const isSecret = !OUR_OWN_NAMES.test(part) && !isPublic(part) && this.all().some(reveals);
      return isSecret ? whole.replace(part, MASKED) : whole;
    });
  }

  /** Each value as it prints, alone and inside a list. */
  all(): string[] {
    if (!this.texts) {
      const texts = new Set<string>();
      const seen = new Set<Value>();
      const collect = (value: Value): void => {
        if (value === null || typeof value === 'boolean' || value === '' || seen.has(value)) return;
        seen.add(value);
        const items = value instanceof Dict ? value.values() : itemsOf(value);
        if (value instanceof Bytes) collect(value.data.toString());
        if (items) items.forEach(collect);
        else texts.add(str(value)).add(typeof value === 'string' ? repr(value).slice(1, -1) : str(value));
      };
      for (const source of this.sources) collect(source() ?? null);
      this.texts = [...texts];
    }
    return this.texts;
  }
}
