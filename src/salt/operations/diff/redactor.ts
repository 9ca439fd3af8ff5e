import { spend } from '../../../base/limits.js';
import { str } from '../../../python/operations/print.js';
import { Dict } from '../../../python/values/dict.js';
import type { Value } from '../../../python/values/object.js';
import { itemsOf, textOf } from '../../../python/values/types.js';
import { Secrets } from '../../data/mask.js';
import { Finder, without } from '../../data/masking/finder.js';

const CHARACTERS_PER_STEP = 256;

/** Hides pillar values in data and in files. Unlike a `Mask`, it spares nothing that a template spells out. */
export class Redactor {
  private finder: Finder | undefined;

  constructor(private readonly pillars: Value[]) {}

  /** Keeps every line break, so that a diff's line numbers hold. Secrets among `known` stay readable. */
  text(text: string, known: readonly string[] = []): string {
    this.finder ??= this.collect();
    spend(Math.ceil(text.length / CHARACTERS_PER_STEP));
    const spans = this.finder.allIn(text);
    return without(
      text,
      spans.filter((span) => !known.includes(text.slice(...span))),
    );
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

  private collect(): Finder {
    const values = new Secrets(() => false);
    values.add(() => this.pillars);
    return new Finder(new Set(values.all()));
  }
}
