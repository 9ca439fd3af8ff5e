import { describe, expect, test } from 'vitest';
import { SALT_3007 } from '../../src/salt/releases/release.js';
import { TABLES } from '../../src/salt/releases/tables.js';
import { parseFiles, replyOf } from './states-fixture.js';

/** Each finding is marked `#! severity code: part of its detail` on the line that causes it. */
function expectFindings(text, fields = {}, config = {}) {
  const marked = parseFiles(text.includes('--- ') ? `${text}\n` : `--- main.sls${text}\n`);
  const wanted = Object.entries(marked).flatMap(([file, source]) =>
    source.split('\n').flatMap((line, index) => {
      const [, severity, code, part = ''] = / #! (\w+) (\w+)(?:: (.*))?/.exec(line) ?? [];
      return code ? [{ file, line: index + 1, severity, code, detail: expect.stringContaining(part) }] : [];
    }),
  );
  const files = Object.fromEntries(
    Object.entries(marked).map(([path, source]) => [path, source.replace(/ #! .*/g, '')]),
  );
  const reply = replyOf('check', files, { sls: ['main'], platform: 'debian-12', ...fields }, config);
  wanted.sort((a, b) => a.file.localeCompare(b.file));
  expect(reply.data ?? reply).toMatchObject(wanted);
}

describe('signatures', () => {
  test('a misspelt or removed state, with what may have been meant', () => {
    expectFindings(`
{% set gap = 'moves the lines' %}
/a:
  file.manged: [] #! error unknown_state: Did you mean 'file.managed'?
b: pgk.installed #! error unknown_state: Did you mean 'pkg.installed'
c: docker.running #! error unknown_state: Did you mean 'docker_container.running'?
d: quux.present #! error unknown_state: saltern.modules
e: virt.saved #! warning deprecated: 2016.3.0`);
  });

  test('arguments that are missing, rejected or swallowed', () => {
    expectFindings(`
/a:
  file.symlink: [] #! error missing_argument: 'target'
b:
  user.present:
    - shel: /bin/sh #! error unknown_argument: Did you mean 'shell'?
/c:
  file.managed:
    - sorce: salt://x #! warning ignored_argument: Did you mean 'source'?
    - requires: [b] #! warning ignored_argument: Did you mean 'require'?
    - on_change: [b] #! warning ignored_argument: Did you mean 'onchanges'?
/d:
  file.directory:
    - mdoe: 755 #! warning ignored_argument: Did you mean 'mode'?
e:
  cmd.run:
    - user: www #! warning ignored_argument: Did you mean 'runas'?
    - quiet: true #! warning ignored_argument: output_loglevel
f:
  service.running:
    - relaod: true #! warning ignored_argument: Did you mean 'reload'?`);
  });

  test("a template's own variable is no slip", () => {
    expectFindings(`
--- main.sls
/a:
  file.managed:
    - source: salt://a.j2
    - template: jinja
    - users: [a]
    - groups: [a] #! warning ignored_argument
--- a.j2
{{ users }}`);
  });

  test("the tree's own states count, also beside Salt's", () => {
    expectFindings(`
--- main.sls
a: {volume.present: [{size: 1}]}
b: volume.present #! error missing_argument: 'size'
c: volume.presnt #! error unknown_state: 'volume.present'
d: {volume.wrapped: [{any: 1}]}
e: {file.managed: [{flavour: 1}]}
/f: file.absent
--- _states/vol.py
__virtualname__ = 'volume'
def __virtual__(): return __virtualname__
def present(name, size): pass
@changes_arguments
def wrapped(name): pass
--- _states/file.py
def managed(name, flavour): pass`);
  });

  test('saltern.modules vouches for a module or for one function', () => {
    expectFindings(
      `
a: {cloudflare_dns.present: [{any: 1}]}
b: {module.run: [{name: store.read}]}
c: {module.run: [{name: store.write}]} #! error unknown_function`,
      {},
      { saltern_modules: ['cloudflare_dns', 'store.read'] },
    );
  });

  test("under another release's tables, a module has left Salt's core", ({ onTestFinished }) => {
    const { tables } = SALT_3007;
    onTestFinished(() => void Object.assign(SALT_3007, { tables }));
    Object.assign(SALT_3007, { tables: TABLES[3008] });
    expectFindings(`
a: mysql_user.present #! error unknown_state: left Salt's core in 3008;
b: docker_container.running #! error unknown_state: for the extension saltext-docker
{% do salt['vault.read_secret']('a') %} #! error unknown_function: for the extension saltext-vault`);
  });
});

describe('what was not seen', () => {
  test('computed values are passed over', () => {
    expectFindings(`
{% set value = salt['cmd.run']('x') %}
{{ value }}:
  file.managed:
    - mode: {{ value }}
    - source: {{ value }}
b:
  pkg.installed:
    - pkgs: {{ value }}
c:
  file.symlink:
    - name: /c
    - {{ value }}: 1
d:
  {{ value }}.present: []`);
  });

  test('an argument may stand behind a branch on an unknown value, also in a map', () => {
    expectFindings(`
--- main.sls
{% from 'map.jinja' import folder %}
include: [other]
{{ folder }}a: file.absent #! warning bad_argument: what was not seen
--- map.jinja
{% set folder = '' %}{% if salt['cmd.run']('x') %}{% set folder = '/srv/' %}{% endif %}
--- other.sls
b: file.absent #! error bad_argument`);
  });
});

describe('calls', () => {
  test('a function that does not exist is an error, unless it is answered or guarded', () => {
    expectFindings(
      `
{% do salt['pillar.gte']('a') %} #! error unknown_function: Did you mean 'pillar.get'
{% do salt.pilar.get('a') %} #! error unknown_function: Did you mean 'pillar.get'
{% do salt['site.rack']() %}
{% if 'site.row' in salt %}{% do salt['site.row']() %}{% endif %}`,
      { answers: [{ fun: 'site.rack', result: 1 }] },
    );
  });

  test('a get with no default, of a key that is one slip from a real one', () => {
    expectFindings(
      `
{% do salt['pillar.get']('app:prot') %} #! warning misspelt_key: Did you mean 'app:port'?
{% do salt['pillar.get']('app:prot', 80) %}
{% do salt['pillar.get']('app:prot', default=80) %}
{% do salt['pillar.get']('app:timeout') %}
{% do salt['pillar.get']('app:node2') %}
{% do salt['grains.get']('os_famliy') %} #! warning misspelt_key: Did you mean 'os_family'?
{% do pillar.app.get('prot') %} #! warning misspelt_key: Did you mean 'app:port'?
{% do pillar.get('app:port', 80) %} #! warning misspelt_key: does not follow colons`,
      { pillar: { app: { port: 8080, node1: 'a' } } },
    );
  });

  test('an orchestration names SLS files that exist', () => {
    expectFindings(`
--- main.sls
a:
  salt.state:
    - tgt: '*'
    - sls: [web, 'we*', weeb] #! error missing_sls: Did you mean 'web'?
b:
  salt.runner:
    - name: state.orchestrate
    - mods: gone #! error missing_sls
c: {salt.function: [{tgt: '*'}, {name: state.apply}, {arg: ['web,gone']}]} #! error missing_sls: 'gone'
d: {salt.function: [{tgt: '*'}, {name: test.pong}]} #! error unknown_function: 'test.ping'
--- web.sls
`);
  });
});

describe('files', () => {
  test('two states that manage one path differently', () => {
    expectFindings(`
a: {file.managed: [{name: /a}, {contents: x}, {mode: '0644'}]}
b: {file.managed: [{name: /a}, {contents: x}, {mode: 644}, {user: root}]}
c: {file.managed: [{name: //a/../a}, {contents: z}, {unless: 'true'}]}
d: {file.managed: [{name: /a}, {contents: z}]} #! warning conflict: 'file: b' (main.sls:2) manages the same path with other contents
e: {file.directory: [{name: /e}, {mode: 755}]}
f: {file.directory: [{name: /e/}, {dir_mode: 700}]} #! warning conflict: another mode`);
  });

  test("Jinja that is copied as it is, but not another program's template", () => {
    expectFindings(`
--- main.sls
/a: {file.managed: [{source: 'salt://a.conf'}]} #! warning not_templated: template: jinja
/b: {file.managed: [{source: 'salt://b.j2'}]} #! warning not_templated
/b.j2: {file.managed: [{source: 'salt://b.j2'}]}
/c: {file.managed: [{source: 'salt://alerts'}]}
/d: {file.managed: [{source: 'salt://a.conf'}, {template: null}]}
--- a.conf
{{ grains.id }}
--- b.j2
{{ port }}
--- alerts
{{ $labels.instance }} {{ .Values.salt.x }}`);
  });

  test("a file that does not parse, at the template's line", () => {
    expectFindings(`
--- main.sls
{% for name in ['a.json', 'b.yml', 'c.toml', 'sound.yaml', 'unknown.json'] %}
/{{ name }}: {file.managed: [{source: 'salt://{{ name }}'}, {template: jinja}]}
{% endfor %}
/d.json: {file.managed: [{source: 'salt://d.json'}]}
/e.json:
  file.managed:
    - contents: '{' #! warning unparsable
--- a.json
{# two lines
   of comment -#}
{"a": 1,
} #! warning unparsable: JSON
--- b.yml
a: b
c: d: e #! warning unparsable: YAML
--- c.toml
a = 1
b = {{ 'word' }} #! warning unparsable: TOML
--- d.json
[1
 2] #! warning unparsable
--- sound.yaml
{{ '---' }}
a: !vault x
{{ '---' }}
b: 1
--- unknown.json
[{% if salt['cmd.run']('x') %}1{% endif %}, 2]`);
  });

  test('an invisible character in a value', () => {
    expectFindings(
      '\n/a:\n  file.managed:\n    - user: root\u00a0 #! warning invisible_character: U+00A0\n    - contents: a\u00a0b',
    );
  });
});
