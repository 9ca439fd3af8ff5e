import { createContext, Script } from 'node:vm';
import { Fault } from '../base/fault.js';
import type { Limits } from '../base/limits.js';

/** Milliseconds. Lets a render that can notice its own deadline do so, which gives the error a place. */
const GRACE = 1000;
const LONGEST_TIMEOUT = 2 ** 31 - 1;

const context = createContext({});
const call = new Script('work()');

/**
 * Stops what cannot stop itself, such as a backtracking regex, as the server's watchdog does. `work` may
 * use the time of `renders` renders. The engine is left in mid-step, so the `limit` Fault must end the command.
 */
export function withDeadline<T>({ time }: Limits, renders: number, work: () => T): T {
  context.work = work;
  try {
    return call.runInContext(context, { timeout: Math.min(time * renders + GRACE, LONGEST_TIMEOUT) });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    throw new Fault('limit', `a render takes too long (the limit "time" is ${time})`);
  }
}
