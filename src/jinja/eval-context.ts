/**
 * Jinja 3.1 in its sandbox, on Python's values. It knows nothing of Salt, which comes in as a Dialect.
 *
 *   syntax/     text -> nodes
 *   compiler/   nodes -> a Program, which holds no request's data and is shared by all
 *   runtime/    an Environment runs programs, and holds all that one render changes
 *   tracing/    what a traced program adds: source maps, origins and unknown values
 *   filters/, tests.ts, globals.ts   the built-ins, which see a render only through an EvalContext
 */

import type { Message } from '../base/message.js';
import type { Random } from '../semantics/library/random.js';
import type { Dict } from '../semantics/values/dict.js';
import type { Value } from '../semantics/values/object.js';
import type { Undefined } from './undefined.js';

/** What a filter, test or global may ask of the render that calls it. */
export interface EvalContext {
  readonly autoescape: boolean;
  readonly newlineSequence: string;
  /** An undefined value of the environment's kind, which fails with `hint`. */
  undefined(hint: Message): Undefined;
  /** `object.name` and `object[key]`, with the sandbox's rules. Both give Undefined for what is missing. */
  getattr(object: Value, name: string): Value;
  getitem(object: Value, key: Value): Value;
  /** The Undefined for an attribute that `object` lacks. */
  missing(object: Value, name: Value): Undefined;
  hasFilter(name: Value): boolean;
  hasTest(name: Value): boolean;
  callFilter(name: Value, value: Value, args: readonly Value[], kwargs?: Dict): Value;
  callTest(name: Value, value: Value, args: readonly Value[], kwargs?: Dict): Value;
  /** The request's generator. Using it without a `seed` keeps the result out of the cache. */
  random(): Random;
}
