import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { saltern } from '../cli/running.js';
import { folderOf, serve } from './serving.js';

const root = folderOf({
  'states/top.sls': "base:\n  '*': [plain]\n  'db*': [db]\n",
  'states/plain.sls':
    'a: test.nop\nb:\n  file.absent:\n    - watch: [a]\nc:\n  test.nop:\n    - prereq: [d]\nd: test.nop\n',
  'states/db.sls': 'app:\n  mysql_user.present:\n    - host: localhost\n',
  'minions.yaml':
    '- {id: web1, grains: {saltversion: "3007.1"}}\n- {id: db1, grains: {saltversion: "3006.9"}}\n',
  'saltern.yaml': 'file_roots: {base: [states]}\nsaltern: {minions: minions.yaml, profile: minion}',
});
const server = await serve({ SALTERN_CONFIG: join(root, 'saltern.yaml') });
const post = async (route, body) => JSON.parse((await server.post(route, body)).text);

async function effects(text, { from = 3006, to = 3008, files, ...request } = {}) {
  const shared = { sls: ['x'], files: { 'x.sls': text, ...files }, platform: 'debian-12', ...request };
  const reply = await post('/upgrade', { from, to, request: shared });
  return reply.data ?? reply;
}
const has = (text) => expect.stringContaining(text);

describe('/upgrade', () => {
  test('names a module that is gone, and passes over what only the compiler spells differently', async () => {
    expect(await post('/upgrade', { to: '3008', target: '*' })).toMatchObject({
      data: [
        { kind: 'gone', file: 'db.sls', line: 2, detail: has("left Salt's core in 3008"), minions: ['db1'] },
      ],
      summary: { minions: 2, unaffected: 1, gone: 1 },
    });
  });

  test('names the states that get asterisks for the pillar', async () => {
    const text =
      "/a: {file.serialize: [{dataset_pillar: a}]}\n/b: {file.managed: [{contents: '__slot__:salt:pillar.get(a:b)'}]}\n/c: {file.serialize: [{dataset_pillar: n}]}\n";
    const masked = { kind: 'differs', code: 'masked_pillar', cause: has('asterisks') };
    expect(await effects(text, { pillar: { a: { b: 'secret' }, n: { port: 80 } } })).toMatchObject([
      { ...masked, line: 1 },
      { ...masked, line: 2 },
    ]);
  });

  test('groups what is gone by its module, and names the extension', async () => {
    const text = 'a: docker_image.present\nb: mysql_user.present\nc: docker_image.absent\n';
    expect((await effects(text)).map(({ module, extension, line }) => [module, extension, line])).toEqual([
      ['docker_image', 'saltext-docker', 1],
      ['docker_image', 'saltext-docker', 3],
      ['mysql_user', undefined, 2],
    ]);
    const { out } = await saltern(folderOf({ 'x.sls': text }), 'upgrade --from 3006 --to 3008');
    expect(out).toMatch(
      /gone \(2\)\n\ndocker_image: install saltext-docker\n {2}x.sls:1: .*\n {2}also at x.sls:3\n/,
    );
  });

  test('puts first a change of order between states that touch the same path', async () => {
    const pair = (first, second, last) =>
      `${first}: {test.nop: [require: [${last}, ${second}]]}\n${second}: test.nop\n${last}: test.nop\n`;
    const found = await effects(pair('a', 'b', 'c') + pair('d', '/etc/app', '/etc/app/conf'));
    expect(found.map(({ kind, both_touch }) => [kind, both_touch])).toEqual([
      ['order', 'the path /etc/app'],
      ['order', undefined],
    ]);
  });

  test('names a state from the pillar by its key', async () => {
    const text =
      'a:\n  test.nop: [{require: [c, {{ pillar.app }}]}]\n{{ pillar.app }}: test.nop\nc: test.nop\n';
    expect(await effects(text, { pillar: { app: 'Zq9x' } })).toMatchObject([
      { detail: has("'test: ***' now runs"), detail_by_key: has("'test: <pillar app>' now runs") },
    ]);
  });

  test('names what it could not compare', async () => {
    const files = {
      'x.sls': "a: own.f\n{% if salt.cmd.run('a') %}\nb: test.nop\n{% endif %}",
      '_states/own.py': 'def f(name): pass',
    };
    const reply = await post('/upgrade', {
      from: 3006,
      to: 3007,
      request: { sls: ['x'], files, platform: 'debian-12' },
    });
    expect(reply.files.not_compared.map(({ file }) => file)).toEqual(
      expect.arrayContaining(['_states/own.py', 'x.sls']),
    );
  });

  test('finds a function that is gone, though the old release has answered it', async () => {
    const answers = [{ fun: 'redis.keys', result: [] }];
    expect(await effects("\n{% do salt['redis.keys']() %}\na: test.nop", { answers })).toMatchObject([
      { kind: 'gone', line: 2, detail: has('redis.keys') },
    ]);
  });

  test.each([
    [
      'a missing requisite',
      'a:\n  test.nop:\n    - require:\n      - pkg: gone\n',
      4,
      'runs no state at all',
    ],
    ['a requisite without a list', 'a: test.nop\nb:\n  test.nop:\n    - onfail: {test: a}\n', 4, 'malformed'],
    [
      'a header',
      '#jinja2: {"block_start_string": "<%"}\n<% set a = 1 %}\na: test.nop\n',
      3,
      'ignores a #jinja2',
    ],
  ])('says that %s fails, and why', async (_, text, line, cause) => {
    expect(await effects(text)).toMatchObject([{ kind: 'fails', file: 'x.sls', line, cause: has(cause) }]);
  });

  test('gives each changed state its own cause, and hides the pillar', async () => {
    const text = `a:
  test.nop:
    - found: {{ 'a42' | regex_search('[0-9]+') | length }}
b:
  test.nop:
    - v: {{ pillar.word }}{{ grains.saltversioninfo[0] }}
`;
    const found = await effects(text, { pillar: { word: 'hunter-two' } });
    expect(found).toMatchObject([
      { kind: 'differs', line: 3, cause: has('regex_search'), change: { arguments: [{ from: 0, to: 1 }] } },
      { kind: 'differs', line: 6, cause: has('saltversion') },
    ]);
    expect(JSON.stringify(found)).not.toContain('hunter-two');
  });

  test('tells of the running order, and not of the order of the low chunks', async () => {
    expect(await effects('a:\n  test.nop: [{require: [c]}]\nb: test.nop\nc: test.nop\n')).toEqual([]);
    expect(await effects('a:\n  test.nop: [{require: [c, b]}]\nb: test.nop\nc: test.nop\n')).toMatchObject([
      {
        kind: 'order',
        line: 3,
        detail: "'test: b' now runs before 'test: c', and ran after it",
        cause: has('sorts the states'),
      },
    ]);
  });

  test('does not call a minion unaffected if a file fails under both releases', async () => {
    const request = { sls: ['plain', 'x'], files: { 'x.sls': '{{ nosuch }}' }, id: 'web1' };
    expect(await post('/upgrade', { from: 3006, to: 3008, request })).toMatchObject({
      warnings: [{ code: 'fails_already', file: 'x.sls' }],
      summary: { unaffected: 0 },
      coverage: { in_part: ['web1'] },
    });
  });

  test.each([{ to: 3009 }, { from: 3008, to: 3008 }, { from: 3006 }])('refuses %j', async (body) => {
    expect(await post('/upgrade', body)).toMatchObject({ status: 400 });
  });
});

test('the command prints text or Markdown, and fails if a module is gone', async () => {
  const [text, markdown] = await Promise.all(
    ['upgrade --from 3006 --to 3008', 'upgrade --to 3008 --id web1 --markdown'].map((line) =>
      saltern(root, line),
    ),
  );
  expect(text).toMatchObject({
    code: 1,
    out: has('db.sls:2: mysql_user: app: the state mysql_user.present left'),
  });
  expect(markdown).toMatchObject({
    code: 0,
    out: has('### Salt upgrade\n\n1 minion: 1 unaffected.\n\n<details><summary>Files with no effect'),
  });
});

test('names a kind of ext_pillar that is gone', async () => {
  const folder = folderOf({
    'states/a.sls': 'a: test.nop',
    'saltern.yaml': 'file_roots: {base: [states]}\next_pillar: [{vault: path=x}]',
  });
  const reply = (await saltern(folder, 'upgrade --from 3007 --to 3008 --json')).json();
  expect(reply.data).toMatchObject([{ kind: 'gone', detail: has('ext_pillar vault') }]);
});

test("says that 3008 gives a Python SLS asterisks for the pillar's text", async () => {
  const folder = folderOf({
    'states/a.sls':
      "#!py\ndef run():\n  get = __salt__['pillar.get']\n  return {'a': {'test.nop': [{'x': get('k')}, {'y': __pillar__['k']}]}}\n",
    'states/top.sls': "base: {'*': [a]}",
    'pillar.yaml': 'k: text',
  });
  const args = 'upgrade --from 3007 --to 3008 --python --pillar pillar.yaml --show-pillar --json';
  expect((await saltern(folder, args)).json().data).toMatchObject([
    { change: { arguments: [{ name: 'x', from: 'text', to: '**********' }] }, cause: has('asterisks') },
  ]);
});

test('blames no difference of the releases for what varies from run to run', async () => {
  const folder = folderOf({
    'states/a.sls':
      "#!py\nimport os\ndef run():\n  return {'a': {'test.nop': [{'x': os.urandom(8).hex()}]}}\n",
    'states/top.sls': "base: {'*': [a]}",
  });
  expect((await saltern(folder, 'upgrade --from 3006 --to 3008 --python --json')).json().data).toMatchObject([
    { kind: 'differs', cause: 'the tree gives another result on each run, under any release' },
  ]);
});

describe('profiles', () => {
  const source = "{{ {'a': 1} | to_entries | length }}";

  test('saltern.profile is the default, and minion goes by the grain', async () => {
    const render = (more) => post('/render', { source, renderer: 'jinja', ...more });
    expect(await render({ id: 'web1' })).toMatchObject({ text: '1' });
    expect(await render({ id: 'db1' })).toMatchObject({ status: 422 });
    expect(await render({ id: 'db1', profile: 'salt-3008' })).toMatchObject({ text: '1' });
    expect(await render({ grains: { saltversion: '3005.5' } })).toMatchObject({
      code: 'unsupported',
      detail: has('3005'),
    });
    expect(await render({ grains: {} })).toMatchObject({ status: 400, detail: has('saltversion') });
  });

  test("an error after 3006's header has its own line", async () => {
    const request = { source: '#jinja2: {}\r\na\r\n{{ nosuch }}', renderer: 'jinja', profile: 'salt-3006' };
    expect(await post('/render', request)).toMatchObject({ code: 'undefined', line: 3 });
  });

  test("3008's pillar.get gives a copy of a pillar that came from a master", async () => {
    const twice = "{% do salt['pillar.get']('a').append(2) %}{{ salt['pillar.get']('a') }}";
    const request = { source: twice, renderer: 'jinja', profile: 'salt-3008', pillar: { a: [1] } };
    expect(await post('/render', request)).toMatchObject({ text: '[1]' });
    expect(await post('/render', { ...request, opts: { file_client: 'local' } })).toMatchObject({
      text: '[1, 2]',
    });
  });

  test.each([
    ['salt-3006', 'empty', []],
    ['salt-3007', 'empty', ['missing_requisite']],
    ['salt-3007', 'none*', ['missing_requisite']],
    ['salt-3008', 'none*', []],
  ])('/check under %s, for the requisite sls: %s', async (profile, name, codes) => {
    const files = {
      'x.sls': `include: [empty]\na: {test.nop: [{require: [{sls: ${name}}]}]}`,
      'empty.sls': '',
    };
    const { data } = await post('/check', { sls: ['x'], files, profile });
    expect(data.map(({ code }) => code)).toEqual(codes);
  });
});
