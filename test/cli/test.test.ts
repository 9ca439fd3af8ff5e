import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { expect, onTestFinished, test } from 'vitest';
import { SITE } from '../project/test/running.js';
import { tempFolder, write } from '../roots/fixtures.js';
import { MAIN, saltern } from './running.js';

const PACKAGE = new URL('../../', import.meta.url).pathname;

test("the README's command runs the tests of examples/", async () => {
  const [, args] = /^npx saltern (test .*)$/m.exec(readFileSync(join(PACKAGE, 'README.md'), 'utf8'));
  const { code, out } = await saltern(PACKAGE, args);
  expect([code, out]).toEqual([0, 'Ran 6 tests in 21 cases: 21 passed, 0 failed\n']);
});

test('prints a failure once for the platforms that share it, and writes JUnit', async () => {
  const folder = tempFolder({
    ...SITE,
    'tests/a_test.yaml': `platforms: [debian-12, rocky-9]
tests:
  - name: "<a> & \\e[31m"
    expect:
      - state: app-config
        has: {mode: '0600'}
  - {name: b, platform: rocky-9, skip: not yet, expect: [snapshot]}
`,
  });
  const { code, out } = await saltern(folder, 'test --junit out/junit.xml');
  expect([code, out]).toEqual([
    1,
    `skip b (rocky-9): not yet
FAIL <a> & \\x1b[31m (debian-12, rocky-9)
  tests/a_test.yaml:6: mode of 'file: app-config' differs
    - expected + got
    - mode: '0600'
    + mode: '0640'
    from states/app/init.sls:16: - mode: '0640'

Ran 2 tests in 3 cases: 0 passed, 2 failed, 1 skipped
`,
  ]);
  const xml = readFileSync(join(folder, 'out/junit.xml'), 'utf8');
  expect(xml).toContain('<testsuite name="tests/a_test.yaml" tests="3" failures="2" errors="0" skipped="1">');
  expect(xml).toContain(
    '<testcase name="&#60;a&#62; &#38; \\x1b[31m (rocky-9)" classname="tests/a_test.yaml"',
  );
  expect(xml).toContain('<skipped message="not yet"/>');
});

test('a malformed file is exit 2 at its line, and so is a folder with no test', async () => {
  const folder = tempFolder(SITE);
  expect(await saltern(folder, 'test')).toMatchObject({
    code: 2,
    err: expect.stringContaining('there is no test'),
  });
  write(folder, { 'tests/a_test.yaml': 'tests:\n- name: a\n  expect:\n  - {state: a, hass: {a: 1}}\n' });
  const { code, err } = await saltern(folder, 'test');
  expect([code, err]).toEqual([
    2,
    expect.stringContaining(`tests/a_test.yaml:4:16: error: unknown field "hass". Did you mean 'has'?`),
  ]);
});

test('--watch runs only the cases that an edit touches, and outlives a malformed file', {
  timeout: 120_000,
}, async () => {
  const tests = (names) =>
    `tests:\n${names.map((name) => `- {name: ${name}, sls: ${name}, expect: [{state: ${name}}]}\n`).join('')}`;
  const folder = tempFolder({
    'states/top.sls': '',
    'states/a.sls': "{% import_text 'name.txt' as name %}{{ name }}: test.nop",
    'states/name.txt': 'a',
    'states/b.sls': '{{ pillar.b }}: test.nop',
    'pillar/top.sls': "base: {'*': [p]}",
    'pillar/p.sls': 'b: b',
    'tests/a_test.yaml': tests(['a', 'b']),
  });
  const child = spawn(process.execPath, [MAIN, 'test', '--watch'], {
    cwd: folder,
    env: { SALTERN_CACHE_DIR: tempFolder() },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  onTestFinished(() => void child.kill());
  const lines = createInterface(child.stderr)[Symbol.asyncIterator]();
  /** A file appears whole, so that no round sees half of it. */
  async function after(files) {
    for (const [path, text] of Object.entries(files)) {
      write(folder, { draft: text });
      renameSync(join(folder, 'draft'), join(folder, path));
    }
    for (;;) {
      const { value } = await lines.next();
      const [news] = /ran \d+ of \d+|error: .*/.exec(value) ?? [];
      if (news || value === undefined) return news;
    }
  }
  expect(await after({})).toBe('ran 2 of 2');
  expect(await after({ 'states/name.txt': 'other' })).toBe('ran 1 of 2');
  expect(await after({ 'tests/a_test.yaml': 'tests: []' })).toContain('must not be empty');
  expect(await after({ 'tests/a_test.yaml': tests(['a', 'b', 'c']) })).toBe('ran 1 of 3');
  expect(await after({ 'states/c.sls': 'c: test.nop' })).toBe('ran 3 of 3');
  expect(await after({ 'states/name.txt': 'a' })).toBe('ran 1 of 3');
  expect(await after({ 'pillar/p.sls': 'b: b\nmore: 1' })).toBe('ran 3 of 3');
  child.kill('SIGINT');
  expect(await once(child, 'exit')).toEqual([0, null]);
});

test('a run in which every case is skipped is no success', async () => {
  const kitchen = 'provisioner: {formula: app}\nplatforms: [{name: debian-8}]\nsuites: [{name: default}]\n';
  const { code, err } = await saltern(tempFolder({ 'kitchen.yml': kitchen, 'app/init.sls': '' }), 'test');
  expect([code, err]).toEqual([2, expect.stringContaining('every case was skipped')]);
});
