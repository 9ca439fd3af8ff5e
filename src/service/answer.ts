import type { Site } from '../salt/files/site.js';
import { perform } from '../salt/operations/perform.js';
import { OPERATIONS, type Route } from '../salt/operations/registry.js';
import type { Dict } from '../semantics/values/dict.js';
import { statusOf } from './reply.js';

export interface Answered {
  readonly status: number;
  /** The whole reply, or the problem with its pillar values masked. */
  readonly body: Dict;
  /** Whether the same request would always give this. */
  readonly cacheable: boolean;
}

/** Performs a route's operation, and words the outcome as a reply. The request must have passed `checkRequest`. */
export function answer(route: Route, readRequest: () => Dict, site: Site): Answered {
  const outcome = perform(OPERATIONS[route], readRequest, site);
  const { cacheable } = outcome;
  if (outcome.fault) return { status: statusOf(outcome.problem), body: outcome.problem, cacheable };
  const { value, warnings, logs } = outcome;
  const body = value.set('warnings', warnings).set('logs', logs).set('revision', site.snapshot.revision);
  return { status: 200, body, cacheable };
}
