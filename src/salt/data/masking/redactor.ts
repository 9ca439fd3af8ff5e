import { spend } from '../../../base/limits.js';
import { str } from '../../../semantics/operations/print.js';
import { Dict } from '../../../semantics/values/dict.js';
import type { Value } from '../../../semantics/values/object.js';
import { itemsOf, textOf, Unknown } from '../../../semantics/values/types.js';
import { Finder, without } from './finder.js';
import type { Span } from './needles.js';

const CHARACTERS_PER_STEP = 256;
const LONGEST_KEPT = 100;

/** What a graph, or one side of a diff, keeps from its reader. */
export interface Hidden {
  /** As they were before any template could change them. */
  readonly values: ReadonlySet<string>;
  /** Whether `saltern.secrets` lists this path. */
  isSecretFile(path: string): boolean;
  isSaltName(name: string): boolean;
}

/** Hides pillar values in data and in files. Unlike a `Mask`, it spares nothing that a template spells out. */
export class Redactor {
  private finder: Finder | undefined;
  /** An ID or a path is shown several times. */
  private readonly found = new Map<string, Span[]>();

  constructor(private readonly sides: readonly Hidden[]) {}

  /** Keeps every line break, so that a diff's line numbers hold. Secrets among `known` stay readable. */
  text(text: string, known: readonly string[] = []): string {
    if (this.sides.every(({ values }) => values.size === 0)) return text;
    this.finder ??= new Finder(new Set(this.sides.flatMap(({ values }) => [...values])));
    spend(Math.ceil(text.length / CHARACTERS_PER_STEP));
    const spans = this.found.get(text) ?? this.finder.allIn(text);
    if (text.length <= LONGEST_KEPT) this.found.set(text, spans);
    return without(
      text,
      spans.filter((span) => !known.includes(text.slice(...span)) && !isInComputed(text, span)),
    );
  }

  /** The name of a state's module, function or argument. Salt's own are no secret, whatever the pillar holds. */
  name(name: string, known: readonly string[]): string {
    const shown = this.text(name, known);
    return shown !== name && this.sides.some((side) => side.isSaltName(name)) ? name : shown;
  }

  /** The text of a managed file, which `paths` name on the minion and in the roots. */
  file(text: string, paths: readonly string[]): string {
    const isSecret = this.sides.some((side) => paths.some(side.isSecretFile));
    return isSecret ? without(text, [[0, text.length]]) : this.text(text);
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
}

/** `<computed>` is our word, even if the pillar has the value `compute`. */
function isInComputed(text: string, [start, end]: Span): boolean {
  return (
    text.slice(Math.max(end - Unknown.text.length, 0), start + Unknown.text.length).includes(Unknown.text) &&
    end - start <= Unknown.text.length
  );
}
