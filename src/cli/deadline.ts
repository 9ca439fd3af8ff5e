import { createContext, Script } from 'node:vm';
import { Fault } from '../base/fault.js';
import type { Site } from '../salt/files/site.js';

/** Milliseconds. Lets a render that can notice its own deadline do so, which gives the error a place. */
const GRACE = 1000;
/** Milliseconds for gpg, whose time a render does not count. This timeout cannot be put off once it runs. */
const FOR_DECRYPTION = 10 * 60_000;
const LONGEST_TIMEOUT = 2 ** 31 - 1;

const context = createContext({});
const call = new Script('work()');

/**
 * Stops what cannot stop itself, such as a backtracking regex, as the server's watchdog does. `work` may
 * use the time of `renders` renders. The engine is left in mid-step, so the `limit` Fault must end the command.
 */
export function withDeadline<T>({ limits: { time }, keyring }: Site, renders: number, work: () => T): T {
  const timeout = time * renders + GRACE + (keyring ? FOR_DECRYPTION : 0);
  context.work = work;
  try {
    return call.runInContext(context, { timeout: Math.min(timeout, LONGEST_TIMEOUT) });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    throw new Fault('limit', `a render takes too long (the limit "time" is ${time})`);
  }
}
