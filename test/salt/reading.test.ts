import { describe, expect, test } from 'vitest';
import { spannedText } from '../../src/base/spans.js';
import { readTree } from '../../src/salt/analysis/reading/index.js';
import { perform } from '../../src/salt/operations/perform.js';
import { Dict } from '../../src/semantics/values/dict.js';
import { parseFiles, replyOf, siteOf } from './states-fixture.js';

function withReading(files, use, opts = {}) {
  const work = { read() {}, mode: () => 'traced', run: (session) => use(readTree(session)) };
  const outcome = perform(work, () => new Dict(), siteOf(files, opts));
  expect(outcome.fault).toBeUndefined();
  return outcome.value;
}

function marksIn(files) {
  return Object.entries(files).flatMap(([path, source]) =>
    source.split('\n').flatMap((line, index) => {
      const marks = / #! (.*)/.exec(line)?.[1].split(', ') ?? [];
      return marks.map((mark) => `${path.replace('pillar:', '')}:${index + 1} ${mark}`);
    }),
  );
}

const filesOf = (text) => parseFiles(text.includes('--- ') ? `${text}\n` : `--- main.sls${text}\n`);

/** Each finding is marked `#! severity code SPAN` on its line. It must be the same with CRLF. */
function expectFindings(text, opts) {
  const files = filesOf(text);
  const found = ({ files: all, findingsOf }) => [
    ...new Set(
      all
        .flatMap(findingsOf)
        .map(
          ({ place, severity, code }) =>
            `${place.file}:${place.line} ${severity} ${code} ${spannedText(place)}`,
        ),
    ),
  ];
  const windows = Object.fromEntries(
    Object.entries(files).map(([path, source]) => [path, source.replaceAll('\n', '\r\n')]),
  );
  for (const variant of [files, windows])
    expect(withReading(variant, found, opts).sort()).toEqual(marksIn(files).sort());
}

describe('names', () => {
  test("Jinja's scopes decide what is bound, in every arm", () => {
    expectFindings(`
{{ early }} #! error undefined early
{% set early = 1 %}{% if grains.a %}{% set maybe = 1 %}{% else %}{{ eraly }}{% endif %} #! error undefined eraly
{% for a, b in pillar.x if a %}{% set inner = loop.index %}{{ inner }}{{ b }}{% else %}{{ a }}{% endfor %} #! error undefined a
{{ maybe }}{{ inner }} #! error undefined inner
{% macro m(p, q=p) %}{{ late }}{{ kwargs }}{{ varargs }}{{ caller(1) }}{{ m }}{{ r }}{% endmacro %} #! error undefined r
{% set late = namespace(n=0) %}{% set late.n = 1 %}{% set lost.n = 1 %} #! error undefined lost
{% call(item) m(1) %}{{ item }}{% endcall %}{% with w = 1 %}{{ w }}{% endwith %}{{ w }} #! error undefined w
{% load_yaml as loaded %}a: {{ early }}{% endload %}{{ loaded }}{{ range(2) }}{{ tpldir }}{{ sls }}
{% raw %}{{ raw }}{% endraw %}{# {{ comment }} #}
{% set copy = nowhere %} #! warning undefined nowhere
{{ data }} #! error undefined data`);
  });

  test('a name that the file asks for is optional, and so is what stands under the question', () => {
    expectFindings(`
{% if extra is defined %}{{ extra.a }}{{ companion }}{% endif %}{{ port | default(80) }}{{ host | d('a') }}
{{ absent.key | default(1) }} #! error undefined absent
{% if grains.os == 'X' %}{{ error_this_needs_a_vm }}{% endif %}`);
  });

  test("allow_undefined makes them warnings, and the lexer's options count", () => {
    expectFindings('\n{{ {% }} << nope >> #! warning undefined nope', {
      allow_undefined: true,
      jinja_sls_env: { variable_start_string: '<<', variable_end_string: '>>', block_start_string: '<%' },
    });
  });

  test("only an import with context and an include get the importer's names", () => {
    expectFindings(`
--- main.sls
{% set port = 1 %}{% from 'with.jinja' import a with context %}{% import 'without.jinja' as b %}
{% for user in pillar.users %}{% include 'part.sls' %}{% include 'parts/' ~ user ~ '.j2' %}{% endfor %}
--- with.jinja
{% set a = port + 1 %}{% import_yaml 'deep.yaml' as deep with context %}
--- deep.yaml
a: {{ port }} {{ user }} #! error undefined user
--- without.jinja
{{ grains.os }}{{ port }} #! error undefined port
--- part.sls
{{ user }}{{ prot }} #! error undefined prot
--- parts/one.j2
{{ user }}{{ usre }} #! warning undefined usre
--- pillar:a.sls
include:
  - b:
      defaults:
        site: x
--- pillar:b.sls
a: {{ site }}{{ stie }} #! error undefined stie`);
  });

  test('a template gets what any state gives it, and other files are no templates', () => {
    expectFindings(`
--- app/init.sls
{% if pillar.on %}
/a:
  file.managed:
    - source: salt://{{ slspath }}/a.j2
    - template: jinja
    - extra: 1
    - defaults: {flow: 1}
    - context:
        port: 1
/b:
  file.managed:
  - source: salt://app/b.j2
  - template: jinja
  - context: {{ pillar.b | json }}
/c:
  file.managed:
    - source: salt://app/go.j2
/d:
  file.recurse:
    - source: salt://app/files
    - template: jinja
/e:
  file.append:
    - source: salt://app/e.txt
f:
  file.managed:
    - template: jinja
    - names:
      - /f:
        - source: salt://app/f.j2
        - context: {own: 1}
{% endif %}
--- app/a.j2
{{ extra }}{{ flow }}{{ port }}{{ name }}{{ source }}{{ prot }} #! error undefined prot
--- app/b.j2
{{ anything | josn }} #! error syntax josn
--- app/f.j2
{{ own }}{{ onw }} #! error undefined onw
--- app/go.j2
{{ .Values }}
--- app/unused.j2
{% if
--- app/files/one.conf
{{ nope }} #! error undefined nope
--- app/e.txt
{% endif %} #! error syntax endif
--- script.sls
#!py
a = {'source': 'salt://app/files/two.conf', 'context': '{{ {%'}
--- app/files/two.conf
{{ from_python }}`);
  });
});

test('every unknown filter and test is found, but not those of the tree', () => {
  expectFindings(`
--- main.sls
{{ 1 | mine }}{{ 1 | named }}{% if 'later' is filter %}{{ 1 | later }}{% endif %}
{% if pillar.a %}{{ 1 | josn }}{{ 1 is strnig }}{% endif %} #! error runtime josn, error runtime strnig
{{ [] | map('lwoer') }}{{ [] | selectattr('a', 'defnied') }}{{ [] | map(attribute='a') }} #! error runtime lwoer, error runtime defnied
{{ 'a' | replace('a') }} #! error runtime replace
--- _modules/own.py
@jinja_filter()
def mine(value): pass
@salt.utils.decorators.jinja.jinja_filter("named")
def other(value): pass`);
});

test('imports name files that exist, and names that they export', () => {
  expectFindings(`
--- app/init.sls
{% set root = tpldir.split('/')[0] %}{% from root ~ '/map.jinja' import app, m %}{% import './map.jinja' as lib %}
{% if pillar.a %}{% import 'app/mpa.jinja' as x %}{% endif %} #! error template_not_found app/mpa.jinja
{% import 'formula/map.jinja' as y %} #! warning template_not_found formula/map.jinja
{% import_yaml 'app/private.yaml' as z %} #! warning template_not_found app/private.yaml
{% include 'none.j2' ignore missing %}{% include ['none.j2', 'app/map.jinja'] %}{% include pillar.file %}
{% from 'app/map.jinja' import ap, unused, borrowed %}{{ ap }}{{ borrowed }} #! error undefined ap, warning undefined unused, error undefined borrowed
{{ m(1, b=2) }}{{ lib.m(1, c=2) }}{{ m(1,2,3) }}{{ lib.n() }} #! error runtime c, error runtime m(1,2,3), error undefined n
--- app/map.jinja
{% from 'app/more.jinja' import borrowed %}{% if pillar.a %}{% set app = 1 %}{% endif %}{% macro m(a, b=1) %}{% endmacro %}
--- app/more.jinja
{% set borrowed = 1 %}`);
});

test('calls of salt are held to real functions', () => {
  expectFindings(
    `
--- main.sls
{{ salt['plilar.get']('a') }}{{ salt.cmd.rnu('a') }} #! error unknown_function plilar.get, error unknown_function cmd.rnu
{{ salt['file.file_exists'](name='/a') }} #! error unknown_argument name
{{ salt.file.file_exists() }} #! error missing_argument salt.file.file_exists()
{{ salt['file.file_exists'](*pillar.args) }}{{ salt['own.f'](1) }}{{ salt['listed.f']() }}{{ salt[pillar.f]() }}
{{ salt['elsewhere.thing']() }} #! warning unknown_function elsewhere.thing
{% if 'asked.thing' in salt %}{{ salt['asked.thing']() }}{% endif %}
{{ salt.saltutil.runner('mine.gte') }} #! error unknown_function mine.gte
{% set salt = {'a': {}} %}{{ salt.a.items() }}
--- _modules/own.py
def f(a): pass`,
    { saltern_modules: ['listed'] },
  );
});

test('a function that may live elsewhere is one warning, however often it is called', () => {
  expectFindings(`
--- a.sls
{{ salt['elsewhere.thing']() }} #! warning unknown_function elsewhere.thing
{{ salt['elsewhere.thing']() }}{{ salt['users.info']('a') }} #! warning unknown_function users.info
--- b.sls
{{ salt['elsewhere.thing']() }}{{ salt['users.info']('a') }}
--- c.sls
{{ salt['users.info']('a') }}`);
});

describe('roles', () => {
  const REACTOR = { reactor: [{ 'salt/minion/*/start': ['salt://events/*.sls'] }] };

  test('each file has one', () => {
    const files = filesOf(`
--- top.sls
--- a.sls
{% import 'map.jinja' as map %}
/a:
  file.managed:
    - source: salt://files/pillar.sls
    - template: jinja
  user.present:
    - full_name: a
--- files/pillar.sls
--- map.jinja
--- events/start.sls
--- shape.sls
a:
  wheel.key.accept:
    - match: a
--- deploy.sls
a:
  salt.state:
    - tgt: a
--- zip.sls
zip:
  '1':
    full_name: Zip
--- pillar:a.sls`);
    const roles = ({ files: all }) => all.map(({ root, file, role }) => `${root} ${file.path} ${role}`);
    expect(withReading(files, roles, REACTOR).sort()).toEqual([
      'pillar a.sls pillar',
      'states a.sls state',
      'states deploy.sls orchestration',
      'states events/start.sls reactor',
      'states files/pillar.sls template',
      'states map.jinja import',
      'states shape.sls reactor',
      'states top.sls top',
      'states zip.sls winrepo',
    ]);
  });

  test("a reactor's sound calls pass, in the old style and the new", () => {
    expectFindings(`
{% if data['id'].startswith('web') %}
a:
  local.state.apply:
    - tgt: {{ data['id'] }}
    - args:
      - mods: {{ tag }}
{% endif %}
b:
  local.service.restart:
    - tgt: G@os:Debian and web*
    - tgt_type: compound
    - arg: [name=nginx]
c:
  runner.state.orchestrate:
    - mods: orch.a
d:
  wheel.key.delete:
    - match: {{ data.id }}
e:
  caller.file.touch:
    - args: [/tmp/a]
f:
  local:
    - test.ping
    - tgt: '*'`);
  });

  test("a reactor's mistakes are found in every arm", () => {
    expectFindings(
      `
--- events/a.sls
{% if data.act == 'x' %}
a:
  local.saltutil.sync_all: #! error missing_argument local.saltutil.sync_all
    - target: '*' #! warning ignored_argument target
{% else %}
b:
  local.state.aplpy: #! error unknown_function state.aplpy
    - tgt: G@os:Debian #! warning bad_target G@os:Debian
{% endif %}
c:
  runner.state.orchestrate:
    - arg: [orch.a] #! error unknown_argument arg
d:
  wheel.key.delete:
    - args:
      - macth: a #! error unknown_argument macth
e:
  locla.test.ping: #! error unknown_state locla
    - tgt: a
f:
  local.cmd.run: #! error missing_argument cmd.run
    - tgt: a
    - tgt_type: grian #! error bad_target grian
    - cmd: ls`,
      REACTOR,
    );
  });

  test("a Windows package's versions are strings with a full_name", () => {
    expectFindings(`
zip:
{% for version in ['1', '2'] %}
  '{{ version }}':
    full_name: Zip
{% endfor %}
  3.10: #! error bad_package 3.10
    full_name: Zip
  old: #! error bad_package old
    installer: a`);
  });

  const expectCheck = (text, request) => {
    const files = filesOf(text);
    const { data } = replyOf('check', files, { sls: ['main'], ...request });
    const found = data.map(({ file, line, severity, code }) => `${file}:${line} ${severity} ${code}`);
    expect(found.sort()).toEqual(marksIn(files).sort());
  };

  test("/check does not take a reactor's file or a package's for states", () => {
    expectCheck('\na:\n  local.test.ping: #! error missing_argument\n    - arg: {{ data.args }}');
    expectCheck("\nzip:\n  '1':\n    full_name: Zip");
  });

  test("an orchestration's targets are checked", () => {
    const step = (id, tgt, type) =>
      `\n${id}:\n  salt.function:\n    - name: test.ping\n    - tgt: ${tgt}\n    - tgt_type: ${type}`;
    expectCheck(
      [
        step('a', 'web* and G@os:Debian', 'compound'),
        step('b', 'web', 'nodegroup'),
        step('c', '[a, b]', 'list'),
        step('d', 'os:Debian', 'grains #! error bad_target'),
        step('e', 'G@os:Debian #! warning bad_target', 'glob'),
        step('f', 'a and #! warning bad_target', 'compound'),
        step('g', 'web( #! warning bad_target', 'pcre'),
        step('h', 'web #! warning bad_target', 'grain'),
      ].join(''),
    );
  });

  test('under salt-ssh a template can import only what is sent', () => {
    const tree = `
--- main.sls
/a:
  file.managed:
    - source: salt://a.j2
    - template: jinja
--- a.j2
{% import 'lib/a.jinja' as a %}
--- lib/a.jinja
{% import 'b.jinja' as b %} #! warning not_shipped
--- b.jinja`;
    expectCheck(tree, { opts: { __cli: 'salt-ssh', extra_filerefs: 'salt://lib' } });
    const sound = tree.replace(/ #!.*/, '');
    expectCheck(sound, { opts: { __cli: 'salt-ssh', extra_filerefs: 'salt://lib,salt://b.jinja' } });
    expectCheck(sound, {});
  });
});

test('the uses of a file have their spans and the files that they lead to', () => {
  const files = filesOf(`
--- app/init.sls
{% from 'app/map.jinja' import m %}{% macro own() %}{% endmacro %}
include:
  - .more
  - {{ tpldir }}.{{ pillar.flavour }}
a:
  file.managed:
    - source: salt://app/{{ grains['os'] }}.conf
    - user: {{ salt['pillar.get']('app:user', 'salt://app/map.jinja') }}{{ m(pillar.get('a', {}).b.items()) }}
--- app/more.sls
--- app/Debian.conf
--- app/map.jinja
{% macro m(a) %}{% endmacro %}`);
  const uses = withReading(files, ({ files: [first], usesOf }) => usesOf(first));
  expect(uses.map(({ kind, name, place, files }) => [kind, name, spannedText(place), ...files])).toEqual([
    ['import', 'app/map.jinja', 'app/map.jinja', 'app/map.jinja'],
    ['macro', 'own', 'own'],
    ['include', 'app.more', '.more', 'app/more.sls'],
    ['include', 'app.*', '{{ tpldir }}.{{ pillar.flavour }}', 'app/more.sls'],
    ['pillar', 'flavour', 'flavour'],
    ['state', 'a', 'a'],
    ['state_call', 'file.managed', 'file.managed'],
    ['url', 'salt://app/*.conf', "salt://app/{{ grains['os'] }}.conf", 'app/Debian.conf'],
    ['grain', 'os', 'os'],
    ['call', 'pillar.get', 'pillar.get'],
    ['pillar', 'app', 'app'],
    ['pillar', 'app:user', 'user'],
    ['url', 'salt://app/map.jinja', 'salt://app/map.jinja', 'app/map.jinja'],
    ['macro_call', 'm', 'm', 'app/map.jinja'],
    ['pillar', 'a', 'a'],
    ['pillar', 'a:b', 'b'],
  ]);
});
