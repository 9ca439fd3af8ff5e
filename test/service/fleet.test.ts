/** A mounted inventory, through a real server. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { SalternClient } from '../../src/client/index.js';
import { folderOf, serve, until } from './serving.js';

const [FULL, RENDER] = ['a-token-with-all-scopes', 'a-token-for-rendering'];
const as = (token) => ({ authorization: `Bearer ${token}` });
const grains = (role, address) => ({ role, osfinger: 'Debian-12', ipv4: [address] });
const FLEET = {
  web1: grains('web', '10.0.0.1'),
  web2: grains('web', '10.0.0.2'),
  db1: grains('db', '10.0.0.9'),
};
const WHO = { source: '{{ grains.role }} {{ grains.more | default }}', renderer: 'jinja' };

let server: Awaited<ReturnType<typeof serve>>;
let file: string;
const post = (path, body, token = FULL) => server.post(path, body, as(token));
const get = (path, token = FULL) => server.get(path, as(token));

beforeAll(async () => {
  const tokens = [
    { token: FULL, scopes: ['render', 'pillar', 'admin'] },
    { token: RENDER, scopes: ['render'] },
  ];
  const folder = folderOf({
    config: JSON.stringify({
      file_roots: { base: ['states'] },
      pillar_roots: { base: ['pillar'] },
      saltern: { minions: 'minions.json', tokens },
    }),
    'minions.json': JSON.stringify(FLEET),
    'states/top.sls': "base: {'*': [peers]}",
    'states/peers.sls': `{{ grains.role }}:\n  test.nop:\n    - to: {{ salt.mine.get('db*', 'network.ip_addrs') | json }}\n    - more: {{ grains.get('more') }}`,
    'pillar/top.sls': "base: {'*': [mine]}",
    'pillar/mine.sls': 'mine_functions: {network.ip_addrs: []}\ntier: {{ grains.role }}',
  });
  file = join(folder, 'minions.json');
  server = await serve({ SALTERN_CONFIG: join(folder, 'config') });
}, 60_000);

test('GET /minions lists the inventory, or those that a target means', async () => {
  const ids = async (query) => (await get(`/minions${query}`)).json.data.map(({ id }) => id);
  expect((await get('/minions')).json.data[0]).toEqual({ id: 'db1', osfinger: 'Debian-12' });
  expect(await ids('')).toEqual(['db1', 'web1', 'web2']);
  expect(await ids('?target=I@tier:w*')).toEqual(['web1', 'web2']);
});

test('every way to it needs the scope pillar', async () => {
  const replies = await Promise.all([
    get('/minions', RENDER),
    post('/render', { ...WHO, id: 'web1', pillar: {} }, RENDER),
    post('/batch', { route: '/render', request: { ...WHO, pillar: {} }, target: '*' }, RENDER),
    post('/diff', { request: { pillar: {} }, from: {}, to: {}, target: '*' }, RENDER),
    post('/diff', { request: { pillar: {} }, from: {}, to: {}, minions: [{ id: 'web1' }] }, RENDER),
  ]);
  expect(replies.map(({ status }) => status)).toEqual([403, 403, 403, 403, 403]);
});

test("a batch takes a target, and the request's grains add to each minion's", async () => {
  const request = { ...WHO, grains: { more: 'x' } };
  const { text } = await post('/batch', { route: '/render', request, target: 'db1 or web2' });
  const lines = text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(lines.map(({ id, text }) => [id, text])).toEqual([
    ['db1', 'db x'],
    ['web2', 'web x'],
  ]);
});

test("the client answers a targeted minion's calls", async () => {
  const client = new SalternClient({ url: server.url, token: FULL });
  const request = { source: "{{ grains.role }} {{ salt.cmd.run('x') }}", renderer: 'jinja' };
  const lines = [];
  for await (const line of client.batch({ route: 'render', request, target: 'db1' }, { answer: () => 'ran' }))
    lines.push(line);
  expect(lines).toMatchObject([{ id: 'db1', ok: true, text: 'db ran' }]);
});

test.each([
  [{ target: 'nobody' }, 404],
  [{ target: 'web* and' }, 400],
  [{ target: '*', minions: [] }, 400],
])('%j is refused', async (fields, status) => {
  expect((await post('/batch', { route: '/top', ...fields })).status).toBe(status);
  expect((await post('/diff', { from: {}, to: {}, ...fields })).status).toBe(status);
});

test.each([{ target: 'G@role:web' }, { minions: [{ id: 'web1' }, { id: 'web2' }] }])(
  "in a diff of %j, a side's grains add to the inventory's",
  async (fields) => {
    const { json } = await post('/diff', {
      from: {},
      to: { grains: { more: 'x' } },
      show_pillar: true,
      ...fields,
    });
    expect(json.data).toMatchObject([
      { minions: ['web1', 'web2'], changes: [{ id: 'web', arguments: [{ name: 'more', to: 'x' }] }] },
    ]);
  },
);

test('an edit is a new revision, and a broken file leaves the last good one', {
  timeout: 60_000,
}, async () => {
  const before = (await post('/states', { id: 'web1' })).json;
  expect(JSON.stringify(before.data)).toContain('{"db1":["10.0.0.9"]}');

  writeFileSync(file, '{"web1": {');
  const { json } = await post('/roots/refresh', {});
  expect(json.revision).toBe(before.revision);
  expect(json.data.at(-1)).toMatchObject({ kind: 'minions', error: expect.stringContaining('line 1') });

  writeFileSync(file, JSON.stringify({ ...FLEET, db2: grains('db', '10.0.0.10') }));
  await until(async () => expect((await post('/states', { id: 'web1' })).text).toContain('10.0.0.10'));
  const diff = await post('/diff', { from: { revision: before.revision }, to: {}, target: '*' });
  expect(diff.json.summary).toMatchObject({ minions: 4, changes: 4 });
});
