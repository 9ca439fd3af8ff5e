import { readFileSync } from 'node:fs';
import swagger from '@fastify/swagger';
import swaggerUi from '@fastify/swagger-ui';
import type { FastifyInstance, FastifySchema, RouteShorthandOptions } from 'fastify';
import type { TSchema } from 'typebox';
import type { Scope } from '../config/settings.js';
import { COMPONENTS, component } from './reply-schemas.js';

const TAGS = {
  Templates: 'One file, its values and its variables.',
  Trees: 'What one minion would run.',
  Fleets: 'Many minions in one request.',
  Reference: 'What templates can use.',
  Operations: 'Roots, probes and metrics.',
};

const USAGE = [
  'The examples are written for the bundled `examples/`, which a server with no roots serves.',
  'Bodies may also be sent as `application/yaml`.',
  'This page reformats JSON replies, so that `1.0` shows as `1`: choose the media type `application/yaml` to see exact values.',
].join(' ');

export interface RouteDoc {
  readonly tag: keyof typeof TAGS;
  readonly summary: string;
  readonly description?: string;
  /** What a token needs. Absent: the route is open. */
  readonly scope?: Scope;
  readonly body?: TSchema;
  readonly query?: TSchema;
  /** Bodies by title. Each must work as it stands against examples/. */
  readonly examples?: Record<string, object>;
  /** The successful reply, by media type. */
  readonly replies: Record<string, TSchema>;
}

/** The options of a route: its scope, and its entry in the OpenAPI document. */
export function documented(doc: RouteDoc): RouteShorthandOptions {
  const examples = Object.entries(doc.examples ?? {}).map(([title, value]) => [title, { value }]);
  const content = Object.entries(doc.replies).map(([type, schema]) => [type, { schema }]);
  const schema: FastifySchema = {
    tags: [doc.tag],
    summary: doc.summary,
    description: doc.description,
    security: doc.scope ? [{ bearer: [] }, {}] : [],
    ...(doc.query && { querystring: doc.query }),
    ...(doc.body && { body: { ...doc.body, 'x-examples': Object.fromEntries(examples) } }),
    response: {
      200: { description: 'Success.', content: Object.fromEntries(content) },
      default: {
        description: 'A failure.',
        content: { 'application/problem+json': { schema: component('Problem') } },
      },
    },
  };
  return { schema, config: { scope: doc.scope } };
}

/** Swagger UI would say of a batch that it "can't parse JSON". This plugin is sent to the browser as its source. */
function ndjsonAsText({
  React,
}: {
  React: { createElement(component: unknown, props: object): unknown };
}): object {
  const responseBody = (original: unknown) => (props: { contentType?: string }) =>
    React.createElement(
      original,
      props.contentType?.includes('ndjson') ? { ...props, contentType: 'text/plain' } : props,
    );
  return { wrapComponents: { responseBody } };
}

/** Serves Swagger UI at /docs. Call it before the routes are added. */
export async function serveDocs(app: FastifyInstance): Promise<void> {
  const { version, description } = JSON.parse(
    readFileSync(new URL('../../package.json', import.meta.url), 'utf8'),
  );
  for (const [$id, schema] of Object.entries(COMPONENTS)) app.addSchema({ $id, ...schema });
  await app.register(swagger, {
    openapi: {
      openapi: '3.1.0',
      info: {
        title: 'saltern',
        version,
        description: `${description}.\n\n${USAGE}`,
      },
      tags: Object.entries(TAGS).map(([name, about]) => ({ name, description: about })),
      components: {
        securitySchemes: {
          bearer: { type: 'http', scheme: 'bearer', description: 'Needed only if the server has tokens.' },
        },
      },
    },
    refResolver: { buildLocalReference: (json) => String(json.$id) },
  });
  await app.register(swaggerUi, {
    routePrefix: '/docs',
    theme: { title: 'saltern' },
    uiConfig: {
      layout: 'BaseLayout',
      tryItOutEnabled: true,
      displayRequestDuration: true,
      plugins: [ndjsonAsText],
    },
  });
}
