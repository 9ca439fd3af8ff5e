import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { warningsWithoutTwins, withoutTwins } from '../../src/project/check/twins.js';
import { SharedStore } from '../../src/salt/files/reuse/store.js';
import { siteOf } from '../custom/fixtures.js';
import { siteOf as mountedSite } from '../pillar/fixtures.js';
import { ask, memorySite } from '../site.js';
import { added } from './preview.js';

const PILLAR = {
  mode: 'Request',
  user: 'root',
  pw: 'Zq9x-tail',
  url: 'pg://bob:Zq9xpass@db/app',
  doc: '{"token": "Zq9xtoken"}',
  port: 4077,
  chrony: { servers: ['ntp1.Zq9x', 'ntp2.Zq9x'] },
};
const MANAGED = '/f:\n  file.managed:\n    - source: salt://f\n    - template: jinja\n';
const linesOf = (change) =>
  change.files[0].diff
    .split('\n')
    .slice(3, -1)
    .map((line) => line.slice(1));

function change(sls, files, { request, site, ...more } = {}) {
  return added(sls, { files, request: { pillar: PILLAR, ...request }, ...more }, site).changes[0];
}

/** The lines of a new file, by key. */
function file(template, { sls = MANAGED, files, ...more } = {}) {
  const shown = change(sls, { f: `${template}\n`, ...files }, more);
  return linesOf(shown.by_key ?? shown).join('\n');
}

/** The arguments of a new state, by key. */
function args(sls, files, more) {
  const shown = change(sls, files, more);
  return Object.fromEntries((shown.by_key ?? shown).arguments.map(({ name, to }) => [name, to]));
}

describe('what a public file spells out', () => {
  test('shows in a template, beside the same word from the pillar', () => {
    expect(file('RequestTimeout 95\nRequest\n{{ pillar.mode }}\nmode Request {{ pillar.mode }}')).toBe(
      'RequestTimeout 95\nRequest\n<pillar mode>\nmode Request <pillar mode>',
    );
  });

  test('shows in a state, beside the same word from the pillar', () => {
    const sls =
      'root:\n  test.nop:\n    - user: root\n    - group: {{ pillar.user }}\n    - path: /root/{{ pillar.user }}';
    expect(args(sls)).toEqual({ user: 'root', group: '<pillar user>', path: '/root/<pillar user>' });
    expect(change(sls).id).toBe('root');
  });

  test('shows through a map, where the pillar has that value under another key', () => {
    const files = {
      'defaults.yaml': 'owner: root\nservers: []',
      'map.jinja': "{% import_yaml 'defaults.yaml' as d %}{% set map = salt.slsutil.merge(d, pillar) %}",
    };
    expect(
      file("{% from 'map.jinja' import map with context %}{{ map.owner }} {{ map.user }}", { files }),
    ).toBe('root <pillar user>');
  });

  test.each([
    "pillar.nobody | default('root')",
    "pillar.get('nobody', 'root')",
    "salt['pillar.get']('nobody', 'root')",
    "salt.pillar.get('nobody', 'root')",
  ])('shows as a default, but only where that is used: %s', (expression) => {
    const found = expression.replace('nobody', 'user');
    expect(file(`{{ ${found} }} {{ ${expression} }}`)).toBe('<pillar user> root');
    const variable = expression.replace("'root'", 'user');
    expect(file(`{% set user = pillar.user %}{{ ${variable} }}`)).toBe('<pillar user>');
  });

  test('shows beside the count of a hidden list', () => {
    expect(file("{{ pillar.chrony.servers | length }} {% for _ in 'ab' %}{{ loop.index }}{% endfor %}")).toBe(
      '2 12',
    );
  });

  test('shows in a plain copy, and where another SLS extends the state', () => {
    expect(file('root Request', { sls: MANAGED.replace('    - template: jinja\n', '') })).toBe(
      'root Request',
    );
    const files = { 'b.sls': 'x: test.nop' };
    expect(
      args('include: [b]\nextend: {x: {test: [{a: root}, {b: "{{ pillar.pw | md5 }}"}]}}', files),
    ).toEqual({
      a: 'root',
      b: '<from pillar pw>',
    });
  });

  test('shows in a finding, although the file at fault only imports it', () => {
    const files = {
      'a.sls': "{% from 'm' import n %}a: {test.nop: [require: [{{ n }}]]}",
      m: "{% set n = 'rootless' %}",
    };
    expect(ask('check', { sls: ['a'], files, pillar: PILLAR }).data[0].detail).toContain("'rootless'");
  });

  test('and what is computed from it alone shows too', () => {
    expect(
      file(
        "{{ 'a' | md5 }} {{ pillar.pw and 'root' | upper }} {% for _ in 'ab' %}{{ loop.index }}{% endfor %}",
      ),
    ).toBe('0cc175b9c0f1b6a831c399e269772661 ROOT 12');
  });
});

const DERIVED = [
  ["('bob:' ~ pillar.pw) | base64_encode", 'pw'],
  ["pillar.url.split(':')[2].split('@')[0]", 'url'],
  ['(pillar.doc | load_json).token', 'doc'],
  ['pillar.pw[1:4]', 'pw'],
  ['pillar.pw | sha256', 'pw'],
  ['pillar.pw | base64_encode | base64_encode', 'pw'],
  ['pillar.pw | reverse', 'pw'],
  ["pillar.url | regex_search('bob:(.*)@') | first", 'url'],
  ["[pillar.pw] | map('md5') | join", 'pw'],
  ["salt.hashutil.md5_digest(salt['pillar.get']('pw'))", 'pw'],
  ['pillar.port + 1', 'port'],
];

describe('what is computed from a hidden value', () => {
  test.each(DERIVED)('is hidden in a file, a state, a graph and a message: %s', (expression, key) => {
    const label = `<from pillar ${key}>`;
    expect(file(`v {{ ${expression} }};`)).toBe(`v ${label};`);
    expect(args(`a:\n  test.nop:\n    - v: {{ ${expression} }}`)).toEqual({ v: label });
    const asked = (route, text) => ask(route, { sls: ['a'], files: { 'a.sls': text }, pillar: PILLAR });
    expect(asked('graph', `id-{{ ${expression} }}: test.nop`).data.nodes[1].label).toBe('id-***');
    expect(asked('states', `{{ raise('no ' ~ (${expression})) }}`)).toMatchObject({
      detail: 'no ***',
      detail_by_key: `no ${label}`,
    });
    const [finding] = asked('check', `a:\n  test.nop:\n    - require: [id-{{ ${expression} }}]`).data;
    expect(finding.detail).toContain("names 'id-***'");
  });

  test.each([
    ['a macro', '{% macro m(x) %}v {{ x | md5 }}{% endmacro %}{{ m(pillar.pw) | indent(2) }}'],
    ['a block', '{% set b %}{{ pillar.pw }}{% endset %}v {{ b | md5 }}'],
    ['a namespace', '{% set n = namespace() %}{% set n.x = pillar.pw | md5 %}v {{ n.x }}'],
    ['a list', '{% set l = [] %}{% do l.append(pillar.pw | md5) %}v {{ l.pop() }}'],
    ['its characters', 'v {% for c in pillar.pw %}{{ c }}{% endfor %}'],
    ['a list that it extends', '{% set tail = [] %}{% do tail.extend(pillar.pw) %}v {{ tail[4] }}'],
    ['the keys of a dict', "v {{ {}.fromkeys(pillar.pw) | list | select('eq', '-') | first }}"],
    ['a generator', "v {{ (pillar.pw | batch(1) | map('join') | list)[4] }}"],
    ['spread arguments', '{% macro a() %}v {{ varargs[6] }}{% endmacro %}{{ a(*pillar.pw) }}'],
    ['the text of an import', "{% import 'm' as m with context %}v {{ m }}"],
    [
      'a template made from it',
      "{{ salt.slsutil.renderer(string='v ' ~ pillar.pw | md5, default_renderer='jinja') }}",
    ],
  ])('is hidden through %s', (_, template) => {
    expect(file(template, { files: { m: '{{ pillar.pw | md5 }}' } })).toBe('v <from pillar pw>');
  });

  test.each(['pillar.pw[:2]', 'pillar.pw | wordwrap(3)'])(
    'is hidden where a message quotes it: %s',
    (key) => {
      const { detail } = ask('render', { source: `{{ {}[${key}].y }}`, pillar: PILLAR });
      expect(detail).toMatch(/has no key '\*\*\*'$/);
    },
  );

  test("is hidden through a state's context, whose own text shows", () => {
    const sls = `${MANAGED}    - context: {h: "{{ pillar.pw | md5 }}", o: root}`;
    expect(file('{{ o }} {{ h }} {{ h | upper }}', { sls })).toBe('root <from pillar pw> <from pillar pw>');
  });

  test('is hidden where an earlier SLS left it in the pillar', () => {
    const sls = `{% do pillar.update({'left': pillar.pw | md5}) %}${MANAGED}`;
    expect(file('v {{ pillar.left }}', { sls })).toMatch(/^v (\*\*\*|<from pillar pw>)$/);
  });

  test.each([
    ['go', '{{ slice .pillar.pw 1 4 | printf "%x" }}'],
    ['hcl', `\${base64encode("bob:\${pillar.pw}")}`],
    ['liquid', '{{ pillar.pw | slice: 1, 3 }}'],
  ])('is hidden in %s', (engine, expression) => {
    const shown = args(`#!${engine}|yaml\na:\n  test.nop:\n    - user: root\n    - v: is ${expression}`);
    expect(shown).toEqual({ user: 'root', v: expect.stringMatching(/^is (\*\*\*|<from pillar [^>]+>)$/) });
  });

  test("is hidden in the tree's Python, also in a later call and in an exception", () => {
    const module = [
      'import hashlib',
      'def keep(): __context__["pw"] = __pillar__["pw"]',
      'def digest(): return "digest " + hashlib.md5(__context__["pw"].encode()).hexdigest()',
      'def fail(): raise ValueError("cannot use " + digest())',
    ].join('\n');
    const site = siteOf({ '_modules/m.py': module });
    expect(file('{% do salt.m.keep() %}{{ salt.m.digest() }}', { site })).toBe('digest <from pillar pw>');
    const source = '{% do salt.m.keep() %}{{ salt.m.fail() }}';
    expect(ask('render', { source, pillar: PILLAR }, site).detail).toBe('ValueError: cannot use digest ***');
  });

  test('is hidden from a store of secrets, and under `secrets` only where the value is', () => {
    const request = { answers: [{ fun: 'vault.read_secret', result: 'Zq9x-vault' }] };
    const template =
      "{{ salt.vault.read_secret('x') | md5 }} {{ pillar.pw | md5 }} {{ pillar.mode | upper }}";
    expect(file(template, { request, mask: 'secrets' })).toBe('*** <from pillar pw> REQUEST');
  });
});

test('what a pillar file computes from a secret that it fetches is secret too', () => {
  const text = "header: {{ ('bob:' ~ salt.vault.read_secret('x')) | base64_encode }}\nversion: 1.4.2";
  const site = memorySite({ pillarRoots: { base: { 'top.sls': "base: {'*': [p]}", 'p.sls': text } } });
  const request = { pillar: undefined, answers: [{ fun: 'vault.read_secret', result: 'Zq9x' }] };
  expect(file('{{ pillar.header }} {{ pillar.version }}', { site, request, mask: 'secrets' })).toBe(
    '<pillar header> 1.4.2',
  );
});

describe('a hidden value', () => {
  test('is named by its key, while the fields that programs read keep ***', () => {
    const shown = change(MANAGED, {
      f: '{% for s in pillar.chrony.servers %}server {{ s }} iburst\n{% endfor %}',
    });
    expect(linesOf(shown)).toEqual(['server *** iburst', 'server *** iburst']);
    expect(linesOf(shown.by_key)).toEqual([0, 1].map((at) => `server <pillar chrony:servers:${at}> iburst`));
  });

  test('is never named by another key that has the same value', () => {
    const request = { pillar: { a: 'Zq9x', b: 'Zq9x' } };
    expect(file("{% set a = pillar.a %}{{ pillar.b }} {{ a }} {{ salt.pillar.get('a') }}", { request })).toBe(
      '<pillar b> *** <pillar a>',
    );
  });

  test('is not named where it was printed as a key', () => {
    const request = { pillar: { sites: { Zq9x: { user: 'Zq9x' } } } };
    const template = '{% for name, site in pillar.sites.items() %}{{ name }} {{ site.user }}{% endfor %}';
    expect(file(template, { request })).toBe('*** <pillar sites:***:user>');
  });

  test('is not given away by a key', () => {
    const request = { pillar: { admin: 'Zq9x', users: { Zq9x: 'secret' } } };
    expect(file('{{ pillar.users[pillar.admin] }}', { request })).toBe('<pillar users:***>');
  });

  test('is hidden in contents_pillar, and in a grain or an answer that has it', () => {
    const shown = change('/f:\n  file.managed:\n    - contents_pillar: pw');
    expect(linesOf(shown.by_key)).toEqual(['<pillar pw>']);
    const request = { grains: { g: 'is Zq9x-tail' }, answers: [{ fun: 'cmd.run', result: 'on 4077' }] };
    expect(file("{{ grains.g }} {{ salt.cmd.run('x') }} {{ grains.g | md5 }}", { request })).toBe(
      'is *** on *** ***',
    );
  });
});

test('states show the same whether their YAML is of the common kind or not', () => {
  const sls = [
    'a:\n  test.nop:\n    - user: root\n    - none:\n    - on: true\n    - hex: 0x{{ pillar.port }}',
    '    - "{{ pillar.user }}": [root, {{ pillar.user }}, {k: "is {{ pillar.pw }}\\n"}]',
    '    - text: |\n        root\n        x {{ pillar.pw[:4] }}',
    'extend: {a: {test: [more: root]}}',
  ].join('\n');
  expect(args(sls)).toEqual(args(`${sls}\nb: !!str test.nop`));
  expect(args(sls)).toMatchObject({ user: 'root', more: 'root', text: 'root\nx <from pillar pw>\n' });
});

test("a branch's warning hides a call that was named after a hidden value", () => {
  const files = { 'a.sls': "{% if salt[pillar.pw[1:4] ~ '.ping']() %}a: test.nop{% endif %}" };
  const { warnings } = ask('check', { sls: ['a'], files, pillar: PILLAR });
  expect(warnings.find(({ code }) => code === 'unknown_branch').detail).toContain('depends on ***.ping');
});

test('a message whose render cannot be repeated hides its values', () => {
  const site = memorySite({ pillarRoots: { base: { 'top.sls': '' } }, mayReadPillar: false });
  const source = '#!go|yaml\n{{ printf "%x" "ab" }}: 1\n{{ printf "%x" "ab" }}: 2';
  const reply = ask('render', { source, pillar_override: { pw: 'Zq9x' } }, site);
  expect(reply).toMatchObject({ status: 422, detail: expect.stringContaining('***') });
});

test('a kept trail gives what a fresh one does', () => {
  const site = { ...memorySite(), store: new SharedStore(1 << 24) };
  const template = '{{ pillar.pw | md5 }} {{ pillar.mode }} {{ grains.g }}';
  const cases = [
    { mask: 'secrets', request: { grains: { g: 'root' } } },
    { mask: 'all', request: { grains: { g: 'root' } } },
    { mask: 'all', request: { grains: { g: 'root' }, pillar: { ...PILLAR, user: 'other' } } },
  ];
  const fresh = cases.map((one) => file(template, one));
  expect(new Set(fresh).size).toBe(3);
  for (let round = 0; round < 3; round++)
    expect(cases.map((one) => file(template, { ...one, site }))).toEqual(fresh);
});

test('a finding is listed once where only some minions have its value from the pillar', () => {
  const found = (minion, detail, line = 1) => ({
    finding: { code: 'state', severity: 'error', file: 'a.sls', line, detail },
    minions: new Set([minion]),
  });
  const joined = withoutTwins([
    found('a', "names 'pkg: vim'"),
    found('b', "names 'pkg: ***'"),
    found('c', "names 'file: vim'"),
    found('d', "names 'pkg: vim'", 2),
  ]);
  expect(joined.map(({ finding, minions }) => [finding.detail, [...minions].sort().join('')])).toEqual([
    ["names 'pkg: ***'", 'ab'],
    ["names 'file: vim'", 'c'],
    ["names 'pkg: vim'", 'd'],
  ]);
});

test("so is a preview's warning", () => {
  const warning = (detail) => JSON.stringify({ code: 'retyped', detail, file: 'a.sls', line: 1 });
  expect(warningsWithoutTwins(["reads 'vim'", "reads '***'", 'other'].map(warning))).toEqual(
    ["reads '***'", 'other'].map(warning),
  );
});

test('under `secrets`, what a pillar file computes from its own password is secret too', () => {
  const text = "{% set pw = 'Zq9x' %}\npassword: {{ pw }}\ndigest: {{ pw | md5 }}\nversion: 1.4.2";
  const plain = "password: Zq9y\nhost: {{ 'db' | upper }}";
  const site = memorySite({
    pillarRoots: { base: { 'top.sls': "base: {'*': [p, q]}", 'p.sls': text, 'q.sls': plain } },
  });
  const template = '{{ pillar.digest }} {{ pillar.version }} {{ pillar.host }}';
  expect(file(template, { site, request: { pillar: undefined }, mask: 'secrets' })).toBe(
    '<pillar digest> 1.4.2 DB',
  );
});

test('a preview shows nothing of a password but quotes, whatever steps lead from it to the output', () => {
  const step = fc.constantFrom(
    ...['md5', 'upper', 'reverse', 'base64_encode', 'json', 'urlencode', 'yaml_encode', 'list | join'].map(
      (filter) => `{% set v = v | ${filter} %}`,
    ),
    "{% set v = ('bob:' ~ v)[5:] %}",
    "{% set v = v | batch(3) | map('join') | join %}",
    '{% set v = {v: 1} | first %}',
    '{% set v %}{% for c in v %}{{ c }}{% endfor %}{% endset %}',
    '{% set v %}{% filter lower %}{{ v }}{% endfilter %}{% endset %}',
    '{% set all = [] %}{% do all.extend(v) %}{% set v = all | join %}',
    '{% macro m() %}{{ varargs | join }}{% endmacro %}{% set v = m(*v) %}',
    "{% import 'm' as i with context %}{% set v = i | string %}",
    "{% set v = ({'k': v} | json | load_json).k %}",
    "{% set v = salt.slsutil.renderer(string='{{ p[1:] }}', default_renderer='jinja', p=v) %}",
  );
  const files = { m: '{{ v | sha1 }}' };
  fc.assert(
    fc.property(fc.array(step, { maxLength: 4 }), (steps) => {
      const made = `{% set v = pillar.pw %}${steps.join('')}`;
      for (const pw of ['Zq9xTw4rKp', 'Hk3w7MuLn2']) {
        const more = { request: { pillar: { pw } } };
        expect(linesOf(change(MANAGED, { ...files, f: `${made}password {{ v }} ;\n` }, more))).toEqual([
          expect.stringMatching(/^password (%22|[*"\\])+ ;$/),
        ]);
        const shown = change(`${made}\na: {test.nop: [v: {{ v | json }}]}`, files, more);
        expect(shown.arguments[0].to).toMatch(/^(%22|[*"\\])+$/);
      }
    }),
    { seed: 1, numRuns: 120 },
  );
});

test.each([
  ['go', '{{ slice .pillar.url 5 8 }}', '{{ .grains.id }}'],
  ['go', '{{ $a := slice .pillar.url 5 8 }}{{ if eq $a "bob" }}{{ $a }}{{ end }}', '{{ "web1" }}'],
  ['hcl', `\${substr(pillar.url, 5, 3)}`, `\${grains.id}`],
  ['liquid', '{{ pillar.url | slice: 5, 3 }}', '{{ grains.id }}'],
  [
    'liquid',
    '{% capture a %}{{ pillar.url | slice: 5, 3 }}{% endcapture %}{{ a }}',
    '{% if true %}web1{% endif %}',
  ],
])(
  'a word that %s cuts from a secret is hidden, although the file spells it too: %s',
  (engine, cut, open) => {
    const sls = `#!${engine}|yaml\nx:\n  test.nop:\n    - own: bob\n    - cut: ${cut}\n    - both: bob ${cut} ${open}\n`;
    const { arguments: shown } = change(sls, {}, { request: { id: 'web1' } });
    expect(shown.map(({ to }) => to)).toEqual(['bob', '***', 'bob *** web1']);
  },
);

test("a name in the pillar's top file and a call to the master show, although the pillar has one of their words", async () => {
  const { site } = await mountedSite({
    'states/top.sls': "base: {'*': [a]}",
    'pillar/top.sls':
      "base:\n  '*':\n    - own\n    - secrets.backup-users\n  mirror: \n    - match: nodegroup\n",
    'pillar/own.sls': 'role: backup\nkind: file\ngroup: mirror',
  });
  const reply = JSON.stringify(ask('check', {}, { ...site, privateFiles: ['a.sls'] }));
  expect(reply).toContain("there is no pillar SLS 'secrets.backup-users'");
  expect(reply).toContain("the nodegroup 'mirror'");
  expect(reply).toContain('state_file needs the master');
});

test('an exception shows no piece of a secret, in any case and with any sign beside it', () => {
  const module = 'def fail(): raise ValueError("cannot use " + __pillar__["pw"][4:].lower() + ", sorry")';
  const request = { source: '{{ salt.m.fail() }}', pillar: { pw: 'Zq9xHorseStaple' } };
  const { detail } = ask('render', request, siteOf({ '_modules/m.py': module }));
  expect(detail).toBe('ValueError: cannot use ***, sorry');
});

test('a key that has a hidden value in it is hidden, however short the key or the line of the value is', () => {
  const pillar = {
    key: 'a long first line of text\nZq9x',
    phrase: "Z q ' 9 y   \\ z w",
    names: { 'a-zq9x': 1, zq9yzw: 2 },
  };
  expect(file('{% for name in pillar.names %}{{ name }} {% endfor %}', { request: { pillar } })).toBe(
    'a-*** *** ',
  );
});
