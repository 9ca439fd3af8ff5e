import { randomBytes } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import type { FastifyInstance } from 'fastify';
import type { CacheUse } from '../service/result-cache.js';
import type { Metrics } from './metrics.js';

declare module 'fastify' {
  interface FastifyReply {
    problemCode: string | undefined;
    cacheUse: CacheUse | undefined;
  }
}

const PROBES = new Set(['/healthz', '/readyz', '/metrics']);
const ID_PREFIX = randomBytes(4).toString('hex');
let count = 0;

/** The caller's `X-Request-Id` if it is plain, else one of ours. */
export function requestId({ headers }: IncomingMessage): string {
  const given = headers['x-request-id'];
  return typeof given === 'string' && /^[\w.:-]{1,100}$/.test(given) ? given : `${ID_PREFIX}-${++count}`;
}

/** One log line and one latency sample for each reply. They name the route, and never hold what a caller wrote. */
export function observe(app: FastifyInstance, { latency }: Metrics): void {
  app.decorateReply('problemCode', undefined);
  app.decorateReply('cacheUse', undefined);
  app.addHook('onRequest', (request, reply, done) => {
    reply.header('x-request-id', request.id);
    done();
  });
  app.addHook('onResponse', (request, reply, done) => {
    const route = request.routeOptions.url ?? 'unknown';
    const { statusCode: status, elapsedTime, problemCode: code, cacheUse: cache } = reply;
    latency.observe({ route, status }, elapsedTime / 1000);
    const ms = Math.round(elapsedTime * 100) / 100;
    const line = { reqId: request.id, route, status, code, cache, caller: request.caller?.name, ms };
    app.log[status === 200 && PROBES.has(route) ? 'debug' : 'info'](line, 'request');
    done();
  });
}
