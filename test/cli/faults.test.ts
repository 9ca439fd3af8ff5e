import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { repository, tempFolder, write } from '../roots/fixtures.js';
import { ENDLESS_REGEX } from '../service/serving.js';
import { MAIN, run, saltern, TREE } from './running.js';

test.for([
  '{% set s = "a" * 9000000 %}{% for i in range(150) %}{% do l.append((s ~ i).upper()) %}{% endfor %}',
  '{% for i in range(9999) %}{% for j in range(999) %}{% do l.append({i: [j]}) %}{% endfor %}{% endfor %}',
])('a render that takes too much memory ends the command with its limit: %s', async (loop) => {
  const env = {
    SALTERN_LIMITS_MEMORY: '200MB',
    SALTERN_LIMITS_TIME: '50000',
    SALTERN_LIMITS_STEPS: '9000000000',
  };
  const result = await saltern(tempFolder({ 'a.sls': `{% set l = [] %}${loop}` }), 'render a', { env });
  expect(result).toMatchObject({ code: 1, err: expect.stringContaining('the limit "memory" is 209715200') });
});

test('a heavy render within the limit ends as any other', async () => {
  const result = await saltern(tempFolder({ 'a.sls': 'a: {{ ("a" * 9000000) | length }}' }), 'render a');
  expect(result).toMatchObject({ code: 0, out: 'a: 9000000\n' });
});

test('Ctrl-C ends a render', async () => {
  const env = { SALTERN_CACHE_DIR: tempFolder(), SALTERN_LIMITS_TIME: '50000' };
  const child = spawn(process.execPath, [MAIN, 'render', 'a'], {
    cwd: tempFolder({ 'a.sls': ENDLESS_REGEX }),
    env,
  });
  await delay(2000);
  child.kill('SIGINT');
  expect(await once(child, 'exit')).toEqual([null, 'SIGINT']);
});

test.skipIf(!existsSync('/dev/full'))('output to a full disk is one line and exit code 2', async () => {
  const args = ['-c', '"$0" "$1" states -p debian-12 > /dev/full', process.execPath, MAIN];
  expect(await run('sh', args, tempFolder(TREE))).toMatchObject({
    code: 2,
    err: 'saltern: cannot write: no space left on device (ENOSPC)\n',
  });
});

test('diff needs no temporary folder but the cache, and says so if it cannot write there', async () => {
  const repo = repository({ main: { ...TREE, 'states/link.sls': { link: 'motd.sls' } } });
  write(repo, { 'states/motd.sls': 'changed: test.nop\n' });
  const closed = join(repo, 'states/top.sls');
  const command = 'diff -p debian-12 --id db1 --sls link --exit-code';
  expect(await saltern(repo, command, { env: { TMPDIR: closed } })).toMatchObject({ code: 3 });
  expect(await saltern(repo, command, { env: { TMPDIR: closed, SALTERN_CACHE_DIR: '' } })).toMatchObject({
    code: 2,
    err: 'error: the cache folder cannot be written (ENOTDIR) [overloaded]\n',
  });
});

test('a symlink that leads out of the roots matters only when it is asked for', async () => {
  const repo = repository({
    main: {
      ...TREE,
      'states/.venv/bin/python': { link: process.execPath },
      'states/masked.service': { link: '/dev/null' },
    },
  });
  for (const command of ['states', 'check', 'diff', 'render motd'])
    expect(await saltern(repo, `${command} -p debian-12`)).toMatchObject({
      code: 0,
      err: expect.not.stringContaining('symlink'),
    });
  const asked = await saltern(repo, 'render masked.service');
  expect(asked).toMatchObject({ code: 2, err: expect.stringContaining('leads out of the roots') });

  write(repo, { 'states/formula': { link: tempFolder({ 'init.sls': '' }) } });
  expect(await saltern(repo, 'check -p debian-12')).toMatchObject({
    code: 0,
    err: expect.stringContaining('note: file_roots:base[0]: formula is a symlink that leads out'),
  });
});
