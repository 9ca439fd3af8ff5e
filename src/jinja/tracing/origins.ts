import type { Origin } from '../../base/origin.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import type { Context } from '../runtime/context.js';
import type { Environment } from '../runtime/environment.js';
import type { TraceListener } from './listener.js';

export interface Sourced {
  readonly value: Value;
  readonly origin: Origin;
}

/** Gives each dict entry and variable that a template sets the origin of its value. */
export class Origins {
  /** The latest lookup that had an origin. An entry that is set to that very value gets the same origin. */
  found: Sourced | undefined;

  constructor(
    private readonly environment: Environment,
    private readonly listener: TraceListener,
  ) {}

  /** Looking `key` up in `object` gave `value`. */
  lookedUp(object: Value, key: Value, value: Value): void {
    if (!(object instanceof Dict) || typeof key === 'object') return;
    this.listener.lookedUp(object, key);
    const origin = object.originOf(key);
    if (origin) this.found = { value, origin };
  }

  forget(): void {
    this.found = undefined;
  }

  /** The compiler calls `forget()` just before it works out `value`, so that `found` can only be this value's. */
  sourced(at: number, _forgotten: undefined, value: Value): Sourced {
    const place = this.environment.placeAt(at);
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
