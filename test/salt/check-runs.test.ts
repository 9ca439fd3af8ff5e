import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { RUNS } from './mistaken-runs.js';
import { replyOf } from './states-fixture.js';

const inRelease = (run, release) => ({ fails: false, writes: null, ...run, ...run[`in${release}`] });

function check(sls, fields = {}, files = {}, opts = {}) {
  const request = { sls: ['a'], platform: 'debian-12', pillar: { a: 'b' }, ...fields };
  return replyOf('check', { 'a.sls': sls, ...files }, request, opts).data;
}

const findingsOf = (...given) => check(...given).map(({ severity, code }) => `${severity} ${code}`);

describe.each(['3006', '3007', '3008'])('in Salt %s', (release) => {
  test.each(RUNS)('$name', (run) => {
    const found = findingsOf(run.sls.replaceAll('TMP', '/srv'), { profile: `salt-${release}` });
    expect(found).toEqual(inRelease(run, release).findings);
  });
});

test.skipIf(!process.env.SALT_PYTHON)('Salt fails and writes as each run says', { timeout: 180_000 }, () => {
  const scratch = mkdtempSync(join(tmpdir(), 'saltern-runs-'));
  onTestFinished(() => rmSync(scratch, { recursive: true }));
  const input = JSON.stringify(RUNS.map(({ sls }) => sls.replaceAll('TMP', `${scratch}/work`)));
  const script = join(import.meta.dirname, 'run-sls.py');
  const { release, results } = JSON.parse(
    String(execFileSync(process.env.SALT_PYTHON, [script, scratch], { input })),
  );
  const outcomes = RUNS.map((run) => inRelease(run, release)).map(({ name, fails, writes }) => ({
    name,
    fails,
    writes,
  }));
  expect(results.map((result, at) => ({ name: RUNS[at].name, ...result }))).toEqual(outcomes);
});

test.each([
  ['salt.function', 'name: cmd.run, tgt: a, arg: [ls, cwd=/], kwarg: {runas: b}', []],
  ['salt.function', 'name: cmd.run, tgt: a', ['error missing_argument']],
  ['salt.function', 'name: test.echo, tgt: a, arg: [txt=a]', ['error unknown_argument']],
  ['salt.function', 'name: test.echo, tgt: a, arg: a b', ['error unknown_argument']],
  ['salt.function', 'tgt: a', ['error unknown_function']],
  ['salt.runner', 'name: state.orch, mods: a, pillar: {b: c}, saltenv: base', []],
  ['salt.runner', 'name: own.go, where: b', []],
  ['salt.runner', 'name: own.go, there: b', ['error unknown_argument']],
  ['salt.runner', 'name: manage.upp', ['error unknown_function']],
  ['salt.runner', 'name: test.sleep, kwarg: {time: 1}', ['error unknown_argument']],
  ['salt.wheel', 'name: key.delete, match: a', []],
  ['salt.wheel', 'name: key.delete', ['error missing_argument']],
  ['salt.parallel_runners', 'runners: {a: [{name: test.sleep}, {kwarg: {s_time: 1}}], manage.up: null}', []],
  ['salt.parallel_runners', 'runners: {a: [{name: test.slep}]}', ['error unknown_function']],
  ['selinux.boolean', 'value: enabled', ['error bad_argument']],
  ['file.line', 'name: /a, content: a, mode: insert, location: top', ['warning bad_argument']],
  ['file.replace', "name: /a, pattern: '(', repl: a, ignore_if_missing: true", ['warning bad_argument']],
  ['test.nop', "onlyif: ['true', {fun: test.pong}]", ['warning unknown_function']],
])('%s with %s', (call, args, findings) => {
  const runners = { '_runners/own.py': 'def go(where):\n  pass\n' };
  expect(findingsOf(`a: {${call}: [{${args}}]}`, {}, runners)).toEqual(findings);
});

test.each([
  ['module.run', 'name: X, a: 1'],
  ['module.run', 'test.echo: X'],
  ['module.run', 'test.echo: [X]'],
  ['module.run', 'X: []'],
  ['module.run', 'name: grains.item, args: X, kwargs: X'],
  ['salt.function', 'name: test.echo, tgt: a, arg: X'],
  ['salt.runner', 'name: state.orch, kwarg: X'],
  ['salt.state', 'tgt: a, sls: X, allow_fail: X, concurrent: X'],
  ['test.nop', 'onlyif: X, unless: [{fun: X}, {fun: test.echo, args: X}, { X: a}], listen_in: X'],
  ['test.nop', "name: '__slot__:X'"],
  ['file.replace', "name: /a, pattern: '(X', repl: X, flags: X"],
  ['file.directory', 'name: /a, recurse: [X]'],
  ['file.serialize', 'name: /a, dataset_pillar: X, serializer: X'],
])('nothing is said of the unknown X in %s with %s', (call, args) => {
  const sls = `a: {${call}: [{ ${args.replaceAll('X', '{{ salt.cmd.run("x") }}')} } ]}`;
  expect(findingsOf(sls)).toEqual([]);
});

describe('a slot in the context of a template', () => {
  const state = (context) =>
    `/a: {file.managed: [{source: 'salt://t'}, {template: jinja}, {context: ${context} }]}`;
  const slot = "'__slot__:salt:user.info(b)'";

  test.each([`{user: ${slot}}`, slot])('is unknown: %s', (context) => {
    expect(findingsOf(state(context), {}, { t: '{{ user.home }}' })).toEqual([]);
  });

  test('takes the answer to its call', () => {
    const answers = [{ fun: 'user.info', result: { uid: 1 } }];
    expect(findingsOf(state(`{user: ${slot}}`), { answers }, { t: '{{ user.home }}' })).toEqual([
      'error undefined',
    ]);
  });
});

describe('a PGP message that stays in the pillar', () => {
  const pillar = { a: '-----BEGIN PGP MESSAGE-----\n\nhF4D\n-----END PGP MESSAGE-----\n' };
  const files = { t: 'password = {{ pillar.a }}' };

  test.each([
    '/a: {file.managed: [{contents_pillar: a}]}',
    "/a: {file.managed: [{source: 'salt://t'}, {template: jinja}]}",
    'a: {user.present: [{password: {{ pillar.a | json }} }]}',
  ])('is a warning in %s', (sls) => {
    expect(findingsOf(sls, { pillar }, files)).toEqual(['warning not_decrypted']);
  });

  test.each(['/a.gpg: {file.managed: [{contents_pillar: a}]}', 'a: test.nop'])('is none in %s', (sls) => {
    expect(findingsOf(sls, { pillar }, files)).toEqual([]);
  });
});

describe('a loop over unknown values hides only the states that it could make', () => {
  const sls = (requisite, body) => `
a: {test.nop: [{require: [{${requisite}}]}]}
sudo: pkg.installed
{% for u in salt['user.list_users']() %}
${body}
{% endfor %}`;
  const users = 'account-{{ u }}:\n  user.present:\n    - name: {{ u }}';

  test.each([
    ['pkg: absent', users, ['error missing_requisite']],
    ['user: absent', users, []],
    ['pkg: absent', `${users}\n  pkg:\n    - installed`, []],
    ['pkg: absent', '{{ u }}:\n  {{ u.kind }}.installed: []', []],
    ['pkg: absent', '{% if u %}\n{{ u }}:\n{% else %}\nb:\n{% endif %}\n  pkg.installed', []],
  ])('%s beside %j', (requisite, body, findings) => {
    expect(findingsOf(sls(requisite, body))).toEqual(findings);
  });
});

describe('what stock Salt lacks', () => {
  const sls = "/a: {file.managed: [{source: 'salt://t'}, {template: jinja}]}";

  test('is an error', () => {
    expect(findingsOf(sls, {}, { t: '{{ tpldir }}' })).toEqual(['error not_in_salt']);
  });

  test('is a warning where the template has a default, or the site renders through saltern', () => {
    expect(findingsOf(sls, {}, { t: "{{ tpldir | default('a') }}" })).toEqual(['warning not_in_salt']);
    expect(findingsOf(sls, {}, { t: '{{ tpldir }}' }, { saltern_renders: true })).toEqual([
      'warning not_in_salt',
    ]);
  });
});
