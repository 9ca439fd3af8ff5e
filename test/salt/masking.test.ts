import { describe, expect, test } from 'vitest';
import { ask, memorySite } from '../site.js';
import { added } from './preview.js';

const TOP = "base: {'*': [p]}";
const withPillarFile = (text, more = {}) =>
  memorySite({ pillarRoots: { base: { 'top.sls': TOP, 'p.sls': text, ...more } } });
const check = (text, fields, site) => ask('check', { sls: ['a'], files: { 'a.sls': text }, ...fields }, site);
const said = (reply) => [...reply.data, ...reply.warnings].map(({ detail }) => detail);

describe('our own words', () => {
  test.each([
    '#!genshi\na: 1',
    '{{ nope }}',
    '{{ {}.nope }}',
    '{{ [] + 1 }}',
    '{{ 1 | replace }}',
    '{{ 1 | to_boo }}',
    '{{ 1 | regex_match(2) }}',
    '{% if 1 %}',
    '{% include "gone" %}',
    '{% for a, b in [[1]] %}{% endfor %}',
    '{{ salt.pillar.gte("x") }}',
    'a: {{ salt.cmd.run("x") }}',
    'a: [1',
    'a: 1\na: 2',
    'include: [gone]',
    'a:\n  pkg.instaled: []',
    'a:\n  file.symlink:\n    - name: /a',
    'a:\n  file.managed:\n    - name: /a\n    - sorce: salt://a.sls',
    'a:\n  file.managed:\n    - name: /a\n    - source: salt://gone',
    'a:\n  test.nop:\n    - require: [b]',
    'a:\n  test.nop:\n    - require: [b]\nb:\n  test.nop:\n    - watch: [a]',
    'a:\n  test.nop:\n    - x: {{ "1.10" }}',
    '{% for a in [] %}{% endif %}',
    '{% set 1 %}',
    '{{ (1 }}',
    '{{ "{" | load_json }}',
    '{{ salt.slsutil.merge(1, 2) }}',
    '{% include "/gone" %}',
    '#!go|yaml\n{{ index 1 2 }}',
    '#!hcl|yaml\n%{ if [] }%{ endif }',
    'extend: {gone: {pkg: []}}',
    'a: [1]',
    'a:\n  pkg: [installed, removed]',
    'a:\n  file.managed:\n    - mode: rwx',
    '/a:\n  file.managed:\n    - contents: a\n    - contents_pillar: b',
    '/a:\n  file.managed: []\nb:\n  file.directory:\n    - name: /a',
    '/a.json:\n  file.managed:\n    - contents: "{"',
    'a:\n  module.run:\n    - name: test.pnig',
  ])('stay as they are when the pillar holds each of them: %j', (text) => {
    const plain = said(check(text, { pillar: {} }));
    const words = plain.join(' ').match(/\w{4,}/g);
    const pillar = {
      words,
      parts: words.map((word) => word.slice(0, 4)),
      loud: words.map((word) => word.toUpperCase()),
    };
    expect(said(check(text, { pillar }))).toEqual(plain);
  });

  test.each(['jinja', 'attribute', 'supported', 'installed', 'list'])(
    'do not let the value %s through',
    (v) => {
      const failure = (source) => ask('render', { source, pillar: { v } }).detail;
      expect(failure('{{ raise(pillar.v) }}')).toBe('***');
      expect(failure("{{ raise('there is no ' ~ pillar.v | title ~ ' here') }}")).toBe(
        'there is no *** here',
      );
      expect(failure('{{ {}[pillar.v] }}')).toContain("'***'");
      expect(failure('{% include pillar.v %}')).toMatch(/^there is no template '\*\*\*'/);
    },
  );

  test('a value is not public for being part of a word of the template', () => {
    expect(
      ask('render', { source: '{{ raise(pillar.password) }}', pillar: { password: 'sword' } }).detail,
    ).toBe('***');
  });
});

describe('suggestions', () => {
  const requiring = (id, target) =>
    `${id}:\n  file.absent:\n    - name: /a\nb:\n  test.nop:\n    - require: [${target}]`;

  test.each(['ciphertext', 'installed', 'Zq9x'])('do not give the value %s away', (pw) => {
    const text = requiring('"{{ pillar.v }}"', 'pkg: "{{ pillar.v }}"');
    expect(check(text, { pillar: { v: pw }, mask: 'none' }).data[0].suggestions).toEqual([`file: ${pw}`]);
    const reply = check(text, { pillar: { v: pw } });
    expect(said(reply)).toEqual(["the require of 'test: b' names 'pkg: ***', which is no state of this run"]);
    expect(JSON.stringify(reply.data)).not.toContain(pw);
  });

  test('are withheld where they are near to a hidden value', () => {
    const text = requiring('hunter2', '"{{ pillar.pw }}"');
    expect(JSON.stringify(check(text, { pillar: { pw: 'hunter22' } }).data)).not.toContain('hunter');
  });

  test('are a field of a finding, and its gist has neither them nor the lines that it cites', () => {
    expect(check('/a:\n  file.managed:\n    - source: salt://b.sls').data).toMatchObject([
      {
        detail: "file: /a: there is no salt://b.sls in the saltenv 'base'. Did you mean 'salt://a.sls'?",
        gist: "file: /a: there is no salt://b.sls in the saltenv 'base'",
        suggestions: ['salt://a.sls'],
        source: 'salt://b.sls',
      },
    ]);
    const [first, moved] = ['', '\n'].map((above) => check(`${above}{% if 1 %}`).data[0]);
    expect(first.detail).not.toBe(moved.detail);
    expect([first.gist, moved.gist]).toEqual(
      Array(2).fill("the 'if' block on line  is not closed with 'endif'"),
    );
  });
});

test('an unanswered call names its function in a field, which is masked too', () => {
  const { warnings, coverage } = check('{{ salt.cmd.run("x") and salt[pillar.v]() }}{{ salt[pillar.v]() }}', {
    pillar: { v: 'Zq9x.tail' },
  });
  expect(warnings.flatMap((warning) => warning.function ?? [])).toEqual(['cmd.run', '***']);
  expect(coverage.unanswered).toEqual(['***', 'cmd.run']);
});

test('a part of a value is hidden in each of many findings', () => {
  const states = Array.from(
    { length: 60 },
    (_, i) => `s${i}:\n  test.nop:\n    - require: [{{ pillar.v[${i}:] }}]`,
  );
  const details = said(check(states.join('\n'), { pillar: { v: 'Zq9x'.repeat(20) } }));
  expect(details.map((detail) => detail.includes("names '***'"))).toEqual(states.map(() => true));
});

describe('a template made from a secret', () => {
  const conf = 'user: admin\npw: Zq9x-tail\nport: {{ Xy7 }}\n';
  test.each([
    'pillar.conf',
    "'head: 1\\n' ~ pillar.conf",
    "pillar.conf.split('\\n')[2]",
    "pillar.conf | replace('{{ Xy7 }}', '[')",
  ])('has no excerpt: %s', (text) => {
    const reply = ask('render', { source: `{{ salt.slsutil.renderer(string=${text}) }}`, pillar: { conf } });
    expect(reply).toMatchObject({ status: 422 });
    expect(JSON.stringify(reply)).not.toMatch(/Zq9x|admin/);
    expect(reply.excerpt ?? '').not.toContain('Xy7');
  });

  test('has no excerpt as the later stage of a pipe', () => {
    const source = "#!jinja|jinja|yaml\npw: {{ pillar.pw }}\nb: {{ '{{ nope }}' }}";
    expect(JSON.stringify(ask('render', { source, pillar: { pw: 'Zq9x-tail' } }))).not.toContain('Zq9x');
  });

  test('but one without a secret keeps it, and so does a file that spells a value out', () => {
    const inline = "{{ salt.slsutil.renderer(string='a: {{ nope }}') }}";
    expect(ask('render', { source: inline, pillar: { conf } }).excerpt).toContain('a: {{ nope }}');
    const files = { 'a.sls': 'nginx:\r\n  {{ nope }}' };
    expect(ask('render', { sls: 'a', files, pillar: { role: 'nginx' } }).excerpt).toContain('nginx:');
  });
});

describe('a pillar file that fails', () => {
  test.each([
    'pw: ab{{Zq9x}}',
    'pw: ab{{ Zq9x }}',
    'pw: "{{Zq9x}}"',
    'pw: ab{%Zq9x%}',
    'pw: ab{{k|Zq9x}}',
    'pw: ab{{k Zq9x',
    'pw: ab{{1.Zq9x}}',
    'pw: *Zq9x',
    'pw: !Zq9x',
    'pw: !!int Zq9x',
    "{% set pw = 'Zq9x' %}a: {{ grains[pw] }}",
    '#!liquid|yaml\npw: ab{{Zq9x}}',
  ])('shows nothing of what may be a value: %s', (text) => {
    const site = withPillarFile(text);
    const replies = [ask('pillar', {}, site), check('', {}, site), check('', { mask: 'secrets' }, site)];
    expect(replies[0]).toMatchObject({ status: 422, file: 'p.sls' });
    expect(JSON.stringify(replies)).not.toContain('Zq9x');
  });

  test.each([
    ['a: {{ nope }}', "'nope'"],
    ['a: x{{grains.os_famly}}', 'os_famly'],
    ["a: {{ grains['os_famly'] }}", 'os_famly'],
    ['{%if true%}', "'if'"],
    ["{{ raise('set the role first') }}", 'set the role first'],
    ['role: 1\nrole: 2', 'role'],
    ['include: [gone]', "'gone'"],
  ])('still names a mistake in its code: %s', (text, word) => {
    expect(ask('pillar', {}, withPillarFile(text)).detail).toContain(word);
  });

  test('shows all with mask: none', () => {
    expect(said(check('', { mask: 'none' }, withPillarFile('pw: ab{{Zq9x}}')))[0]).toContain('Zq9x');
  });
});

test("a diff hides a value that is used as a function's or an argument's name, but not Salt's own names", () => {
  const sls =
    'a:\n  {{ pillar.m }}.{{ pillar.f }}:\n    - {{ pillar.a }}: 1\nb:\n  pkg.installed:\n    - version: 1';
  const pillar = { m: 'Zq9x1', f: 'Zq9x2', a: 'Zq9x3', by: ['installed', 'pkg', 'version'] };
  expect(added(sls, { request: { pillar } }).changes).toMatchObject([
    { state: '***.***', arguments: [{ name: '***' }] },
    { state: 'pkg.installed', arguments: [{ name: 'version' }] },
  ]);
});

test('a diff keeps <computed> readable', () => {
  const sls = 'a:\n  test.nop:\n    - v: {{ salt.cmd.run("x") }}';
  expect(added(sls, { request: { pillar: { role: 'compute' } } }).changes[0].arguments[0].to).toBe(
    '<computed>',
  );
});

describe('the levels', () => {
  const site = (settings) => ({
    ...memorySite({
      pillarRoots: {
        base: {
          'top.sls': "base: {'*': [p, vault.db]}",
          'p.sls': `
include: [{inner: {key: tokens}}]
app: {version: 1.4.2, db_pass: V1v1, apiKey: V2v2, passwords: [V3v3], conn: V4v4, url: 'pg://u:V5v5@db'}
other: {conn: open-one}
asked: {{ salt.vault.read_secret('x') }}`,
          'inner.sls': 'ci: V6v6',
          'vault/db.sls': 'listed: V7v7',
        },
      },
      gitPillars: [{ base: { 'top.sls': TOP, 'p.sls': 'external: V8v8' } }],
    }),
    secrets: ['app:conn', 'vault/*'],
    ...settings,
  });
  const answers = [{ fun: 'vault.read_secret', result: 'V9v9' }];
  const shown = {
    check: (fields, settings) =>
      said(check('{{ raise(pillar | json) }}', { answers, ...fields }, site(settings)))[0],
    diff: (fields, settings) =>
      JSON.stringify(
        added(
          'a:\n  test.nop:\n    - v: {{ pillar | json }}',
          { request: { answers }, ...fields },
          site(settings),
        ),
      ),
  };
  const SECRET = [1, 2, 3, 4, 5, 6, 7, 8, 9].map((n) => `V${n}v${n}`);
  const OPEN = ['1.4.2', 'open-one'];
  const visible = (text) => [...OPEN, ...SECRET].filter((value) => text.includes(value));

  test.each(['check', 'diff'])('of %s', (route) => {
    const seen = (fields, settings) => visible(shown[route](fields, settings));
    expect(seen({})).toEqual([]);
    expect(seen({ mask: 'secrets' })).toEqual(OPEN);
    expect(seen({ mask: 'none' })).toEqual([...OPEN, ...SECRET]);
    expect(seen({}, { mask: 'secrets' })).toEqual(OPEN);
    expect(seen({ mask: 'all' }, { mask: 'none' })).toEqual([]);
  });

  test('mask overrides show_pillar', () => {
    expect(visible(shown.diff({ show_pillar: true, mask: 'secrets' }))).toEqual(OPEN);
  });

  test('the setting leaves the other routes fully masked', () => {
    const reply = ask('render', { source: '{{ raise(pillar | json) }}', answers }, site({ mask: 'none' }));
    expect([reply.code, visible(reply.detail)]).toEqual(['runtime', []]);
  });

  test.each(['/etc/license', 'files/*.key'])('a managed file that is listed as %s shows no line', (glob) => {
    const sls = '/etc/license:\n  file.managed:\n    - source: salt://files/a.key';
    const diffAt = (mask) =>
      added(sls, { files: { 'files/a.key': 'one\ntwo\n' }, mask }, { ...memorySite(), secrets: [glob] })
        .changes[0].files[0].diff;
    expect(diffAt('secrets')).toMatch(/\n\+\*\*\*\n\+\*\*\*\n$/);
    expect(diffAt('none')).toMatch(/\n\+one\n\+two\n$/);
  });
});
