import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Lines } from '../../src/base/lines.js';
import { completeIn } from '../../src/project/editor/completion/index.js';
import { SharedStore } from '../../src/salt/files/reuse/store.js';
import { perform } from '../../src/salt/operations/perform.js';
import { fromPlain } from '../../src/semantics/values/plain.js';
import { memorySite } from '../site.js';

const STATES = {
  'top.sls': "base:\n  '*': [app]\n",
  'app/defaults.yaml': 'port: 80\nuser: app\ntls: {cert: /etc/cert}\nlog-level: info\nvalues: []\n',
  'app/map.jinja': `{% import_yaml 'app/defaults.yaml' as defaults %}
{% set app = salt['pillar.get']('app', defaults, merge=True) %}
{% macro unit(name, restart=True) %}{{ name }}{% endmacro %}
{% set _private = 1 %}`,
  'app/init.sls': `{% from 'app/map.jinja' import app %}
{% set local = 1 %}
{% from 'app/lib.jinja' import x with context %}
/etc/app.conf:
  file.managed:
    - source: salt://app/files/app.conf
    - template: jinja
    - context:
        settings: {{ app | json }}
        digest: {{ pillar.db.password | md5 }}
`,
  'app/users.jinja':
    '{% for name in [pillar.db.host, pillar.db.password] %}\nuser-{{ name }}:\n  group.present: []\n{% endfor %}',
  'app/files/users.sls': "{% include 'app/users.jinja' %}",
  'app/lib.jinja': '{% set x = 1 %}',
  'app/install.sls': 'app-pkg:\n  pkg.installed: []\n{{ slspath }}-user:\n  user:\n    - present\n',
  'app/files/app.conf': '',
  'db.sls': 'postgres: pkg.installed\n',
  '_modules/site.py': 'def rack(name, floor=1):\n    return 1\n',
  '_states/vhost.py': 'def present(name, root):\n    return {}\n',
};
const PILLAR = {
  'top.sls': "base:\n  '*': [app, users]\n",
  'app.sls': `app: {port: 8080, workers: 4}
db:
  host: db1
  password: hunter2-correct-horse
  pin: 73
  secret: password
`,
  'users.sls': `{% set token = 'zebra-9911-quokka' %}
users:
  {% for n in [1, 2] %}
  user_{{ n }}: {shell: bash, uid{{ n }}: 1}
  {% endfor %}
api:
  token: {{ token }}
  seen:
    {{ token }}: 1
    {{ token | md5 }}: 1
    {{ token | base64_encode }}: 1
    {{ token.split('-')[2] }}: 1
    plain: 1
`,
  'other.sls': 'mail:\n  relay: {{ no.ne }}\n  cert: |\n    Version: 1\n',
  'words.yaml': 'motd: hello\nroot_password: swordfish\n',
};
const store = new SharedStore(1 << 24);
const MAP = "{% from 'app/map.jinja' import app, unit %}\n";

/** `‸` is the cursor. */
function complete(marked, { path = 'app/new.sls', root = 'states', mask = 'secrets', opts } = {}) {
  const text = marked.replace('‸', '');
  const position = new Lines(text).positionOf(marked.includes('‸') ? marked.indexOf('‸') : text.length);
  const files = { states: { ...STATES }, pillar: { ...PILLAR } };
  files[root][path] = text;
  const site = {
    ...memorySite({ roots: { base: files.states }, pillarRoots: { base: files.pillar }, opts }),
    store,
  };
  const file = site.snapshot[root === 'pillar' ? 'pillarRoots' : 'fileRoots'].tree('base').file(path);
  const work = {
    read() {},
    maskLevel: () => mask,
    run: (session) => completeIn(session, root, file, position),
  };
  const request = {
    id: 'web1',
    grains: { os: 'Debian', ip: { eth0: '10.0.0.1' } },
    on_unanswered: 'unknown',
  };
  const { fault, value } = perform(work, () => fromPlain(request), site);
  if (fault) throw fault;
  return value;
}

const items = (...args) => complete(...args)?.items ?? [];
const labels = (...args) => items(...args).map(({ label }) => label);
const keys = (...args) =>
  Object.fromEntries(
    items(...args).flatMap(({ kind, label, detail }) => (kind === 'key' ? [[label, detail]] : [])),
  );

/** The last line of `typed` once the item has been accepted. */
function accept(typed, label) {
  const { start, items } = complete(typed);
  const { insert = label, also } = items.find((item) => item.label === label);
  const line =
    typed
      .split('\n')
      .at(-1)
      .slice(0, start.column - 1) + insert;
  return also ? line.slice(0, also.start.column - 1) + also.text + line.slice(also.end.column - 1) : line;
}

describe('the first item', () => {
  const STATE = 'a:\n  file.managed:\n';
  test.each([
    ['a:\n  file.man', 'file.managed'],
    ['a: pkg.inst', 'pkg.installed'],
    ['a:\n  vhost.', 'vhost.present'],
    ['a:\n  pkg:\n    - inst', 'installed'],
    ['a:\n  pkg:\n    - installed\n    - vers', 'version'],
    ['a:\n  vhost.present:\n    - ', 'root'],
    [`${STATE}    - sou`, 'source'],
    [`${STATE}    - source: x\n    - sou`, 'source_hash'],
    [`${STATE}  - maked`, 'makedirs'],
    [`${STATE}    - onch`, 'onchanges'],
    [`${STATE}    - makedirs: `, 'True'],
    [`${STATE}    - template: `, 'jinja'],
    [`${STATE}    - contents_pillar: db:h`, 'host'],
    [`${STATE}    {% if x %}\n    - mo‸\n    {% endif %}\n    - user: a\n`, 'mode'],
    [`${STATE}    - source: salt://app/f`, 'files'],
    [`${STATE}    - source:\n      - 'salt://{{ slspath }}/files/`, 'app.conf'],
    [`${STATE}    - require:\n      - pkg: `, 'app-pkg'],
    [`${STATE}    - watch_in:\n      - user: `, 'app-user'],
    [`${STATE}    - require:\n      - postg`, 'pkg: postgres'],
    [`${STATE}    - require:\n      - sls: app.i`, 'app.install'],
    [`include: \n  - db\n${STATE}    - require:\n      - pkg: `, 'postgres'],
    [`${STATE}    - require:\n      - cmd: ‸\n{{ x }}-run:\n  cmd.run\n`, '{{ x }}-run'],
    ['extend:\n  postg', 'postgres'],
    ['a:\n  module.run:\n    - service.rest', 'service.restart'],
    ['include:\n  - d', 'db'],
    ['include:\n  - .i', '.install'],
    ['include:\n  - {{ slspath }}.i', '.install'],
    ['{{ x | regex_rep', 'regex_replace'],
    ['{{ x | indent(', 'width='],
    ['{% if x is not defi', 'defined'],
    ["{{ x | map('upp", 'upper'],
    ["{{ salt['pillar.g", 'pillar.get'],
    ['{{ salt["site.‸"] }}', 'site.rack'],
    ['{{ salt.gra', 'grains'],
    ['{{ salt.grains.filter_', 'filter_by'],
    ["{{ salt.site.rack('a', ", 'floor='],
    ["{{ salt['pillar.get']('app:w", 'workers'],
    ["{{ salt.grains.get('ip:", 'eth0'],
    ["{{ salt['config.get']('db:h", 'host'],
    ["{{ pillar | traverse('app:w", 'workers'],
    ["{{ pillar['db']['h", 'host'],
    ["{{ pillar.get('db', {}).get('h", 'host'],
    ['{% if (grains.i‸) %}{% endif %}', 'ip'],
    ['{{ grains.os.low', 'lower'],
    ['{% for x in y %}{{ loop.la', 'last'],
    ['{% for x in y %}{% if z %}{% ', 'endif'],
    ['{% for x in y %}{% if z %}{% endif %}{%- end‸ %}', 'endfor'],
    ['{% import_y', 'import_yaml'],
    ['{% for x i', 'in'],
    ["{% from 'app/m", 'map.jinja'],
    ["{% from './m", 'map.jinja'],
    ["{% set root = tpldir.split('/')[0] %}{% from root ~ '/m", 'map.jinja'],
    ["{% from 'app/map.jinja' import app, u", 'unit'],
    ["{% import 'app/map.jinja' as m %}{{ m.app.tls.", 'cert'],
    [`${MAP}{{ unit('a', `, 'restart='],
    ['{% macro f(first) %}{% for item in first %}{{ it', 'item'],
  ])('after %j is %s', (typed, first) => expect(labels(typed)[0]).toBe(first));
});

test.each([
  '# a:\n#  file.',
  '{# {{ pillar.',
  '{#',
  '{% set ',
  "{{ pillar['db'",
  '{% for a, ',
  "{{ 'pillar.",
  'a:\n  file.managed:\n    - contents: |\n        - sou',
  'a:\n  file.managed:\n    - context:\n        sou',
  '{% load_yaml as a %}\na:\n  file.‸\n{% endload %}',
  '{% macro f(pillar) %}{{ pillar.',
])('nothing is offered after %j', (typed) => expect(labels(typed)).toEqual([]));

test('names are offered only where they are in scope, and only those that stock Salt has', () => {
  const names = labels('{% set a = 1 %}{% for b in c %}{% endfor %}{{ ‸ }}{% set d = 1 %}');
  expect(names).toEqual(expect.arrayContaining(['a', 'pillar', 'tpldir', 'range']));
  for (const name of ['b', 'd', 'loop', 'tplroot']) expect(names).not.toContain(name);
});

describe('real keys', () => {
  const APP = {
    port: '8080',
    user: "'app'",
    tls: '1 key',
    'log-level': "'info'",
    values: '0 items',
    workers: '4',
  };

  test("a map has the pillar's keys and values, also when it is asked again", () => {
    expect(keys(`${MAP}x: {{ app.`)).toEqual(APP);
    expect(keys(`${MAP}x: {{ app.`)).toEqual(APP);
  });

  test.each([
    ['in an arm that the minion does not take', `${MAP}{% if false %}{% set b = app %}{{ b.`],
    ['after a line that fails', `${MAP}{{ nothing.here }}{% set z = 1 / 0 %}\n{{ app.`],
    ['between broken tags', `{{ a b }}\n{% if %}\n{{ 'x\n${MAP}{{ (\n{% endfor %}{{ app.‸\n{% else %}{# `],
    ['in a macro', `${MAP}{% macro f(a, b=app) %}{{ b.‸ }}{% endmacro %}`],
    ['after a call that needs the minion', `${MAP}{% set b = [salt.cmd.run('x'), app] %}{{ b[1].`],
    ['in a tag of several lines', `${MAP}{% set b = {\n  'a': app.`],
    ['with CRLF and a BOM', `\ufeff${MAP.replace('\n', '\r\n')}é: 1\r\nx: {{ app.‸\r\n`],
  ])('%s', (_, typed) => expect(keys(typed)).toEqual(APP));

  test('a loop gives the keys of all its items', () => {
    const typed = '{% for name, user in pillar.users.items() %}\n{{ name }}: {{ user.';
    expect(Object.keys(keys(typed))).toEqual(['shell', 'uid1', 'uid2']);
  });

  test("the keys of other minions' pillars come too, and say so", () => {
    const expected = { relay: 'not set for web1', cert: 'not set for web1' };
    expect(keys('{{ pillar.mail.')).toEqual(expected);
    expect(keys("{% set m = salt['pillar.get']('mail', {}) %}{{ m.get('")).toEqual(expected);
    expect(keys("{{ salt['pillar.get']('mail:")).toEqual(expected);
    expect(keys('{{ pillar.mail.cert.')).toEqual({});
  });

  test('a change of the value counts', () => {
    const typed = "{% set d = {} %}{% for k in 'ab' %}{{ no.ne }}{% do d.update({k: 1}) %}{% endfor %}{{ d.";
    expect(Object.keys(keys(typed))).toEqual(['a', 'b']);
  });

  test('other delimiters and line statements', () => {
    const opts = {
      jinja_sls_env: { variable_start_string: '<<', variable_end_string: '>>', line_statement_prefix: '%' },
    };
    expect(labels('% set a = pillar.db\nx: << a.h', { opts })[0]).toBe('host');
    expect(labels('% if pillar.db.h', { opts })[0]).toBe('host');
    expect(labels('% if a\na:\n  file.man', { opts })[0]).toBe('file.managed');
  });

  test('what a dot or `get` cannot reach is written so that it works', () => {
    expect(accept(`${MAP}{{ app.lo`, 'log-level')).toBe("{{ app['log-level']");
    expect(accept(`${MAP}{{ app.`, 'values')).toBe("{{ app['values']");
    expect(accept("{{ pillar.get('db:h", 'host')).toBe("{{ salt['pillar.get']('db:host");
    expect(accept("{{ pillar.get('d", 'db')).toBe("{{ pillar.get('db");
  });

  test('a template has the variables that its state gives it', () => {
    const path = 'app/files/app.conf';
    expect(labels('port = {{ se', { path })[0]).toBe('settings');
    expect(labels('{{ sou', { path: 'app/files/unused.conf' })[0]).toBe('source');
    expect(labels('{{ ', { path })).not.toContain('tpldir');
    expect(keys('port = {{ settings.', { path })).toEqual(APP);
    expect(labels('a:\n  file.', { path })).toEqual([]);
  });

  test("a file that is imported with context has its importer's names", () => {
    expect(labels('{% set x = loc', { path: 'app/lib.jinja' })[0]).toBe('local');
  });
});

test('a file of macros has states too', () => {
  const typed = '{% macro f(id) %}\n{{ id }}:\n  file.man';
  expect(labels(typed, { path: 'app/macros.jinja' })[0]).toBe('file.managed');
  expect(labels(typed, { path: 'app/files/motd.jinja' })).toEqual([]);
});

test('top files and pillar files', () => {
  const pillar = { root: 'pillar', path: 'new.sls' };
  expect(labels("base:\n  '*':\n    - ", { path: 'top.sls' })).toEqual([
    'app',
    'app.files.users',
    'app.install',
    'db',
  ]);
  expect(labels("base:\n  '*':\n    - ", { ...pillar, path: 'top.sls' })).toEqual(['app', 'other', 'users']);
  expect(labels("base:\n  'x':\n    - match: comp", { path: 'top.sls' })).toEqual(['compound']);
  expect(labels("base:\n  'web* and G@ip:", { path: 'top.sls' })).toEqual(['eth0']);
  expect(labels('include:\n  - u', pillar)).toEqual(['users']);
  expect(labels('a:\n  file.', pillar)).toEqual([]);
  expect(keys('a: {{ pillar.', pillar)).toEqual({});
  expect(keys('a: {{ grains.', pillar).os).toBe("'Debian'");
});

describe('secrets', () => {
  test('their values are masked, by the level', () => {
    expect(keys('{{ pillar.db.')).toEqual({ host: "'db1'", password: '***', pin: '***', secret: '***' });
    expect(keys('{{ pillar.db.', { mask: 'all' }).host).toBe('***');
    expect(keys('{{ pillar.db.', { mask: 'none' }).pin).toBe('73');
  });

  test.each([
    'p',
    'p | md5',
    'p | upper',
    'p[::-1]',
    'p[:3]',
    "'x' ~ p | base64_encode",
    'p | length ~ p[0]',
  ])('neither a key nor a value shows what `%s` makes of one', (made) => {
    const typed = `{% set p = pillar.db.password %}{% set d = {(${made}): 1, 'open': ${made}} %}{{ d.`;
    expect(keys(typed)).toEqual({ open: '***' });
    expect(Object.keys(keys(typed, { mask: 'none' }))).toHaveLength(2);
  });

  test('nor does a key that a pillar file makes of one', () => {
    expect(labels("{{ salt['pillar.get']('api:seen:")).toEqual(['plain']);
    expect(labels("{{ salt['pillar.get']('api:seen:", { mask: 'none' })).toHaveLength(5);
    expect(labels("{{ pillar.users['")).toEqual(['user_1', 'user_2']);
  });

  test('nor an ID that an included file makes of one', () => {
    const typed = 'include:\n  - .files.users\na:\n  test.nop:\n    - require:\n      - group: ';
    expect(labels(typed)).toEqual(['user-db1']);
    expect(labels(typed, { mask: 'none' })).toHaveLength(2);
  });

  test('nor what a state gives its template', () => {
    expect(items('{{ dig', { path: 'app/files/app.conf' })[0]).toMatchObject({
      label: 'digest',
      detail: '***',
    });
  });

  test('nor the variables of a pillar file', () => {
    const pillar = { root: 'pillar', path: 'new.sls' };
    const typed =
      "{% import_yaml 'words.yaml' as w %}{% do w.update({w.root_password | md5: 1, w.root_password: 1}) %}{{ w.";
    expect(keys(typed, pillar)).toEqual({ motd: '***', root_password: '***' });
  });
});

test.each(['init.sls', 'config.sls', 'map.jinja'])('every prefix of a real %s gets an answer', (name) => {
  const text = readFileSync(new URL(`../../examples/states/chrony/${name}`, import.meta.url), 'utf8');
  let offers = 0;
  for (let end = 0; end <= text.length; end++)
    offers += Math.min(labels(text.slice(0, end), { path: `app/${name}` }).length, 1);
  expect(offers).toBeGreaterThan(0);
});
