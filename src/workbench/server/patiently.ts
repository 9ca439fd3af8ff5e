/** Requests whose templates make calls that only the minion can answer. */
import type { Call, MinionRequest } from '../../client/index.js';
import { problemOf } from './connection.js';
import { entriesOf, inline } from './exact.js';

export interface Asking {
  /** The calls to ask the user about. */
  readonly needs?: readonly Call[];
}

/**
 * Gives what `request` gives, which has `<computed>` for a call with no answer. Only a failure names such a call, so
 * it is first sent in a form that fails there. The reply, or else the problem, gets those `needs`.
 */
export async function patiently<Q extends MinionRequest, R>(
  request: Q,
  send: (request: Q) => Promise<R>,
): Promise<R & Asking> {
  try {
    return (await send({ ...request, on_unanswered: 'fail' })) as R & Asking;
  } catch (error) {
    const needs = problemOf(error)?.needs;
    if (!needs) throw error;
    return send(request).then(
      (reply) => ({ ...reply, needs }),
      (later) => {
        const problem = problemOf(later);
        if (problem) problem.needs ??= needs;
        throw later;
      },
    );
  }
}

export function labelOf({ fun, args, kwargs }: Call): string {
  const named = entriesOf(kwargs).map(([name, value]) => `${name}=${inline(value)}`);
  return `${fun}(${[...args.map(inline), ...named].join(', ')})`;
}
