import type { Place } from '../../base/fault.js';
import { spend } from '../../base/limits.js';
import type { Origin } from '../../base/origin.js';
import { contains } from '../../python/operations/iterate.js';
import { truthy } from '../../python/operations/truth.js';
import { Dict } from '../../python/values/dict.js';
import { isPyError } from '../../python/values/exceptions.js';
import type { Value } from '../../python/values/object.js';
import { SetLike } from '../../python/values/set.js';
import { isComputed, itemsOf, textOf, Unknown } from '../../python/values/types.js';
import type { Context } from './context.js';
import type { Environment } from './environment.js';
import { call, callMethod, RUNTIME } from './operations.js';
import { type Segment, SourceMap } from './source-map.js';
import {
  DOUBTS_OF_FILTERS,
  DOUBTS_OF_METHODS,
  DOUBTS_OF_TESTS,
  type Doubt,
  doubtOfEquality,
  doubtOfMembership,
  doubtOfOrder,
} from './undecided.js';

/** What a traced render tells its host. */
export interface TraceListener {
  /** The latest unknown value, once a call has given one. */
  readonly unknown: Unknown | undefined;
  /** A condition or a loop depended on an unknown value. */
  unknownBranch(value: Unknown): void;
  /** A template looked `key` up in `dict`, whether or not it is there. */
  lookedUp(dict: Dict, key: Value): void;
  /** A call or filter may have made or changed these values. */
  touched(values: readonly Value[]): void;
}

export interface Sourced {
  readonly value: Value;
  readonly origin: Origin;
}

/** These need only their first argument to be known. */
const TOLERANT_BUILTINS = new Set(['default', 'd', 'set_dict_key_value', 'append_dict_key_value']);
/** These hold for any value, known or not. */
const BLIND_TESTS = new Set(['defined', 'undefined']);
/** These have the same result for every text. */
const TYPE_TESTS = new Set([...BLIND_TESTS, 'string', 'mapping', 'none', 'number', 'iterable', 'sequence']);
/** The methods of list and dict whose result depends on their first argument. The others store it. */
const KEYED_METHODS = new Set(['get', 'pop', 'index', 'count', 'remove', 'update', 'extend']);
const DOUBTS_OF_OPERATORS = new Map<unknown, Doubt>([
  [RUNTIME.equals, doubtOfEquality],
  [RUNTIME.differs, doubtOfEquality],
  [RUNTIME.less, doubtOfOrder],
]);

/**
 * Runs the operations of a traced program. Beside the result, it keeps the exact place of each one, maps
 * output back to the templates, gives dict entries their origins, and carries unknown values through.
 */
export class Tracer {
  /** Strings have no identity, so what is known of a text is kept by its content. The latest wins. */
  private readonly maps = new Map<string, SourceMap>();
  private readonly serialized = new Map<string, Value>();
  /** Of the buffer that was finished last, until its text is written. */
  lastMap: SourceMap | undefined;
  /** The latest lookup that had an origin, which an entry set to that very value inherits. */
  found: Sourced | undefined;

  constructor(
    private readonly environment: Environment,
    private readonly listener: TraceListener,
  ) {}

  mapOf(text: string): SourceMap | undefined {
    return this.maps.get(text);
  }

  /** The dict or list that a filter turned into `text`. */
  dataOf(text: string): Value | undefined {
    return this.serialized.get(text);
  }

  output(): Output {
    return new Output(this);
  }

  finished(map: SourceMap): string {
    this.maps.set(map.text, map);
    this.lastMap = map;
    return map.text;
  }

  /** The map of text that is about to be written. One line may match by chance, so it must be fresh. */
  takeMap(text: string): SourceMap | undefined {
    const fresh = this.lastMap?.text === text;
    this.lastMap = undefined;
    return fresh || text.includes('\n') ? this.maps.get(text) : undefined;
  }

  placeAt(at: number): Place {
    this.environment.moveTo(at);
    return this.environment.place() as Place;
  }

  apply(at: number, operation: (...args: Value[]) => Value, ...args: Value[]): Value {
    this.environment.moveTo(at);
    const doubt = DOUBTS_OF_OPERATORS.get(operation);
    return firstUnknown(args) ?? this.undecided(doubt, args) ?? this.derived(args, operation(...args));
  }

  /** The unknown value inside the last two of `args` on which their comparison rests. */
  private undecided(doubt: Doubt | undefined, args: readonly Value[]): Unknown | undefined {
    const { unknown } = this.listener;
    if (!unknown || !doubt || args.length < 2) return undefined;
    return doubt(args[args.length - 2], args[args.length - 1], unknown);
  }

  /**
   * A macro's or a block's text may have an unknown value printed into it. What is made from such text
   * is kept while it still shows the gap, as after `indent`, and is unknown otherwise, as after `md5`.
   */
  private derived(inputs: readonly Value[], result: Value): Value {
    const { unknown } = this.listener;
    if (!unknown) return result;
    const showsGap = result instanceof Dict || Array.isArray(result) || isComputed(result);
    return showsGap || !inputs.some(isComputed) ? this.revived(result) : unknown;
  }

  /** An unknown value that passed through text, as in `load_yaml`, is one again. */
  private revived(value: Value): Value {
    return value === Unknown.text ? (this.listener.unknown ?? value) : value;
  }

  branch(at: number, value: Value): boolean {
    return truthy(this.looped(at, value));
  }

  looped(at: number, given: Value): Value {
    this.environment.moveTo(at);
    const value = this.revived(given);
    if (value instanceof Unknown) this.listener.unknownBranch(value);
    return value;
  }

  /** Whether the left side of an `and` (`or`, if `when` is true) is its result. */
  decides(at: number, value: Value, when: boolean): boolean {
    this.environment.moveTo(at);
    return value instanceof Unknown || truthy(value) === when;
  }

  isIn(at: number, item: Value, container: Value): Value {
    if (container instanceof Dict) this.listener.lookedUp(container, item);
    const found = this.apply(at, contains, container, item);
    return found instanceof Unknown ? found : (this.undecided(doubtOfMembership, [item, container]) ?? found);
  }

  lookup(
    at: number,
    how: (environment: Environment, object: Value, key: Value) => Value,
    object: Value,
    key: Value,
  ): Value {
    const value = this.apply(at, () => how(this.environment, object, key), object, key);
    this.noteLookup(object, key, value);
    return value;
  }

  private noteLookup(object: Value, key: Value, value: Value): void {
    if (!(object instanceof Dict) || typeof key === 'object') return;
    this.listener.lookedUp(object, key);
    const origin = object.originOf(key);
    if (origin) this.found = { value, origin };
  }

  call(at: number, callee: Value, args: Value[], kwargs?: Dict): Value {
    const given = [...args];
    const result = this.excusing([given, kwargs], () => call(this.environment, at, callee, args, kwargs));
    this.listener.touched([result, ...given]);
    return this.revived(result);
  }

  callMethod(at: number, object: Value, name: string, args: Value[], kwargs?: Dict): Value {
    this.environment.moveTo(at);
    const given = [...args];
    const container = object instanceof Dict || Array.isArray(object);
    const unknown =
      textOf(object) !== undefined
        ? firstUnknown([...args, ...(kwargs?.values() ?? [])])
        : container && KEYED_METHODS.has(name) && firstUnknown(args.slice(0, 1));
    if (unknown) return unknown;
    const doubted = this.doubtOfMethod(object, name, args);
    if (doubted) return doubted;
    const result = this.excusing([given, kwargs], () =>
      callMethod(this.environment, at, object, name, args, kwargs),
    );
    if (name === 'get' && given.length > 0) this.noteLookup(object, given[0], result);
    this.listener.touched([result, object, ...given]);
    return this.derived(textOf(object) === undefined ? [] : [object, ...given], result);
  }

  private doubtOfMethod(object: Value, name: string, args: readonly Value[]): Unknown | undefined {
    if (!itemsOf(object) && !(object instanceof SetLike)) return undefined;
    // With a start, `index` may pass over a known match.
    const doubt = DOUBTS_OF_METHODS.get(name === 'index' && args.length > 1 ? 'count' : name);
    const unknown = this.undecided(doubt, [object, ...args.slice(0, 1)]);
    // Its result is thrown away, so only a warning can tell that the list was left as it is.
    if (unknown && name === 'remove') this.listener.unknownBranch(unknown);
    return unknown;
  }

  builtin(at: number, kind: 'filter' | 'test', name: string, args: Value[], kwargs?: Dict): Value {
    this.environment.moveTo(at);
    const [subject] = args;
    const needed = neededBy(name, args, kwargs);
    const unknown = this.obstacleTo(kind, name, needed);
    if (unknown) return unknown;
    const result = this.excusing([args, kwargs], () => this.environment.runBuiltin(kind, name, args, kwargs));
    if (name === 'traverse' && subject instanceof Dict && args.length > 1)
      this.listener.lookedUp(subject, args[1]);
    const text = textOf(result);
    if (text !== undefined) this.noteDerived(subject, text);
    this.listener.touched([result]);
    return this.resultOf(kind, name, needed, result);
  }

  /** A filter or test that another one runs on each item, as `map` and `select` do. */
  indirect(kind: 'filter' | 'test', name: string, args: Value[], kwargs?: Dict): Value {
    const needed = neededBy(name, args, kwargs);
    const result =
      this.obstacleTo(kind, name, needed) ??
      this.resultOf(kind, name, needed, this.environment.runBuiltin(kind, name, args, kwargs));
    if (kind === 'test' && result instanceof Unknown) this.listener.unknownBranch(result);
    return result;
  }

  /** The unknown value that keeps a filter or test from being run. */
  private obstacleTo(kind: 'filter' | 'test', name: string, needed: readonly Value[]): Unknown | undefined {
    if (BLIND_TESTS.has(name)) return undefined;
    if (kind === 'test') return firstUnknown(needed) ?? this.undecided(DOUBTS_OF_TESTS.get(name), needed);
    return (
      firstUnknown(needed) ?? this.undecided(DOUBTS_OF_FILTERS.get(name), [needed[0], needed[1] ?? null])
    );
  }

  private resultOf(kind: 'filter' | 'test', name: string, needed: readonly Value[], result: Value): Value {
    return kind === 'test' && TYPE_TESTS.has(name) ? result : this.derived(needed, result);
  }

  /** A function that rejects its arguments may have accepted the value that an unknown one stands for. */
  private excusing([args, kwargs]: [Value[], Dict | undefined], work: () => Value): Value {
    const { frame } = this.environment;
    try {
      return work();
    } catch (error) {
      // A fault inside a macro has left its frame in place, and is the macro's own.
      const excusable = isPyError(error) && error.code === 'runtime' && this.environment.frame === frame;
      const unknown = excusable ? unknownWithin([args, kwargs ?? null], new Set()) : undefined;
      if (unknown) return unknown;
      throw error;
    }
  }

  private noteDerived(subject: Value, text: string): void {
    const before = textOf(subject);
    const data = before === undefined ? dataIn(subject) : this.serialized.get(before);
    if (data !== undefined) this.serialized.set(text, data);
    const map = before === undefined ? undefined : this.takeMap(before)?.respaced(text);
    if (map) this.finished(map);
  }

  forget(): void {
    this.found = undefined;
  }

  /** The compiler puts `forget()` between the place and the value, so that `found` is this value's own. */
  sourced(at: number, _forgotten: undefined, value: Value): Sourced {
    const place = this.placeAt(at);
    const found = value instanceof Dict ? undefined : this.found;
    return found && found.value === value ? found : { value, origin: { source: 'file', place } };
  }

  dict(entries: readonly (readonly [Value, Sourced])[]): Dict {
    const dict = new Dict();
    for (const [key, { value, origin }] of entries) dict.set(key, value).setOrigin(key, origin);
    return dict;
  }

  assign(context: Context, name: string, { value, origin }: Sourced): void {
    context.assign(name, value);
    context.vars.setOrigin(name, origin);
  }
}

/** The arguments that a filter or test must know. */
function neededBy(name: string, args: readonly Value[], kwargs: Dict | undefined): Value[] {
  return TOLERANT_BUILTINS.has(name) ? args.slice(0, 1) : [...args, ...(kwargs?.values() ?? [])];
}

function firstUnknown(values: readonly Value[]): Unknown | undefined {
  return values.find((value) => value instanceof Unknown);
}

function unknownWithin(value: Value, seen: Set<Value>): Unknown | undefined {
  if (value instanceof Unknown) return value;
  if (seen.has(value)) return undefined;
  seen.add(value);
  for (const item of value instanceof Dict ? value.values() : (itemsOf(value) ?? [])) {
    const unknown = unknownWithin(item, seen);
    if (unknown) return unknown;
  }
  return undefined;
}

function dataIn(value: Value): Value | undefined {
  return value instanceof Dict || Array.isArray(value) ? value : undefined;
}

/** The buffer of a traced program. */
class Output {
  private text = '';
  private readonly segments: Segment[] = [];

  constructor(private readonly tracer: Tracer) {}

  get length(): number {
    return this.text.length;
  }

  data(at: number, text: string): void {
    this.append(text, { place: this.tracer.placeAt(at) });
  }

  write(at: number, print: (value: Value) => string, value: Value): void {
    const place = this.tracer.placeAt(at);
    const text = print(value);
    const inner = this.tracer.takeMap(text);
    if (!inner) {
      this.append(text, { place, value, data: dataIn(value) ?? this.tracer.dataOf(text) });
      return;
    }
    spend(inner.segments.length);
    const shift = this.text.length;
    for (const part of inner.segments)
      this.segments.push({ ...part, start: part.start + shift, end: part.end + shift });
    this.text += text;
  }

  private append(text: string, source: Omit<Segment, 'start' | 'end'>): void {
    const start = this.text.length;
    this.text += text;
    if (text !== '') this.segments.push({ ...source, start, end: this.text.length });
  }

  finish(): string {
    return this.tracer.finished(new SourceMap(this.text, this.segments));
  }
}
