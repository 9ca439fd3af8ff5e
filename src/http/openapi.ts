import { readFileSync } from 'node:fs';
import swagger from '@fastify/swagger';
import swaggerUi from '@fastify/swagger-ui';
import type { FastifyInstance, FastifySchema } from 'fastify';
import { TAGS } from '../salt/operations/operation.js';
import { PROBLEM } from '../salt/operations/reply-fields.js';
import type { Schema } from '../salt/operations/schema.js';
import type { HttpRoute } from './routes/route.js';

const USAGE = [
  'The examples are written for the bundled `examples/`, which a server with no roots serves.',
  'Bodies may also be sent as `application/yaml`.',
  'This page reformats JSON replies, so that `1.0` shows as `1`: choose the media type `application/yaml` to see exact values.',
].join(' ');

/** A route's entry in the OpenAPI document. Its named schemas are added to `app` as components. */
export function documented(app: FastifyInstance, route: HttpRoute): FastifySchema {
  const examples = Object.entries(route.examples ?? {}).map(([title, value]) => [title, { value }]);
  const content = Object.entries(route.replies).map(([type, one]) => [type, { schema: published(app, one) }]);
  const access = route.scope ? `A token needs the scope \`${route.scope}\`.` : 'It needs no token.';
  return {
    operationId: route.name,
    tags: [route.tag],
    summary: route.summary,
    description: route.description ? `${route.description}\n\n${access}` : access,
    security: route.scope ? [{ bearer: [] }, {}] : [],
    ...(route.query && { querystring: published(app, route.query) }),
    ...(route.body && {
      body: { ...published(app, route.body), 'x-examples': Object.fromEntries(examples) },
    }),
    response: {
      200: { description: 'Success.', content: Object.fromEntries(content) },
      default: {
        description: 'A failure.',
        content: { 'application/problem+json': { schema: published(app, PROBLEM) } },
      },
    },
  };
}

/** `schema` as JSON Schema alone, with a reference in place of each part that has a name. */
function published(app: FastifyInstance, { name, client: _client, ...schema }: Schema): object {
  if (name) {
    const onlyRefers = Object.keys(schema).length === 0;
    if (!onlyRefers && !app.getSchema(name)) app.addSchema({ $id: name, ...published(app, schema) });
    return { $ref: `${name}#` };
  }
  const part = (inner: Schema): object => published(app, inner);
  const { items, properties, additionalProperties: others } = schema;
  const keywords = {
    ...schema,
    items: items && part(items),
    properties:
      properties && Object.fromEntries(Object.entries(properties).map(([key, one]) => [key, part(one)])),
    additionalProperties: typeof others === 'object' ? part(others) : others,
    anyOf: schema.anyOf?.map(part),
    allOf: schema.allOf?.map(part),
  };
  return Object.fromEntries(Object.entries(keywords).filter(([, value]) => value !== undefined));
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
          bearer: {
            type: 'http',
            scheme: 'bearer',
            description:
              'Needed only if the server has tokens. A render that reads the mounted pillar also needs the scope `pillar`.',
          },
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
