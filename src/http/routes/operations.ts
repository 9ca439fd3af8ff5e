import type { FastifyInstance } from 'fastify';
import { Type } from 'typebox';
import { Fault } from '../../base/fault.js';
import type { Service } from '../../service/service.js';
import type { Metrics } from '../metrics.js';
import { documented } from '../openapi.js';
import { ROOTS_REPLY, record } from '../reply-schemas.js';

const tag = 'Operations';
const PROBE_REPLY = { 'application/json': record({ status: Type.Literal('ok') }) };
const ROOTS = { tag, scope: 'admin', replies: { 'application/json': ROOTS_REPLY } } as const;

export function operationsRoutes(app: FastifyInstance, { roots }: Service, { registry }: Metrics): void {
  const mounts = (): object => {
    const status = roots.status();
    return { data: status.mounts, revision: status.revision };
  };

  app.get(
    '/roots',
    documented({ ...ROOTS, summary: 'List the mounts, with their revisions and problems' }),
    mounts,
  );

  app.register(async (webhook) => {
    // A git host's webhook sends a body of its own, of any type.
    webhook.removeAllContentTypeParsers();
    webhook.addContentTypeParser('*', { parseAs: 'buffer' }, (_request, _body, done) => done(null));
    const description = 'Answers once the new revision serves. A remote that is down shows as its `error`.';
    webhook.post(
      '/roots/refresh',
      documented({ ...ROOTS, summary: 'Read every root again', description }),
      async () => {
        await roots.refresh();
        return mounts();
      },
    );
  });

  app.get('/healthz', documented({ tag, summary: 'Say that the server runs', replies: PROBE_REPLY }), () => ({
    status: 'ok',
  }));

  app.get('/readyz', documented({ tag, summary: 'Say whether it can render', replies: PROBE_REPLY }), () => {
    if (!roots.status().ready)
      throw new Fault('overloaded', 'a git remote has not been read yet; see /roots');
    return { status: 'ok' };
  });

  const replies = { 'text/plain': Type.String({ description: "Prometheus's text format." }) };
  app.get(
    '/metrics',
    documented({ tag, summary: 'Give metrics for Prometheus', scope: 'admin', replies }),
    (_request, reply) => {
      reply.type(registry.contentType);
      return registry.metrics();
    },
  );
}
