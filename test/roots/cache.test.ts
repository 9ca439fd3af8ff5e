import * as fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { openSnapshot } from '../../src/roots/snapshot.js';
import { contents, openRoots, tempFolder, write } from './fixtures.js';

const BASE = { file_roots: { base: ['.'] } };

const read = (ref) => openSnapshot(ref).fileRoots.tree('base').file('a').text();
const packFolder = (cacheDir) => join(cacheDir, `roots-${process.getuid()}`, 'packs');
const packBytes = (cacheDir) =>
  fs
    .readdirSync(packFolder(cacheDir))
    .reduce((sum, name) => sum + fs.statSync(join(packFolder(cacheDir), name)).size, 0);

test('an earlier revision can be pinned, and an unknown one is not found', async () => {
  const folder = tempFolder({ a: 'pinned' });
  const { roots } = await openRoots(BASE, folder);
  const { revision } = await roots.current();
  write(folder, { a: 'after the pin' });
  await roots.refresh();
  expect(read(await roots.current())).toBe('after the pin');
  expect(read(await roots.current({ revision }))).toBe('pinned');
  await expect(roots.current({ revision: '../x' })).rejects.toMatchObject({ code: 'not_found' });
});

test('old snapshots are collected, but not while they are held', async () => {
  const folder = tempFolder({ a: 'held' });
  const { roots, cacheDir } = await openRoots(BASE, folder, { keepFor: 0, packSlack: 0 });
  const held = await roots.current();
  const release = roots.hold(held);
  for (let round = 0; round < 100; round++) {
    write(folder, { a: `${round}`.padEnd(1000) });
    await roots.refresh();
  }
  expect(packBytes(cacheDir)).toBeLessThan(15_000);
  expect(read(held)).toBe('held');
  expect(read(await roots.current()).trim()).toBe('99');
  release();
  await roots.refresh();
  expect(fs.existsSync(held.pack)).toBe(false);
  await expect(roots.current({ revision: held.revision })).rejects.toMatchObject({ code: 'not_found' });
});

test('a deleted cache folder is put back, with its earlier revisions', async () => {
  const folder = tempFolder({ a: 'before the deletion' });
  const { roots, cacheDir } = await openRoots(BASE, folder);
  const earlier = await roots.current();
  write(folder, { a: 'at the deletion' });
  await roots.refresh();
  fs.rmSync(cacheDir, { recursive: true });
  expect(() => read(earlier)).toThrow(expect.objectContaining({ code: 'overloaded' }));
  await delay(10);
  expect(read(await roots.current())).toBe('at the deletion');
  expect(read(earlier)).toBe('before the deletion');
  write(folder, { a: 'after the deletion' });
  await roots.refresh();
  expect(read(await roots.current())).toBe('after the deletion');
});

test("users of one folder leave each other's packs alone, and clear away those of the dead", async () => {
  const { roots, cacheDir } = await openRoots(BASE, tempFolder({ a: 'of the first' }));
  const abandoned = join(packFolder(cacheDir), 'abandoned');
  fs.writeFileSync(abandoned, '');
  fs.utimesSync(abandoned, 1, 1);
  const ref = await roots.current();
  const other = await openRoots(BASE, tempFolder({ a: 'of the second' }), { cacheDir, keepFor: 0 });
  await other.roots.refresh();
  await other.roots.close();
  expect(read(ref)).toBe('of the first');
  await roots.close();
  expect(fs.readdirSync(packFolder(cacheDir))).toEqual([]);
});

test('the folder is private, and is not served even from inside a root', async () => {
  const folder = tempFolder({ a: 'a' });
  const { roots, tree, cacheDir } = await openRoots(BASE, folder, { cacheDir: join(folder, 'cache') });
  await roots.refresh();
  expect(contents(await tree())).toEqual({ a: 'a' });
  expect(fs.statSync(join(packFolder(cacheDir), '..')).mode & 0o777).toBe(0o700);
});

test('a folder that cannot be used is refused without its path', async () => {
  const folder = tempFolder({
    file: '',
    'elsewhere/x': '',
    [`linked/roots-${process.getuid()}`]: { link: '../elsewhere' },
  });
  const open = (name) => openRoots(BASE, folder, { cacheDir: join(folder, name) });
  await expect(open('file')).rejects.toThrow(/^the cache folder cannot be written \(ENOTDIR\)$/);
  await expect(open('linked')).rejects.toThrow('belongs to another user');
});
