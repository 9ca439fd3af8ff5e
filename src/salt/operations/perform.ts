/**
 * The way into the Salt layer. A render is a synchronous, pure function of a Site and a request.
 *
 *   Session     holds the request's state
 *   Work        what to do with a session, which `perform` carries out
 *   Operation   the Work of a route, with its schemas (operation.ts); registry.ts lists them
 */

import { Fault, limitIfOverflow } from '../../base/fault.js';
import { withLimits } from '../../base/limits.js';
import type { MaskLevel } from '../../base/mask-level.js';
import type { Dict } from '../../semantics/values/dict.js';
import type { Mode } from '../context/render-context.js';
import type { Site } from '../files/site.js';
import { ReplayGivenUp } from '../renderers/jinja/replays.js';
import { Session } from '../session/session.js';
import { markUnknowns } from '../session/unknowns.js';
import { isRefusal, problemOf } from './problem.js';
import { shownWarnings } from './shown-finding.js';

export interface Work<I, O> {
  /** Takes its own fields out of the request. The session reads those that describe the minion. */
  read(request: Dict): I;
  /** Default: `plain`. A plain run that fails is run again, traced, so `run` must change nothing outside it. */
  mode?(input: I): Mode;
  /** How much its messages hide. Default: `all`. */
  maskLevel?(input: I, site: Site): MaskLevel | undefined;
  run(session: Session, input: I): O;
}

interface Success<O> {
  readonly fault?: undefined;
  readonly value: O;
  /** With their pillar values masked. */
  readonly warnings: Dict[];
  readonly logs: Dict[];
}

interface Failure {
  /** Branch on its code, but never show its message, which may hold pillar values. */
  readonly fault: Fault;
  /** The fault as it may be shown. */
  readonly problem: Dict;
}

export type Outcome<O> = (Success<O> | Failure) & {
  /** Whether the same request would always give this. */
  readonly cacheable: boolean;
};

/** `readRequest` must give a fresh copy of a request that fits its schema. Only a bug of ours throws. */
export function perform<I, O>(work: Work<I, O>, readRequest: () => Dict, site: Site): Outcome<O> {
  const read = (): Dict => markUnknowns(readRequest());
  const attempt = (again: boolean): Outcome<O> => {
    let session: Session | undefined;
    try {
      const request = read();
      const input = work.read(request);
      session = new Session(
        site,
        read,
        again ? 'again' : (work.mode?.(input) ?? 'plain'),
        request,
        undefined,
        work.maskLevel?.(input, site),
      );
      const run = (): O => work.run(session as Session, input);
      const value = site.python ? site.python.during(run) : run();
      const { journal } = session;
      const warnings = shownWarnings(session, journal.warnings);
      return { value, warnings, logs: journal.logs, cacheable: journal.repeatable };
    } catch (error) {
      if (error instanceof ReplayGivenUp) return attempt(again);
      const fault = limitIfOverflow(error);
      if (!(fault instanceof Fault)) throw fault;
      // Tracing is paid for only by a request that fails: its second run finds the places.
      if (!isRefusal(fault.code) && fault.code !== 'limit' && session?.mode === 'plain') return attempt(true);
      const cacheable = fault.code !== 'limit' && (session?.journal.repeatable ?? true);
      return { fault, problem: withLimits(site.limits, () => problemOf(fault, session?.mask)), cacheable };
    }
  };
  return withLimits(site.limits, () => attempt(false));
}
