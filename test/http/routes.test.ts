import { readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import fc from 'fast-check';
import { load } from 'js-yaml';
import { expect, test } from 'vitest';
import { serve, until } from '../service/serving.js';

const server = await serve({ SALTERN_LIMITS_BODY: '100kB' });
const spec = (await server.get('/docs/json')).json;
const YAML = { 'content-type': 'application/yaml' };

test('openapi/openapi.yaml is fresh (if not: npm run openapi)', async () => {
  const file = readFileSync(new URL('../../openapi/openapi.yaml', import.meta.url), 'utf8');
  expect(file).toBe((await server.get('/docs/yaml')).text);
});

test.each(Object.keys(spec.paths))('%s works as Swagger UI shows it', async (path) => {
  const { get, post } = spec.paths[path];
  const examples = post?.requestBody
    ? Object.values(post.requestBody.content['application/json'].examples)
    : [{ value: '' }];
  expect(examples.length).toBeGreaterThan(0);
  for (const { value } of examples) {
    const required = get?.parameters?.filter((parameter) => parameter.required) ?? [];
    const query = new URLSearchParams(required.map(({ name, example }) => [name, example]));
    const reply = await (get ? server.get(`${path}?${query}`) : server.post(path, value));
    expect(reply.status, reply.text).toBe(200);
    if (path === '/batch') expect(reply.text).not.toMatch(/"status":[45]/);
  }
});

test.each([
  ['/render', { source: 'a', pilar: {} }, 400, /unknown field "pilar".*'pillar'/],
  ['/render', '{"source": "a", "__proto__": {}}', 400, /unknown field "__proto__"/],
  ['/render', {}, 400, /exactly one/],
  ['/context', { sls: 'a', path: 'b' }, 400, /exactly one/],
  ['/map', {}, 400, /"path" is required/],
  ['/states', { sls: 'chrony' }, 400, /"sls" must be a list/],
  ['/top', { cache: 'false' }, 400, /"cache" must be true or false/],
  ['/top', { id: 7 }, 400, /"id" must be a string/],
  ['/top', { now: '2025-02-30' }, 400, /not a real time/],
  ['/top', { now: 'today' }, 400, /ISO 8601/],
  ['/top', { seed: 1.5 }, 400, /an integer or a string/],
  ['/top', { answers: [{ fun: 'a.b' }] }, 400, /"answers\[0\].result" is required/],
  ['/top', '[]', 400, /must be a mapping/],
  ['/top', '', 400, /no body/],
  ['/top', '{\n"a": }', 400, /line 2/],
  ['/top', '['.repeat(50_000), 400, /nesting/],
  ['/top', Buffer.from('{"id": "\xe9"}', 'latin1'), 400, /not UTF-8/],
  ['/top', { id: 'a'.repeat(103_000) }, 413, /102400 bytes/],
  ['/render', { sls: 'chrony', saltenv: 'bsae' }, 404, /bsae/],
  ['/rendr', {}, 404, /POST \/render/],
  ['/healthz', {}, 404, /GET \/healthz/],
  ['/%zz', {}, 400, /malformed/],
])('%s refuses bad input (%#)', async (path, body, status, detail) => {
  const reply = await server.post(path, body);
  expect(reply.headers.get('content-type')).toContain('application/problem+json');
  expect([reply.status, reply.json]).toMatchObject([
    status,
    { status, detail: expect.stringMatching(detail) },
  ]);
});

test("curl's default content type gets a hint", async () => {
  const { json } = await server.post('/top', '{}', { 'content-type': 'application/x-www-form-urlencoded' });
  expect(json).toMatchObject({
    status: 415,
    detail: expect.stringContaining('Content-Type: application/json'),
  });
});

test('what is not HTTP gets a problem too', async () => {
  const socket = connect(Number(new URL(server.url).port), '127.0.0.1');
  socket.write('hello\r\n\r\n');
  expect(await text(socket)).toMatch(/^HTTP\/1.1 400.*problem\+json.*"code":"bad_request"/s);
});

test.each([
  [
    '\ufeff{"source": "{{ pillar }}",\r\n"renderer": "jinja", "pillar": {"é": 1.0, "2": 12345678901234567890}}\r\n',
    {},
  ],
  [
    '\ufeffsource: "{{ pillar }}"\r\nrenderer: jinja\r\npillar:\r\n  é: 1.0\r\n  "2": 12345678901234567890',
    YAML,
  ],
])('bodies keep their values, with a BOM and CRLF (%#)', async (body, headers) => {
  expect((await server.post('/render', body, headers)).json.text).toBe(
    "{'é': 1.0, '2': 12345678901234567890}",
  );
});

test.each([
  ['text/plain; charset=utf-8', /^b: 1.0\na: 2$/],
  ['application/yaml', /^ {2}b: 1.0\n {2}a: 2$/m],
  ['application/json, text/plain, */*', /"data":\{"b":1.0,"a":2\}/],
  ['text/html', /^\{/],
])('Accept: %s', async (accept, wanted) => {
  expect((await server.post('/render', { source: 'b: 1.0\na: 2' }, { accept })).text).toMatch(wanted);
});

test('a YAML reply holds the same data as the JSON one, with no tags or anchors', async () => {
  const text = "{% set a = [1] %}{% set v = [a, a, '<' | e, 'x'.encode(), '1e3', '0o7'] %}";
  const body = { path: 'm.jinja', value: 'v', files: { 'm.jinja': text } };
  const reply = await server.post('/map', body, { accept: 'application/yaml' });
  expect(reply.text).not.toMatch(/!!|\*id/);
  expect(load(reply.text)).toMatchObject({ data: [[1], [1], '&lt;', 'x', '1e3', '0o7'] });
  expect(load(reply.text)).toEqual((await server.post('/map', body)).json);
});

test('GET /sls lists names, and checks its query', async () => {
  expect((await server.get('/sls')).json.data).toContain('chrony.config');
  expect((await server.get('/sls?saltenv=nope')).status).toBe(404);
  expect((await server.get('/sls?env=base')).status).toBe(400);
});

test('the log has the request id, and nothing of the body', async () => {
  const body = { source: '{{ pillar.a.b.c }}', pillar: { a: 'hunter2' } };
  expect((await server.post('/render', body, { 'x-request-id': 'ci-7' })).headers.get('x-request-id')).toBe(
    'ci-7',
  );
  await until(() => expect(server.log()).toContain('"reqId":"ci-7","route":"/render","status":422'));
  expect(server.log()).not.toContain('hunter2');
});

test('no body gives a 500', async () => {
  const likely = fc.constantFrom(
    'chrony',
    'chrony/map.jinja',
    '../a',
    '.',
    'base',
    '/top',
    ['chrony'],
    ['['],
    [{}],
    {},
    1,
    true,
  );
  const settings = fc.dictionary(
    fc.constantFrom('id', 'renderer', 'jinja_env', 'nodegroups', 'saltenv', 'state_top'),
    fc.jsonValue({ maxDepth: 1 }),
  );
  const value = fc.oneof(likely, likely, settings, fc.string(), fc.jsonValue({ maxDepth: 2 }));
  const starts = {
    '/render': { sls: 'chrony.config' },
    '/map': { path: 'chrony/map.jinja' },
    '/context': { sls: 'chrony' },
    '/states': {},
    '/check': {},
    '/pillar': {},
    '/batch': { route: '/top', minions: [{}] },
    '/diff': { from: {}, to: { id: 'web1' } },
  };
  const requests = Object.entries(starts).map(([path, start]) => {
    const names = Object.keys(
      spec.paths[path].post.requestBody.content['application/json'].schema.properties,
    );
    const whole = fc
      .dictionary(fc.constantFrom(...names), value, { maxKeys: 2 })
      .map((more) => JSON.stringify({ ...start, ...more }));
    return fc.tuple(
      fc.constant(path),
      fc.oneof(whole, whole, whole, fc.string(), fc.uint8Array()),
      fc.constantFrom({}, YAML),
    );
  });
  const property = fc.asyncProperty(fc.oneof(...requests), async ([path, body, headers]) => {
    expect((await server.post(path, body, headers)).status).toBeLessThan(500);
  });
  await fc.assert(property, { seed: 3007, numRuns: 500, endOnFailure: true });
});
