/** What a real minion has and did not send: the request fields `withheld_opts` and `overridden`. */

import { Fault } from '../../base/fault.js';
import { say } from '../../base/message.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import type { Journal } from '../context/journal.js';
import type { FunctionProvider } from '../context/render-context.js';
import { splitName } from '../releases/tables.js';

/** Options of which some have another value on the minion. A template that asks for one of those fails. */
class OptsWithGaps extends Dict {
  constructor(
    private readonly withheld: ReadonlySet<Value>,
    private readonly journal: Journal,
  ) {
    super();
  }

  override get(key: Value): Value | undefined {
    // The read comes first, so that the file cache knows what a refusal rests on.
    const value = super.get(key);
    if (!this.withheld.has(key) || !this.journal.running) return value;
    const detail = say`the template reads the option ${key as string}, which is not in saltern.send_opts, so its value was withheld`;
    throw new Fault('unsupported', detail);
  }

  override has(key: Value): boolean {
    return super.has(key) || this.withheld.has(key);
  }

  /** The pillar's templates get a copy. */
  override copy(convert?: (value: Value, key: Value) => Value): Dict {
    return withholding(super.copy(convert), this.withheld, this.journal);
  }

  /** No result that was made with the option's value may serve a request that withholds it. */
  protected override observed(key: Value): Value | undefined {
    const value = super.get(key);
    return this.withheld.has(key) ? ['withheld', value ?? null] : value;
  }
}

export function withholding(opts: Dict, names: Iterable<Value>, journal: Journal): Dict {
  const withheld = new Set(names);
  return withheld.size === 0 ? opts : new OptsWithGaps(withheld, journal).update(opts);
}

/** `provider` less these functions and whole modules, whose calls then need an answer. */
export function without(provider: FunctionProvider, overridden: readonly Value[]): FunctionProvider {
  if (overridden.length === 0) return provider;
  const names = new Set(overridden);
  return {
    pure: provider.pure,
    find: (name) => (names.has(name) || names.has(splitName(name)[0]) ? undefined : provider.find(name)),
  };
}
