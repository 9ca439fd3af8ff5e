import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { commit, git, openRoots, repository, tempFolder, write } from './fixtures.js';
import { gitDaemon, gitHttpServer } from './git-servers.js';

const EVENTUALLY = { timeout: 30_000 };

async function served() {
  const folder = tempFolder();
  const repo = repository({ master: { x: 'one' }, dev: {} }, join(folder, 'states'));
  const daemon = await gitDaemon(folder);
  return { folder, repo, daemon, master: { gitfs_remotes: [`${daemon.url}/states`] } };
}

const filesIn = (folder) =>
  fs
    .readdirSync(folder, { recursive: true })
    .map((path) => join(folder, path))
    .filter((path) => fs.statSync(path).isFile());

describe('updates', () => {
  test('a refresh ends once new, rewritten and deleted refs serve', async () => {
    const { repo, master } = await served();
    const { roots, text, snapshot } = await openRoots(master, repo);
    const { revision } = await roots.current();
    const id = commit(repo, { x: 'two' });
    git(repo, 'branch', '--move', 'dev', 'dev/new');
    await roots.refresh();
    expect(await text('x')).toBe('two');
    expect(roots.status().mounts).toMatchObject([{ saltenvs: ['base', 'dev/new'], commits: { base: id } }]);
    expect((await snapshot({ revision })).fileRoots.tree('dev').file('x').text()).toBe('one');
    git(repo, 'reset', '--hard', 'HEAD~1');
    git(repo, 'branch', '--move', 'dev/new', 'dev');
    commit(repo, {});
    await roots.refresh();
    expect((await roots.current()).revision).toBe(revision);
  });

  test('come by themselves at update_interval', async () => {
    const { repo, master } = await served();
    const { text } = await openRoots({ ...master, gitfs_update_interval: 1 }, repo);
    commit(repo, { x: 'two' });
    await expect.poll(() => text('x'), EVENTUALLY).toBe('two');
  });

  test('by several users of one cache folder at once agree, and are repacked', async () => {
    const { repo, master } = await served();
    const cacheDir = tempFolder();
    const all = await Promise.all([1, 2].map(() => openRoots(master, repo, { cacheDir })));
    for (let round = 0; round < 22; round++) {
      commit(repo, { x: `${round}` });
      await Promise.all(all.map(({ roots }) => roots.refresh()));
      for (const { roots, text } of all) {
        expect([roots.status().mounts[0].error, await text('x')]).toEqual([undefined, `${round}`]);
      }
    }
    expect(new Set(all.map(({ roots }) => roots.status().revision)).size).toBe(1);
    expect(filesIn(cacheDir).filter((path) => path.endsWith('.pack')).length).toBeLessThan(22);
  });

  test('come at once for a revision that another replica has seen first', async () => {
    const { repo, master } = await served();
    const behind = await openRoots(master, repo);
    await delay(1000);
    commit(repo, { x: 'two' });
    const { revision } = await (await openRoots(master, repo)).roots.current();
    const pinned = () =>
      behind.snapshot({ revision }).then(({ fileRoots }) => fileRoots.tree('base').file('x').text());
    await expect.poll(pinned, EVENTUALLY).toBe('two');
  });
});

describe('the last good revision serves', () => {
  test('while the remote is down, also after a restart', async () => {
    const { repo, daemon, master } = await served();
    const { roots, text, cacheDir } = await openRoots(master, repo);
    const { revision } = roots.status();
    daemon.mode = 'down';
    commit(repo, { x: 'two' });
    await roots.refresh();
    expect(await text('x')).toBe('one');
    await roots.close();
    const restarted = await openRoots(master, repo, { cacheDir });
    expect(restarted.roots.status()).toMatchObject({ revision, ready: true });
    expect(restarted.roots.status().mounts[0].error).toMatch(/^cannot be fetched: ./);
    daemon.mode = 'up';
    await restarted.roots.refresh();
    expect([restarted.roots.status().mounts[0].error, await restarted.text('x')]).toEqual([undefined, 'two']);
  });

  test('when the remote hangs until the deadline', async () => {
    const { repo, daemon, master } = await served();
    const { roots, text } = await openRoots(master, repo, { gitTimeout: 3000 });
    daemon.mode = 'silent';
    await roots.refresh();
    expect(roots.status().mounts[0].error).toBe('cannot be fetched: git did not finish in 3 s');
    expect(await text('x')).toBe('one');
  });

  test('after a kill in mid-fetch', async () => {
    const { repo, daemon, master } = await served();
    const { roots, cacheDir } = await openRoots(master, repo);
    await roots.close();
    commit(repo, { x: 'two', noise: randomBytes(1_000_000) });
    daemon.mode = 'stall';
    const program = `
      import { readRootsConfig } from './dist/roots/config.js';
      import { Roots } from './dist/roots/roots.js';
      await Roots.open(readRootsConfig(${JSON.stringify(master)}, '.'), ${JSON.stringify({ cacheDir, maxFileSize: 9 })});`;
    const child = spawn(process.execPath, ['--input-type=module', '-e', program], { stdio: 'inherit' });
    onTestFinished(() => void child.kill());
    await expect.poll(() => daemon.stalled, EVENTUALLY).toBe(true);
    child.kill('SIGKILL');
    await once(child, 'exit');
    daemon.mode = 'down';
    const restarted = await openRoots(master, repo, { cacheDir });
    expect(await restarted.text('x')).toBe('one');
    Object.assign(daemon, { mode: 'up', stalled: false });
    await restarted.roots.refresh();
    expect(await restarted.text('x')).toBe('two');
  });

  test.for([/./, /\.(pack|idx)$/, /HEAD$/, /\.json$/])(
    'when %s is deleted from the cache',
    async (pattern) => {
      const { repo, daemon, master } = await served();
      commit(repo, { kept: `${pattern}` });
      const { roots, text, cacheDir } = await openRoots(master, repo);
      for (const path of filesIn(cacheDir)) if (pattern.test(path)) fs.rmSync(path);
      daemon.mode = 'down';
      await roots.refresh();
      expect(await text('kept')).toBe(`${pattern}`);
      daemon.mode = 'up';
      commit(repo, { x: 'two' });
      await roots.refresh();
      expect([roots.status().mounts[0].error, await text('x')]).toEqual([undefined, 'two']);
    },
  );
});

test('nothing is served until every remote has been read once', async () => {
  const { repo, daemon, master } = await served();
  daemon.mode = 'down';
  const { roots, text } = await openRoots({ ...master, file_roots: { base: ['.'] } }, repo);
  expect(roots.status().ready).toBe(false);
  await expect(text('x')).rejects.toMatchObject({ code: 'overloaded' });
  daemon.mode = 'up';
  await expect.poll(() => roots.status().ready, EVENTUALLY).toBe(true);
  expect(await text('x')).toBe('one');
});

describe('credentials', () => {
  const PASSWORD = "hunter2 $(x) '@/%s";

  test('are taken from the URL or the config, and kept nowhere', async () => {
    const { folder } = await served();
    const host = await gitHttpServer(folder, `deploy:${PASSWORD}`);
    const remotes = [
      `http://deploy:${encodeURIComponent(PASSWORD)}@${host}/states`,
      { [`http://${host}/states`]: [{ user: 'deploy' }, { password: PASSWORD }, { insecure_auth: true }] },
      join(folder, 'states'),
    ];
    const revisions = new Set();
    for (const remote of remotes) {
      const { roots, text, logs, cacheDir } = await openRoots({ gitfs_remotes: [remote] }, folder);
      expect(await text('x')).toBe('one');
      const stored = filesIn(cacheDir).map((path) => path + fs.readFileSync(path, 'latin1'));
      expect(JSON.stringify([roots.status(), logs, stored])).not.toContain('hunter2');
      revisions.add(roots.status().revision);
    }
    expect(revisions.size).toBe(1);
  });

  test('for ssh are passed as a key file, whatever its name', async () => {
    const { folder, repo } = await served();
    // It stands in for ssh: given the right key, it runs the remote command here.
    const script =
      'for word; do [ "$last" = -i ] && key=$word; last=$word; done; grep -q right "$key" && eval "$last"';
    write(folder, { ssh: script, 'my $(key)': 'right', other: 'wrong' });
    vi.stubEnv('GIT_SSH_COMMAND', `sh ${folder}/ssh`);
    onTestFinished(() => void vi.unstubAllEnvs());
    const open = (gitfs_privkey) =>
      openRoots({ gitfs_remotes: [`git@localhost:${repo}`], gitfs_privkey }, folder);
    expect(await (await open('my $(key)')).text('x')).toBe('one');
    expect((await open('other')).roots.status().ready).toBe(false);
  });

  test('and paths show in no failure', async () => {
    const { folder } = await served();
    const host = await gitHttpServer(folder, 'deploy:right');
    const gitfs_remotes = [
      `http://deploy:hunter2@${host}/states`,
      `http://hunter2@${host}/states`,
      `http://${host}/states?token=hunter2`,
      join(folder, 'no such repository'),
      `file://${folder}/missing`,
    ];
    const { roots, logs, cacheDir } = await openRoots({ gitfs_remotes }, folder);
    const { mounts } = roots.status();
    expect(mounts[0]).toMatchObject({
      url: `http://${host}/states`,
      error: expect.stringContaining('Authentication failed'),
    });
    expect(mounts.every((mount) => mount.error)).toBe(true);
    const shown = JSON.stringify([mounts, logs, await roots.current().catch((fault) => fault.message)]);
    for (const secret of ['hunter2', folder, cacheDir, 'no such']) expect(shown).not.toContain(secret);
  });
});
