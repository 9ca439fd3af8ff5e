/**
 * Follows hidden values through one render. Strings have no identity, so a value is known by its text, and a text
 * that was hidden once stays so. Only a dict's entry, which has an origin, can tell two equal texts apart.
 */
import { Fault } from '../../../base/fault.js';
import type { Extent } from '../../../base/lines.js';
import type { Origin } from '../../../base/origin.js';
import type { Flow, FlowBuffer } from '../../../jinja/tracing/flow.js';
import type { PyObject, Value } from '../../../semantics/values/object.js';
import { marksInFailure } from './failure.js';
import { DISTINCTIVE_LENGTH } from './forms.js';
import { leafText, leavesOf } from './leaves.js';
import { type Mark, merged, NO_MARKS, type Piece, shifted, sliced } from './marks.js';
import type { Span } from './needles.js';
import { marksOfScalar } from './scalars.js';
import { ShownKeys } from './shown-keys.js';
import { type Looks, Sources } from './sources.js';

/** What a render cannot learn by itself. */
export interface Surroundings {
  readonly looks: Looks;
  /** Whether this is one of the request's hidden values. */
  isHidden(text: string): boolean;
  /** The marks of a text that the render was given, such as a value of its state's `context`. */
  given(text: string): readonly Mark[] | undefined;
  /** The marks of a text that an earlier render computed, and so may have left in the pillar or the grains. */
  left(text: string): readonly Mark[] | undefined;
}

interface Read {
  /** Under which it was first read. */
  readonly key: string | undefined;
  /** If it was read in several places. */
  allKeys: Set<string | undefined> | undefined;
  /** Whether it was read from the pillar since its marks were last worked out. */
  isStale: boolean;
}

export class Ledger implements Flow {
  /** Each text that the render has met. */
  private readonly known = new Map<string, readonly Mark[]>();
  /** The files that it has run or read. */
  readonly files: Piece[] = [];
  fetched: Origin | undefined;

  /** What was read of the pillar, the grains and the options. */
  private readonly reads = new Map<string, Read>();
  /** All that has come up, in order. What comes up during an operation is among its inputs. */
  private readonly heard: string[] = [];
  /** For each of those, its key if it was read from the pillar. */
  private readonly heardKeys: (string | undefined)[] = [];
  private readonly madeFrom = new WeakMap<PyObject, readonly Value[]>();
  private readonly failures = new WeakSet<Fault>();
  private readonly keys = new ShownKeys((step) => this.around.isHidden(step) && !this.ofFiles.spells(step));
  private spelling: Sources | undefined;

  constructor(private readonly around: Surroundings) {}

  /** A value from outside the render. `key` is its path, if it is the pillar's. */
  read(text: string, key?: string): void {
    const read = this.reads.get(text);
    if (!read) this.reads.set(text, { key, allKeys: undefined, isStale: key !== undefined });
    else if (read.key !== key && !read.allKeys?.has(key)) {
      read.allKeys ??= new Set([read.key]);
      read.allKeys.add(key);
      read.isStale = true;
    }
    this.hear(text, key);
  }

  /** A value from a store of secrets. */
  secret(value: Value): void {
    for (const text of leavesOf([value])) {
      if (this.around.isHidden(text)) this.note(text, this.whole(text, undefined));
      else this.read(text);
    }
  }

  /** A file of the roots, or with `marks` a template that was made from other values. */
  file(text: string, marks: readonly Mark[] = []): void {
    if (!this.files.some((file) => file.text === text)) {
      this.files.push({ text, marks });
      this.spelling = undefined;
    }
    this.note(text, marks);
  }

  /** For code that we cannot see into, and that may have kept whatever it was ever given. */
  recallAll(): void {
    for (const text of new Set([...this.reads.keys(), ...this.known.keys()])) this.hear(text);
  }

  operation<T extends Value>(inputs: readonly Value[], run: () => T): T {
    const first = this.heard.length;
    let result: T;
    try {
      result = run();
    } catch (error) {
      if (error instanceof Fault && !this.failures.has(error)) this.failed(error, inputs, first);
      throw error;
    }
    this.fetched = undefined;
    if (result === null || typeof result === 'boolean') return result;
    const text = leafText(result);
    let at = this.heard.length - 1;
    const last = at < first ? undefined : this.heard[at];
    while (at >= first && this.heard[at] !== text) at--;
    const key = at < first ? undefined : this.heardKeys[at];
    if (key !== undefined) this.fetched = { source: 'pillar', key };
    // Salt puts a template's final line break back.
    else if (last !== undefined && text === `${last}\n`) this.note(text, this.marksOf(last));
    else if (at < first && !inputs.includes(result)) this.derive(result, inputs, first);
    return result;
  }

  /** An operation that is a stage of a pipe. If it says which stretches it `spelled`, the others were printed. */
  stage(inputs: readonly Value[], run: () => { content: Value; spelled?: readonly Span[] }): void {
    const first = this.heard.length;
    this.operation(inputs, () => {
      const { content, spelled } = run();
      if (spelled && typeof content === 'string')
        this.assemble(content, spelled, this.inputsSince(inputs, first));
      return content;
    });
  }

  /** Each text that the render has met, with its marks. */
  finish(): ReadonlyMap<string, readonly Mark[]> {
    for (const [text, { isStale }] of this.reads) if (isStale) this.marksOf(text);
    return this.known;
  }

  buffer(): FlowBuffer & { add(text: string, marks: readonly Mark[]): void } {
    const marks: Mark[] = [];
    let length = 0;
    const add = (text: string, own: readonly Mark[]): void => {
      for (const { start, end, keys, whole } of own)
        marks.push({ start: start + length, end: end + length, keys, whole });
      length += text.length;
    };
    return {
      add,
      spelled: (text) =>
        add(text, this.files.some((file) => file.marks.length > 0) ? this.fromFiles(text, true) : NO_MARKS),
      printed: (value, text, origin) =>
        add(text, leafText(value) === text ? this.marksAt(text, origin) : this.madeOf([value])(text)),
      finish: (text) => this.note(text, marks),
    };
  }

  marksOf(text: string): readonly Mark[] {
    const read = this.reads.get(text);
    if (read?.isStale) {
      read.isStale = false;
      // Where it was also read under another key, or as a key or a grain, either may be meant.
      if (this.around.isHidden(text))
        this.known.set(text, this.whole(text, read.allKeys ? undefined : read.key));
    }
    let marks = this.known.get(text);
    if (!marks) {
      marks = read
        ? (this.around.left(text) ?? this.fromFiles(text, false))
        : (this.around.given(text) ?? this.fromFiles(text, true));
      this.known.set(text, marks);
    }
    return marks;
  }

  /** The marks of an entry's value or key. Its origin may say more than its text does. */
  marksAt(text: string, origin: Origin | undefined, part: 'key' | 'value' = 'value'): readonly Mark[] {
    const marks = this.marksOf(text);
    if (marks.length === 0 || !origin) return marks;
    if (
      origin.source === 'pillar' &&
      origin.key !== undefined &&
      this.reads.get(text)?.allKeys?.has(origin.key)
    )
      return this.around.isHidden(text) ? this.whole(text, origin.key) : marks;
    if (!origin.written) return marks;
    return this.marksIn(origin.written.text, origin.written[part], text) ?? marks;
  }

  /** A parser has made `value` of this stretch of `source`. */
  parsed(source: string, extent: Extent, value: Value): void {
    const text = leafText(value);
    const marks = text === undefined ? undefined : this.marksIn(source, extent, text);
    if (marks) this.note(text as string, marks);
  }

  private marksIn(source: string, { start, end }: Extent, text: string): readonly Mark[] | undefined {
    return marksOfScalar(
      { text: source.slice(start, end), marks: sliced(this.marksOf(source), start, end) },
      text,
    );
  }

  private whole(text: string, key: string | undefined): readonly Mark[] {
    return [{ start: 0, end: text.length, keys: key === undefined ? [] : [this.keys.of(key)], whole: true }];
  }

  private get ofFiles(): Sources {
    this.spelling ??= new Sources(this.files);
    return this.spelling;
  }

  private hear(text: string, key?: string): void {
    this.heard.push(text);
    this.heardKeys.push(key);
  }

  private note(text: string, marks: readonly Mark[]): void {
    const before = this.reads.get(text)?.isStale ? this.marksOf(text) : this.known.get(text);
    this.known.set(
      text,
      marks.length === 0 ? (before ?? marks) : merged(before ? [...before, ...marks] : marks),
    );
    this.hear(text);
  }

  /** For a text that no operation made, such as a constant. If `isStrict`, only what the files spell out is public. */
  private fromFiles(text: string, isStrict: boolean): readonly Mark[] {
    if (!isStrict && !this.ofFiles.hasHidden && this.around.looks(text).length === 0) return NO_MARKS;
    const { marks, unexplained } = this.ofFiles.accountFor(text, this.around.looks);
    return isStrict ? merged([...marks, ...unexplained]) : marks;
  }

  private derive(result: Value, inputs: readonly Value[], first: number): void {
    const all = (): Value[] => [...inputs, ...this.heard.slice(first)];
    const made = leavesOf([result], (object) => {
      if (!this.madeFrom.has(object)) this.madeFrom.set(object, all());
      return undefined;
    });
    if (made.size === 0) return;
    const given = this.inputsSince(inputs, first);
    const marksOf = this.madeOf(inputs, given);
    for (const text of made) if (!given.has(text)) this.note(text, marksOf(text));
  }

  private inputsSince(inputs: readonly Value[], first: number): Set<string> {
    // Reading the inputs can bring more of the pillar up, so they come before what was heard.
    const given = this.leavesOf(inputs);
    for (const text of this.heard.slice(first)) given.add(text);
    return given;
  }

  /** The file is among the inputs, so a word that it shares with a hidden value cannot count as public in what is printed. */
  private assemble(text: string, spelled: readonly Span[], given: ReadonlySet<string>): void {
    const [buffer, marksOf, sources] = [this.buffer(), this.madeOf([], given), this.sourcesOf(given)];
    let at = 0;
    for (const [start, end] of [...spelled, [text.length, text.length]]) {
      const printed = text.slice(at, start);
      buffer.add(
        printed,
        given.has(printed)
          ? this.marksOf(printed)
          : merged([...marksOf(printed), ...sources.cutFromHidden(printed)]),
      );
      buffer.spelled(text.slice(start, end));
      at = end;
    }
    buffer.finish(text);
  }

  /** Gives the marks of any text that was made from `inputs`. */
  private madeOf(
    inputs: readonly Value[],
    texts: ReadonlySet<string> = this.leavesOf(inputs),
  ): (text: string) => readonly Mark[] {
    let sources: Sources | undefined;
    const parts = inputs.map((input) => (input === null ? '' : leafText(input)));
    return (text) => {
      if (!parts.includes(undefined) && parts.join('') === text) return this.joined(parts as string[]);
      sources ??= this.sourcesOf(texts);
      // What was computed equals a short value such as `2` only by chance.
      const looks: Looks = (whole) =>
        this.around.looks(whole).filter(([from, to]) => to - from >= DISTINCTIVE_LENGTH);
      const { marks, unexplained } = sources.accountFor(text, looks);
      return merged(sources.hasHidden ? [...marks, ...unexplained] : marks);
    };
  }

  private joined(parts: readonly string[]): readonly Mark[] {
    let end = 0;
    return parts.flatMap((part) => {
      end += part.length;
      return shifted(this.marksOf(part), end - part.length);
    });
  }

  private failed(fault: Fault, inputs: readonly Value[], first: number): void {
    this.failures.add(fault);
    const sources = this.sourcesOf(this.inputsSince(inputs, first));
    if (!sources.hasHidden || fault.code === 'limit') return;
    for (const { kind, text } of fault.detail.parts) {
      if (kind === 'value' && !this.known.has(text))
        this.note(text, marksInFailure(text, sources, this.around.looks));
    }
  }

  private leavesOf(values: readonly Value[]): Set<string> {
    return leavesOf(values, (object) => this.madeFrom.get(object));
  }

  private sourcesOf(texts: Iterable<string>): Sources {
    return new Sources(Array.from(texts, (text) => ({ text, marks: this.marksOf(text) })));
  }
}
