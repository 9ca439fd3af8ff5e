import { describe, expect, test } from 'vitest';
import { parseFiles, replyOf } from './states-fixture.js';

/** Each finding that a tree must give is marked `#! severity code` on the line that causes it. */
function expectFindings(text, fields = {}, config = {}) {
  const files = parseFiles(text.includes('--- ') ? `${text}\n` : `--- main.sls${text}\n`);
  const wanted = Object.entries(files).flatMap(([path, source]) =>
    source.split('\n').flatMap((line, index) => {
      const mark = / #! (.*)/.exec(line)?.[1];
      return mark ? [`${path.replace('pillar:', '')}:${index + 1} ${mark}`] : [];
    }),
  );
  const reply = replyOf('check', files, { ...('main.sls' in files && { sls: ['main'] }), ...fields }, config);
  const found = reply.data?.map(({ file, line, severity, code }) => `${file}:${line} ${severity} ${code}`);
  expect(found?.sort() ?? reply).toEqual(wanted.sort());
  return reply;
}

test('names that are no list are one finding', () => {
  expectFindings('\na:\n  test.nop:\n    - names: 5 #! error state');
});

describe('requisites', () => {
  test('every way of naming a state is understood', () => {
    expectFindings(`
--- main.sls
include: [group]
a:
  test.nop:
    - require: [{pkg: b}, {pkg: b-name}, b, b-name, {id: b}, {pkg: 'b-*'}, {sls: inner}, {sls: 'in*'}, {sls: group}]
    - require_any: [{pkg.installed: b}, {test: second}]
    - listen: [{pkg: b-name}]
    - listen_in: [{pkg: b}]
    - onfail_stop: false
--- group.sls
include: [inner]
--- inner.sls
b:
  pkg.installed: [{name: b-name}]
many:
  test.nop: [{names: [first, second]}]`);
  });

  const KEYWORDS = `require require_any require_in watch watch_any watch_in onchanges onchanges_any onchanges_in
    onfail onfail_any onfail_all onfail_in prereq prereq_in listen listen_in`;
  test.each(KEYWORDS.split(/\s+/))('%s of nothing', (keyword) => {
    expectFindings(`
b: test.nop
a:
  test.nop:
    - ${keyword}:
      - test: b
      - pkg: nope #! error missing_requisite`);
  });

  test('the wrong module, a glob in listen, a number and an excluded state', () => {
    const { data } = expectFindings(`
exclude: [{id: gone}]
gone: test.nop
b: pkg.installed
'1': test.nop
a:
  test.nop:
    - require:
      - service: b #! error missing_requisite
      - gone #! error missing_requisite
      - test: 1 #! error missing_requisite
    - listen:
      - pkg: 'b*' #! error missing_requisite`);
    expect(data[0].detail).toContain('Did you mean pkg: b?');
  });

  test('those that Salt ignores are warnings', () => {
    expectFindings(`
a:
  test.nop:
    - use:
      - test: nope #! warning missing_requisite
    - watch_in:
      - nope #! warning missing_requisite
      - sls: nope #! warning missing_requisite`);
  });

  test('an extension keeps its own lines', () => {
    expectFindings(`
--- main.sls
include: [o]
extend:
  a:
    test:
      - require:
        - nope #! error missing_requisite
  other: #! error missing_extend
    test: []
--- o.sls
b: test.nop
a:
  test.nop: [{require: [b]}]`);
  });

  test('disabled ones are not followed', () => {
    expectFindings('\na: {test.nop: [{watch: [nope]}]}', {}, { disabled_requisites: ['watch'] });
  });
});

describe('cycles', () => {
  test('each is reported once', () => {
    const { data } = expectFindings(`
a: {test.nop: [{require: [b]}]} #! error requisite_cycle
b: {test.nop: [{onchanges: [c]}]}
c: {test.nop: []}
d: {test.nop: [{require: [a]}, {watch_in: [{test: c}]}]}
x: {test.nop: [{require: [{test: y}]}]}
y: {test.nop: [{require: [{test: x}]}]} #! error requisite_cycle
/etc/a: {file.absent: [{require: [{file: '/etc/*'}]}]} #! error requisite_cycle`);
    expect(data[0].detail).toContain(
      "'test: a' -require-> 'test: b' -onchanges-> 'test: c' -watch-> 'test: d'",
    );
  });

  test('a prereq runs first, and listen waits for nothing', () => {
    expectFindings(`
stop: {test.nop: [{prereq: [{test: deploy}]}, {listen: [{test: start}]}]}
deploy: test.nop
start: {test.nop: [{require: [stop, deploy]}]}`);
  });

  test('a prereq that also requires its target', () => {
    expectFindings(`
stop: {test.nop: [{prereq: [{test: deploy}]}, {require: [deploy]}]} #! error requisite_cycle
deploy: test.nop`);
  });

  test('a requisite on an SLS takes in what that includes', () => {
    const { data } = expectFindings(`
--- main.sls
include: [service]
config: test.nop
--- service.sls
service: {test.nop: [{watch: [{sls: main}]}]} #! error requisite_cycle`);
    expect(data[0].detail).toContain('files that it includes');
  });

  test('a chain of thousands', () => {
    expectFindings(`
{% for i in range(3000) %}
s{{ i }}: {test.nop: [{require: [s{{ (i + 1) % 3000 }}]}]} #! error requisite_cycle
{% endfor %}`);
  });
});

describe('managed files', () => {
  test('sources', () => {
    expectFindings(`
--- main.sls
/a: {file.managed: [{source: 'salt://d/f'}]}
/b: {file.managed: [{source: ['salt://nope', 'salt://d/f']}]}
/c: {file.managed: [{source: ['salt://nope', 'https://example.com/f']}]}
/d: {file.managed: [{source: /local}]}
/e: {file.managed: [{source: 'salt://g?saltenv=dev'}]}
/f: {file.managed: [{source: 'salt://g'}, {saltenv: dev}]}
/g: {file.managed: [{source: 'salt:///d//f'}]}
/h: {file.recurse: [{source: 'salt://d/'}]}
/i: {file.managed: [{source: 'salt://g'}]} #! error missing_source
/j: {file.managed: [{source: ['salt://nope', 'salt://d//f']}]} #! error missing_source
/k: {file.managed: [{source: 'salt://d/f?saltenv=qa'}]} #! error missing_source
/l: {file.recurse: [{source: 'salt://d/f'}]} #! error missing_source
/m: {file.append: [{sources: ['salt://d/f', 'salt://nope']}]} #! error missing_source
/n: {file.managed: [{contents_pillar: 'no:key'}]} #! error missing_source
salt://run.sh: cmd.script #! error missing_source
--- d/f
text
--- dev:g
{{ never rendered`);
  });

  test('templates', () => {
    expectFindings(`
--- main.sls
/a: {file.managed: [{source: ['salt://nope', 'salt://first', 'salt://second']}, {template: jinja}]}
/b: {file.recurse: [{source: 'salt://d'}, {template: jinja}, {exclude_pat: '*.raw'}, {maxdepth: 0}]}
/c: {file.append: [{source: 'salt://appended'}]}
/d: {file.append: [{source: 'salt://second'}, {template: null}]} #! error state
/e: {file.managed: [{source: 'salt://second'}, {template: mako}]} #! warning unsupported
/f: {file.managed: [{source: 'salt://second'}, {template: jinja2}]} #! error state
/g: {file.managed: [{source: 'salt://second'}, {template: jinja}, {context: [1]}]} #! error state
/h: {file.managed: [{contents: '{{ "{{" }} nope }}'}, {template: jinja}]} #! error undefined
--- first
line
{{ nope }} #! error undefined
--- second
{{ nope }}
--- appended
{% if %} #! error syntax
--- d/one
{{ nope }} #! error undefined
--- d/two
{{ 1 / 0 }} #! error runtime
--- d/skipped.raw
{{ nope }}
--- d/deep/skipped
{{ nope }}`);
  });

  test('scripts', () => {
    expectFindings(`
--- main.sls
salt://named: {cmd.script: [{template: jinja}]}
a: {cmd.wait_script: [{source: 'salt://waiting'}, {template: jinja}]}
b: {cmd.script: [{source: 'salt://raw'}]}
c: {cmd.script: [{source: ['salt://raw']}]} #! error state
d: {cmd.script: [{source: 'salt://raw'}, {template: jinja}, {pillar: {a: 1}}]} #! warning unsupported
--- named
{{ name }} #! error undefined
--- waiting
{% if %} #! error syntax
--- raw
{{ nope }}`);
  });

  test('under-indented variables', () => {
    expectFindings(`
/a:
  file.managed:
    - context: #! warning under_indented
      port: 1
    - defaults:
        port: 2
/b:
  file.managed:
    - context:
    - names:
      - /c:
        - defaults: #! warning under_indented
          port: 1`);
  });
});

describe('what cannot be seen', () => {
  test('a failed file hides only what it seems to declare', () => {
    expectFindings(`
--- main.sls
include: [broken]
a:
  test.nop:
    - require:
      - pkg: literal
      - pkg: app-web
      - sls: broken
      - service: literal #! error missing_requisite
      - pkg: other #! error missing_requisite
--- broken.sls
literal:
  pkg.installed
app-{{ nope }}: #! error undefined
  pkg.installed`);
  });

  test('also in the short form, and under names', () => {
    expectFindings(`
--- main.sls
include: [broken]
a:
  test.nop:
    - require:
      - pkg: vim
      - pkg: git
      - pkg: curl #! error missing_requisite
--- broken.sls
{{ nope }} #! error undefined
vim: pkg.installed
tools:
  pkg.installed:
    - names:
      - git
    - pkgs:
      - curl`);
  });

  test('a missing file may hold anything', () => {
    expectFindings(`
include: [nope] #! error state
a: {test.nop: [{require: [{pkg: x}]}]} #! warning missing_requisite`);
  });

  test('a malformed state is not also missing', () => {
    expectFindings(`
b:
  pkg.installed: #! error state
a: {test.nop: [{require: [{pkg: b}]}]}`);
  });

  test('unknown values cause no errors, and stay warnings', () => {
    const { warnings } = expectFindings(`
--- main.sls
{% set found = salt['cmd.run']('ls') %}
{% if found %}
hidden:
  pkg.installed
{% endif %}
user-{{ found }}: user.present
a:
  test.nop:
    - require: [{pkg: hidden}, {user: user-ann}, {service: '{{ found }}'}]
    - watch_in: [{pkg: hidden}, {user: user-ann}]
/b: {file.managed: [{source: 'salt://{{ found }}'}]}
/c: {file.managed: [{source: 'salt://t'}, {template: jinja}, {context: {{ found }} }]}
/d: {file.managed: [{source: 'salt://t'}, {template: jinja}, {context: {hosts: {{ found | json }} } }]}
--- t
{{ hosts.items() }}`);
    expect(new Set(warnings.map(({ code }) => code))).toEqual(new Set(['unanswered', 'unknown_branch']));
  });

  test('a name that only an unknown branch sets', () => {
    expectFindings(`
{% if salt['cmd.run']('ls') %}{% set x = 1 %}{% endif %} #! error nothing_checked
a: {{ x }} #! warning undefined`);
  });

  test('on_unanswered: fail asks the caller', () => {
    const reply = replyOf(
      'check',
      { 'a.sls': "{{ salt['cmd.run']('ls') }}" },
      { sls: ['a'], on_unanswered: 'fail' },
    );
    expect(reply).toMatchObject({ status: 422, needs: [{ fun: 'cmd.run' }] });
  });
});

test('top files', () => {
  expectFindings(
    `
--- top.sls
base:
  'web* and': [a] #! warning bad_target
  '(web* or db*)': [a] #! warning bad_target
  'G@os': [a] #! warning bad_target
  'N@nope': [a] #! warning bad_target
  '10.0.0.1/8': [{match: ipcidr}, a] #! warning bad_target
  'db*': a #! error state
  'N@all and not G@os:x':
    - a
    - nope #! error state
--- a.sls
a: test.nop`,
    {},
    { nodegroups: { all: '*' } },
  );
});

test('a pillar that fails is reported alone', () => {
  expectFindings(`
--- main.sls
{{ pillar.x }}
--- pillar:top.sls
base: {'*': [p]}
--- pillar:p.sls
x: {{ nope }} #! error undefined`);
});

test("the renderer's warnings become findings", () => {
  const text = '\na: {test.nop: [{version: {{ pillar.v }} }]} #! warning retyped';
  expect(expectFindings(text, { pillar: { v: '3006.10' } }).warnings).toEqual([]);
});

test('findings show no pillar value', () => {
  const text = '\na: {test.nop: [{require: [{{ pillar.v }}]}]} #! error missing_requisite';
  expect(JSON.stringify(expectFindings(text, { pillar: { v: 'hunter2-canary' } }))).not.toContain('canary');
});

test('rules of the request and of the configuration silence by code and path', () => {
  const states = (id, requisite, source) => `
${id}: {test.nop: [{require: [nope]}]}${requisite ? ' #! error missing_requisite' : ''}
/${id}: {file.managed: [{source: 'salt://nope'}]}${source ? ' #! error missing_source' : ''}`;
  expectFindings(
    `--- main.sls\ninclude: [old.a.b, vendor.c]${states('m', true, true)}
--- old/a/b.sls${states('o', true, false)}
--- vendor/c.sls${states('v', false, false)}`,
    { ignore: [{ code: 'missing_source', path: 'old/*' }] },
    { saltern_check_ignore: [{ path: 'vendor/*' }] },
  );
});

describe('with no unanswered call, <computed> is ordinary text', () => {
  test.each([
    ['a source', '/a:\n  file.managed:\n    - source: salt://missing<computed> #! error missing_source'],
    ['a folder', '/a:\n  file.recurse:\n    - source: salt://missing<computed> #! error missing_source'],
    [
      'a saltenv',
      '/a:\n  file.managed:\n    - saltenv: <computed>\n    - source: salt://main.sls #! error missing_source',
    ],
    ['a pillar key', '/a:\n  file.managed:\n    - contents_pillar: <computed> #! error missing_source'],
    ['a requisite', 'a:\n  test.nop:\n    - require: [{test: <computed>}] #! error missing_requisite'],
    ['an ID', '<computed>:\n  test.nop:\n    - require: [{test: gone}] #! error missing_requisite'],
    ['an extend', 'extend:\n  <computed>: #! error missing_extend\n    test.nop: []'],
    ['an include', 'include:\n  - <computed> #! error state'],
    [
      'a ring',
      'a:\n  test.nop:\n    - require: [<computed>] #! error requisite_cycle\n<computed>:\n  test.nop:\n    - watch: [a]',
    ],
    ['an engine', '/a:\n  file.managed:\n    - contents: x\n    - template: <computed> #! error state'],
    [
      'a context',
      '/a:\n  file.managed:\n    - contents: x\n    - template: jinja\n    - context: <computed> #! error state',
    ],
    [
      'a variable of a template',
      `--- main.sls
/a:
  file.managed:
    - source: salt://a.conf
    - template: jinja
    - context: {v: <computed>}
--- a.conf
{{ v.nope }} #! error undefined`,
    ],
  ])('in %s', (_, text) => {
    expect(expectFindings(text.startsWith('---') ? text : `\n${text}`).warnings).toEqual([]);
  });
});
