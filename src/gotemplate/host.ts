import type { Dict } from '../semantics/values/dict.js';
import type { Value } from '../semantics/values/object.js';
import type { Unknown } from '../semantics/values/types.js';

/** What a render needs from outside, and what it tells. Each `offset` is a position in the template. */
export interface Host {
  /** Runs one of the further functions that `parse` was told of. */
  call?(name: string, args: Value[], offset: number): Value;
  /** The latest unknown value, if the data can hold any. Text with `<computed>` in it is taken to depend on it. */
  latestUnknown?(): Unknown | undefined;
  /** A condition or a loop depended on an unknown value, and was taken as false or empty. */
  unknownBranch?(value: Unknown, offset: number): void;
  /** The template looked `key` up in `dict`, whether or not it is there. */
  lookedUp?(dict: Dict, key: Value, offset: number): void;
  /** An action printed `<no value>`, perhaps since a map lacks a key. */
  printedNoValue?(offset: number, missing: MissingKey | undefined): void;
  /** A piece of the output. `value` is what an action printed, and the template's own text has none. */
  wrote?(text: string, offset: number, value?: Value): void;
  /** A fault is passing through this `template` action. The innermost comes first. */
  failedIn?(offset: number): void;
}

export interface MissingKey {
  readonly key: string;
  readonly dict: Dict;
}
