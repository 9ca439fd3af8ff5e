import { Fault, type Place } from '../../base/fault.js';
import { didYouMean, type Message, say } from '../../base/message.js';
import { nearMatches } from '../../base/near.js';
import { load } from '../../gotemplate/deferred.js';
import type { Host, MissingKey } from '../../gotemplate/host.js';
import type { Segment } from '../../jinja/runtime/source-map.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import { Unknown } from '../../semantics/values/types.js';
import type { Renderer, Text } from '../context/renderer.js';
import { EngineHost, mappedText } from './engine-host.js';
import { textInput } from './stage.js';

/** Go's `text/template`. */
export const go: Renderer = {
  name: 'go',
  extensions: ['.gotmpl'],
  run(input, job, context) {
    const render = new GoRender(new EngineHost(context, job), textInput(input, job, 'go').text);
    return context.journal.within(render, () => render.run());
  },
};

class GoRender implements Host {
  private readonly language = load();
  private readonly segments: Segment[] = [];
  private readonly calls: Place[] = [];
  private readonly warned = new Set<number>();
  private offset = 0;

  constructor(
    private readonly host: EngineHost,
    private readonly source: string,
  ) {}

  get saltenv(): string {
    return this.host.job.saltenv;
  }

  place(offset = this.offset): Place {
    return this.host.place(this.host.job.file.path, this.source, offset);
  }

  run(): Text {
    const { parse, execute } = this.language;
    try {
      const text = execute(parse(this.source, ['salt']), this.host.job.context ?? this.variables(), this);
      return this.host.context.trace ? mappedText(text, this.segments) : { text, map: undefined };
    } catch (error) {
      if (error instanceof Fault) {
        const place = this.place(error.offset);
        // One that has a place comes from a template that a Salt function rendered.
        error.chain.unshift(...this.calls, ...(error.place ? [place] : []));
        error.place ??= place;
      }
      throw error;
    }
  }

  private variables(): Dict {
    const { host, language } = this;
    return Dict.from(
      host.definedNames().map((name) => [name, new language.Lazy(() => host.variable(name) ?? null)]),
    );
  }

  // {{ salt "pillar.get" "app:port" 80 }}
  call(_name: string, [fun, ...args]: Value[], offset: number): Value {
    this.offset = offset;
    return fun instanceof Unknown ? fun : this.host.call(typeof fun === 'string' ? fun : '', args);
  }

  latestUnknown(): Unknown | undefined {
    return this.host.context.journal.unknown;
  }

  unknownBranch(value: Unknown, offset: number): void {
    this.offset = offset;
    this.host.context.trace?.unknownBranch(value);
  }

  lookedUp(dict: Dict, key: Value, offset: number): void {
    this.offset = offset;
    this.host.context.trace?.lookedUp(dict, key);
  }

  printedNoValue(offset: number, missing: MissingKey | undefined): void {
    if (this.warned.has(offset)) return;
    this.warned.add(offset);
    const detail = say`this prints <no value>, since ${missing ? this.describe(missing) : say`the value is nil or missing`}`;
    this.host.context.warn('no_value', detail, this.place(offset));
  }

  private describe({ key, dict }: MissingKey): Message {
    const lacking = say`there is no key '${key}'`;
    if (dict === this.host.job.context && this.host.definedNames().includes(key)) {
      return say`${lacking}: with a context, the dot is that context alone`;
    }
    const keys = dict.keys().filter((name) => typeof name === 'string');
    return say`${lacking}${didYouMean(nearMatches(key, keys))}`;
  }

  wrote(text: string, offset: number, value?: Value): void {
    if (!this.host.context.trace || text === '') return;
    const start = this.segments.at(-1)?.end ?? 0;
    this.segments.push({ start, end: start + text.length, place: this.place(offset), value });
  }

  failedIn(offset: number): void {
    this.calls.unshift(this.place(offset));
  }
}
