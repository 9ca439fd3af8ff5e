import type { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import type { Unknown, Unseen } from '../../semantics/values/types.js';

/** What a traced render tells its host. */
export interface TraceListener {
  /** The latest unknown value, once a call has given one. */
  readonly unknown: Unknown | undefined;
  /** A condition or a loop depended on an unknown value. */
  unknownBranch(value: Unknown): void;
  /** A template looked `key` up in `dict`, whether or not it is there. */
  lookedUp(dict: Dict, key: Value): void;
  /** An unknown value, if the real `dict` may have the `key` that ours lacks. A lookup with no default `isRequired`. */
  lacking(dict: Dict, key: Value, isRequired: boolean): Unseen | undefined;
  /** A template called `dict.get` with these arguments. */
  got(dict: Dict, args: readonly Value[]): void;
  /** A call or filter may have made or changed these values. */
  touched(values: readonly Value[]): void;
}
