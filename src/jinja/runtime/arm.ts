import type { Extent } from '../../base/lines.js';

/**
 * `file` is all of a template, and `if` an `elif` too. `else` belongs to an `if` or to a loop, and `rest` is what
 * follows a `break` or `continue` in a loop's body. `macro` is also the body of a `call` block.
 */
export type ArmKind = 'file' | 'if' | 'else' | 'loop' | 'rest' | 'macro';

/** A part of a template that a render may or may not enter. Code names it by its index in `Program.arms`. */
export interface Arm extends Extent {
  readonly kind: ArmKind;
  /** The arm that it stands in. The file has none. */
  readonly parent?: number;
  /** The `if`, `elif` or loop that must be passed over to get here. */
  readonly previous?: number;
  /** The offset of its condition, or else of its body. */
  readonly at: number;
  /** As written: the test of an `if`, the items of a loop or the name of a macro. Empty for the others. */
  readonly condition: string;
  /** The same for all tests that ask one thing, as `a == b`, `a != b` and `not a==b` do. */
  readonly question?: string;
  /** Whether the test holds when the answer to its question is no. */
  readonly negated?: boolean;
  /** The verdict of a test that is a constant, as in `{% if false %}`. */
  readonly constant?: boolean;
}
