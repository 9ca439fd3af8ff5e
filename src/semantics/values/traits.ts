import type { Value } from './object.js';
import type { Unknown } from './types.js';

/**
 * Finds the unknown value inside `a` or `b` that could change an operation's result. Gives nothing if the
 * known parts decide it. `latest` stands in for an unknown value that has been printed into text.
 */
export type Doubt = (a: Value, b: Value, latest: Unknown) => Unknown | undefined;

/** What a builtin declares about unknown values and origins. Only a traced render reads it. */
export interface Traits {
  /**
   * The arguments that must be known. If one of them is not, the builtin does not run and its result is unknown.
   * Without this, a filter, a test or a method of text needs `all`. An execution function needs the `first`,
   * and any other method needs `none`, since it only stores what it is given.
   */
  readonly needs?: 'all' | 'first' | 'none';
  /** Checks the subject and the argument after it for an unknown value further inside. */
  readonly doubt?: Doubt;
  /** For use in place of `doubt` where more arguments follow those two. */
  readonly doubtWithMore?: Doubt;
  /**
   * Its result can be trusted even for text that an unknown value was printed into. Either the result is the
   * same for every text, as with `is string`, or it still shows where the unknown value stood.
   */
  readonly takesComputedText?: true;
  /** It is called to change its subject, so skipping it needs a warning: nobody looks at its result. */
  readonly changesSubject?: true;
  /** It looks up its second argument in its subject, a dict. A `key` also passes on the entry's origin. */
  readonly looksUp?: 'key' | 'path';
}
