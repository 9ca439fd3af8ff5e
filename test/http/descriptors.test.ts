import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { checkShape } from '../../src/config/shape.js';
import { clientSource } from '../../src/http/client-source.js';
import { HTTP_ROUTES } from '../../src/http/routes/index.js';
import { loadJson } from '../../src/semantics/json/index.js';
import { serve } from '../service/serving.js';

const server = await serve();
const spec = (await server.get('/docs/json')).json;
const entries = Object.entries(spec.paths).flatMap(([path, methods]) =>
  Object.entries(methods).map(([method, entry]) => ({ path, method, ...entry })),
);

/** The published schema with its references followed, and closed to the fields that it does not name. */
function closed(schema, depth = 0) {
  if (depth > 12) return {};
  const inner = (part) => closed(part, depth + 1);
  if (schema.$ref) return inner(spec.components.schemas[schema.$ref.split('/').at(-1)]);
  const { properties, items, anyOf, additionalProperties: others = !properties } = schema;
  return {
    ...schema,
    items: items && inner(items),
    anyOf: anyOf?.map(inner),
    properties: Object.fromEntries(Object.entries(properties ?? {}).map(([name, one]) => [name, inner(one)])),
    additionalProperties: typeof others === 'object' ? inner(others) : others,
  };
}

function expectDocumented(entry, reply) {
  expect(reply.status, reply.text).toBe(200);
  const { schema } = entry.responses[200].content['application/json'];
  expect(() => checkShape(closed(schema), loadJson(reply.text))).not.toThrow();
}

test.each(Object.entries(clientSource(HTTP_ROUTES)))(
  "the client's %s is fresh (if not: npm run openapi)",
  (name, input) => {
    const path = `src/client/generated/${name}`;
    const formatted = execFileSync('npx', ['biome', 'format', `--stdin-file-path=${path}`], { input });
    expect(readFileSync(path, 'utf8')).toBe(formatted.toString());
  },
);

test('every route has an operationId of its own, and names its scope', () => {
  expect(new Set(entries.map(({ operationId }) => operationId).filter(Boolean)).size).toBe(entries.length);
  expect(spec.paths['/render'].post.description).toContain('the scope `render`');
  expect(spec.paths['/roots/refresh'].post.description).toContain('the scope `admin`');
  expect(spec.paths['/healthz'].get.description).toBe('It needs no token.');
});

test.each(entries.filter((entry) => entry.responses[200].content['application/json']))(
  '$path gives the fields that it documents, and no others',
  async (entry) => {
    const examples = entry.requestBody?.content['application/json'].examples ?? { none: { value: '' } };
    const required = entry.parameters?.filter((parameter) => parameter.required) ?? [];
    const query = new URLSearchParams(required.map(({ name, example }) => [name, example]));
    for (const { value } of Object.values(examples))
      expectDocumented(
        entry,
        await server[entry.method](`${entry.path}?${query}`, entry.method === 'post' ? value : {}),
      );
  },
);

test('the failures of /context are documented', async () => {
  const files = { 'a/b.sls': '{{ 1 // (slspath == "a") | int }}: x' };
  const reply = await server.post('/context', { sls: 'a.b', files, compare: ['salt-3000', 'salt-3007'] });
  expect(Object.keys(reply.json.failures)).toEqual(['salt-3000']);
  expectDocumented(spec.paths['/context'].post, reply);
});

test("a batch's lines fit their schema", async () => {
  const [own, { anyOf }] =
    spec.paths['/batch'].post.responses[200].content['application/x-ndjson'].schema.allOf;
  const { text } = await server.post('/batch', { route: 'top', minions: [{}, { platform: 'none' }] });
  const fitting = (line) =>
    anyOf.filter((choice) => {
      const shape = closed(choice);
      try {
        checkShape({ ...shape, properties: { ...shape.properties, ...own.properties } }, loadJson(line));
        return true;
      } catch {
        return false;
      }
    });
  const [reply, problem] = text.trimEnd().split('\n').map(fitting);
  expect(reply).toContainEqual({ $ref: '#/components/schemas/TopReply' });
  expect(problem).toEqual([{ $ref: '#/components/schemas/Problem' }]);
});
