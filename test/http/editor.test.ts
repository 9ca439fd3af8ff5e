import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { folderOf, serve } from '../service/serving.js';

const [ALL, RENDER, ADMIN] = [
  'a-token-with-all-scopes',
  'a-token-that-only-renders',
  'a-token-for-admins-only',
];
const tokens = [
  { token: ALL, scopes: ['render', 'pillar'] },
  { token: RENDER, scopes: ['render'] },
  { token: ADMIN, scopes: ['admin'] },
];
const PASSWORD = 'hunter2-correct-horse';
const FILES = {
  'states/top.sls': "base:\n  '*': [app]\n",
  'states/app/map.jinja':
    "{% set app = salt['pillar.get']('app', {'port': 1}, merge=True) %}\n{% set coded = app.get('password', '') | base64_encode %}\n",
  'states/app/init.sls':
    "{% from 'app/map.jinja' import app %}\nconf:\n  file.managed:\n    - source: salt://app/conf.j2\n    - template: jinja\n" +
    "    - context: {port: {{ app.port }}, all: {{ pillar.get('app', {}) | json }} }\n    - user: {{ grains.id }}\n",
  'states/app/conf.j2': 'listen {{ port }}\n',
  'states/lone.j2': '{{ grains.id }}\n',
  'pillar/top.sls': "base:\n  '*': [hidden_file]\n",
  'pillar/hidden_file.sls': `app:\n  port: 8443\n  hidden_name: {{ grains.id }}-hidden-value\n  password: ${PASSWORD}\n`,
};
const roots = { file_roots: { base: ['states'] }, pillar_roots: { base: ['pillar'] } };
const folder = folderOf({ ...FILES, config: JSON.stringify({ ...roots, saltern: { tokens } }) });
const server = await serve({ SALTERN_CONFIG: join(folder, 'config'), SALTERN_WORKERS: '1' });

const post = (word, body, token = ALL) =>
  server.post(`/project/${word}`, { id: 'web1', ...body }, { authorization: `Bearer ${token}` });
const data = async (word, body, token = ALL) => {
  const { status, json } = await post(word, body, token);
  expect(status, json.detail).toBe(200);
  return json.data;
};
const texts = async (body) => (await data('hover', body))?.values.map(({ text }) => text);

/** The place of the `^` in a piece of a file. */
function at(path, piece, text = FILES[path]) {
  const offset = text.indexOf(piece.replace('^', ''));
  expect(offset).toBeGreaterThan(-1);
  const lines = text.slice(0, offset + piece.indexOf('^')).split('\n');
  const [root, ...rest] = path.split('/');
  return { root, file: rest.join('/'), line: lines.length, column: lines.at(-1).length + 1 };
}

const PORT = at('states/app/init.sls', 'app.^port');
const IN_TEMPLATE = at('states/app/conf.j2', '^port');
const OPEN = { mask: 'secrets' };
const AT_A_PLACE = ['hover', 'completions', 'definitions', 'references'];

describe('the answers', () => {
  test('a hover has the value for the request, and what set it', async () => {
    expect((await data('hover', { ...PORT, ...OPEN })).values).toMatchObject([
      {
        type: 'int',
        text: '8443',
        set_by: [{ root: 'pillar', file: 'hidden_file.sls', line: 2 }, { line: 1 }],
      },
    ]);
    expect(await texts({ ...PORT, ...OPEN, pillar_override: { app: { port: 22 } } })).toEqual(['22']);
    const pillar_files = { 'hidden_file.sls': 'app: {port: 23}' };
    expect(await texts({ ...PORT, ...OPEN, pillar_files })).toEqual(['23']);
    expect(await texts({ ...PORT, line: 2, column: 1 })).toBeUndefined();
  });

  test('a file is seen in the render that is named, else in the run, else on its own', async () => {
    const render = { path: 'app/conf.j2', context: { port: 7 } };
    expect(await texts({ ...IN_TEMPLATE, ...OPEN, render })).toEqual(['7']);
    expect(await texts({ ...IN_TEMPLATE, ...OPEN, render: { sls: 'app' } })).toEqual(['8443']);
    expect(await texts({ ...IN_TEMPLATE, ...OPEN, render: { path: 'app/conf.j2' } })).toEqual(['8443']);
    const lone = await data('hover', at('states/lone.j2', '.^id'));
    expect(lone).toMatchObject({
      values: [{ text: "'web1'" }],
      notes: [expect.stringContaining('on its own')],
    });
  });

  test('a call gives its answer', async () => {
    const files = { 'a.sls': "a: {{ salt['cmd.run']('id') }}" };
    const answers = [{ fun: 'cmd.run', result: 'me' }];
    const hover = await data('hover', { file: 'a.sls', line: 1, column: 15, files, answers });
    expect(hover).toMatchObject({ values: [{ text: "'me'" }], callable: { name: 'cmd.run' } });
  });

  test("completion has the keys of the render's context, in a text that does not parse", async () => {
    const render = { path: 'new.j2', context: { site: { name: 'x', root: '/srv' } } };
    const files = { 'new.j2': '\ufeff{{ site.r\r\n' };
    expect(await data('completions', { file: 'new.j2', line: 1, column: 10, files, render })).toMatchObject({
      column: 9,
      end_column: 10,
      items: expect.arrayContaining([expect.objectContaining({ label: 'root', kind: 'key' })]),
    });
  });

  test('a key leads to the line that won, and from there to its uses', async () => {
    expect(await data('definitions', PORT)).toMatchObject([
      { root: 'pillar', file: 'hidden_file.sls', line: 2 },
    ]);
    const uses = await data('references', at('pillar/hidden_file.sls', '^port'));
    expect(uses).toContainEqual(
      expect.objectContaining({ file: 'app/init.sls', line: 6, minions: ['web1'] }),
    );
  });

  test('fixes come from the run and from the render, and leave out what is silenced', async () => {
    const sls = 'first: test.nop\nb:\n  test.nop:\n    - require: [frist]\n';
    const asked = { file: 'a.sls', sls: ['a'] };
    const [{ code, actions }] = await data('fixes', { ...asked, files: { 'a.sls': sls } });
    expect(code).toBe('missing_requisite');
    expect(actions).toMatchObject([
      { kind: 'fix', line: 4, column: 17, end_column: 22, replacement: 'first' },
      { kind: 'silence', line: 4, column: 23 },
    ]);
    const silenced = sls.replace(/\n$/, `${actions[1].replacement}\n`);
    expect(await data('fixes', { ...asked, files: { 'a.sls': silenced } })).toEqual([]);
    const render = { path: 'lone.j2', context: { colour: 1 } };
    const [found] = await data('fixes', { file: 'lone.j2', files: { 'lone.j2': '{{ color }}' }, render });
    expect(found.actions[0]).toMatchObject({ replacement: 'colour' });
  });
});

/** Every answer at the start of each word of a file, as one text. */
async function sweep(path, more, token, words = AT_A_PLACE) {
  const replies = [];
  const { root, file } = at(path, '^');
  for (const [index, text] of FILES[path].split('\n').entries())
    for (const { index: start } of text.matchAll(/(?<=[.'|] ?)\w|\b(app|coded|pillar)\b/g))
      for (const word of words)
        replies.push(await data(word, { root, file, line: index + 1, column: start + 1, ...more }, token));
  return JSON.stringify(replies);
}

describe('the pillar', { timeout: 180_000 }, () => {
  const CODED = Buffer.from(PASSWORD).toString('base64');

  test.each([
    ['states/app/init.sls', { render: { sls: 'app' } }],
    ['states/app/map.jinja', { map: { path: 'app/map.jinja' } }],
    ['states/app/map.jinja', { map: { path: 'app/map.jinja', from_sls: 'app' } }],
  ])('is masked in %s with %j', async (path, shown) => {
    const seen = (mask) => sweep(path, { ...shown, mask }, ALL, ['hover', 'completions']);
    expect(await seen('none')).toContain(PASSWORD);
    const some = await seen('secrets');
    expect(some).toContain('hidden-value');
    expect(some).not.toMatch(new RegExp(`hunter2|${CODED}`));
    expect(await seen(undefined)).not.toMatch(new RegExp(`hunter2|${CODED}|hidden-value|8443`));
  });

  test('shows no value, key or place to a token without its scope', async () => {
    const own = { mask: 'none', pillar: { app: { port: 5150 } } };
    const seen = await sweep('states/app/init.sls', own, RENDER);
    expect(seen).toContain('5150');
    expect(seen).not.toMatch(/hidden|hunter2|8443|"root":"pillar"/);
  });

  test.each([...AT_A_PLACE, 'fixes'])('%s refuses a token that lacks a scope', async (word) => {
    const place = word === 'fixes' ? {} : { line: 1, column: 1 };
    const status = async (body, token) => (await post(word, { ...place, ...body }, token)).status;
    const file = 'app/init.sls';
    expect(await status({ file }, 'no-such-token')).toBe(401);
    expect(await status({ file }, ADMIN)).toBe(403);
    expect(await status({ file }, RENDER)).toBe(403);
    expect(await status({ file, pillar_files: { 'a.sls': '' } }, RENDER)).toBe(403);
    for (const file of ['hidden_file.sls', 'absent.sls'])
      expect(await status({ root: 'pillar', file, pillar: {} }, RENDER)).toBe(403);
  });
});

test.each([
  [{ line: undefined }, 400, 'line'],
  [{ line: 0 }, 400, 'at least 1'],
  [{ line: 9 }, 400, 'at most 8'],
  [{ column: '3' }, 400, 'an integer'],
  [{ colum: 3 }, 400, 'colum'],
  [{ root: 'etc' }, 400, 'one of'],
  [{ render: {} }, 400, 'exactly one'],
  [{ render: { sls: 'app', from_sls: 'app' } }, 400, 'goes with'],
  [{ render: { sls: 'app' }, map: { path: 'app/map.jinja' } }, 400, 'only one'],
  [{ files: { '../a.sls': '' } }, 400, 'files'],
  [{ platform: 'debain-12' }, 400, 'platform'],
  [{ now: '2025-02-30' }, 400, 'real time'],
  [{ file: 'absent.sls' }, 404, 'absent.sls'],
  [{ file: '../pillar/hidden_file.sls' }, 404, 'no file'],
  [{ saltenv: 'nowhere' }, 404, 'nowhere'],
])('%j is refused with %i', async (change, status, words) => {
  const { json } = await post('hover', { ...PORT, ...change });
  expect(json).toMatchObject({ status, detail: expect.stringContaining(words) });
});

test.each(AT_A_PLACE)('%s takes a column past the end of the last line', async (word) => {
  expect((await post(word, { ...PORT, line: 8, column: 5000 })).status).toBe(200);
});
