import { expect, test } from 'vitest';
import { ENDLESS_REGEX, folderOf, serve, until } from './serving.js';

const server = await serve({ SALTERN_LIMITS_TIME: '2000' });
const fleet = (length) => Array.from({ length }, (_, n) => ({ id: `web${n}` }));
const lines = ({ text }) =>
  text
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));

test('gives each minion, in order, what a single request would', async () => {
  const request = { platform: 'debian-12' };
  const all = lines(await server.post('/batch', { route: '/states', request, minions: fleet(200) }));
  expect(all.map(({ id }) => id)).toEqual(fleet(200).map(({ id }) => id));
  expect(all[77]).toEqual({
    id: 'web77',
    status: 200,
    ...(await server.post('/states', { ...request, id: 'web77' })).json,
  });
});

test('lines that share most of their bytes arrive whole', async () => {
  const states = (name, count) =>
    `{% for n in range(${count}) %}\n${name}{{ n }}: {test.nop: [{v: größe}]}\n{% endfor %}`;
  const root = folderOf({
    'top.sls': "base: {'*': [first, own, last]}",
    'first.sls': states('a', 100),
    'own.sls': `own: {test.nop: [{v: {{ grains.id }}-{{ grains.weight }}}]}\n${states('b', 5)}`,
    'last.sls': states('c', 1000),
  });
  const own = await serve({ SALTERN_ROOT: root });
  const minions = fleet(300).map(({ id }) => `{"id": "${id}", "grains": {"weight": 1.0}}`);
  const all = lines(await own.post('/batch', `{"route": "/states", "minions": [${minions}]}`));
  const { json } = await own.post('/states', { id: 'x', grains: { weight: 1 }, cache: false });
  expect(all).toHaveLength(300);
  for (const [n, line] of all.entries()) {
    json.data.own.test[0].v = `web${n}-1.0`;
    expect(JSON.stringify(line)).toBe(JSON.stringify({ id: `web${n}`, status: 200, ...json }));
  }
});

test("a minion's failure is its own line, even if it kills its process", async () => {
  const minions = fleet(30);
  Object.assign(minions[20], { source: ENDLESS_REGEX });
  Object.assign(minions[21], { grians: {} });
  Object.assign(minions[22], { source: '{{ nothing }}' });
  const all = lines(await server.post('/batch', { route: 'render', request: { source: 'a: 1' }, minions }));
  expect(all).toHaveLength(30);
  expect(all.filter(({ status }) => status !== 200).map(({ id, code }) => `${id} ${code}`)).toEqual([
    'web20 limit',
    'web21 bad_request',
    'web22 undefined',
  ]);
});

test('keeps values exact, and apart between minions', async () => {
  const body = `
route: /render
request:
  source: "{{ pillar }}{% do pillar.clear() %}"
  renderer: jinja
  pillar: {b: 1.0, 443: 12345678901234567890, '80': [true]}
minions: [{id: a}, {grains: {id: b}}]`;
  const text = "{'b': 1.0, 443: 12345678901234567890, '80': [True]}";
  expect(lines(await server.post('/batch', body, { 'content-type': 'application/yaml' }))).toMatchObject([
    { id: 'a', text },
    { id: 'b', text },
  ]);
});

test('a JSON minion is named as a render would name it, and all of it is checked first', async () => {
  const minions = '{"grains": {"os": "x", "id": "é"}}, {"grains": {"os": "y"}, "id": "b"}, {}';
  const body = (more) =>
    `{"route": "/render", "request": {"source": "{{ grains.get('os') }}", "renderer": "jinja", "pillar": {"a": [{"b": 1}]}}, "minions": [${minions}${more}]}`;
  expect(lines(await server.post('/batch', body(''))).map(({ id, text }) => `${id} ${text}`)).toEqual([
    'é x',
    'b y',
    'minion None',
  ]);
  expect((await server.post('/batch', body(', {"pillar": {"a": tru}}'))).json).toMatchObject({ status: 400 });
});

test.each([
  [{ route: '/batch', minions: [] }, '"route" must be one of'],
  [{ route: '/top', request: { pilar: {} }, minions: [] }, '"request.pilar"'],
  [{ route: '/top', minions: [{ revision: 'a' }] }, 'one revision'],
  [{ route: '/top', minions: fleet(10_001) }, 'at most 10000'],
])('refuses a bad batch before any line (%#)', async (body, detail) => {
  expect((await server.post('/batch', body)).json).toMatchObject({
    status: 400,
    detail: expect.stringContaining(detail),
  });
});

test('waits for a slow reader, lets single requests through, and stops when the reader leaves', async () => {
  // Ten gigabytes of output, if it were all made.
  const body = {
    route: '/render',
    request: { source: "{{ 'a' * 1000000 }}", renderer: 'jinja' },
    minions: fleet(10_000),
  };
  const response = await fetch(`${server.url}/batch`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(body),
  });
  const finished = 'request_duration_seconds_count{route="/batch",status="200"}';
  const before = await server.metric(finished);
  expect((await server.post('/render', { source: 'a: 1' })).status).toBe(200);
  await until(async () => expect(await server.metric('workers_busy')).toBe(0));
  expect(await server.metric(finished)).toBe(before);
  await response.body.cancel();
  await until(async () =>
    expect([await server.metric('workers_busy'), await server.metric('queue_length')]).toEqual([0, 0]),
  );
});
