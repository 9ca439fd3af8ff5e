import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { describe, expect, onTestFinished, test } from 'vitest';
import { ignoreRule } from '../../src/roots/volumes/ignore-rule.js';
import { contents, openRoots, tempFolder, write } from './fixtures.js';

const BASE = { file_roots: { base: ['salt'] } };

describe('layout', () => {
  test('the first root wins, and saltenvs and the pillar are apart', async () => {
    const folder = tempFolder({ 'a/x': 'a', 'b/x': 'b', 'b/d/y': 'y', 'b/.git/HEAD': '', 'p/top.sls': 'p' });
    const master = { file_roots: { prod: ['b'], base: ['a', 'b/'] }, pillar_roots: { base: ['p'] } };
    const { fileRoots, pillarRoots } = await (await openRoots(master, folder)).snapshot();
    expect(fileRoots.names()).toEqual(['prod', 'base']);
    expect(contents(fileRoots.tree('base'))).toEqual({ 'd/y': 'y', x: 'a' });
    expect(contents(fileRoots.tree('prod'))).toEqual({ 'd/y': 'y', x: 'b' });
    expect(contents(pillarRoots.tree('base'))).toEqual({ 'top.sls': 'p' });
    expect(fileRoots.tree('dev')).toBeUndefined();
    for (const path of ['d', '', 'x/y', '../p/top.sls', '/x', 'constructor']) {
      expect(fileRoots.tree('base').file(path), path).toBeUndefined();
    }
  });

  test('a glob stands for the folders that match it now', async () => {
    const folder = tempFolder({ '[x]/b-formula/x': 'b', '[x]/a-formula/x': 'a', '[x]/.c-formula/y': '' });
    const { roots, tree } = await openRoots({ file_roots: { base: ['*-formula'] } }, join(folder, '[x]'));
    expect(contents(await tree())).toEqual({ x: 'a' });
    write(folder, { '[x]/d-formula/z': 'z', '[x]/file-formula': '' });
    await roots.refresh();
    expect(contents(await tree())).toEqual({ x: 'a', z: 'z' });
    expect(roots.status().mounts[0].error).toBeUndefined();
  });

  test('__env__ serves any saltenv that has no roots of its own', async () => {
    const folder = tempFolder({
      'env-dev/salt/x': 'dev',
      'env-base/salt/x': 'no',
      'own/x': 'own',
      'all/y': 'y',
    });
    const master = { file_roots: { base: ['own'], __env__: ['env-__env__/salt', 'all'] } };
    const { tree, snapshot } = await openRoots(master, folder);
    expect((await snapshot()).fileRoots.names()).toEqual(['base', '__env__']);
    expect(contents(await tree('base'))).toEqual({ x: 'own' });
    expect(contents(await tree('dev'))).toEqual({ x: 'dev', y: 'y' });
    expect(contents(await tree('other'))).toEqual({ y: 'y' });
    expect(contents(await tree('dev/../env-base'))).toEqual({ y: 'y' });
  });

  test('ignored files are left out of the file roots alone', async () => {
    const folder = tempFolder({ 'salt/a.sls': '', 'salt/a.bak': '', 'salt/.svn/x': '' });
    const ignore = { file_ignore_glob: '*.bak', file_ignore_regex: ['/\\.svn($|/)'] };
    const { snapshot } = await openRoots({ ...BASE, ...ignore, pillar_roots: { base: ['salt'] } }, folder);
    expect((await snapshot()).fileRoots.tree('base').paths()).toEqual(['a.sls']);
    expect((await snapshot()).pillarRoots.tree('base').paths()).toHaveLength(3);
    await expect(openRoots({ file_ignore_regex: '(' }, folder)).rejects.toThrow('file_ignore_regex[0]');
  });

  test('the revision depends on content alone', async () => {
    const revision = async (files) => (await (await openRoots(BASE, tempFolder(files))).snapshot()).revision;
    const first = await revision({ 'salt/a': '1', 'salt/d/b': '2' });
    expect(await revision({ 'salt/d/b': '2', 'salt/a': '1', 'salt/.git/x': '' })).toBe(first);
    expect(await revision({ 'salt/a': '2', 'salt/d/b': '1' })).not.toBe(first);
    expect(await revision({ 'salt/a': '1', 'salt/e/b': '2' })).not.toBe(first);
  });
});

describe('files', () => {
  test('text keeps its BOM and line ends, and other encodings are named', async () => {
    const folder = tempFolder({
      'salt/é.sls': '\ufeffé\r\n',
      'salt/old': Buffer.from('é', 'latin1'),
      'salt/0': '',
    });
    const { text } = await openRoots(BASE, folder);
    expect(await text('é.sls')).toBe('\ufeffé\r\n');
    expect(await text('0')).toBe('');
    await expect(text('old')).rejects.toThrow('old is not UTF-8 text');
  });

  test('a file past the limit is listed, but cannot be read', async () => {
    const folder = tempFolder({ 'salt/at': 'x'.repeat(1000), 'salt/past': 'x'.repeat(1001) });
    execFileSync('mkfifo', [join(folder, 'salt/pipe')]);
    const { tree, text } = await openRoots(BASE, folder);
    expect((await tree()).paths()).toEqual(['at', 'past']);
    expect(await text('at')).toHaveLength(1000);
    await expect(text('past')).rejects.toThrow('past is too large');
  });

  test('a missing root is reported without its path, and served once it appears', async () => {
    const folder = tempFolder();
    const { roots, logs, text } = await openRoots(BASE, folder);
    expect(roots.status().mounts).toMatchObject([
      { name: 'file_roots:base[0]', error: 'the folder does not exist' },
    ]);
    expect(logs.join()).toContain('does not exist');
    expect(JSON.stringify([roots.status(), logs])).not.toContain(folder);
    write(folder, { 'salt/a': 'a' });
    await roots.refresh();
    expect(await text('a')).toBe('a');
    expect(roots.status().mounts[0].error).toBeUndefined();
  });

  test('what cannot be read is refused, and a later root does not take its place', async () => {
    const folder = tempFolder({ 'a/x': '', 'a/d/y': '', 'a/ok': 'ok', 'b/x': 'b', 'b/d/y': 'b', 'c/z': '' });
    const cacheDir = tempFolder();
    for (const open of [folder, cacheDir]) fs.chmodSync(open, 0o777);
    const closed = ['a/x', 'a/d', 'c'].map((path) => join(folder, path));
    for (const path of closed) fs.chmodSync(path, 0);
    onTestFinished(() => closed.map((path) => fs.chmodSync(path, 0o700)));
    // Root reads everything.
    const isRoot = process.getuid() === 0;
    if (isRoot) process.seteuid(65534);
    try {
      const { roots, text } = await openRoots({ file_roots: { base: ['a', 'b'], dev: ['c', 'b'] } }, folder, {
        cacheDir,
      });
      expect(await text('ok')).toBe('ok');
      for (const [path, saltenv] of [['x'], ['d/y'], ['x', 'dev']]) {
        await expect(text(path, saltenv)).rejects.toThrow(`${path}, or a folder above it, cannot be read`);
      }
      expect(roots.status().mounts[0].error).toMatch(/^d\/ cannot be read.*; x cannot be read/);
    } finally {
      if (isRoot) process.seteuid(0);
    }
  });
});

describe('symlinks', () => {
  test('work inside the roots, and loops end', async () => {
    const folder = tempFolder({
      'a/d/x': 'x',
      'a/d/up': { link: '..' },
      'a/file': { link: 'd/x' },
      'a/folder': { link: 'd' },
      'a/across': { link: '../b/y' },
      'a/self': { link: 'self' },
      'a/dangling': { link: 'nothing' },
      'b/y': 'y',
    });
    const { tree } = await openRoots({ file_roots: { base: ['a'], dev: ['b'] } }, folder);
    expect(contents(await tree())).toEqual({ across: 'y', 'd/x': 'x', file: 'x', 'folder/x': 'x' });
  });

  test('never lead out, not to the pillar either', async () => {
    const folder = tempFolder({
      'salt/file': { link: '../salt-private/key' },
      'salt/pillar': { link: '../pillar' },
      'salt-private/key': 'secret',
      'pillar/top.sls': 'secret',
    });
    const { roots, tree, text } = await openRoots({ ...BASE, pillar_roots: { base: ['pillar'] } }, folder);
    expect((await tree()).paths()).toEqual([]);
    for (const path of ['file', 'pillar/top.sls'])
      await expect(text(path)).rejects.toThrow('out of the roots');
    const { error, warning } = roots.status().mounts[0];
    expect([error, warning]).toEqual([undefined, 'pillar is a symlink that leads out of the roots']);
  });

  test('links that multiply paths are cut off', async () => {
    const files = { 'salt/d30/x': 'x' };
    for (let depth = 0; depth < 30; depth++) {
      for (const name of 'ab') files[`salt/d${depth}/${name}`] = { link: `../d${depth + 1}` };
    }
    const { roots, text } = await openRoots(BASE, tempFolder(files));
    expect(await text('d30/x')).toBe('x');
    expect(roots.status().mounts[0].error).toContain('too many symlinks');
  });

  test('a swapped root or Kubernetes volume shows its new release', async () => {
    const folder = tempFolder({
      'one/x': '1',
      'two/..2026_01/x': '2',
      'two/..2026_02/x': '1',
      'two/..data': { link: '..2026_01' },
      'two/x': { link: '..data/x' },
      salt: { link: 'one' },
    });
    const { roots, tree } = await openRoots(BASE, folder);
    const first = roots.status().revision;
    const swap = (name, link) => {
      write(folder, { next: { link } });
      fs.renameSync(join(folder, 'next'), join(folder, name));
      return roots.refresh();
    };
    await swap('salt', 'two');
    expect(contents(await tree())).toEqual({ x: '2' });
    await swap('two/..data', '..2026_02');
    expect(roots.status().revision).toBe(first);
  });
});

describe('edits', () => {
  test.for(['idle', 'busy'])('show after two seconds on a server that is %s', async (load) => {
    const folder = tempFolder({ 'salt/a': 'old', 'salt/gone': '' });
    const { roots, tree } = await openRoots(BASE, folder);
    const requests = load === 'busy' ? setInterval(() => roots.current(), 20) : undefined;
    write(folder, { 'salt/a': 'new', 'salt/gone': null, 'salt/b': 'b' });
    await delay(2000);
    clearInterval(requests);
    expect(contents(await tree())).toEqual({ a: 'new', b: 'b' });
  });

  test('show when they keep the size and the modification time', async () => {
    const folder = tempFolder({ 'salt/a': '00' });
    const { roots, text } = await openRoots(BASE, folder);
    for (let count = 10; count < 60; count++) {
      // The last edit is of a file old enough to be trusted by its times.
      if (count === 59) await delay(2200).then(() => roots.refresh());
      write(folder, { 'salt/a': `${count}` });
      fs.utimesSync(join(folder, 'salt/a'), 1, 1);
      await roots.refresh();
      expect(await text('a')).toBe(`${count}`);
    }
  });
});

test('a pattern of file_ignore_regex that backtracks without end is stopped', () => {
  const ignored = ignoreRule({ ignoreRegex: ['^(a+)+$'], ignoreGlob: [] }, 50);
  expect(() => ignored('/srv', [`${'a'.repeat(60)}.sls`])).toThrow('file_ignore_regex takes more than 50 ms');
});
