/**
 * A traced program runs each operation through the Tracer, which notes its place and hands it to four parts:
 *
 *   arms.ts          which branches, loops and macros were entered
 *   source-maps.ts   which line of which template wrote each piece of output
 *   origins.ts       where each dict entry's value came from
 *   unknowns.ts      which results are unknown because their inputs are
 *
 * flow.ts extends it, for a host that follows each value into the output.
 *
 * None of them knows a builtin by name. Each builtin declares its own Traits (semantics/values/traits.ts).
 */

import { findMethod } from '../../semantics/operations/attributes.js';
import { contains } from '../../semantics/operations/iterate.js';
import { truthy } from '../../semantics/operations/truth.js';
import { doubtOfEquality, doubtOfMembership, doubtOfOrder } from '../../semantics/operations/undecided.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import type { Doubt, Traits } from '../../semantics/values/traits.js';
import { textOf, Unknown, Unseen } from '../../semantics/values/types.js';
import type { Environment } from '../runtime/environment.js';
import { call, callMethod, RUNTIME } from '../runtime/operations.js';
import type { Template } from '../runtime/template.js';
import { spelled, Undefined } from '../undefined.js';
import { Arms } from './arms.js';
import type { TraceListener } from './listener.js';
import { Origins, type Sourced } from './origins.js';
import { SourceMaps } from './source-maps.js';
import type { Spy, Watched } from './spy.js';
import { neededOf, Unknowns } from './unknowns.js';

const DOUBTS_OF_OPERATORS = new Map<unknown, Doubt>([
  [RUNTIME.equals, doubtOfEquality],
  [RUNTIME.differs, doubtOfEquality],
  [RUNTIME.less, doubtOfOrder],
]);

export class Tracer {
  readonly arms: Arms = new Arms();
  readonly maps: SourceMaps;
  readonly origins: Origins;
  /** Hears of the expressions of a watched template. */
  spy: Spy | undefined = undefined;
  private readonly unknowns: Unknowns;

  constructor(
    protected readonly environment: Environment,
    private readonly listener: TraceListener,
  ) {
    this.maps = new SourceMaps(environment);
    this.origins = new Origins(environment, listener);
    this.unknowns = new Unknowns(environment, listener);
  }

  /** `before` is `origins.found` from before `value` was worked out. Gives `value`. */
  saw(template: Template, part: Watched, before: Sourced | undefined, value: Value): Value {
    const { found } = this.origins;
    this.spy?.saw(
      template,
      part,
      value,
      found !== before && found?.value === value ? found.origin : undefined,
    );
    return value;
  }

  /** An operator. A comparison's operands are its last two arguments. */
  apply(at: number, operation: (...args: Value[]) => Value, ...args: Value[]): Value {
    return this.operate(at, operation, ...args);
  }

  private operate(at: number, operation: (...args: Value[]) => Value, ...args: Value[]): Value {
    this.environment.moveTo(at);
    return (
      this.unknowns.obstacle(args, DOUBTS_OF_OPERATORS.get(operation), args.at(-2), args.at(-1)) ??
      this.unknowns.derived(args, operation(...args))
    );
  }

  branch(at: number, value: Value): boolean {
    // A dict with a known key is true, whatever else it may hold.
    return (value instanceof Dict && value.size > 0) || truthy(this.tested(at, value));
  }

  looped(at: number, given: Value): Value {
    return this.tested(at, given);
  }

  private tested(at: number, given: Value): Value {
    this.environment.moveTo(at);
    const value = this.unknowns.revived(given);
    const unknown = value instanceof Dict ? value.unseen : value;
    if (unknown instanceof Unknown) this.listener.unknownBranch(unknown);
    return value;
  }

  unpack(value: Value, count: number): readonly Value[] {
    return RUNTIME.unpack(value, count);
  }

  spread(value: Value): Value[] {
    return RUNTIME.spread(value);
  }

  /** Whether the left side of an `and` (`or`, if `when` is true) is its result. */
  decides(at: number, value: Value, when: boolean): boolean {
    this.environment.moveTo(at);
    return value instanceof Unknown || truthy(value) === when;
  }

  isIn(at: number, item: Value, container: Value): Value {
    if (container instanceof Dict) this.listener.lookedUp(container, item);
    const found = this.apply(at, contains, container, item);
    const unseen =
      found === false && container instanceof Dict ? this.unknowns.absent(container, item) : undefined;
    return unseen ?? this.unknowns.obstacle([found], doubtOfMembership, item, container) ?? found;
  }

  lookup(
    at: number,
    how: (environment: Environment, object: Value, key: Value) => Value,
    object: Value,
    key: Value,
    spelling: string,
  ): Value {
    const value = spelled(
      this.operate(at, () => how(this.environment, object, key), object, key),
      spelling,
    );
    this.origins.lookedUp(object, key, value);
    return (
      (value instanceof Undefined && object instanceof Dict && this.unknowns.absent(object, key, true)) ||
      value
    );
  }

  call(at: number, callee: Value, args: Value[], kwargs?: Dict): Value {
    const given = [...args];
    const result = this.unknowns.excusing(given, kwargs, () =>
      call(this.environment, at, callee, args, kwargs),
    );
    this.listener.touched([result, ...given]);
    return this.unknowns.revived(result);
  }

  callMethod(
    at: number,
    object: Value,
    name: string,
    args: Value[],
    kwargs: Dict | undefined,
    spelling: string,
    nameAt: number,
  ): Value {
    this.environment.moveTo(nameAt);
    const given = [...args];
    const isText = textOf(object) !== undefined;
    const traits = findMethod(object, name)?.traits ?? {};
    const needed = neededOf(traits.needs ?? (isText ? 'all' : 'none'), args, kwargs);
    const doubt = args.length > 0 ? doubtOf(traits, args.length + 1) : undefined;
    const unknown = this.unknowns.obstacle(needed, doubt, object, args[0]);
    if (unknown) {
      if (traits.changesSubject) this.listener.unknownBranch(unknown);
      return unknown;
    }
    const result = this.unknowns.excusing(given, kwargs, () =>
      callMethod(this.environment, at, object, name, args, kwargs, spelling),
    );
    this.noteLookup(traits, object, given[0], result);
    if (object instanceof Dict && name === 'get') this.listener.got(object, given);
    this.listener.touched([result, object, ...given]);
    if (object instanceof Dict) return this.unknowns.ofDict(object, traits, given, result);
    return this.unknowns.derived(isText ? [object, ...given] : [], result);
  }

  /** What `from ... import name` gave. If the name is missing there, it is the name that is wrong. */
  imported(at: number, value: Value): Value {
    if (!(value instanceof Undefined)) return value;
    const place = this.environment.placeAt(at);
    if (value.madeAt?.file === place.file) value.madeAt = place;
    return value;
  }

  builtin(at: number, kind: 'filter' | 'test', name: string, args: Value[], kwargs?: Dict): Value {
    this.environment.moveTo(at);
    return this.withKnown(kind, name, args, kwargs, (traits) => {
      const [subject, key] = args;
      const result = this.unknowns.excusing(args, kwargs, () =>
        this.environment.runBuiltin(kind, name, args, kwargs),
      );
      this.noteLookup(traits, subject, key, result);
      const text = textOf(result);
      if (text !== undefined) this.maps.filtered(subject, text);
      this.listener.touched([result]);
      return result;
    });
  }

  /** A filter or test that another one runs on each item, as `map` and `select` do. */
  indirect(kind: 'filter' | 'test', name: string, args: Value[], kwargs?: Dict): Value {
    const result = this.withKnown(kind, name, args, kwargs, () =>
      this.environment.runBuiltin(kind, name, args, kwargs),
    );
    if (kind === 'test' && result instanceof Unknown) this.listener.unknownBranch(result);
    return result;
  }

  /** Runs a filter or test by `run`, unless its traits say that it cannot with these arguments. */
  private withKnown(
    kind: 'filter' | 'test',
    name: string,
    args: readonly Value[],
    kwargs: Dict | undefined,
    run: (traits: Traits) => Value,
  ): Value {
    const traits = this.environment.builtinsOf(kind).get(name)?.traits ?? {};
    const needed = neededOf(traits.needs ?? 'all', args, kwargs);
    const unknown = this.unknowns.obstacle(needed, doubtOf(traits, needed.length), needed[0], needed[1]);
    if (unknown) return unknown;
    if (args[0] instanceof Unseen) return args[0];
    const result = run(traits);
    return traits.takesComputedText ? result : this.unknowns.derived(needed, result);
  }

  private noteLookup({ looksUp }: Traits, subject: Value, key: Value | undefined, result: Value): void {
    if (!looksUp || key === undefined || !(subject instanceof Dict)) return;
    if (looksUp === 'key') this.origins.lookedUp(subject, key, result);
    else this.listener.lookedUp(subject, key);
  }
}

/** `count` is the number of arguments, with the subject. */
function doubtOf({ doubt, doubtWithMore }: Traits, count: number): Doubt | undefined {
  return count > 2 ? (doubtWithMore ?? doubt) : doubt;
}
