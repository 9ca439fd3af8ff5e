import type { Fault, Place } from '../../../base/fault.js';
import type { Message } from '../../../base/message.js';
import type { Plan } from '../../../jinja/forcing/plan.js';
import { Steering } from '../../../jinja/forcing/steering.js';
import { orElse } from '../../../jinja/forcing/tolerance.js';
import { ForcedTracer } from '../../../jinja/forcing/tracer.js';
import type { Variables } from '../../../jinja/runtime/context.js';
import type { Macro } from '../../../jinja/runtime/macro.js';
import type { TemplateModule } from '../../../jinja/runtime/module.js';
import type { Template } from '../../../jinja/runtime/template.js';
import { Undefined } from '../../../jinja/undefined.js';
import { Dict } from '../../../semantics/values/dict.js';
import type { Value } from '../../../semantics/values/object.js';
import { isComputed, textOf, Unknown, Unseen } from '../../../semantics/values/types.js';
import type { RenderContext } from '../../context/render-context.js';
import type { Job, Text } from '../../context/renderer.js';
import { SaltEnvironment } from '../../renderers/jinja/environment.js';

export const UNKNOWN = new Unseen('a forced run');

/** All that tells one minion from another. So a forced run reads no secret, and calls no function. */
const OF_THE_MINION = ['salt', 'grains', 'pillar', 'opts'];

/** A variable that nothing had set where it was read. */
export interface Unbound {
  readonly name: string;
  readonly place: Place;
  /** Whether every minion gets there. */
  readonly isCertain: boolean;
}

/** One forced run of a job's file. It depends only on that file and on those that it loads. */
export class ForcedEnvironment extends SaltEnvironment {
  declare tracer: ForcedTracer;
  readonly steering: Steering;
  readonly unbound: Unbound[] = [];
  /** The imports and includes that named no file. */
  readonly missed: { name: string; fault: Fault; isCertain: boolean }[] = [];
  /** The files that it imported or included, each with whether it has macros. */
  readonly files = new Map<string, boolean>();
  private readonly underWay = new Set<string>();

  constructor(context: RenderContext, job: Job, plan: Plan, overrules: boolean) {
    const variables = job.variables.copy().update(Dict.from(OF_THE_MINION.map((name) => [name, UNKNOWN])));
    super(context, { ...job, variables });
    this.steering = new Steering(plan, UNKNOWN, overrules);
    this.tracer = new ForcedTracer(this, this.steering, UNKNOWN);
  }

  /** The file's output. Fails with a Fault only if it does not compile, or passes a limit. */
  output(): Text {
    return { text: this.render(), map: this.tracer.maps.last };
  }

  /** What `macro` writes for unknown arguments. Nothing if it fails. */
  outputOf(macro: Macro): Text | undefined {
    const args = macro.signature.arguments.map(() => UNKNOWN);
    const kwargs = macro.signature.caller ? Dict.single('caller', UNKNOWN) : undefined;
    const text = textOf(this.run(() => this.tracer.call(0, macro, args, kwargs)));
    return text === undefined ? undefined : { text, map: this.tracer.maps.mapOf(text) };
  }

  override undefined(hint: Message): Undefined {
    return new Undefined(false, { hint });
  }

  override import(at: number, name: string, visible: Variables | undefined, via: string): TemplateModule;
  override import(
    at: number,
    name: Value,
    visible: Variables | undefined,
    via: string,
  ): TemplateModule | Unknown;
  override import(
    at: number,
    name: Value,
    visible: Variables | undefined,
    via: string,
  ): TemplateModule | Unknown {
    return (
      this.loaded(at, name, hasMacros, () =>
        this.steering.aside(() => super.import(at, name, visible, via)),
      ) ?? UNKNOWN
    );
  }

  override importNames(
    at: number,
    name: Value,
    visible: Variables | undefined,
    names: readonly string[],
  ): Value[] {
    return (
      this.loaded(at, name, hasMacros, () =>
        this.steering.aside(() => super.importNames(at, name, visible, names)),
      ) ?? names.map(() => UNKNOWN)
    );
  }

  override include(at: number, names: Value, visible: Variables | undefined, ignoreMissing: boolean): string {
    const [first = null] = Array.isArray(names) ? names : [names];
    const isOptional = ignoreMissing || Array.isArray(names);
    const include = (): string => super.include(at, first, visible, false);
    return this.loaded(at, first, () => true, include, isOptional) ?? Unknown.text;
  }

  protected override fallback(name: string): Value | undefined {
    const value = super.fallback(name);
    const place = value === undefined ? this.place() : undefined;
    if (place) this.unbound.push({ name, place, isCertain: !this.steering.hasSteered });
    return value ?? UNKNOWN;
  }

  /** What `load` gives, if `name` is known, and names a file that `isWorthRunning` and is not running already. */
  private loaded<T>(
    at: number,
    given: Value,
    isWorthRunning: (template: Template) => boolean,
    load: () => T,
    isOptional = false,
  ): T | undefined {
    const name = textOf(given);
    if (name === undefined || isComputed(name, UNKNOWN) || this.underWay.has(name)) return undefined;
    this.moveTo(at);
    const { frame } = this;
    this.underWay.add(name);
    const attempt = (): T | undefined => {
      const template = this.require(name);
      // The checkout may say that the file lives elsewhere.
      if (template instanceof Unknown) return undefined;
      this.files.set(template.file, hasMacros(template));
      return isWorthRunning(template) ? load() : undefined;
    };
    const result = orElse(attempt, (fault) => {
      this.frame = frame;
      fault.place ??= this.place();
      if (!isOptional) this.missed.push({ name, fault, isCertain: !this.steering.hasSteered });
      return undefined;
    });
    this.underWay.delete(name);
    return result;
  }
}

/** A map without macros gives only data, which the pillar may change anyway. Running it would be most of the cost. */
function hasMacros({ program }: Template): boolean {
  return program.arms.some(({ kind }) => kind === 'macro');
}
