import { Fault } from '../base/fault.js';
import { type Limits, withLimits } from '../base/limits.js';

/** What `work` gives, or else the `limit` Fault with which `withDeadline` stopped it, so that the next minion can go on. */
export function orPastLimit<T>(limits: Limits, work: () => T): T | Fault {
  try {
    // A stopped render runs no `finally`, so this puts the meter back in its place.
    return withLimits({ ...limits, steps: Infinity, time: Infinity }, work);
  } catch (error) {
    if (error instanceof Fault && error.code === 'limit') return error;
    throw error;
  }
}
