import type { Place } from '../../base/fault.js';
import { spend } from '../../base/limits.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import { textOf } from '../../semantics/values/types.js';
import type { Environment, Frame } from '../runtime/environment.js';
import { type Segment, SourceMap } from '../runtime/source-map.js';
import type { Template } from '../runtime/template.js';

/** Remembers which part of which template wrote each piece of a render's text. */
export class SourceMaps {
  /** Strings have no identity, so these are found by their content. Of two equal texts, the later one counts. */
  private readonly maps = new Map<string, SourceMap>();
  /** Those that are not in `maps` yet. Hashing a file's whole output is slow, and most are never looked for. */
  private readonly fresh: SourceMap[] = [];
  private readonly serialized = new Map<string, Value>();
  /** The map of the buffer that was finished last, until its text is written. */
  last: SourceMap | undefined;

  constructor(
    environment: Environment,
    private readonly open = (maps: SourceMaps): Buffer => new Output(environment, maps),
  ) {}

  mapOf(text: string): SourceMap | undefined {
    for (const map of this.fresh.splice(0)) this.maps.set(map.text, map);
    return this.maps.get(text);
  }

  /** The dict or list that a filter turned into `text`. */
  dataOf(text: string): Value | undefined {
    return this.serialized.get(text);
  }

  output(): Buffer {
    return this.open(this);
  }

  finished(map: SourceMap): string {
    this.fresh.push(map);
    this.last = map;
    return map.text;
  }

  /** The map of text that is about to be written. A single line may equal an older text by chance, so it must be new. */
  take(text: string): SourceMap | undefined {
    const { last } = this;
    this.last = undefined;
    if (last?.text === text) return last;
    return text.includes('\n') ? this.mapOf(text) : undefined;
  }

  /** A filter has made `text` out of `subject`. */
  filtered(subject: Value, text: string): void {
    const before = textOf(subject);
    const data = before === undefined ? dataIn(subject) : this.serialized.get(before);
    if (data !== undefined) this.serialized.set(text, data);
    const map = before === undefined ? undefined : this.take(before)?.respaced(text);
    if (map) this.finished(map);
  }
}

function dataIn(value: Value): Value | undefined {
  return value instanceof Dict || Array.isArray(value) ? value : undefined;
}

/** What a traced program writes to. */
export type Buffer = Pick<Output, 'length' | 'data' | 'write' | 'finish'>;

class Output {
  private text = '';
  private readonly segments: Segment[] = [];

  constructor(
    private readonly environment: Environment,
    private readonly maps: SourceMaps,
  ) {}

  private get template(): Template {
    return (this.environment.frame as Frame).template;
  }

  get length(): number {
    return this.text.length;
  }

  data(at: number, text: string): void {
    this.environment.moveTo(at);
    const { template } = this;
    const parts = template.textParts(at, text);
    if (!parts) this.append(text, template.place(at));
    else for (const [part, place] of parts) this.append(part, place);
  }

  /** A failure to print is the fault of the expression at `at`. The text is traced to `tagAt`, which is all of its tag. */
  write(at: number, tagAt: number, print: (value: Value) => string, value: Value): void {
    this.environment.moveTo(at);
    const place = this.template.place(tagAt);
    const text = print(value);
    const inner = this.maps.take(text);
    if (!inner) {
      this.append(text, place, value, dataIn(value) ?? this.maps.dataOf(text));
      return;
    }
    spend(inner.segments.length);
    const shift = this.text.length;
    for (const part of inner.segments)
      this.segments.push({ ...part, start: part.start + shift, end: part.end + shift });
    this.text += text;
  }

  private append(text: string, place: Place, value?: Value, data?: Value): void {
    const start = this.text.length;
    this.text += text;
    if (text !== '') this.segments.push({ start, end: this.text.length, place, value, data });
  }

  finish(): string {
    return this.maps.finished(new SourceMap(this.text, this.segments));
  }
}
