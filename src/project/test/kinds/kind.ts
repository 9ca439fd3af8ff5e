import type { Place } from '../../../base/fault.js';
import type { Fields, Input } from '../../../salt/operations/schema.js';
import { only, readerOf, type Schema } from '../../../salt/operations/schema.js';
import type { Dict } from '../../../semantics/values/dict.js';
import type { Subject } from '../subject.js';

/** One way in which an expectation does not hold. Whatever it takes from a render must have passed `subject.shown`. */
export interface Mismatch {
  readonly detail: string;
  /** The key of the expectation that it is about. */
  readonly key?: string;
  readonly expected?: string;
  readonly got?: string;
  /** What made the value. */
  readonly place?: Place;
  /** Whether it holds here, but may not on the minion. One such is shown for an expectation. */
  readonly isDoubt?: boolean;
}

/** What is wrong with an expectation as it is written. */
export interface Flaw {
  readonly key?: string;
  readonly detail: string;
}

interface Definition<F> {
  /** The key by which a test file names it. */
  readonly name: string;
  readonly description: string;
  /** Whether only a source of cases makes it, so that no test file can. */
  readonly isInternal?: boolean;
  /** Whether it gets a session of its own, in which no state has been rendered. */
  readonly isAlone?: boolean;
  /** Whether it reads neither `high` nor `requisites` of the run, which may then be a stencil's. */
  readonly takesStencil?: boolean;
  /** For what the schema cannot say. */
  flaw?(input: F): Flaw | undefined;
  /** Empty if it holds. A Fault fails the expectation, and is shown masked. */
  judge(subject: Subject, input: F): Mismatch[];
}

export interface Kind extends Definition<Dict> {
  readonly schema: Schema;
}

export function kind<F extends Fields>(fields: F, definition: Definition<NoInfer<Input<F>>>): Kind {
  const read = readerOf(fields);
  return {
    ...definition,
    schema: only(fields, definition.description),
    flaw: (given) => definition.flaw?.(read(given)),
    judge: (subject, given) => definition.judge(subject, read(given)),
  };
}
