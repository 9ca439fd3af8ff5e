import { execFileSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { findCheckout, resolveCommit } from '../../src/roots/git/checkout.js';
import { USUAL_BASE } from '../../src/roots/git/config.js';
import { commit, contents, git, openRoots, repository, tempFolder } from './fixtures.js';

function sample() {
  const repo = repository({ master: { x: 'master' }, dev: { x: 'dev' }, 'feature/a': { x: 'a' } });
  git(repo, 'tag', '--annotate', '-m', 'One', 'v1', 'dev');
  git(repo, 'tag', 'dev', 'master');
  git(repo, 'tag', 'blob', git(repo, 'rev-parse', 'master:x'));
  return repo;
}

const ALL = { base: 'master', dev: 'dev', 'feature/a': 'a', v1: 'dev' };

describe('saltenvs', () => {
  // Each row: global settings, the remote's parameters, and the file x in every saltenv listed.
  test.for([
    [{}, [], ALL],
    [{ gitfs_base: 'feature/a' }, [], { base: 'a', dev: 'dev', master: 'master', v1: 'dev' }],
    [{ gitfs_base: 'dev' }, [{ base: 'HEAD' }], ALL],
    [{}, [{ ref_types: ['tag', 'branch'] }], { ...ALL, dev: 'master' }],
    [{ gitfs_ref_types: 'branch' }, [], { base: 'master', dev: 'dev', 'feature/a': 'a' }],
    [{ gitfs_saltenv_whitelist: ['base', 'v\\d'] }, [], { base: 'master', v1: 'dev' }],
    [{}, [{ saltenv_blacklist: ['*/*', 'base'] }], { dev: 'dev', v1: 'dev' }],
    [{}, [{ saltenv: [{ qa: [{ ref: 'feature/a' }] }] }], { base: 'master', dev: 'dev', qa: 'a', v1: 'dev' }],
    [
      { gitfs_saltenv: [{ qa: [{ ref: 'v1' }] }] },
      [{ disable_saltenv_mapping: true }],
      { base: 'master', qa: 'dev' },
    ],
    [
      {},
      [{ saltenv: [{ base: [{ ref: 'v1' }] }] }],
      { base: 'dev', dev: 'dev', 'feature/a': 'a', master: 'master' },
    ],
    [{}, [{ all_saltenvs: 'v1' }], { base: 'dev', dev: 'dev', 'feature/a': 'dev', v1: 'dev' }],
  ])('%j with %j', async ([globals, parameters, expected]) => {
    const { snapshot } = await openRoots({ ...globals, gitfs_remotes: [{ '.': parameters }] }, sample());
    const { fileRoots } = await snapshot();
    expect(fileRoots.names().map((name) => [name, fileRoots.tree(name).file('x').text()])).toEqual(
      Object.entries(expected),
    );
    expect(fileRoots.tree('other')).toBeUndefined();
  });

  test('a commit id is one, whole or short, unless ref_types leaves it out', async () => {
    const repo = sample();
    const id = commit(repo, { x: 'earlier' });
    commit(repo, { x: 'later' });
    const { text, tree } = await openRoots({ gitfs_remotes: [`file://${repo}`] }, repo);
    expect([await text('x', id), await text('x', id.slice(0, 8)), await text('x')]).toEqual([
      'earlier',
      'earlier',
      'later',
    ]);
    for (const name of ['0'.repeat(40), 'master', 'master~1', '--all', git(repo, 'rev-parse', 'master:x')]) {
      expect(await tree(name), name).toBeUndefined();
    }
    const strict = await openRoots({ gitfs_remotes: ['.'], gitfs_ref_types: ['branch'] }, repo);
    expect(await strict.tree(id)).toBeUndefined();
    expect(await (await openRoots({ gitfs_remotes: ['.'], gitfs_base: id }, repo)).text('x')).toBe('earlier');
  });

  test('fallback serves any saltenv that is exposed', async () => {
    const remote = { '.': [{ fallback: 'v1' }, { saltenv_blacklist: ['secret*'] }] };
    const { text } = await openRoots({ gitfs_remotes: [remote] }, sample());
    expect(await Promise.all(['other', 'master', 'secret1'].map((name) => text('x', name)))).toEqual([
      'dev',
      'master',
      undefined,
    ]);
  });

  test('a missing base branch or root is reported', async () => {
    const repo = repository({ main: { x: '' } });
    const { roots } = await openRoots(
      { gitfs_remotes: ['.', { '.': [{ base: 'main' }, { root: 'salt' }] }] },
      repo,
    );
    expect(roots.status().mounts.map((mount) => mount.error)).toEqual([
      'has no ref "master" for the environment base',
      'has no folder "salt" in the environment base',
    ]);
  });

  test('the usual base is master, or else the default branch', async () => {
    const master = { gitfs_remotes: ['.'], gitfs_base: USUAL_BASE };
    const base = async (branches) => (await openRoots(master, repository(branches))).text('x');
    expect(await base({ main: { x: 'main' }, dev: { x: 'dev' } })).toBe('main');
    expect(await base({ main: { x: 'main' }, master: { x: 'master' } })).toBe('master');
  });

  test('hundreds of tags share their files', async () => {
    const files = Object.fromEntries(
      Array.from({ length: 200 }, (_, i) => [`d${i % 10}/${i}`, `${i}`.padEnd(900)]),
    );
    const repo = repository({ master: files });
    const commits = Array.from(
      { length: 300 },
      (_, i) =>
        `commit refs/tags/v${i}\ncommitter T <t@example.com> ${i} +0000\ndata 0\nfrom master\nM 644 inline x\ndata <<.\n${i}\n.\n`,
    );
    execFileSync('git', ['-C', repo, 'fast-import', '--quiet'], { input: commits.join('') });
    const { roots, text, snapshot } = await openRoots({ gitfs_remotes: ['.'] }, repo);
    expect((await snapshot()).fileRoots.names()).toHaveLength(301);
    expect(await text('x', 'v123')).toBe('123\n');
    const { commits: pinned } = await roots.current({ saltenvs: [git(repo, 'rev-parse', 'master')] });
    expect(statSync(pinned[0][1][0].pack).size).toBeLessThan(1_000_000);
  });
});

describe('layers', () => {
  test('root and mountpoint, globally, by remote and by saltenv', async () => {
    const repo = repository({ master: { 'a/x': 'a', 'b/c/y': 'b', top: '' }, dev: {} });
    const saltenv = [{ dev: [{ root: 'b/c/' }, { mountpoint: '' }] }];
    const master = {
      gitfs_root: 'a',
      gitfs_remotes: [{ '.': [{ mountpoint: 'salt://m/n/' }, { saltenv }] }],
    };
    const { tree, text } = await openRoots(master, repo);
    expect(contents(await tree())).toEqual({ 'm/n/x': 'a' });
    expect(contents(await tree('dev'))).toEqual({ y: 'b' });
    expect(await text('x')).toBeUndefined();
  });

  test.for([
    [undefined, { x: 'volume', y: 'first', z: 'second' }],
    [['git', 'roots'], { x: 'first', y: 'first', z: 'second' }],
    [['roots'], { x: 'volume' }],
  ])('fileserver_backend %j', async ([fileserver_backend, expected]) => {
    const gitfs_remotes = [
      repository({ master: { x: 'first', y: 'first' } }),
      repository({ master: { y: 'second', z: 'second' } }),
    ];
    const master = { fileserver_backend, gitfs_remotes, file_roots: { base: ['.'] } };
    expect(contents(await (await openRoots(master, tempFolder({ x: 'volume' }))).tree())).toEqual(expected);
  });

  test('all_saltenvs serves the saltenvs of other remotes', async () => {
    const formula = repository({ master: { y: 'formula' } });
    const { tree } = await openRoots(
      { gitfs_remotes: ['.', { [formula]: [{ all_saltenvs: 'master' }] }] },
      sample(),
    );
    expect(contents(await tree('dev'))).toEqual({ x: 'dev', y: 'formula' });
  });

  test('symlinks stay inside the root, and large files are only listed', async () => {
    const repo = repository({
      master: {
        'salt/d/é x': 'x',
        'salt/d/up': { link: '..' },
        'salt/file': { link: './d/../d/é x' },
        'salt/folder': { link: 'd/' },
        'salt/self': { link: 'self' },
        'salt/out': { link: '../pillar/key' },
        'salt/absolute': { link: join(tempFolder({ key: 'secret' }), 'key') },
        'salt/large': 'x'.repeat(1001),
        'pillar/key': 'secret',
      },
    });
    const { tree, text } = await openRoots({ gitfs_remotes: ['.'], gitfs_root: 'salt' }, repo);
    expect((await tree()).paths()).toEqual(['d/é x', 'file', 'folder/é x', 'large']);
    expect([await text('file'), await text('folder/é x'), await text('self')]).toEqual(['x', 'x', undefined]);
    for (const path of ['out', 'absolute']) await expect(text(path)).rejects.toThrow('out of the roots');
    await expect(text('large')).rejects.toMatchObject({ code: 'limit' });
  });
});

describe('git pillars', () => {
  const pillars = async (remotes, more = {}) =>
    (
      await (
        await openRoots({ ...more, ext_pillar: [{ cmd_yaml: 'x' }, { git: remotes }] }, sample())
      ).snapshot()
    ).extPillar.flatMap(({ roots }) => roots);

  test('each remote has one environment', async () => {
    const found = await pillars([
      '.',
      'dev .',
      { 'v1 .': [{ env: 'prod' }] },
      { 'gone .': [{ fallback: 'dev' }] },
    ]);
    expect(found.map((one) => one.names().map((name) => [name, one.tree(name).file('x').text()]))).toEqual([
      [['base', 'master']],
      [['dev', 'dev']],
      [['prod', 'dev']],
      [['gone', 'dev']],
    ]);
    expect(found[0].tree('dev')).toBeUndefined();
  });

  test('__env__ follows the environment asked for', async () => {
    const [plain, falling] = await pillars(['__env__ .', { '__env__ .': [{ fallback: 'v1' }] }]);
    const texts = (one) =>
      ['base', 'feature/a', 'master', 'other'].map((name) => one.tree(name)?.file('x')?.text());
    expect(plain.names()).toEqual(['__env__']);
    expect(texts(plain)).toEqual(['master', 'a', undefined, undefined]);
    expect(texts(falling)).toEqual(['master', 'a', undefined, 'dev']);
  });

  test('a remote includes from the others of its environment, and a mounted one has no top file', async () => {
    const other = repository({ master: { x: 'other', y: 'y' } });
    const remotes = ['master .', `master ${other}`, { [`master ${other}`]: [{ mountpoint: 'm' }] }, 'dev .'];
    const found = await pillars(remotes);
    expect(found).toHaveLength(3);
    expect(contents(found[0].tree('base'))).toEqual({ 'm/x': 'other', 'm/y': 'y', x: 'master', y: 'y' });
    expect(found[1].tree('base').file('x').text()).toBe('other');
    expect(contents(found[2].tree('dev'))).toEqual({ x: 'dev' });
    expect(contents((await pillars(remotes, { git_pillar_includes: false }))[0].tree('base'))).toEqual({
      x: 'master',
    });
  });
});

describe('a local checkout', () => {
  test('serves any commit that git can name, also on no branch', async () => {
    const repo = repository({ main: { 'salt/x': 'first' } });
    commit(repo, { 'salt/x': 'second' });
    git(repo, 'switch', '--detach');
    commit(repo, { 'salt/x': 'detached' });
    const { url, root } = await findCheckout(join(repo, 'salt'));
    const { text } = await openRoots({ gitfs_remotes: [url], gitfs_root: root }, repo);
    const at = async (rev) => text('x', await resolveCommit(repo, rev));
    expect([await at('main~1'), await at('main'), await at('HEAD')]).toEqual(['first', 'second', 'detached']);
    for (const rev of ['mian', '--all', 'HEAD:salt', '', 'a\0']) {
      await expect(resolveCommit(repo, rev), rev).rejects.toMatchObject({ code: 'not_found' });
    }
    await expect(findCheckout(tempFolder())).rejects.toThrow('not in a git checkout');
  });

  test('may be shallow, as in CI', async () => {
    const repo = repository({ master: { x: 'first' } });
    commit(repo, { x: 'second' });
    const clone = tempFolder();
    git(clone, 'clone', '--depth=1', `file://${repo}`, '.');
    expect(await (await openRoots({ gitfs_remotes: ['.'] }, clone)).text('x')).toBe('second');
  });
});
