/** The routes that render for one minion, made from their descriptors in salt/operations/. */
import { OPERATIONS, ROUTES, type Route } from '../../salt/operations/registry.js';
import { RENDER_FIELDS } from '../../salt/operations/reply-fields.js';
import { named, record } from '../../salt/operations/schema.js';
import type { CacheUse } from '../../service/result-cache.js';
import { mayReadPillar } from '../access.js';
import { hasLeft } from '../exchange.js';
import { bodyOf, formOf, prepare } from '../media.js';
import { type HttpRoute, typeName } from './route.js';

const CACHE_STATUS: Record<CacheUse, string> = {
  hit: 'saltern; hit',
  collapsed: 'saltern; fwd=miss; collapsed',
  stored: 'saltern; fwd=miss; stored',
  miss: 'saltern; fwd=miss',
  bypass: 'saltern; fwd=bypass',
};

export const RENDERING_ROUTES: readonly HttpRoute[] = ROUTES.map(renderingRoute);

function renderingRoute(route: Route): HttpRoute {
  const operation = OPERATIONS[route];
  const { tag, summary, description, examples } = operation;
  const whole = named(typeName(route, 'Reply'), record({ ...operation.reply, ...RENDER_FIELDS }));
  const text = whole.properties?.text;
  return {
    name: route,
    method: 'POST',
    tag,
    summary,
    description,
    examples,
    scope: 'render',
    operation,
    body: operation.schema,
    replies: { 'application/json': whole, 'application/yaml': whole, ...(text && { 'text/plain': text }) },
    async handle({ service }, request, reply) {
      const { bytes, syntax } = bodyOf(request);
      const served = await service.render(
        {
          bytes,
          syntax,
          route,
          form: formOf(request),
          mayReadPillar: mayReadPillar(request),
        },
        () => hasLeft(reply),
      );
      reply.cacheUse = served.use;
      return prepare(reply.header('cache-status', CACHE_STATUS[served.use]), served.reply);
    },
  };
}
