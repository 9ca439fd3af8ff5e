import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderOf, serve } from '../service/serving.js';

const [ALL, RENDER] = ['a-token-with-all-scopes', 'a-token-that-only-renders'];
const SAVED = '\ufeffcafé: 1\r\nNeedle: 2';
const folder = folderOf({
  'states/a.sls': SAVED,
  'states/logo.bin': Buffer.from([0xff, 0xfe, 0]),
  'states/many.txt': 'hay\n'.repeat(201),
  'dev/b.sls': '',
  'pillar/top.sls': 'needle: secret\n',
  config: JSON.stringify({
    file_roots: { base: ['states'], dev: ['dev'] },
    pillar_roots: { base: ['pillar'] },
    saltern: {
      tokens: [
        { token: ALL, scopes: ['render', 'pillar'] },
        { token: RENDER, scopes: ['render'] },
      ],
    },
  }),
});
const server = await serve({ SALTERN_CONFIG: join(folder, 'config') });
const get = async (path, token = RENDER) =>
  (await server.get(path, { authorization: `Bearer ${token}` })).json;

test('files are listed by saltenv, and read as they were saved', async () => {
  expect(await get('/files')).toMatchObject({
    data: ['a.sls', 'logo.bin', 'many.txt'],
    saltenvs: ['base', 'dev'],
  });
  expect((await get('/files?saltenv=dev')).data).toEqual(['b.sls']);
  expect((await get('/file?path=a.sls')).text).toBe(SAVED);
});

test('a search ignores case and binary files, and says when it stopped early', async () => {
  const { matches, complete } = await get('/files?search=NEEDLE');
  expect([matches, complete]).toEqual([[{ file: 'a.sls', line: 2, text: 'Needle: 2' }], true]);
  expect(await get('/files?search=hay')).toMatchObject({ matches: { length: 200 }, complete: false });
});

test.each([
  ['/file?path=a.sl', { code: 'not_found', suggestions: ['a.sls'] }],
  ['/file?path=../config', { code: 'not_found' }],
  ['/file?path=../pillar/top.sls', { code: 'not_found' }],
  ['/file?path=logo.bin', { detail: 'logo.bin is not UTF-8 text' }],
  ['/file', { code: 'bad_request' }],
  ['/files?saltenv=deb', { code: 'not_found', suggestions: ['dev'] }],
  ['/files?root=pillar', { code: 'forbidden' }],
  ['/file?root=pillar&path=top.sls', { code: 'forbidden' }],
])('%s is refused', async (path, problem) => {
  expect(await get(path)).toMatchObject(problem);
});

test("the pillar's files need the scope pillar, and all files need a token", async () => {
  expect((await get('/file?root=pillar&path=top.sls', ALL)).text).toBe('needle: secret\n');
  expect((await server.get('/file?path=a.sls')).status).toBe(401);
});

test('a config and a pillar inside a state root are withheld as they are from a render', async () => {
  const tokens = [{ token: RENDER, scopes: ['render'] }];
  const config = JSON.stringify({
    file_roots: { base: ['.'] },
    pillar_roots: { base: ['pillar'] },
    saltern: { tokens },
  });
  const root = folderOf({ 'a.sls': 'open: 1', 'pillar/p.sls': 'key: hidden', config });
  const nested = await serve({ SALTERN_CONFIG: join(root, 'config'), SALTERN_WORKERS: '1' });
  const ask = (path) => nested.get(path, { authorization: `Bearer ${RENDER}` });
  for (const path of ['pillar/p.sls', 'config'])
    expect((await ask(`/file?path=${path}`)).json.text).toBeUndefined();
  for (const [search, count] of [
    ['open', 1],
    ['hidden', 0],
    [RENDER, 0],
  ])
    expect((await ask(`/files?search=${search}`)).json.matches.length).toBe(count);
});
