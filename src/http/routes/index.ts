import type { FastifyInstance, FastifyRequest } from 'fastify';
import { checkShape } from '../../config/shape.js';
import { fromPlain } from '../../semantics/values/plain.js';
import { documented } from '../openapi.js';
import { readBody } from '../webhook.js';
import { BATCH } from './batch.js';
import { DIFF } from './diff.js';
import { EDITOR_ROUTES } from './editor.js';
import { FILE_ROUTES } from './files.js';
import { MINIONS } from './minions.js';
import { OPERATIONS_ROUTES } from './operations.js';
import { PROJECT_CHECK } from './project.js';
import { REFERENCE_ROUTES } from './reference.js';
import { RENDERING_ROUTES } from './rendering.js';
import { REVIEW_ROUTES } from './review.js';
import { PROJECT_ROLES } from './roles.js';
import { type Backend, type HttpRoute, pathOf } from './route.js';
import { UPGRADE } from './upgrade.js';

/** Every route of the service. Those that render for one minion come from salt/operations/registry.ts. */
export const HTTP_ROUTES: readonly HttpRoute[] = [
  ...RENDERING_ROUTES,
  BATCH,
  PROJECT_CHECK,
  ...REVIEW_ROUTES,
  DIFF,
  UPGRADE,
  MINIONS,
  ...REFERENCE_ROUTES,
  ...FILE_ROUTES,
  PROJECT_ROLES,
  ...EDITOR_ROUTES,
  ...OPERATIONS_ROUTES,
];

export function addRoutes(app: FastifyInstance, backend: Backend): void {
  for (const route of HTTP_ROUTES) {
    const schema = documented(app, route);
    app.register(async (own) => {
      if (route.method === 'POST' && !route.body) dropBodies(own);
      own.route({
        method: route.method,
        url: pathOf(route),
        schema,
        config: { scope: route.scope, webhook: route.webhook },
        bodyLimit: route.bodyLimit && backend.service.config.settings[route.bodyLimit],
        handler: (request, reply) => {
          if (route.query) checkShape(route.query, fromPlain(request.query));
          return route.handle(backend, request, reply);
        },
      });
    });
  }
}

/** A git host's webhook sends a body of its own, of any type. */
function dropBodies(app: FastifyInstance): void {
  app.removeAllContentTypeParsers();
  app.addContentTypeParser('*', (request: FastifyRequest) => readBody(request));
}
