import { readFileSync } from 'node:fs';
import swagger from '@fastify/swagger';
import swaggerUi from '@fastify/swagger-ui';
import type { FastifyInstance, FastifySchema } from 'fastify';
import { TAGS } from '../salt/operations/operation.js';
import { PROBLEM } from '../salt/operations/reply-fields.js';
import type { Schema } from '../salt/operations/schema.js';
import { fromPlain } from '../semantics/values/plain.js';
import { dumpReply } from '../yaml/dump.js';
import type { HttpRoute } from './routes/route.js';
import { SWAGGER_PAGE } from './swagger-page.js';

const USAGE = `To edit a template and see it rendered, open the [workbench](../).

To learn the API, begin with \`POST /render\` below: open it, choose an example and press **Execute**. The examples are \
written for the bundled \`examples/\`, which a server with no roots serves. If the server has tokens, press \
**Authorize** first. Most examples read the mounted pillar, which needs the scopes \`render\` and \`pillar\`.

To paste a template of several lines, choose the body type \`application/yaml\` and write it under \`source: |\`. This \
page reformats JSON replies, so that \`1.0\` shows as \`1\`: choose the reply type \`application/yaml\` to see exact \
values, and text as lines.`;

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
        description: 'The form of a failure. This is a sample, and not the reply to your request.',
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

interface Media {
  readonly schema: object;
  readonly examples?: Record<string, { value: object }>;
}

type Paths = Record<string, Record<string, { requestBody?: { content: Record<string, object> } }>>;

/** Offers each JSON body as YAML too. Its examples are text, so that a template shows as a block. */
function addYamlBodies(paths: Paths): void {
  for (const { requestBody } of Object.values(paths).flatMap((methods) => Object.values(methods))) {
    if (!requestBody) continue;
    const { schema, examples = {} } = requestBody.content['application/json'] as Media;
    const inYaml = Object.entries(examples).map(([title, { value }]) => [
      title,
      { value: dumpReply(fromPlain(value)) },
    ]);
    requestBody.content['application/yaml'] = { schema, examples: Object.fromEntries(inYaml) };
  }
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
    transformObject(document) {
      const { openapiObject } = document as { openapiObject: { paths: Paths } };
      addYamlBodies(openapiObject.paths);
      return openapiObject as object;
    },
    refResolver: { buildLocalReference: (json) => String(json.$id) },
  });
  await app.register(swaggerUi, {
    routePrefix: '/docs',
    theme: { title: 'saltern' },
    // The page names its files from where it stands, so that it works under a proxy's path.
    indexPrefix: '.',
    uiConfig: SWAGGER_PAGE,
  });
}
