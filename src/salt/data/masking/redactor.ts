import { spend } from '../../../base/limits.js';
import { str } from '../../../semantics/operations/print.js';
import { Dict } from '../../../semantics/values/dict.js';
import type { Value } from '../../../semantics/values/object.js';
import { Unknown } from '../../../semantics/values/types.js';
import type { SharedStore } from '../../files/reuse/store.js';
import { leafText, partsOf } from './leaves.js';
import { hidden, type Mark, type Piece, unnamed } from './marks.js';
import { Lookout, type Origins, type Whereabouts } from './origins.js';
import { wantedOf } from './wanted.js';

/** What a graph, or one side of a diff, keeps from its reader. */
export interface Hidden {
  /** As they were before any template could change them. */
  readonly values: ReadonlySet<string>;
  /** Where what follows from those values may be kept, if anywhere. */
  readonly store?: SharedStore;
  /** Whether `saltern.secrets` lists this path. */
  isSecretFile(path: string): boolean;
  isSaltName(name: string): boolean;
  origins(lookout: Lookout): Origins;
}

/** Where a text comes from: a place in the states of a side, or else straight from that side's pillar. */
export interface Source extends Whereabouts {
  readonly side: Hidden | undefined;
  readonly isData?: boolean;
  /** Whether it comes from the latest render, which is no state's. */
  readonly isLatest?: boolean;
}

/** What all forms of one Redactor share. */
interface Findings {
  lookout?: Lookout;
  readonly origins: Map<Hidden, Origins>;
  /** During `both`: each text that was shown, in order. */
  shown?: Piece[];
}

/** Hides what came from a hidden value, in data and in files. */
export class Redactor {
  private readonly hidesNothing: boolean;

  /** With `again` it shows by key, and most likely those very texts. */
  constructor(
    private readonly sides: readonly Hidden[],
    private readonly findings: Findings = { origins: new Map() },
    private readonly again?: Iterator<Piece, undefined>,
  ) {
    this.hidesNothing = sides.every(({ values }) => values.size === 0);
  }

  /** What `show` gives, and also with keys in place of `***` if any is known. */
  both<T>(show: (redactor: Redactor) => T): [masked: T, byKey: T | undefined] {
    const shown: Piece[] = [];
    this.findings.shown = shown;
    const masked = show(this);
    this.findings.shown = undefined;
    const hasKeys = shown.some(({ marks }) => marks.some(({ keys }) => keys.length > 0));
    return [masked, hasKeys ? show(new Redactor(this.sides, this.findings, shown.values())) : undefined];
  }

  /** Keeps every line break, so that a diff's line numbers hold. */
  text(text: string, source: Source): string {
    return this.shown(text, source, (origins) => {
      if (source.isLatest) return origins.inLatest(text);
      return source.isData ? origins.inData(text) : origins.inStates(text, source);
    });
  }

  /** The name of a state's module, function or argument. Salt's own are no secret, whatever the pillar holds. */
  name(name: string, source: Source): string {
    return this.sides.some((side) => side.isSaltName(name)) ? name : this.text(name, source);
  }

  /** A file of the state `chunk`, which `paths` name on the minion and in the roots. Without a `chunk` it is a plain copy. */
  file(text: string, paths: readonly string[], source: Source, chunk: Dict | undefined): string {
    if (this.sides.some((side) => paths.some(side.isSecretFile)))
      return hidden(text, [unnamed([0, text.length])]);
    return chunk ? this.shown(text, source, (origins) => origins.inFile(text, chunk)) : text;
  }

  /** A copy. Booleans and None stay. */
  value(value: Value, source: Source): Value {
    spend(1);
    if (value === null || typeof value === 'boolean' || value instanceof Unknown) return value;
    if (value instanceof Dict) {
      const copy = new Dict();
      value.each((item, key) => {
        let shown = this.value(key, { ...source, under: undefined });
        // Two hidden keys must stay two.
        if (copy.has(shown)) shown = `${str(shown)} (${copy.size + 1})`;
        copy.set(shown, this.value(item, { ...source, under: str(key) }));
      });
      return copy;
    }
    const items = partsOf(value);
    if (items) return items.map((item) => this.value(item, source));
    const text = leafText(value) ?? str(value);
    const shown = this.text(text, source);
    return shown === text ? value : shown;
  }

  private shown(text: string, { side }: Source, marksIn: (origins: Origins) => readonly Mark[]): string {
    if (!side || text === '' || this.hidesNothing) return text;
    const known = this.again?.next().value;
    if (known?.text === text) return hidden(text, known.marks, true);
    const { findings } = this;
    findings.lookout ??= lookoutFor(this.sides);
    const origins = findings.origins.get(side) ?? side.origins(findings.lookout);
    findings.origins.set(side, origins);
    const marks = marksIn(origins);
    findings.shown?.push({ text, marks });
    return hidden(text, marks, this.again !== undefined);
  }
}

function lookoutFor(sides: readonly Hidden[]): Lookout {
  const mayKeep = sides.every(({ store }) => store);
  const { values, finder } = wantedOf(allValuesOf(sides), mayKeep ? sides[0].store : undefined);
  return new Lookout(values, finder);
}

/** Both sides of a diff mostly have the same. */
function allValuesOf([first, ...others]: readonly Hidden[]): ReadonlySet<string> {
  const more = others.flatMap(({ values }) => [...values].filter((value) => !first.values.has(value)));
  return more.length === 0 ? first.values : new Set([...first.values, ...more]);
}
