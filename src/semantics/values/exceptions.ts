/** Python's exceptions, as Faults that carry the name of their class. */

import { Fault } from '../../base/fault.js';
import type { Message } from '../../base/message.js';

/** A Python exception, such as `pyError('KeyError', "'a'")`. */
export function pyError(exception: string, detail: Message): Fault {
  return new Fault('runtime', detail, { exception });
}

export function typeError(detail: Message): Fault {
  return pyError('TypeError', detail);
}

export function valueError(detail: Message): Fault {
  return pyError('ValueError', detail);
}

/** Whether `except A, B:` would catch `error`. With no names, any Python exception but never a refusal. */
export function isPyError(error: unknown, ...exceptions: string[]): error is Fault {
  if (!(error instanceof Fault) || error.exception === undefined) return false;
  return exceptions.length === 0 || exceptions.includes(error.exception);
}

/** The result of `work`, or `undefined` if it raises one of these Python exceptions (with none named, any). */
export function attempt<T>(work: () => T, ...exceptions: string[]): T | undefined {
  try {
    return work();
  } catch (error) {
    if (isPyError(error, ...exceptions)) return undefined;
    throw error;
  }
}
