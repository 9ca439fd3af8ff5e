import { Fault } from '../base/fault.js';
import { withLimits } from '../base/limits.js';
import type { SnapshotRef } from '../roots/manifest.js';
import type { Site } from '../salt/files/site.js';
import type { Route } from '../salt/operations/registry.js';
import type { Dict } from '../semantics/values/dict.js';
import { answer } from './answer.js';
import type { Host } from './host.js';
import { type Form, problemReply, type Reply, replyOf } from './reply.js';
import { type Body, checkRequest, parseBody, type Want, wantOf } from './request.js';

/** One rendering request. All of it goes into the cache key. */
export interface Call extends Body {
  readonly route: Route;
  readonly form: Form;
  readonly mayReadPillar: boolean;
}

export interface Rendered extends Reply {
  /** Who else may have it: later callers, those who asked while it was made, or nobody. */
  readonly reuse: 'store' | 'share' | 'never';
}

interface RenderInput {
  readonly call: Call;
  readonly ref: SnapshotRef;
  /** Whether `ref` was chosen for this request's `Want`, and is not just the latest snapshot. */
  readonly chosen: boolean;
}

/** The server does not parse bodies, so it sends the latest snapshot. If that will not do, it gets a `Want` back. */
export function render({ call, ref, chosen }: RenderInput, host: Host): Rendered | Want {
  try {
    const request = parseBody(call, host);
    checkRequest(call.route, request);
    const site = host.site(ref, call.mayReadPillar);
    const want = wantOf(request);
    if (!chosen && !serves(site, want)) return want;
    const bypass = request.get('cache') === false;
    const unread = [request];
    const { status, body, cacheable } = answer(
      call.route,
      () => unread.pop() ?? (parseBody(call, host) as Dict),
      site,
    );
    const reply = withLimits(host.limits, () => replyOf(status, body, call.form));
    if (bypass) return rendered(reply, 'never');
    return rendered(reply, reply.code === 'limit' ? 'share' : cacheable ? 'store' : 'never');
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    return rendered(problemReply(error), 'share');
  }
}

function rendered({ status, type, bytes, code }: Reply, reuse: Rendered['reuse']): Rendered {
  return { status, type, bytes, code, reuse };
}

function serves({ snapshot }: Site, { revision = snapshot.revision, saltenvs }: Want): boolean {
  return (
    revision === snapshot.revision && saltenvs.every((name) => snapshot.fileRoots.names().includes(name))
  );
}
