/** What passes between the server and a render process. */
import { Fault, type FaultCode } from '../../python/fault.js';

/** The watchdog ends its process with a signal that says why. V8 aborts when its heap is full. */
export const OUT_OF_TIME = 'SIGALRM';
export const OUT_OF_MEMORY = 'SIGUSR2';

export type Result<T> =
  | { readonly output: T }
  | { readonly code: FaultCode; readonly detail: string; readonly suggestions: string[] }
  | { readonly bug: Error };

export function attempt<T>(work: () => T): Result<T> {
  try {
    return { output: work() };
  } catch (error) {
    if (error instanceof Fault)
      return { code: error.code, detail: error.message, suggestions: error.suggestions };
    return { bug: error as Error };
  }
}

export function unwrap<T>(result: Result<T>): T {
  if ('output' in result) return result.output;
  throw 'bug' in result
    ? result.bug
    : new Fault(result.code, result.detail, { suggestions: result.suggestions });
}
