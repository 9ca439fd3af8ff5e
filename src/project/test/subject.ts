import type { Finding } from '../../salt/analysis/check/findings.js';
import type { CheckedTree } from '../../salt/analysis/check/tree.js';
import type { Session } from '../../salt/session/session.js';
import type { Parts } from './case.js';
import { Shown } from './shown.js';

/** What an expectation is judged on. */
export class Subject {
  /** Hides what a failure may not show. */
  readonly shown: Shown;
  /** The errors that some expectation has asked for, and which so fail no test. */
  readonly expected = new Set<Finding>();
  snapshot: Parts | undefined;
  /** An expectation on the states sets it to say why it cannot be judged. */
  skip: string | undefined;

  constructor(
    readonly session: Session,
    private readonly inspected?: CheckedTree,
  ) {
    this.shown = new Shown(session, session.maskLevel, inspected?.visits);
  }

  /** The check of the states: its findings, chunks and files. A kind that `isAlone` has none. */
  get run(): CheckedTree {
    if (!this.inspected) throw new Error('no state was rendered');
    return this.inspected;
  }
}
