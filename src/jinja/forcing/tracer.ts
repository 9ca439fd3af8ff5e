import type { Value } from '../../semantics/values/object.js';
import type { Unseen } from '../../semantics/values/types.js';
import type { Environment } from '../runtime/environment.js';
import { LoopContext } from '../runtime/loop.js';
import { Macro } from '../runtime/macro.js';
import type { TraceListener } from '../tracing/listener.js';
import { Tracer } from '../tracing/tracer.js';
import { Undefined } from '../undefined.js';
import type { Steering } from './steering.js';
import { orElse } from './tolerance.js';

type Given<Method extends 'apply' | 'lookup' | 'call' | 'callMethod' | 'builtin' | 'isIn'> = Parameters<
  Tracer[Method]
>;

/** The Tracer of a forced run. The path may be one that no minion takes, so what fails on it is only unknown. */
export class ForcedTracer extends Tracer {
  /** Unknown values never end a recursion, so a macro that is running is not called again. */
  private readonly running = new Set<Value>();

  constructor(
    environment: Environment,
    override readonly arms: Steering,
    private readonly unknown: Unseen,
  ) {
    super(environment, listenerFor(arms, unknown));
  }

  /** What `work` gives, or the unknown value if it fails or finds nothing. */
  tolerate(work: () => Value): Value {
    const { frame } = this.environment;
    const value = orElse(work, () => this.unknown);
    this.environment.frame = frame;
    return value instanceof Undefined ? this.unknown : value;
  }

  override apply(...given: Given<'apply'>): Value {
    return this.tolerate(() => super.apply(...given));
  }

  override lookup(...given: Given<'lookup'>): Value {
    return this.tolerate(() => super.lookup(...given));
  }

  override isIn(...given: Given<'isIn'>): Value {
    return this.tolerate(() => super.isIn(...given));
  }

  override builtin(...given: Given<'builtin'>): Value {
    return this.tolerate(() => super.builtin(...given));
  }

  override call(...given: Given<'call'>): Value {
    return this.once(given[1], () => super.call(...given));
  }

  override callMethod(...given: Given<'callMethod'>): Value {
    const [, object, name] = given;
    const callee = this.tolerate(() => this.environment.getattr(object, name));
    return this.once(callee, () => super.callMethod(...given));
  }

  override imported(_at: number, value: Value): Value {
    return this.tolerate(() => value);
  }

  override unpack(value: Value, count: number): readonly Value[] {
    return orElse(
      () => super.unpack(value, count),
      () => super.unpack(this.unknown, count),
    );
  }

  private once(callee: Value, work: () => Value): Value {
    if (callee instanceof LoopContext || this.running.has(callee)) return this.unknown;
    if (callee instanceof Macro) this.running.add(callee);
    const result = this.tolerate(work);
    this.running.delete(callee);
    return result;
  }
}

function listenerFor(steering: Steering, unknown: Unseen): TraceListener {
  const ignore = (): undefined => undefined;
  return {
    unknown,
    unknownBranch: () => steering.doubt(),
    lookedUp: ignore,
    lacking: ignore,
    got: ignore,
    touched: ignore,
  };
}
