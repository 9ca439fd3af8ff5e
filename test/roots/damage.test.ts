import { execFileSync, spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { serve, until } from '../service/serving.js';
import { commit, contents, git, openRoots, repository, tempFolder, write } from './fixtures.js';

const filesIn = (folder) =>
  fs
    .readdirSync(folder, { recursive: true })
    .map((name) => join(folder, name))
    .filter((path) => fs.statSync(path, { throwIfNoEntry: false })?.isFile());

const cutShort = (path) => fs.truncateSync(path, fs.statSync(path).size >> 1);
const overwrite = (path) =>
  fs.writeFileSync(path, fs.readFileSync(path, 'latin1').replaceAll('right', 'wrong'), {
    flag: 'r+',
    encoding: 'latin1',
  });

test.for([
  ['packs that are cut short', '/packs/', cutShort],
  ['packs that are overwritten', '/packs/', overwrite],
  ['packs and mirrors that are cut short', '/', cutShort],
])('the server heals from %s', async ([, where, damage]) => {
  const cache = tempFolder();
  const repo = repository({ master: { 'g.sls': 'g: right' } });
  const server = await serve({
    SALTERN_WORKERS: '1',
    SALTERN_CACHE_DIR: cache,
    SALTERN_ROOT: tempFolder({ 'v.sls': 'v: right' }),
    SALTERN_GIT: repo,
  });
  const { revision } = (await server.get('/roots')).json;
  for (const path of filesIn(cache).filter((path) => path.includes(where))) {
    fs.chmodSync(path, 0o600);
    damage(path);
  }
  const seen = [];
  for (const sls of ['v', 'g']) {
    await until(async () => {
      const { status, json } = await server.post('/render', { sls });
      if (status !== 503) seen.push([json.data, json.revision]);
      expect(status).not.toBe(503);
    });
  }
  expect(seen).toEqual([
    [{ v: 'right' }, revision],
    [{ g: 'right' }, revision],
  ]);
  expect(await server.metric('damaged_packs_total')).toBeGreaterThan(0);
  await until(() => expect(server.log()).toContain('a pack is damaged'));
  commit(repo, { 'g.sls': 'g: later' });
  expect((await server.post('/roots/refresh', '')).json.data.map(({ error }) => error)).toEqual([
    undefined,
    undefined,
  ]);
  expect((await server.post('/render', { sls: 'g' })).json.data).toEqual({ g: 'later' });
});

// A limit on the size of the server's files fails its writes as a full disk does, and needs no root.
test.skipIf(spawnSync('prlimit', ['--version']).error)(
  'a cache that takes no more shows in every probe, until it does',
  async () => {
    const root = tempFolder({ 'a.sls': 'a: 1' });
    const server = await serve({ SALTERN_WORKERS: '1', SALTERN_ROOT: root });
    const limit = (bytes) => execFileSync('prlimit', [`--pid=${server.child.pid}`, `--fsize=${bytes}:`]);
    const signs = async () => [
      (await server.get('/readyz')).status,
      (await server.get('/roots')).json.data[0].error,
      await server.metric('root_up{root="file_roots:base[0]"}'),
    ];
    limit(10);
    write(root, { 'a.sls': 'a: 2' });
    await until(async () => expect((await server.post('/render', { sls: 'a' })).status).toBe(503));
    expect(await signs()).toEqual([503, 'the cache folder cannot be written (EFBIG)', 0]);
    limit('unlimited');
    await until(async () => expect(await signs()).toEqual([200, undefined, 1]));
    expect((await server.post('/render', { sls: 'a' })).json.data).toEqual({ a: 2 });
  },
);

test('a remote may use SHA-256, and may be made anew with the other hash', async () => {
  const repo = tempFolder();
  const make = (format) => {
    fs.rmSync(join(repo, '.git'), { recursive: true, force: true });
    git(repo, 'init', '--initial-branch=master', `--object-format=${format}`);
    return commit(repo, { 'd/a': format });
  };
  const id = make('sha256');
  commit(repo, { 'd/a': 'later' });
  const { roots, tree, text } = await openRoots({ gitfs_remotes: [`file://${repo}`] }, repo);
  expect(contents(await tree())).toEqual({ 'd/a': 'later' });
  expect([id.length, await text('d/a', id), await text('d/a', id.slice(0, 40))]).toEqual([
    64,
    'sha256',
    'sha256',
  ]);
  for (const format of ['sha1', 'sha256']) {
    make(format);
    await roots.refresh();
    expect([roots.status().mounts[0].error, await text('d/a')]).toEqual([undefined, format]);
  }
});
