import { Dict } from '../../semantics/values/dict.js';
import { isPyError } from '../../semantics/values/exceptions.js';
import type { Value } from '../../semantics/values/object.js';
import { SetLike } from '../../semantics/values/set.js';
import type { Doubt, Traits } from '../../semantics/values/traits.js';
import type { Unseen } from '../../semantics/values/types.js';
import { isComputed, itemsOf, Unknown } from '../../semantics/values/types.js';
import { DictValues } from '../../semantics/values/views.js';
import type { Environment } from '../runtime/environment.js';
import type { TraceListener } from './listener.js';

/** Decides which results are unknown because their inputs are. */
export class Unknowns {
  constructor(
    private readonly environment: Environment,
    private readonly listener: TraceListener,
  ) {}

  /** The unknown value that keeps an operation from running: one of `needed`, or one that `doubt` finds inside `a` or `b`. */
  obstacle(needed: readonly Value[], doubt?: Doubt, a: Value = null, b: Value = null): Unknown | undefined {
    const { unknown } = this.listener;
    return needed.find((value) => value instanceof Unknown) ?? (unknown && doubt?.(a, b, unknown));
  }

  /**
   * The text of a macro or a block may have an unknown value printed into it. A result made from such text
   * is kept if it still shows the gap, as after `indent`. Otherwise it is unknown, as after `length`.
   */
  derived(inputs: readonly Value[], result: Value): Value {
    const { unknown } = this.listener;
    if (!unknown) return result;
    const showsGap = result instanceof Dict || Array.isArray(result) || isComputed(result, unknown);
    return showsGap || !inputs.some((input) => isComputed(input, unknown)) ? this.revived(result) : unknown;
  }

  /** What stands for `key`, which `dict` lacks, if the real dict may have it. */
  absent(dict: Dict, key: Value, isRequired = false): Unseen | undefined {
    return dict.unseen ?? this.listener.lacking(dict, key, isRequired);
  }

  /** The result of a method of a dict, which may have more keys than we know. */
  ofDict(dict: Dict, { looksUp }: Traits, [key, fallback]: readonly Value[], result: Value): Value {
    if (dict.unseen && (result instanceof SetLike || result instanceof DictValues))
      this.listener.unknownBranch(dict.unseen);
    const isLookup = looksUp && key !== undefined && (dict.unseen || result === (fallback ?? null));
    const unseen = isLookup && !dict.has(key) ? this.absent(dict, key) : undefined;
    if (!unseen) return this.revived(result);
    if (!(fallback instanceof Dict)) return unseen;
    return Object.assign(fallback.copy(), { unseen });
  }

  /** An unknown value that was turned into text and loaded back as YAML or JSON is unknown again. */
  revived(value: Value): Value {
    return value === Unknown.text ? (this.listener.unknown ?? value) : value;
  }

  /** Runs `work`. If that rejects arguments with an unknown value in them, the real value might have done, so the result is unknown. */
  excusing(args: Value[], kwargs: Dict | undefined, work: () => Value): Value {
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
}

/** The arguments that a builtin must know. */
export function neededOf(
  needs: NonNullable<Traits['needs']>,
  args: readonly Value[],
  kwargs?: Dict,
): Value[] {
  if (needs === 'all') return [...args, ...(kwargs?.values() ?? [])];
  return args.slice(0, needs === 'first' ? 1 : 0);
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
