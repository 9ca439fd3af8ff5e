/** What the kinds that render no state have in common. */
import { Fault } from '../../../base/fault.js';
import { name } from '../../../salt/operations/schema.js';
import type { Subject } from '../subject.js';
import type { Mismatch } from './kind.js';

export const FAILS = name("It does not render. This is the error's code, or a part of its message.");

/** `found`, or if there is none a doubt about any branch on an unknown value. */
export function unlessDoubted(subject: Subject, found: Mismatch[]): Mismatch[] {
  const place = subject.branch();
  if (found.length > 0 || !place || subject.takesUnseen) return found;
  return [subject.doubt('it', place)];
}

/** Another fault than the one that is expected is thrown on. */
export function judgeFailure(expected: string, render: () => void): Mismatch[] {
  try {
    render();
  } catch (error) {
    const isExpected =
      error instanceof Fault && (error.code === expected || error.message.includes(expected));
    if (isExpected && error.code !== 'limit') return [];
    throw error;
  }
  return [{ key: 'fails', detail: 'it renders with no error' }];
}
