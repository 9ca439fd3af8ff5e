import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { loadConfig } from '../../src/config/load.js';
import { openRoots } from '../../src/project/open.js';
import { openSnapshot } from '../../src/roots/snapshot.js';
import { repository, tempFolder, write } from '../roots/fixtures.js';
import { saltern } from './running.js';

/** Why each of `paths` lives elsewhere, for a checkout of `files` with the state roots `roots`. */
async function reasons(files, paths, roots = ['salt']) {
  const top = tempFolder({ '.git/HEAD': '', 'salt/top.sls': '', ...files });
  const config = loadConfig(
    { root: roots.map((root) => join(top, root)) },
    { SALTERN_CACHE_DIR: tempFolder() },
  );
  const opened = await openRoots(config, undefined, true);
  try {
    const tree = openSnapshot(await opened.current()).fileRoots.tree('base');
    return paths.map((path) => tree.elsewhere(path));
  } finally {
    await opened.close();
  }
}

const submodule = (path) => ({ '.gitmodules': `[submodule "x"]\r\n\tpath = ${path}\r\n\turl = ../x\r\n` });

describe('what a checkout says of a missing path', () => {
  test.each([
    [
      'a rule above the root',
      { '.gitignore': '/salt/private\n' },
      ['private/a.sls', 'private/'],
      ['a.sls', 'x/private/a'],
    ],
    [
      'a rule inside it, with a BOM and CRLF',
      { 'salt/a/.gitignore': '\ufeff*.key\r\n!b.key\r\n' },
      ['a/a.key', 'a/b/c.key'],
      ['a.key', 'a/b.key'],
    ],
    ['a nearer rule wins', { '.gitignore': '*.pem', 'salt/.gitignore': '!ca.pem' }, ['a.pem'], ['ca.pem']],
    ['a folder with a placeholder', { '.gitignore': 'keys/', 'salt/keys/README.md': '' }, ['keys/a'], []],
    ['a folder that is here', { '.gitignore': 'keys/', 'salt/keys/b': '' }, [], ['keys/a']],
    ['a root that is itself ignored', { '.gitignore': 'salt' }, [], ['a.sls']],
    [
      'a link into an ignored folder',
      { '.gitignore': '/vendor', 'salt/a': { link: '../vendor/a' } },
      ['a/init.sls'],
      ['ab.sls'],
    ],
  ])('%s', async (_, files, ignored, missing) => {
    expect(await reasons(files, [...ignored, ...missing])).toEqual([
      ...ignored.map(() => 'ignored'),
      ...missing.map(() => undefined),
    ]);
  });

  test('a submodule counts until it is checked out', async () => {
    expect(await reasons(submodule('salt/a'), ['a/init.sls', 'ab.sls'])).toEqual(['submodule', undefined]);
    expect(await reasons({ ...submodule('salt/a'), 'salt/a/b.sls': '' }, ['a/init.sls'])).toEqual([
      undefined,
    ]);
  });

  test("a root that is not here may have any file, and a formula's only those of its name", async () => {
    const paths = ['users/init.sls', 'other.sls'];
    expect(await reasons({ '.gitignore': 'private' }, paths, ['salt', 'private'])).toEqual([
      'ignored',
      'ignored',
    ]);
    expect(await reasons(submodule('users-formula'), paths, ['salt', 'users-formula'])).toEqual([
      'submodule',
      undefined,
    ]);
    expect(await reasons(submodule('formulas/users-formula'), paths)).toEqual(['submodule', undefined]);
    await expect(reasons({}, paths, ['salt', 'private'])).rejects.toThrow('the folder does not exist');
  });
});

test('the commands take what lives elsewhere as unknown, also at an earlier revision', async () => {
  const main = (mode) =>
    `include: [users]\n/a: {file.managed: [source: salt://private/a, mode: ${mode}, require: [user: ann]]}\n/b: {file.managed: [source: salt://made/b, user: {{ pillar.owner }}]}\n`;
  const repo = repository({
    main: {
      ...submodule('salt/users'),
      '.gitignore': 'private\n',
      'saltern.yaml': 'saltern: {private_files: [made]}\n',
      'salt/top.sls': "base: {'*': [main]}",
      'salt/main.sls': main(600),
      'pillar/top.sls': "base: {'*': [private.db]}",
    },
  });
  write(repo, { 'salt/main.sls': main(640) });
  const checked = await saltern(repo, 'check --json --strict');
  expect(checked.code).toBe(0);
  expect(checked.json().coverage.skipped).toMatchObject([
    { file: 'private/db.sls', root: 'pillar', reason: 'git ignores it' },
    { file: 'made/b', root: 'states', reason: 'the config lists it as private' },
    { file: 'private/a', root: 'states', reason: 'git ignores it' },
    { file: 'users/init.sls', root: 'states', reason: 'it is in a submodule that is not checked out' },
  ]);
  const { out } = await saltern(repo, 'diff');
  expect(out).toMatch(/600.*640/s);
  expect(out).not.toContain('there is no');
});

test('a file that git-crypt has not unlocked is unknown', async () => {
  const locked = Buffer.from('\0GITCRYPT\0\xff\xfe', 'latin1');
  const folder = tempFolder({
    'salt/top.sls': "base: {'*': [main, locked]}",
    'salt/main.sls': 'a: {test.nop: [name: {{ pillar.db.password }}{{ pillar.app }}]}',
    'salt/locked.sls': locked,
    'pillar/top.sls': "base: {'*': [app, db]}",
    'pillar/app.sls': "{% import_yaml 'keys.yaml' as keys %}app: {{ keys.app }}",
    'pillar/keys.yaml': locked,
    'pillar/db.sls': locked,
  });
  const { data, coverage } = (await saltern(folder, 'check --json')).json();
  expect(data).toEqual([]);
  expect(coverage.skipped).toMatchObject(
    ['db.sls', 'keys.yaml', 'locked.sls'].map((file) => ({ file, reason: 'git-crypt has not unlocked it' })),
  );
});

test('ignored files that are here serve an earlier revision too, and so are no change', async () => {
  const repo = repository({
    main: {
      '.gitignore': 'private\n',
      'salt/top.sls': "base: {'*': [main]}",
      'salt/main.sls': '/a: {file.managed: [source: salt://private/a, user: {{ pillar.owner }}]}\n',
      'pillar/top.sls': "base: {'*': [private.db]}",
    },
  });
  write(repo, { 'salt/private/a': 'text', 'pillar/private/db.sls': 'owner: ann' });
  const { out, err } = await saltern(repo, 'diff --json');
  expect(JSON.parse(out).summary).toMatchObject({ minions: 1, unchanged: 1 });
  expect(out + err).not.toMatch(/pillar_sls|state_file/);
});
