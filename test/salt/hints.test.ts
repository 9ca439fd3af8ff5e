import { describe, expect, test } from 'vitest';
import { ask, memorySite } from '../site.js';

const detailOf = (source, more = {}) => ask('render', { source, ...more }).detail;
const briefly = (findings) => findings.map(({ code, file, line }) => `${code} ${file}:${line}`);
const pillarSite = (files) =>
  memorySite({
    roots: { base: { 'top.sls': "base: {'*': [x]}", 'x.sls': 'x: test.nop' } },
    pillarRoots: { base: { 'top.sls': "base: {'*': [a]}", 'b.sls': 'v: {{ n | default(0) }}', ...files } },
  });

describe('an undefined value', () => {
  const pillar = { mysql: { port: 1 } };
  test.each([
    ['{{ pillar.mysql.users }}', "pillar.mysql.users is undefined: the dict has no key 'users'"],
    ["{{ pillar['mysql'].users.root }}", "pillar['mysql'].users is undefined: the dict has no key 'users'"],
    [
      "{% set mine = {'a': []} %}{% set host = 'a' %}{{ mine[host][0] }}",
      'mine[...][0] is undefined: the list has no element 0',
    ],
    ["{{ pillar.get('db').get('x') }}", "pillar.get(...).get is undefined: None has no attribute 'get'"],
    ["{{ ({'a': 1} | default({})).b }}", "(...).b is undefined: the dict has no key 'b'"],
    ["{% set box = {'u': pillar.mysql.users} %}{{ box.u }}", 'pillar.mysql.users is undefined'],
    ["{% set box = {'u': nothing} %}{{ box.u }}", "'nothing' is undefined"],
  ])('names its whole lookup in %s', (source, start) => {
    expect(detailOf(source, { pillar }).slice(0, start.length)).toBe(start);
  });

  test('keeps a key that came from the pillar hidden', () => {
    const detail = detailOf('{{ grains[pillar.token] }}', { pillar: { token: 'hunter2-secret' } });
    expect(detail).toBe("grains[...] is undefined: the dict has no key '***'");
  });
});

test('a missing template names the environment that was searched', () => {
  const site = memorySite({
    roots: { base: { 'm.jinja': '' }, dev: { 'a.sls': "{% import 'm.jinja' as m %}" } },
  });
  expect(ask('render', { sls: 'a', saltenv: 'dev' }, site).detail).toContain(
    "'m.jinja' in the saltenv 'dev'",
  );
  expect(ask('pillar', {}, pillarSite({ 'a.sls': "{% import 'm.jinja' as m %}" })).detail).toContain(
    "in the pillar environment 'base'",
  );
});

describe('an invisible character', () => {
  test.each([
    ['a:\n  b: 1\n\u00a0 c: [\n', 'line 3 has a no-break space, U+00A0'],
    ['a: {{ 1 +\u200b 1 }}', 'line 1 has a zero-width space, U+200B'],
    ["a: {{ grains['i\u2060d'] }}", 'line 1 has an invisible character, U+2060'],
  ])('is named in the error of %j', (source, hint) => expect(detailOf(source)).toContain(hint));

  test("is not a file's own byte order mark", () => {
    expect(detailOf('\ufeffa: {{ nothing }}')).toBe("'nothing' is undefined");
  });

  test('is named in a finding, also where only the other name has it', () => {
    const files = { 'a.sls': 'vim\u200b: test.nop\nb:\n  test.nop:\n    - require:\n      - test: vim\n' };
    expect(ask('check', { sls: ['a'], files }).data.at(-1)).toMatchObject({
      code: 'missing_requisite',
      detail: expect.stringContaining('a name here has a zero-width space'),
    });
  });

  test('is named in the pillar, whether that fails or silently loses its nesting', () => {
    const broken = ask('pillar', {}, pillarSite({ 'a.sls': 'a: 1\nb:\u00a0hunter2\nc: 1\n' }));
    expect(broken.detail).toContain('line 2 has a no-break space');
    expect(JSON.stringify(broken)).not.toContain('hunter2');
    const silent = ask('check', {}, pillarSite({ 'a.sls': 'app:\n\u00a0\u00a0port: 1\n' }));
    expect(briefly(silent.data)).toEqual(['invisible_character a.sls:2']);
  });
});

describe('a pillar include', () => {
  const pillar = (include) =>
    ask('pillar', { explain: true }, pillarSite({ 'a.sls': `include:\n${include}` }));

  test('with an under-indented key fails, or warns where Salt goes on without it', () => {
    expect(pillar('  - b:\n    key: sub\n').detail).toContain("'key' stands beside the name");
    const { data, warnings } = pillar('  - b:\n      defaults: {n: 1}\n    key: sub\n');
    expect([data, briefly(warnings)]).toEqual([{ v: 1 }, ['under_indented a.sls:2']]);
  });

  test('warns if it is the second of its file and has other defaults', () => {
    const twice = (n) => pillar(`  - b: {key: x, defaults: {n: 1}}\n  - b: {key: z, defaults: {n: ${n}}}\n`);
    expect(twice(2).data).toEqual({ x: { v: 1 }, z: { v: 1 } });
    expect(briefly(twice(2).warnings)).toEqual(['ignored_defaults a.sls:3']);
    expect(twice(1).warnings).toEqual([]);
  });
});

describe('a require_in', () => {
  const check = (text) => ask('check', { sls: ['a'], files: { 'a.sls': text } }).data;

  test('that names one of names says which ID to name', () => {
    const [finding] = check('tools: {test.nop: [names: [x, z]]}\nb: {test.nop: [require_in: [test: x]]}');
    expect(finding.detail).toContain("only one of the names of 'tools'");
  });

  test('under one of names is a warning, and a require there is none', () => {
    const under = (keyword) =>
      `a:\n  test.nop:\n    - names:\n      - x:\n        - ${keyword}: [test: b]\nb: test.nop`;
    expect(briefly(check(under('require_in')))).toEqual(['ignored_requisite a.sls:5']);
    expect(check(under('require'))).toEqual([]);
  });
});

describe('a saltenv that env_order leaves out', () => {
  const check = (top, dev = {}, env_order = ['base']) => {
    const base = { 'top.sls': top, 'a.sls': 'a: test.nop', 'i.sls': 'include: [dev: d]\ni: test.nop' };
    const roots = { base, dev: { 'd.sls': 'd: test.nop', ...dev } };
    return ask('check', {}, memorySite({ roots, opts: { env_order } })).data;
  };

  test.each([
    ['a section of the top file', "base: {'*': [a]}\ndev: {'*': [d]}", {}, 'error'],
    ['an include', "base: {'*': [i]}", {}, 'error'],
    ['an entry of the top file', "base: {'*': [a, dev: d]}", {}, 'warning'],
    ['its own top file', "base: {'*': [a]}", { 'top.sls': "dev: {'*': [d]}" }, 'warning'],
  ])('is pointed out at %s', (_where, top, dev, severity) => {
    expect(check(top, dev)).toMatchObject([
      { severity, detail: expect.stringContaining("env_order leaves 'dev' out") },
    ]);
    expect(check(top, dev, ['base', 'dev'])).toEqual([]);
  });
});
