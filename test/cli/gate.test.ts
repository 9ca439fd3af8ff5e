import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { encodeReply } from '../../src/semantics/json/index.js';
import { loadYaml } from '../../src/yaml/load.js';
import { commit, repository, tempFolder, write } from '../roots/fixtures.js';
import { MAIN, run, saltern } from './running.js';

const needs = (id, target) => `${id}:\n  test.nop:\n    - require:\n      - test: ${target}\n`;
const TOP = { 'top.sls': "base:\n  '*': [a, b]\n", 'b.sls': 'b: test.nop\n' };
const found = (result) => result.json().data.map(({ file, line, minions }) => `${file}:${line} ${minions}`);
const yamlIn = (text) => JSON.parse(encodeReply(loadYaml(text)));
const own = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8');

/** A checkout with `committed`, and then `edited` in its files. */
function checkout(committed, edited = {}) {
  const folder = repository({ main: committed });
  write(folder, edited);
  return folder;
}

describe('how much was seen', () => {
  test('is said with the skipped files, their reasons and the unanswered calls', async () => {
    const cwd = tempFolder({
      ...TOP,
      'a.sls': "include: [py]\na: {test.nop: [v: {{ salt['cmd.run']('x') }}]}\n",
      'py.sls': '#!py\n',
      'forgotten.sls': 'c: test.nop',
    });
    const { code, err } = await saltern(cwd, 'check');
    expect(err).toContain('saw 2 states; 2 files ran whole, 1 in part, 1 only read, 1 skipped');
    expect(err).toMatch(/\d lines ran for a minion, 1 only read, 1 not seen/);
    expect(err).toContain('not seen, since only Salt can render it: py.sls');
    expect(err).toMatch(/no answer.*cmd\.run/);
    expect(code).toBe(0);
    expect((await saltern(cwd, 'check --json')).json().coverage).toMatchObject({
      states: 2,
      unanswered: ['cmd.run'],
    });
  });

  test('a minion with no state is an error, unless it is only made up', async () => {
    const cwd = tempFolder({ ...TOP, 'top.sls': "base:\n  'web*': [b]\n", 'm.yaml': '[web1, db1]' });
    expect(found(await saltern(cwd, 'check -m m.yaml --json'))).toEqual(['top.sls:1 db1']);
    expect((await saltern(cwd, 'check')).code).toBe(0);
  });

  test('a formula fails if only Salt can render all of it, but not for one such entry point', async () => {
    expect((await saltern(tempFolder({ 'py.sls': '#!py\n' }), 'check')).code).toBe(1);
    expect((await saltern(tempFolder({ 'py.sls': '#!py\n', 'b.sls': 'b: test.nop' }), 'check')).code).toBe(0);
  });

  test.each([
    ['a minion fails whole on both sides', { ...TOP, 'top.sls': '{% if' }, 1],
    ['no minion has a state', { ...TOP, 'top.sls': 'base:\n  other: [b]\n' }, 1],
    ['one file of two fails on both sides', { ...TOP, 'a.sls': '{% if' }, 0],
  ])('diff fails only if nothing was compared: %s', async (_case, files, exit) => {
    const { code, out } = await saltern(checkout(files), 'diff --id web1');
    expect([code, out.includes('Nothing could be compared for web1')]).toEqual([exit, exit === 1]);
  });
});

describe('a render past its limit', () => {
  const MINIONS = {
    'm.yaml': '[first, slow, last]',
    'saltern.yaml': 'saltern: {limits: {time: 1500, recursion: 20}}',
  };
  const only = (id, text) => `{% if grains.id == '${id}' %}${text}{% endif %}\n`;

  test.each([
    ['that notices it', '{% macro f() %}{{ f() }}{% endmacro %}{{ f() }}', 'a.sls:1 slow'],
    ['that must be stopped', "{{ ('a' * 50 ~ '!') | regex_match('(a+)+$') }}", 'undefined:undefined slow'],
  ])('%s fails its own minion, and the others are still seen', async (_how, text, expected) => {
    const repo = checkout(
      { ...TOP, ...MINIONS, 'a.sls': '' },
      { 'a.sls': only('slow', text), 'b.sls': only('last', '{{ nothing }}') + TOP['b.sls'] },
    );
    const [check, diff] = await Promise.all(
      ['check', 'diff'].map((name) => saltern(repo, `${name} -m m.yaml --json`)),
    );
    expect([check.code, found(check)]).toEqual([1, [expected, 'b.sls:1 last']]);
    expect(diff.json().data.map(({ minions, error }) => `${minions} ${error.code}`)).toEqual([
      'slow limit',
      'last undefined',
    ]);
  });
});

describe('--since', () => {
  const OLD = { ...TOP, 'a.sls': needs('a', 'gone') };

  test('passes old findings whose lines moved, and fails on a new one', async () => {
    const folder = checkout(OLD, { 'a.sls': `# more\ngone2: test.nop\n${needs('a', 'gone')}` });
    expect((await saltern(folder, 'check')).code).toBe(1);
    expect(await saltern(folder, 'check --since HEAD')).toMatchObject({
      code: 0,
      out: expect.stringContaining('0 errors, 0 warnings (and 1 finding that HEAD has too)'),
    });
    write(folder, { 'b.sls': needs('b', 'gone') });
    const result = await saltern(folder, 'check --since HEAD --json');
    expect([result.code, found(result), result.json().summary.known]).toEqual([1, ['b.sls:4 minion'], 1]);
  });

  test('tells a second finding of the same words from the old one', async () => {
    const old = '      - test: gone # old\n';
    const folder = checkout(
      { ...TOP, 'a.sls': needs('a', 'b') + old },
      { 'a.sls': needs('a', 'gone') + old },
    );
    expect(found(await saltern(folder, 'check --since HEAD --json'))).toEqual(['a.sls:4 minion']);
  });

  test('reports an old finding for the minions that are new to it', async () => {
    const top = (target) => `base:\n  '*': [b]\n  '${target}': [a]\n`;
    const folder = checkout(
      { ...OLD, 'top.sls': top('web1'), 'm.yaml': '[web1, web2]' },
      { 'top.sls': top('web*') },
    );
    expect(found(await saltern(folder, 'check --since HEAD -m m.yaml --json'))).toEqual(['a.sls:4 web2']);
  });

  test('follows a renamed file of a formula, and takes an SLS that is new', async () => {
    const folder = checkout(
      { 'a.sls': needs('a', 'gone') },
      { 'a/init.sls': needs('a', 'gone'), 'c.sls': needs('c', 'x') },
    );
    rmSync(join(folder, 'a.sls'));
    expect(found(await saltern(folder, 'check --since HEAD --json'))).toEqual(['c.sls:4 minion']);
    expect(found(await saltern(folder, 'check c --since HEAD --json'))).toEqual(['c.sls:4 minion']);
  });

  test('names a changed file that it skipped', async () => {
    const folder = checkout({ ...OLD, 'unused.sls': '' }, { 'forgotten.sls': '{% if' });
    expect((await saltern(folder, 'check --since HEAD')).err).toContain(
      'changed, but skipped: forgotten.sls\n',
    );
  });

  test('does not pass a run that saw no SLS, and refuses an unknown revision', async () => {
    const folder = checkout({ ...OLD, 'top.sls': '{% if' });
    expect((await saltern(folder, 'check --since HEAD')).code).toBe(1);
    expect((await saltern(folder, 'check --since nowhere')).code).toBe(2);
  });
});

test('--sarif gives each finding its rule, level and path from the top of the checkout', async () => {
  const folder = checkout({ 'salt/top.sls': "base:\n  '*': [a b]\n", 'salt/a b.sls': needs('a', 'gone') });
  const result = await saltern(join(folder, 'salt'), 'check --sarif', { env: { GITHUB_ACTIONS: 'true' } });
  const { version, runs } = result.json();
  expect([result.code, version, runs[0].tool.driver.rules]).toEqual([
    1,
    '2.1.0',
    [
      {
        id: 'missing_requisite',
        shortDescription: { text: 'A requisite names no state' },
        fullDescription: { text: expect.stringContaining('No state') },
        help: { text: expect.stringContaining('Correct'), markdown: expect.stringContaining('Correct') },
      },
    ],
  ]);
  expect(runs[0].results).toMatchObject([
    {
      ruleId: 'missing_requisite',
      level: 'error',
      locations: [
        { physicalLocation: { artifactLocation: { uri: 'salt/a%20b.sls' }, region: { startLine: 4 } } },
      ],
    },
  ]);
});

test("--sarif gives each finding's span, and a fingerprint of its own that stays when lines move", async () => {
  const text =
    '# 😀\n😀: test.nopp\nd: {test.nop: [require: [gone]]}\nc:\n  test.nop:\n    - require:\n      - lost\n      - lost\n';
  const [before, after] = await Promise.all(
    [text, `\ufeff\r\n\r\n${text.replaceAll('\n', '\r\n')}`].map(async (saved) => {
      const result = await saltern(checkout({ ...TOP, 'a.sls': saved }), 'check --sarif');
      return result.json().runs[0];
    }),
  );
  expect(after.columnKind).toBe('utf16CodeUnits');
  expect(after.results[0].locations[0].physicalLocation.region).toEqual({
    startLine: 4,
    startColumn: 5,
    endLine: 4,
    endColumn: 14,
  });
  const fingerprints = ({ results }) => results.map((one) => one.partialFingerprints.primaryLocationLineHash);
  expect(new Set(fingerprints(before)).size).toBe(4);
  expect(fingerprints(after)).toEqual(fingerprints(before));
});

test('of the pre-commit hooks, one fails on an old finding, one does not, and one runs the tests', async () => {
  const folder = checkout({
    ...TOP,
    'a.sls': needs('a', 'gone'),
    'tests/a_test.yaml': 'tests: [{name: a, expect: [{error: missing_requisite}]}]',
  });
  const hooks = yamlIn(own('.pre-commit-hooks.yaml'));
  const results = await Promise.all(hooks.map(({ entry }) => saltern(folder, entry.split(' ').slice(1))));
  expect(results.map(({ code }) => code)).toEqual([1, 0, 0]);
});

test("the documented workflow annotates and writes its preview with no token, as a fork's run must", async () => {
  const repo = checkout({ ...TOP, 'a.sls': 'a: test.nop\n', 'minions.yaml': '[web1]' });
  commit(repo, { 'a.sls': needs('a', 'gone') });
  const { steps } = yamlIn(/```yaml\n(name: salt\n.*?)```/s.exec(own('docs/ci.md'))[1]).jobs.salt;
  const temp = tempFolder();
  const env = { GITHUB_ACTIONS: 'true', RUNNER_TEMP: temp, GITHUB_STEP_SUMMARY: join(temp, 'summary') };
  const [check, diff] = await Promise.all(
    steps
      .filter((step) => step.run?.startsWith('saltern'))
      .map((step) =>
        run('bash', ['-eo', 'pipefail', '-c', `saltern() { node "$0" "$@"; }; ${step.run}`, MAIN], repo, {
          env,
        }),
      ),
  );
  expect([check.code, diff.code]).toEqual([1, 0]);
  expect(check.out).toContain('::error file=a.sls,line=4');
  expect(readFileSync(env.GITHUB_STEP_SUMMARY, 'utf8')).toContain('1 minion changed');
});

test('--pillar renders an SLS whatever the case of its ending', async () => {
  const cwd = tempFolder({ 'P.SLS': 'v: {{ 1 + 1 }}\n', 'b.sls': '' });
  expect((await saltern(cwd, 'pillar --pillar P.SLS --json')).json().data).toEqual({ v: 2 });
});

describe('a minions file', () => {
  const check = (minions) =>
    saltern(
      tempFolder({ ...TOP, 'a.sls': '{{ grains.id.upper() ~ nothing }}', 'm.yaml': minions }),
      'check -m m.yaml --json',
    );

  test.each(['[101, {id: 102}]', '{101: {os: Debian}, 102: {os: Debian}}'])(
    'has numeric ids as text in %s',
    async (text) => {
      expect((await check(text)).json().data).toMatchObject([
        { detail: "'nothing' is undefined", minions: ['101', '102'] },
      ]);
    },
  );

  test.each([
    ['[web1, {id: db1, grians: {}}]', /m\.yaml: db1.*grians/],
    ['[web1, {id: db1, platform: debain-12}]', /m\.yaml: db1.*platform/],
    ['[web1, [db1]]', /m\.yaml: entry 2/],
    ['[web1, 1.10]', /m\.yaml: entry 2.*quote/],
  ])('names the bad entry of %s', async (text, words) => {
    const result = await check(text);
    expect([result.code, result.json().detail]).toEqual([2, expect.stringMatching(words)]);
  });
});
