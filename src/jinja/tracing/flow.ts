import type { Origin } from '../../base/origin.js';
import { spannedText } from '../../base/spans.js';
import { findMethod } from '../../semantics/operations/attributes.js';
import { toList } from '../../semantics/operations/iterate.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import { Range } from '../../semantics/values/range.js';
import { Bytes, itemsOf, PyIterator, textOf } from '../../semantics/values/types.js';
import { Namespace } from '../globals.js';
import type { Environment } from '../runtime/environment.js';
import { LoopContext } from '../runtime/loop.js';
import { TemplateModule } from '../runtime/module.js';
import type { Site } from '../runtime/template.js';
import type { TraceListener } from './listener.js';
import { type Buffer, SourceMaps } from './source-maps.js';
import { Tracer } from './tracer.js';

/** What a host is told that wants to know which values went into which. */
export interface Flow {
  /** Gives what `run` gives, which it makes out of `inputs`. */
  operation<T extends Value>(inputs: readonly Value[], run: () => T): T;
  /** Where the result of the latest operation was read, if that only fetched it. */
  readonly fetched: Origin | undefined;
  buffer(): FlowBuffer;
}

/** The output of a template, a macro or a block, as it is written. */
export interface FlowBuffer {
  /** The template's own text. */
  spelled(text: string): void;
  /** `origin` is that of the very entry which the expression looked up. */
  printed(value: Value, text: string, origin: Origin | undefined): void;
  finish(text: string): void;
}

type Given<Method extends 'apply' | 'lookup' | 'call' | 'callMethod' | 'builtin' | 'indirect'> = Parameters<
  Tracer[Method]
>;

const CONTAINERS = [Namespace, TemplateModule, LoopContext];

/** The methods of a container that take a text as its characters. */
const TAKES_ITEMS = new Set([
  'extend',
  'fromkeys',
  'update',
  'union',
  'intersection',
  'symmetric_difference',
]);
/** A literal that ends the last call of a tag. */
const LAST_ARGUMENT = /[(,]\s*(?:(['"])|(?=\d))([^'"\\()]*?)\1\s*\)[\s}-]*$/;
const COUNTS = new Set(['length', 'count']);

/** A container's lookups and methods only hand on what it holds. */
function isContainer(value: Value): boolean {
  if (value instanceof Dict) return true;
  return itemsOf(value) !== undefined || CONTAINERS.some((type) => value instanceof type);
}

/** A Tracer that also tells a Flow of each operation that can make a new value, and of all output. */
export class FlowTracer extends Tracer {
  override readonly maps: SourceMaps;
  /** The latest operation's result, if it came straight from a dict's entry. */
  private latest: { site: Site; value: Value; origin: Origin } | undefined;
  /** The latest operation's result, if that was its default. */
  private fallback: Value | undefined;

  constructor(
    environment: Environment,
    listener: TraceListener,
    private readonly flow: Flow,
  ) {
    super(environment, listener);
    this.maps = new SourceMaps(environment, () => new FlowOutput(flow.buffer(), this));
  }

  override apply(...[at, operation, ...args]: Given<'apply'>): Value {
    return this.flow.operation(args, () => super.apply(at, operation, ...args));
  }

  override lookup(at: number, how: Given<'lookup'>[1], object: Value, key: Value, spelling: string): Value {
    const run = (): Value => super.lookup(at, how, object, key, spelling);
    if (object instanceof LoopContext) return this.computed(at, [], run);
    return isContainer(object) ? this.handedOn(at, run) : this.computed(at, [object], run);
  }

  override callMethod(...given: Given<'callMethod'>): Value {
    const [at, object, name, args, kwargs] = given;
    const run = (): Value => super.callMethod(...given);
    if (!isContainer(object))
      return this.withDefault(args, this.computed(at, [object, ...args, kwargs ?? null], run));
    // What is no method is a macro or a function that the container holds.
    if (!findMethod(object, name))
      return this.withDefault(args, this.computed(at, [...args, kwargs ?? null], run));
    if (TAKES_ITEMS.has(name)) for (const arg of args) this.takenApart(arg);
    const value = this.handedOn(at, run);
    return object instanceof Dict && name === 'get' && !object.has(args[0])
      ? this.withDefault(args, value)
      : value;
  }

  override call(...given: Given<'call'>): Value {
    const [at, callee, args, kwargs] = given;
    return this.withDefault(
      args,
      this.computed(at, [callee, ...args, kwargs ?? null], () => super.call(...given)),
    );
  }

  override builtin(...given: Given<'builtin'>): Value {
    const [at, , name, args, kwargs] = given;
    const run = (): Value => super.builtin(...given);
    // How many items there are owes nothing to their values.
    if (COUNTS.has(name) && isContainer(args[0])) return this.computed(at, [], run);
    const value = this.computed(at, [...args, kwargs ?? null], run);
    // A generator gives its items later, where no operation sees them.
    if (value instanceof PyIterator && textOf(args[0]) !== undefined) this.takenApart(args[0]);
    return this.withDefault(args, value);
  }

  override indirect(...given: Given<'indirect'>): Value {
    const [, , args, kwargs] = given;
    return this.flow.operation([...args, kwargs ?? null], () => super.indirect(...given));
  }

  override looped(at: number, given: Value): Value {
    return this.takenApart(super.looped(at, given));
  }

  override unpack(value: Value, count: number): readonly Value[] {
    return super.unpack(this.takenApart(value), count);
  }

  override spread(value: Value): Value[] {
    return super.spread(this.takenApart(value));
  }

  /** Whether `value` is a default that the tag at `tagAt` spells out, as in `{{ pillar.get('user', 'root') }}`. */
  isSpelledAt(tagAt: number, value: Value): boolean {
    const { fallback } = this;
    this.fallback = undefined;
    if (fallback !== value || (typeof value !== 'string' && typeof value !== 'number')) return false;
    const tag = spannedText(this.environment.placeAt(tagAt)) ?? '';
    return LAST_ARGUMENT.exec(tag)?.[2] === String(value);
  }

  /** The origin of `value`, if the expression at `at` has just looked it up. */
  originAt(at: number, value: Value): Origin | undefined {
    const [latest, site] = [this.latest, this.siteOf(at)];
    const isSame =
      latest?.value === value && latest.site.start === site?.start && latest.site.end === site.end;
    return isSame ? latest.origin : undefined;
  }

  /** The characters of a text and the numbers of a range are new values. */
  private takenApart(value: Value): Value {
    const makesItems = textOf(value) !== undefined || value instanceof Bytes || value instanceof Range;
    if (makesItems) this.flow.operation([value], () => toList(value));
    return value;
  }

  /** A call of two arguments that gives the second, and did not fetch it, has fallen back on its default. */
  private withDefault(args: readonly Value[], value: Value): Value {
    if (args.length === 2 && args[1] === value && args[0] !== value && !this.latest) this.fallback = value;
    return value;
  }

  private computed(at: number, inputs: readonly Value[], run: () => Value): Value {
    return this.noted(at, this.flow.operation(inputs, run), this.flow.fetched);
  }

  private handedOn(at: number, run: () => Value): Value {
    this.origins.forget();
    const value = run();
    const { found } = this.origins;
    return this.noted(at, value, found?.value === value ? found.origin : undefined);
  }

  private noted(at: number, value: Value, origin: Origin | undefined): Value {
    const site = this.siteOf(at);
    this.fallback = undefined;
    this.latest = origin && site && { site, value, origin };
    return value;
  }

  private siteOf(at: number): Site | undefined {
    return this.environment.frame?.template.program.sites[at];
  }
}

/** It keeps no source map, since nobody asks a repeated render for a place. */
class FlowOutput implements Buffer {
  private text = '';

  constructor(
    private readonly buffer: FlowBuffer,
    private readonly tracer: FlowTracer,
  ) {}

  get length(): number {
    return this.text.length;
  }

  data(_at: number, text: string): void {
    this.buffer.spelled(text);
    this.text += text;
  }

  write(at: number, tagAt: number, print: (value: Value) => string, value: Value): void {
    const text = print(value);
    if (this.tracer.isSpelledAt(tagAt, value)) this.buffer.spelled(text);
    else this.buffer.printed(value, text, this.tracer.originAt(at, value));
    this.text += text;
  }

  finish(): string {
    this.buffer.finish(this.text);
    return this.text;
  }
}
