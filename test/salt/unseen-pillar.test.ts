import { describe, expect, test } from 'vitest';
import { fromPlain } from '../../src/semantics/values/plain.js';
import { ask, memorySite } from '../site.js';

const TOP = { 'top.sls': "base: {'*': [main]}" };

function siteOf({ pillar = {}, states = {}, external = [], answers, ...rest }) {
  const site = memorySite({
    roots: { base: { ...TOP, 'main.sls': 'a: test.nop', ...states } },
    pillarRoots: { base: { 'top.sls': "base: {'*': [app]}", 'app.sls': 'app: {port: 80}', ...pillar } },
    ...rest,
  });
  const extPillar = external.map((name) => ({ name, roots: [] }));
  const { privatePillar } = rest;
  return {
    ...site,
    snapshot: { ...site.snapshot, extPillar },
    privatePillar,
    answers: answers && fromPlain(answers),
  };
}

const GAPS = {
  'an ext_pillar': [{ external: ['vault'] }, 'needs_answer', { fun: 'ext_pillar.vault', args: ['web1'] }],
  'a private SLS': [
    { pillar: { 'top.sls': "base: {'*': [app, private.db]}" }, privatePillar: ['private.*'] },
    'needs_answer',
    { fun: 'pillar_sls', args: ['private.db'] },
  ],
  'a file for another renderer': [
    { pillar: { 'top.sls': "base: {'*': [db, app]}", 'db.sls': '#!mako|yaml\na: 1' } },
    'unsupported',
    { fun: 'pillar_sls', args: ['db'] },
  ],
};

const lenient = (source, site) =>
  ask('render', { source, renderer: 'jinja', on_unanswered: 'unknown', id: 'web1' }, site);

describe.each(Object.entries(GAPS))('%s', (_, [gap, code, need]) => {
  test.each(['pillar', 'states'])('fails /%s, and names the call', (route) => {
    expect(ask(route, { id: 'web1' }, siteOf(gap))).toMatchObject({ status: 422, code, needs: [need] });
  });

  test('takes its data from an answer of the request or the site', () => {
    const answers = [{ ...need, result: { app: { password: 'hunter22' } } }];
    const data = { app: { port: 80, password: 'hunter22' } };
    expect(ask('pillar', { id: 'web1', answers }, siteOf(gap)).data).toEqual(data);
    expect(ask('pillar', { id: 'web1' }, siteOf({ ...gap, answers })).data).toEqual(data);
  });

  test('makes every absent key computed, and keeps the known ones', () => {
    const reads = [
      'pillar.app.password',
      "pillar.get('db', 'none')",
      "salt['pillar.get']('app:a:b', 1)",
      "salt['config.get']('app:user')",
      "salt['config.option']('db')",
      "pillar | traverse('app:x', 1)",
      "'db' in pillar",
      'pillar.db is defined',
      "pillar.db | default('x')",
      "salt['slsutil.merge']({'a': {}}, pillar).a.b",
      "(pillar.app | yaml ~ '') | load_yaml | traverse('x')",
    ];
    const source = `{{ pillar.app.port }}${reads.map((read) => ` {{ ${read} }}`).join('')}`;
    expect(lenient(source, siteOf(gap)).text).toBe(`80${' <computed>'.repeat(reads.length)}`);
  });

  test('lets /check find the mistakes in the states, and no false ones', () => {
    const states = {
      'main.sls': `{% set app = salt['pillar.get']('app', {'dir': '/srv'}, merge=True) %}
{{ app.dir }}/a:
  file.managed:
    - source: salt://a.j2
    - template: jinja
    - context: {app: {{ app | json }}}
/b:
  file.managed:
    - contents_pillar: db:password
/c:
  file.managed:
    - source: salt://missing
`,
      'a.j2': '{{ app.password }} {{ pillar.db.user }}',
    };
    const { data, warnings } = ask('check', {}, siteOf({ ...gap, states }));
    expect(data.filter(({ severity }) => severity === 'error')).toMatchObject([
      { code: 'missing_source', root: 'states', line: 12 },
    ]);
    expect(warnings).toMatchObject([{ code: 'unanswered', detail: expect.stringContaining(need.fun) }]);
  });
});

test('a default dict keeps its keys, and a loop or a target over a partly known dict warns', () => {
  const site = siteOf({ external: ['vault'], states: { 'top.sls': "base: {'I@role:db': [main]}" } });
  const source =
    "{% set d = salt['pillar.get']('db', {'a': 1}) %}{{ d.a }} {{ d.b }}\n{% for k, v in pillar.app.items() %}{{ k }}{% endfor %}";
  expect(lenient(source, site)).toMatchObject({
    text: '1 <computed>\nport',
    warnings: [{ code: 'unanswered' }, { code: 'unknown_branch', line: 2 }],
  });
  expect(ask('top', { on_unanswered: 'unknown' }, site).warnings.at(-1).detail).toContain('role:db');
});

test('an unseen include under a key leaves the rest of the pillar whole', () => {
  const pillar = { 'app.sls': 'include: [{private.db: {key: db}}]\napp: {port: 80}' };
  const site = siteOf({ pillar, privatePillar: ['private.*'] });
  expect(lenient("{{ pillar.db.password }} {{ pillar.app.get('x', 1) }}", site).text).toBe('<computed> 1');
});

test('a branch on an unknown value in a pillar file may have set keys under its own', () => {
  const pillar = { 'app.sls': "app:\n  port: 80\n{% if salt['cmd.run']('x') %}\n  tls: true\n{% endif %}" };
  expect(lenient("{{ pillar.app.tls }} {{ pillar.get('x', 1) }}", siteOf({ pillar })).text).toBe(
    '<computed> 1',
  );
});

const IF_UNKNOWN = "{% if salt['cmd.run']('x') %}";

test.each([
  ['a key at the margin', `port: 80\n${IF_UNKNOWN}\ntls: true\n{% endif %}`],
  ['an include', `include:\n  - more\n${IF_UNKNOWN}\n  - tls\n{% endif %}`],
])('such a branch may also have held %s', (_, text) => {
  const pillar = { 'app.sls': text, 'more.sls': 'port: 80' };
  expect(lenient('{{ pillar.port }} {{ pillar.tls }}', siteOf({ pillar })).text).toBe('80 <computed>');
});

test.each([
  ['undefined', 'a: test.nop\nb: {{ typo }}'],
  ['missing_requisite', 'a:\n  test.nop:\n    - require: [b]\n{% if false %}\nb: test.nop\n{% endif %}'],
])('a branch in a pillar file does not excuse %s in the state file of the same path', (code, text) => {
  const pillar = { ...TOP, 'main.sls': `${IF_UNKNOWN}{% endif %}\napp: {port: 80}` };
  const { data } = ask('check', {}, siteOf({ pillar, states: { 'main.sls': text } }));
  expect(data).toMatchObject([{ code, severity: 'error', root: 'states' }]);
});

test.each([
  "base: {'*': [main], 'I@role:db': [db]}",
  "base: {'*': [main{% if pillar.role == 'db' %}, db{% endif %}]}",
])('a requisite may name a state that an unknown value keeps out of the top file: %s', (top) => {
  const states = {
    'top.sls': top,
    'main.sls': 'a:\n  test.nop:\n    - require: [b]',
    'db.sls': 'b: test.nop',
  };
  const { data } = ask('check', {}, siteOf({ external: ['vault'], states }));
  expect(data).toMatchObject([{ code: 'missing_requisite', severity: 'warning' }]);
});

test.each([
  ['a file', { 'app.sls': 'app: {{ nope }}' }, 'undefined', 'app.sls'],
  ['a missing file', { 'top.sls': "base: {'*': [gone]}" }, 'state', 'top.sls'],
  ['the top file', { 'top.sls': 'base: {{ nope }}' }, 'undefined', 'top.sls'],
])('%s of the pillar that fails is an error, and the states are still checked', (_, pillar, code, file) => {
  const states = {
    'main.sls': '/a:\n  file.managed:\n    - source: salt://missing\n    - user: {{ pillar.app.user }}',
  };
  const found = ask('check', {}, siteOf({ pillar, states })).data;
  expect(found).toHaveLength(2);
  expect(found).toContainEqual(expect.objectContaining({ code, file, root: 'pillar', severity: 'error' }));
  expect(found).toContainEqual(expect.objectContaining({ code: 'missing_source', root: 'states' }));
});

test("the site's answer for a part of the pillar needs the pillar's scope", () => {
  const answers = [
    { fun: 'ext_pillar.vault', result: { a: 'hunter22' } },
    { fun: 'vault.read_secret', result: 'hunter22' },
    { fun: 'pillar.items', result: { a: 'hunter22' } },
    { fun: 'cmd.run', result: 'site' },
  ];
  const site = siteOf({ answers, mayReadPillar: false });
  const render = (source, more = {}) =>
    ask('render', { source, renderer: 'jinja', pillar: {}, ...more }, site);
  expect(render("{{ salt['ext_pillar.vault']() }}").code).toBe('needs_answer');
  expect(render("{{ salt['vault.read_secret']('a') }}").code).toBe('needs_answer');
  expect(render("{{ salt['pillar.items']() }}").text).toBe('{}');
  expect(render("{{ salt['cmd.run']('x') }}").text).toBe('site');
  expect(render("{{ salt['cmd.run']('x') }}", { answers: [{ fun: 'cmd.run', result: 'own' }] }).text).toBe(
    'own',
  );
});

test('each of several sources that are out of reach is asked for, and may add to what came before it', () => {
  const answers = [{ fun: 'ext_pillar.known', result: { db: { port: 5432 } } }];
  const site = siteOf({ external: ['first', 'second', 'known', 'third', 'fourth'], answers });
  const { text, warnings } = lenient('{{ pillar.db.port }} {{ pillar.db.user }} {{ pillar.app.user }}', site);
  expect(text).toBe('5432 <computed> <computed>');
  expect(warnings.filter(({ code }) => code === 'unanswered')).toHaveLength(4);
});

// The expected values are those of salt.pillar.Pillar on a master's options.
test('under ext_pillar_first, templates and targets see the external data, but functions and the top file do not', () => {
  const pillar = {
    'top.sls':
      "base: {'*': [app], 'I@ext:1': [matched]{{ ', minion: [gone]' if pillar or 'pillar' in opts else '' }}}",
    'app.sls':
      "seen: {{ [pillar, opts.pillar, salt['pillar.get']('ext'), salt['match.pillar']('ext:1')] | json }}",
    'matched.sls': 'matched: true',
  };
  const answers = [{ fun: 'ext_pillar.x', result: { ext: 1 } }];
  const site = siteOf({ pillar, external: ['x'], answers, opts: { ext_pillar_first: true } });
  const first = { own: 2, ext: 1 };
  expect(Object.entries(ask('pillar', { pillar_override: { own: 2 } }, site).data)).toEqual(
    Object.entries({ ...first, seen: [first, first, '', false], matched: true }),
  );
});

test('slsutil.renderer reads a path under the pillar roots from the pillar alone', () => {
  const call = "salt['slsutil.renderer']('/srv/pillar/id/web1.sls')";
  const pillar = { 'top.sls': `base: {'*': {{ ${call}.roles }}}`, 'id/web1.sls': 'roles: [app]' };
  expect(ask('pillar', {}, siteOf({ pillar })).data).toEqual({ app: { port: 80 } });
  expect(ask('render', { source: `{{ ${call} }}` }, siteOf({ pillar })).code).toBe('needs_answer');
});

test('a pillar that is empty for want of a top file says so', () => {
  const site = memorySite({ pillarRoots: { base: { 'app.sls': 'a: 1' } } });
  expect(ask('pillar', {}, site)).toMatchObject({ data: {}, warnings: [{ code: 'no_pillar_top' }] });
  expect(ask('pillar', {}, siteOf({ pillar: { 'top.sls': 'base: {other: [app]}' } })).warnings).toEqual([]);
});

describe('explain', () => {
  const pillar = { 'top.sls': "base: {'*': [app, more]}", 'more.sls': 'b: 1\napp:\n  port: 81' };

  test('names the file and line of one pillar key, and what it overrode', () => {
    const { data, origins } = ask('pillar', { explain: 'app:port' }, siteOf({ pillar }));
    expect(data).toBe(81);
    expect(Object.keys(origins)).toEqual(['app:port']);
    expect(origins['app:port']).toMatchObject({
      ...{ file: 'more.sls', line: 3, root: 'pillar' },
      overrode: [{ file: 'app.sls', line: 1, root: 'pillar' }],
    });
  });

  test('suggests a key', () => {
    const reply = ask(
      'pillar',
      { explain: 'app:prot' },
      siteOf({ pillar: { 'app.sls': 'app: {proto: 1}' } }),
    );
    expect(reply).toMatchObject({ status: 404, suggestions: ['app:proto'] });
  });

  test('names the line of each SLS in the top file', () => {
    const site = siteOf({ states: { 'top.sls': "base:\n  '*':\n    - main" } });
    expect(ask('top', { explain: true }, site).origins).toEqual({
      'base:main': { source: 'file', file: 'top.sls', line: 3, root: 'states' },
    });
  });
});

// Each of these failed in Salt's file.managed, with the file's own template.
test.each([
  'grains: x',
  'pillar: x',
  'to_str: x',
  'sfn: x',
  'context: {self: x}',
  'context: {opts: x}',
  'context: {1: x}',
])('a managed template fails with the argument %s', (argument) => {
  const main = `/a:\n  file.managed:\n    - source: salt://a.j2\n    - template: jinja\n    - ${argument}`;
  const { data } = ask('check', {}, siteOf({ states: { 'main.sls': main, 'a.j2': 'a' } }));
  expect(data).toContainEqual(
    expect.objectContaining({ code: 'runtime', severity: 'error', file: 'main.sls' }),
  );
});

test('an unknown value that stands for whole states or arguments is no YAML error', () => {
  const states = {
    'main.sls': 'a:\n  test.nop:\n    - x: 1\n    {{ pillar.more | yaml }}\n{{ pillar.states }}\nb: test.nop',
  };
  const { data, warnings } = ask('check', {}, siteOf({ external: ['vault'], states }));
  expect(data).toEqual([]);
  expect(warnings.filter(({ code }) => code === 'unknown_branch').map(({ line }) => line)).toEqual([4, 5]);
});
