import { randomBytes } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import type { FastifyInstance } from 'fastify';
import type { CacheUse } from '../service/result-cache.js';
import { whenOver } from './exchange.js';
import type { Metrics } from './metrics.js';

declare module 'fastify' {
  interface FastifyInstance {
    readonly traffic: { underWay: number };
  }
  interface FastifyReply {
    problemCode: string | undefined;
    cacheUse: CacheUse | undefined;
  }
}

const PROBES = new Set(['/healthz', '/readyz', '/metrics']);
/** The status that nginx logs for a caller who left before the end of the reply. */
const CALLER_LEFT = 499;
const ID_PREFIX = randomBytes(4).toString('hex');
let count = 0;

/** The caller's `X-Request-Id` if it is plain, else one of ours. */
export function requestId({ headers }: IncomingMessage): string {
  const given = headers['x-request-id'];
  return typeof given === 'string' && /^[\w.:-]{1,100}$/.test(given) ? given : `${ID_PREFIX}-${++count}`;
}

/** One log line and one latency sample for each request. They name the route, and never hold what a caller wrote. */
export function observe(app: FastifyInstance, { latency }: Metrics): void {
  app.decorateReply('problemCode', undefined);
  app.decorateReply('cacheUse', undefined);
  const traffic = { underWay: 0 };
  app.decorate('traffic', traffic);
  app.addHook('onRequest', (request, reply, done) => {
    const began = performance.now();
    traffic.underWay++;
    reply.header('x-request-id', request.id);
    whenOver(reply, () => {
      traffic.underWay--;
      const route = request.routeOptions.url ?? 'unknown';
      const isWhole = reply.raw.writableFinished;
      const [status, code] = isWhole ? [reply.statusCode, reply.problemCode] : [CALLER_LEFT, 'abandoned'];
      const elapsed = performance.now() - began;
      latency.observe({ route, status }, elapsed / 1000);
      const ms = Math.round(elapsed * 100) / 100;
      const line = {
        reqId: request.id,
        route,
        status,
        code,
        cache: reply.cacheUse,
        caller: request.caller?.name,
        ms,
      };
      app.log[status === 200 && PROBES.has(route) ? 'debug' : 'info'](line, 'request');
    });
    done();
  });
}
