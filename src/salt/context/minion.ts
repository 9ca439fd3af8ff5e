import type { FindingCode } from '../../base/codes.js';
import type { Place } from '../../base/fault.js';
import type { Message } from '../../base/message.js';
import type { EvalContext } from '../../jinja/eval-context.js';
import type { Random } from '../../semantics/library/random.js';
import type { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import type { Unseen } from '../../semantics/values/types.js';
import type { SourceFile, Tree } from '../files/site.js';
import type { Release } from '../releases/release.js';

/** The three dicts that every template can read. */
export type Store = 'grains' | 'pillar' | 'opts';

/** A question about a minion's id, such as whether it fits a glob. */
export type IdTest = (id: string, pattern: string) => boolean;

/** What execution functions, filters and matchers see of one request. Templates may change its dicts. */
export interface Minion {
  readonly release: Release;
  readonly id: string;
  readonly grains: Dict;
  readonly pillar: Dict;
  readonly opts: Dict;
  /** Whether what we cannot know is an unknown value. If not, the render is exact, and fails there. */
  readonly takesUnknowns: boolean;
  /** The saltenv of the file being rendered. */
  readonly saltenv: string;
  /** Unlike a read of `id`, this lets all minions with the same verdict share a kept result. `test` must be a constant. */
  testId(test: IdTest, pattern: string): boolean;
  /** A saltenv's files, with the request's `files` laid over them. Never the pillar roots. */
  tree(saltenv: string): Tree | undefined;
  /** Seconds since 1970. Using it without a `now` keeps the result out of the cache. */
  now(): number;
  /** Using it without a `seed` keeps the result out of the cache. */
  random(): Random;
  /** The request's answer for a call that needs the real minion; else an Unknown, or `needs_answer`, which say `why`. */
  ask(fun: string, args: readonly Value[], kwargs?: Dict, why?: Message): Value;
  /**
   * An unknown value for a top key that `store` lacks and the real minion's may have. `isRequired` is for a
   * lookup that has no default.
   */
  lacking(store: Store, key: Value, isRequired?: boolean): Unseen | undefined;
  /** Names a file that a template imports or reads, since what the pillar takes from it may be secret. */
  loaded(file: SourceFile | undefined, by?: SourceFile): void;
  /** Adds to the reply's `logs`, at the place of the running call. */
  log(level: string, message: string): void;
  /** Adds to the reply's `warnings`, by default at the place of the running call. */
  warn(code: FindingCode, detail: Message, place?: Place): void;
  /** Notes a path for `/context`'s `reads`. */
  read(store: Store, steps: readonly Value[]): void;
}

/** What Salt's filters, tests and globals get. */
export interface SaltContext extends EvalContext {
  readonly minion: Minion;
}
