import { Fault } from '../../base/fault.js';

/** What `work` gives, or `instead` if it fails. A limit still ends the run, and so does a bug of ours. */
export function orElse<T>(work: () => T, instead: (fault: Fault) => T): T {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof Fault) || error.code === 'limit') throw error;
    return instead(error);
  }
}
