import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import { load } from 'js-yaml';
import { describe, expect, test } from 'vitest';
import { listTests } from '../../../src/project/test/files/parse.js';
import { tempFolder, write } from '../../roots/fixtures.js';
import { open, SECRET, SITE } from './running.js';

const own = (path) => readFileSync(new URL(`../../../${path}`, import.meta.url), 'utf8');
const one = (expectation) => `tests:\n- name: a\n  expect:\n  - ${expectation}\n`;
const verdicts = ({ data }) => data.map(({ name, variant, status }) => `${status} ${name} ${variant}`.trim());

describe('a malformed file is refused at its line', () => {
  test.each([
    ['', 1, '"tests" is required'],
    ['tests: []', 1, 'must not be empty'],
    ['tests:\n- name: a\n', 2, 'expect" is required'],
    ['tests:\n- name: a\n  expect: []', 3, 'must not be empty'],
    ['tests:\n- name: a\n  expect: [snapshot\n', 3, 'never closed'],
    [`${one('snapshot')}- name: a\n  expect: [snapshot]`, 5, 'another test'],
    [`${one('snapshot')}  pilar: {}`, 5, 'unknown field "pilar"'],
    [`${one('snapshot')}platforms:\n- debian-12\n- debain-12`, 7, 'must be one of'],
    [`${one('snapshot')}releases: [3005]`, 5, 'at least 3006'],
    [`${one('snapshot')}platforms: [debian-12]\ntarget: '*'`, 6, 'does not go with'],
    [`${one('snapshot')}answers:\n- fun: a.b\n  reslt: 1`, 7, 'unknown field'],
    [one('snapshots'), 4, 'an expectation is'],
    [one('{compiles: true}'), 4, 'an expectation is'],
    [one('state: a\n    hass: {}'), 5, 'unknown field "hass"'],
    [one('state: a\n    has: {}'), 5, 'expects nothing'],
    [one('state: a\n    has: {a: {$not: {$match: x}}}'), 5, 'no operator $match'],
    [one('{state: a, has: {a: {$not: 1, b: 2}}}'), 4, 'either operators or keys'],
    [one('{state: a, absent: true, function: a.b}'), 4, 'absent'],
    [one('{state: a, require: []}'), 4, 'names no state'],
    [one('{state: {}}'), 4, 'selects nothing'],
    [one("{every: '*'}"), 4, 'expects nothing'],
    [one("{file: a, contains: ''}"), 4, 'must not be empty'],
    [one('{file: a, contains: []}'), 4, 'expects nothing'],
    [one("{file: a, matches: '('}"), 4, 'no regex'],
    [one('{map: a}'), 4, 'needs "has"'],
    [one('{finding: missing_sorce, absent: true}'), 4, 'must be one of'],
  ])('%j', (text, line, part) => {
    const refusal = { code: 'bad_request', place: expect.objectContaining({ file: 'a_test.yaml', line }) };
    expect(() => listTests(text, 'a_test.yaml')).toThrow(expect.objectContaining(refusal));
    expect(() => listTests(text, 'a_test.yaml')).toThrow(part);
  });
});

test('lists the tests of a file at the same lines, however it was saved', () => {
  const text = `# é\n${one('snapshot')}- name: b\n  expect: [snapshot]`;
  for (const saved of [text, `\ufeff${text.replaceAll('\n', '\r\n')}`])
    expect(listTests(saved, 'a').map(({ name, at }) => `${name}:${at.line}`)).toEqual(['a:3', 'b:6']);
});

test('the JSON Schema that is shipped takes the examples and the docs, and refuses a slip', () => {
  const isValid = new Ajv({ strictTypes: false }).compile(JSON.parse(own('dist/test.schema.json')));
  const documented = [...own('docs/testing.md').matchAll(/```yaml\n(.*?\btests:.*?)```/gs)].map(
    ([, text]) => text,
  );
  expect(documented.length).toBeGreaterThan(1);
  for (const text of [
    own('examples/tests/chrony_test.yaml'),
    own('examples/tests/site_test.yaml'),
    ...documented,
  ]) {
    expect(isValid(load(text))).toBe(true);
    expect(listTests(text, 'a')).not.toEqual([]);
  }
  expect(isValid(load(one('{state: a, hass: {a: 1}}')))).toBe(false);
});

test('a target takes its minions from a roster that was found', async () => {
  const folder = tempFolder({
    'states/top.sls': "base: {'*': [a]}",
    'states/a.sls': '{{ grains.role }}: test.nop',
    roster: 'web1: {host: 10.0.0.1, grains: {role: web}}\ndb1: {host: 10.0.0.2}',
    'tests/a_test.yaml': "tests: [{name: a, target: 'web*', expect: [{state: web}]}]",
  });
  const { data } = await (await open(folder)).test();
  expect(data).toMatchObject([{ variant: 'web1', status: 'pass' }]);
});

test('a test runs for each platform and release, or for its target, with a fixed clock', async () => {
  const folder = tempFolder({
    ...SITE,
    'saltern.yaml': 'saltern: {minions: minions.yaml}',
    'minions.yaml':
      '[{id: web1, platform: rocky-9}, {id: web2, grains: {role: web}}, {id: db1, platform: debian-12}]',
    'states/t.j2': "{{ None | strftime('%F') }} {{ range(1000) | random }} {{ grains.a }} {{ grains.b }}",
    'test/deep/a_test.yml': `platforms: [debian-12, rocky-9]
grains: {a: 1, b: 1}
tests:
- {name: pairs, releases: [3006, salt-3008], expect: [{state: app-package, has: {name: app}}]}
- {name: fleet, target: 'web*', expect: [{state: app-package, has: {name: app-el}}]}
- {name: usual, target: web2, expect: [{state: app-package, has: {name: app}}]}
- {name: fixed, platform: rocky-9, grains: {b: 2}, expect: [{template: t.j2, equals: 2025-01-01 864 1 2}]}
- {name: later, platform: rocky-9, skip: not yet, expect: [{state: gone}]}
`,
  });
  const project = await open(folder);
  expect(verdicts(await project.test())).toEqual([
    'pass pairs debian-12, salt-3006',
    'pass pairs debian-12, salt-3008',
    'fail pairs rocky-9, salt-3006',
    'fail pairs rocky-9, salt-3008',
    'pass fleet web1',
    'fail fleet web2',
    'pass usual web2',
    'pass fixed rocky-9',
    'skipped later rocky-9',
  ]);
  expect(verdicts(await project.test({ filter: 'WEB2' }))).toEqual(['fail fleet web2', 'pass usual web2']);
  expect(verdicts(await project.test({ paths: ['test/deep/a_test.yml'], name: 'fixed' }))).toHaveLength(1);
  await expect(project.test({ filter: 'nothing' })).rejects.toThrow('no test has');
  await expect(project.test({ paths: ['states'] })).rejects.toThrow('there is no test in states');
  write(folder, { 'test/b_test.yaml': `${one('snapshot')}target: 'mail*'` });
  await expect(project.test()).rejects.toMatchObject({ code: 'bad_request', place: { line: 5 } });
});

test("pillar_from merges its files in order, and only the site's own stay masked", async () => {
  const shows = (fields) =>
    `- {name: ${JSON.stringify(fields)}, ${fields}, expect: [{pillar: app, equals: 0}]}\n`;
  const folder = tempFolder({
    ...SITE,
    'tests/p/one.sls': 'app: {a: {{ 1 + 1 }}, b: first}',
    'tests/p/two.json': '{"local": {"app": {"b": "{{ second }}"}}}',
    'tests/p/top.sls': "base: {'*': [one]}",
    'tests/a_test.yaml': `tests:\n${[
      'pillar_from: [p/one.sls, p/two.json], pillar: {app: {c: third}}',
      'pillar_from: p',
      'pillar_from: ../pillar/app.sls',
    ]
      .map(shows)
      .join('')}`,
  });
  const { data } = await (await open(folder)).test();
  expect(data.map(({ failures }) => load(failures.at(-1).got).app)).toEqual([
    { a: 2, b: '{{ second }}', c: 'third' },
    { a: 2, b: 'first' },
    { password: '***' },
  ]);
});

test('a short file that asks for too much is refused', async () => {
  const tests = Array.from({ length: 100 }, (_, at) => `- {name: t${at}, expect: [snapshot]}\n`).join('');
  const head = `releases: [3006, 3007, 3008]\npillar: {a: ${'x'.repeat(1 << 20)}}`;
  const project = await open(tempFolder({ ...SITE, 'tests/a_test.yaml': `${head}\ntests:\n${tests}` }));
  await expect(project.test()).rejects.toThrow('too many cases');
});

test('a test file reads and writes nothing outside its checkout', async () => {
  const outside = { 'outside/p.sls': `a: ${SECRET}`, 'outside/a_test.yaml': one('snapshot') };
  for (const files of [
    { 'tests/a_test.yaml': `${one('snapshot')}pillar_from: ../../outside/p.sls` },
    {
      'tests/a_test.yaml': `${one('snapshot')}pillar_from: p.sls`,
      'tests/p.sls': { link: '../../outside/p.sls' },
    },
    { 'tests/a_test.yaml': `${one('snapshot')}pillar_from: ../.git/config` },
    { 'tests/a_test.yaml': { link: '../../outside/a_test.yaml' } },
    { tests: { link: '../outside' } },
    { 'tests/a_test.yaml': one('snapshot'), 'tests/a_test.yaml.snap': { link: '../../outside/p.sls' } },
  ]) {
    const machine = tempFolder(outside);
    write(join(machine, 'repo'), { ...SITE, '.git/config': 'a: 1', ...files });
    const project = await open(join(machine, 'repo'));
    await expect(project.test({ update: true })).rejects.toThrow(/out of the checkout|is a symlink/);
    expect(readFileSync(join(machine, 'outside/p.sls'), 'utf8')).toBe(outside['outside/p.sls']);
    await project.close();
  }
});
