/**
 * The way into the Salt layer. A render is a synchronous, pure function of a Site and a request:
 * a Session holds the request's state, an Operation does a route's work, and `perform` shapes the reply.
 */

import { Fault, limitIfOverflow } from '../../base/fault.js';
import { withLimits } from '../../base/limits.js';
import type { Dict } from '../../python/values/dict.js';
import type { Mode } from '../context/render-context.js';
import type { Site } from '../files/site.js';
import { type Operation, Session } from '../session/session.js';
import { check } from './check.js';
import { context } from './context.js';
import { map } from './map.js';
import { pillar } from './pillar.js';
import { findingOf, problemOf, statusOf } from './problem.js';
import { render } from './render.js';
import { states } from './states.js';
import { top } from './top.js';

const OPERATIONS = { render, map, context, states, top, pillar, check };

export type Route = keyof typeof OPERATIONS;

export interface Outcome {
  readonly status: number;
  /** The whole reply, or the problem with its pillar values masked. */
  readonly body: Dict;
  /** Whether the same request would always give this. */
  readonly cacheable: boolean;
}

/** `readRequest` must give a fresh copy of a request that fits the route's schema. Only a bug of ours throws. */
export function perform(route: Route | Operation, readRequest: () => Dict, site: Site): Outcome {
  const operation = typeof route === 'function' ? route : OPERATIONS[route];
  const attempt = (traced: boolean): Outcome => {
    let session: Session | undefined;
    try {
      const request = readRequest();
      session = new Session(site, readRequest, modeOf(route, request, traced), request);
      return {
        status: 200,
        body: replyOf(operation(session), session),
        cacheable: session.journal.repeatable,
      };
    } catch (error) {
      const fault = limitIfOverflow(error);
      if (!(fault instanceof Fault)) throw fault;
      const status = statusOf(fault.code);
      // Tracing is paid for only by a request that fails: its second run finds the places.
      if (status === 422 && fault.code !== 'limit' && session?.mode === 'plain') return attempt(true);
      const cacheable = fault.code !== 'limit' && (session?.journal.repeatable ?? true);
      return { status, body: withLimits(site.limits, () => problemOf(fault, session?.mask)), cacheable };
    }
  };
  return withLimits(site.limits, () => attempt(false));
}

function modeOf(route: Route | Operation, request: Dict, traced: boolean): Mode {
  if (route === 'check') return 'check';
  if (route === 'map' && request.get('explain') === true) return 'explain';
  return traced || route === 'context' ? 'traced' : 'plain';
}

function replyOf(fields: Dict, session: Session): Dict {
  const warnings = session.journal.warnings.map((warning) => findingOf(warning, session.mask));
  return fields
    .set('warnings', warnings)
    .set('logs', session.journal.logs)
    .set('revision', session.site.snapshot.revision);
}
