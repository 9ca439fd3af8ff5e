import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { tempFolder } from '../../roots/fixtures.js';
import { eachAlone, open, SECRET, SITE } from './running.js';

/** `table` has an expectation, and a part of its first failure or else `true`. */
async function judged(files, head, table) {
  const tests = eachAlone(
    head,
    table.map(([one]) => one),
  );
  const { data } = await (await open(tempFolder({ ...files, 'tests/a_test.yaml': tests }))).test();
  const verdicts = data.map(({ name, failures: [first] }) => [
    name,
    first ? (first.finding ?? first).detail : true,
  ]);
  expect(verdicts).toEqual(table.map(([one, part]) => [one, part === true || expect.stringContaining(part)]));
  return data;
}

test('states: presence, arguments, order, requisites and rules', async () => {
  await judged(SITE, '', [
    ['{state: app-config}', true],
    ['{state: /etc/app.json, function: file.managed}', true],
    ["{state: 'app-*', has: {enable: true}}", true],
    ["{state: {function: 'pkg.*', sls: app}, has: {name: app}}", true],
    ['{state: app-confg}', "no state matches 'app-confg'. Did you mean 'app-config'?"],
    ['{state: gone, absent: true}', true],
    ['{state: {function: cmd.run, sls: app}, absent: true}', true],
    ['{state: {function: cmd.rnu}, absent: true}', 'the state function cmd.rnu is not in'],
    ['{state: {sls: ap}, absent: true}', "there is no SLS 'ap'"],
    ['{state: app-config, absent: true}', "'file: app-config' is there"],
    ['{state: app-config, function: file.copy}', 'the function of'],
    ["{state: app-config, has: {mode: '0640', context: {port: 80}, 'context:users:1:name': bob}}", true],
    ['{state: app-config, has: {mode: 640}}', 'mode of'],
    ['{state: app-service, has: {enable: 1}}', 'enable of'],
    ['{state: app-config, has: {user: root}}', 'is not set'],
    ['{state: app-config, has: {context: {}}}', 'context of'],
    ['{state: app-config, has: {context: {users: [{name: ann}]}}}', 'context:users of'],
    ['{state: app-config, has: {context: {users: {$contains: {name: bob}}}}}', true],
    ['{state: app-config, has: {context: {$equals: {port: 80}}}}', 'context of'],
    ["{state: app-config, has: {user: {$absent: true}, mode: {$one_of: ['0600', '0640']}}}", true],
    ['{state: app-config, has: {mode: {$absent: true}}}', 'is set'],
    ['{state: /etc/app.toml, has: {order: last}}', true],
    ['{state: app-config, has: {order: 1}}', 'is not set'],
    // It is declared first, and runs after what it requires.
    ['{state: app-service, after: [app-package, app-config], before: /etc/app.toml}', true],
    ['{state: app-service, before: app-package}', "runs after 'pkg: app-package'"],
    ['{state: app-service, before: gone}', "no state matches 'gone'"],
    ['{state: app-service, require: {pkg: app}, watch: app-config, listen: app-config}', true],
    ['{state: app-service, watch: app-package}', "does not name 'pkg: app-package'"],
    ["{every: {function: 'file.*'}, has: {mode: {$not: {$matches: '[2367]$'}}}}", true],
    ["{every: {function: 'file.*'}, has: {mode: '0640'}}", "mode of 'file: /etc/app.yaml' is not set"],
    ['{every: {has: {template: jinja}}, has: {mode: {$absent: false}}}', true],
    ["{every: {function: 'user.*'}, has: {shell: /bin/sh}}", 'no state matches'],
  ]);
});

test('files, templates, maps and the pillar', async () => {
  const templates = {
    'states/t.j2': 'hello {{ who }}',
    'states/t.liquid': 'hello {{ who | upcase }}',
    'states/t.tftpl': `hello $\{upper(who)}`,
    'states/t.gotmpl': 'hello {{ .who }}',
  };
  await judged({ ...SITE, ...templates }, 'pillar_override: {app: {port: 8080}}', [
    [`{file: /etc/app.json, contains: '"port": 8080', lacks: [ftp], matches: '^  "users"'}`, true],
    ['{file: /etc/app.json, contains: [users, ftp]}', 'does not contain this'],
    ['{file: /etc/app.json, lacks: users}', "contains 'users'"],
    ["{file: /etc/app.json, matches: '^users'}", 'does not match'],
    ["{file: /etc/app.json, json: {port: 8080, 'users:0:name': ann}}", true],
    ['{file: /etc/app.json, json: {port: 80}}', 'port of /etc/app.json differs'],
    ["{file: /etc/app.toml, toml: {'db:port': 8080}}", true],
    ['{file: /etc/app.toml, json: {a: 1}}', 'is no valid JSON'],
    ['{file: /etc/app.yaml, yaml: {port: 80}}', true],
    ["{file: '/etc/app.*', contains: port}", true],
    ["{file: '/etc/app.*', contains: '8080'}", '/etc/app.yaml does not contain'],
    ['{file: /etc/app.conf}', "no state writes '/etc/app.conf'"],
    ['{file: /etc/app.conf, absent: true}', true],
    ['{file: /etc/hosts, absent: true}', 'writes it'],
    ['{file: /etc/hosts, lacks: anything}', 'cannot be known here'],
    ['{template: t.j2, context: {who: you}, equals: hello you}', true],
    ['{template: t.liquid, context: {who: you}, equals: hello YOU}', true],
    ['{template: t.tftpl, context: {who: you}, equals: hello YOU}', true],
    ['{template: t.gotmpl, context: {who: you}, equals: hello you}', true],
    ['{template: t.j2, context: {who: me}, equals: hello you}', 'differs'],
    ['{template: t.j2}', "'who' is undefined"],
    ['{template: t.j2, fails: undefined}', true],
    ['{template: t.j2, fails: something else}', "'who' is undefined"],
    ['{template: t.j2, context: {who: me}, fails: undefined}', 'renders with no error'],
    ['{map: app/map.jinja, value: app, has: {port: 8080}}', true],
    ["{map: app/map.jinja, has: {'app:port': 80}}", 'differs'],
    ['{map: app/map.jinja, value: ap, has: {port: 80}}', "has no value 'ap'"],
    ["{pillar: 'app:port', equals: 8080}", true],
    ['{pillar: app, has: {port: 80}}', 'app:port of the pillar differs'],
    ["{pillar: 'app:gone'}", 'is not set'],
    ["{pillar: 'app:gone', absent: true}", true],
  ]);
});

test('a failure has both lines, and masks only the pillar that the test did not give', async () => {
  const data = await judged(SITE, 'pillar_override: {app: {port: 8080}}', [
    ['{state: app-package, has: {name: other}}', 'differs'],
    ['{file: /etc/app.json, json: {port: 1}}', 'differs'],
    [`{file: /etc/app.json, contains: '"password": "x"'}`, 'its line 4 comes nearest'],
    ['{map: app/map.jinja, value: app, has: {users: []}}', 'differs'],
    ['{state: app-config, has: {context: {}}}', 'differs'],
    ['{file: /etc/app.json, json: {$equals: 1}}', 'differs'],
    ['{file: /etc/app.toml, toml: {db: 1}, equals: x}', 'differs'],
    ['{map: app/map.jinja, equals: 1}', 'differs'],
    ['{pillar: app, equals: 1}', 'differs'],
    ["{template: app/defaults.yaml, renderer: jinja, equals: ''}", 'differs'],
  ]);
  const told = data
    .slice(0, 4)
    .map(({ failures: [{ at, got, source }] }) => [at.line, got, `${source.path}:${source.line}`]);
  expect(told).toEqual([
    [5, 'name: app\n', 'states/app/init.sls:10'],
    [8, 'port: 8080\n', 'states/app/app.json.j2:2'],
    [11, '  "password": "***"', 'states/app/app.json.j2:4'],
    [14, 'users:\n- name: ann\n- name: bob\n', 'states/app/defaults.yaml:3'],
  ]);
  for (const form of [SECRET, btoa(SECRET), createHash('sha256').update(SECRET).digest('hex')])
    expect(JSON.stringify(data)).not.toContain(form);
});

const UNKNOWN = {
  'top.sls': "base: {'*': [value, branch]}",
  'value.sls': `kernel:
  file.managed:
    - name: /etc/kernel
    - user: root
    - mode: {{ salt['cmd.run']('umask') }}
    - contents: "known {{ salt['cmd.run']('uname') }}"
/boot/{{ salt['cmd.run']('uname') }}.cfg:
  file.managed:
    - user: root
/boot/grub.cfg:
  file.managed:
    - contents: quiet
`,
  'branch.sls': `{% if salt['file.file_exists']('/x') %}
hidden: test.nop
{% else %}
shown: test.nop
{% endif %}`,
};

test('nothing passes that rests on a call with no answer', async () => {
  const advice = 'give answers for cmd.run, file.file_exists';
  await judged(UNKNOWN, '', [
    ['{state: kernel, has: {user: root}}', true],
    ['{state: kernel, has: {mode: <computed>}}', advice],
    ["{state: kernel, has: {mode: {$not: '0666'}}}", advice],
    ["{every: {has: {mode: '0666'}}, has: {user: root}}", advice],
    ['{file: /etc/kernel, contains: known}', true],
    ['{file: /etc/kernel, contains: <computed>}', advice],
    ["{file: /etc/kernel, matches: 'known .+'}", advice],
    ['{file: /etc/kernel, lacks: Linux}', advice],
    ['{file: /etc/kernel, equals: "known <computed>\\n"}', advice],
    ["{file: '/boot/g*b.cfg', contains: quiet}", advice],
    ["{file: '*/kernel', contains: known}", true],
    ['{file: /boot/other.cfg, absent: true}', advice],
    ['{state: shown}', 'may depend on a branch'],
    ['{state: hidden, absent: true}', advice],
    ['{state: other, absent: true}', true],
    ['snapshot', 'no snapshot is taken'],
  ]);
  await judged(UNKNOWN, 'on_unanswered: unknown', [
    ['{state: shown}', true],
    ['{state: hidden, absent: true}', true],
    ['{state: kernel, has: {mode: <computed>}}', advice],
  ]);
  await judged(UNKNOWN, "answers: [{fun: cmd.run, result: '0644'}, {fun: file.file_exists, result: true}]", [
    ['{state: hidden}', true],
    ['{file: /etc/kernel, equals: "known 0644\\n"}', true],
  ]);
});

test('a state is not taken for absent where a branch may hide it', async () => {
  const unsure = "{% if salt['cmd.run']('id') %}";
  const files = {
    'map.jinja': `{% set on = false %}${unsure}{% set on = true %}{% endif %}`,
    'macros.jinja': '{% macro nop(id) %}{{ id }}: test.nop{% endmacro %}',
    'flow.sls': `a: test.nop\n${unsure}\nhidden: {cmd.run: []}\n{% endif %}`,
    'bymap.sls': "{% from 'map.jinja' import on %}\na: test.nop\n{% if on %}\nhidden: cmd.run\n{% endif %}",
    'bymacro.sls': `{% from 'macros.jinja' import nop %}\na: test.nop\n${unsure}\n{{ nop('hid' ~ 'den') }}\n{% endif %}`,
    'bypillar.sls': "a: test.nop\n{% if pillar.get('on') %}\nhidden: cmd.run\n{% endif %}",
    'tests/pillar.sls': `a: 1\n${unsure}\n'on': true\n{% endif %}`,
  };
  for (const sls of ['flow', 'bymap', 'bymacro', 'bypillar']) {
    await judged(files, `sls: ${sls}\n${sls === 'bypillar' ? 'pillar_from: pillar.sls' : ''}`, [
      ['{state: hidden, absent: true}', 'may depend on a branch'],
      ['{state: {function: cmd.run}, absent: true}', 'may depend on a branch'],
      ['{state: other, absent: true}', sls === 'bymacro' ? 'may depend on a branch' : true],
    ]);
  }
});

test('a map is in doubt once a value that is not known was to change it', async () => {
  const changed = (value, call) =>
    `{% set m = ${value} %}{% do m.${call}(salt['cmd.run']('id') | load_json) %}`;
  const files = {
    'a.sls': 'a: test.nop',
    'dict.jinja': changed("{'a': 1}", 'update'),
    'list.jinja': changed('[1]', 'extend'),
  };
  await judged(files, 'sls: a', [
    ['{map: dict.jinja, value: m, has: {a: 1}}', 'may depend on a branch'],
    ['{map: list.jinja, value: m, equals: [1]}', 'may depend on a branch'],
  ]);
});

test("a pillar's import counts as checked, also once an earlier test has rendered it", async () => {
  const files = {
    'salt/top.sls': "base: {'*': [a]}",
    'salt/a.sls': 'a: test.nop',
    'pillar/top.sls': "base: {'*': [p]}",
    'pillar/p.sls': "{% import_yaml 'data.yaml' as data %}p: {{ data.k }}",
    'pillar/data.yaml': 'k: 1',
  };
  const absent = '{finding: undefined, absent: true, in: data.yaml}';
  const tests = ['web1', 'web2', 'web3', 'web4'].map((id) => ({ name: id, id, expect: ['ABSENT'] }));
  const text = JSON.stringify({ tests }).replaceAll('"ABSENT"', absent);
  const { data } = await (await open(tempFolder({ ...files, 'tests/a_test.yaml': text }))).test();
  expect(data.map(({ failures }) => failures)).toEqual([[], [], [], []]);
});

test('a finding is absent only from what was checked', async () => {
  await judged(UNKNOWN, 'sls: value', [
    ['{finding: missing_source, absent: true, in: value.sls}', true],
    ['{finding: missing_source, absent: true, in: branch.sls}', 'read no file'],
    ['{finding: unanswered, absent: true}', 'cmd.run needs the minion'],
    ['{finding: unanswered, line: 5}', true],
  ]);
  await judged({ ...UNKNOWN, 'mako.sls': '#!mako\na: test.nop' }, 'sls: [branch, mako]', [
    ['{finding: missing_source, absent: true}', 'mako.sls was not checked'],
    ['{finding: missing_source, absent: true, in: branch.sls}', 'may depend on a branch'],
  ]);
});

test('a negation sees into lists, and a file that is edited later has no known text', async () => {
  const sls = `tools: {pkg.installed: [{pkgs: [telnet, {vim: '9'}]}]}
/etc/a.ini: {file.managed: [{contents: '[a]'}]}
edit: {ini.options_present: [{name: /etc/a.ini}, {sections: {a: {debug: 1}}}]}`;
  await judged({ 'a.sls': sls }, 'sls: a', [
    ['{state: tools, has: {pkgs: {$not: {$matches: ^tel}}}}', 'differs'],
    ['{state: tools, has: {pkgs: {$not: {$matches: ^vi}}}}', 'differs'],
    ['{state: tools, has: {pkgs: {$not: {$contains: vim}}}}', 'differs'],
    ['{state: tools, has: {pkgs: {$not: {$matches: ^rsh}}}}', true],
    ['{file: /etc/a.ini, lacks: debug}', 'ini.options_present cannot be known'],
  ]);
});

test('a test that passes a limit fails no other test of its minion', async () => {
  const files = {
    'a.sls': '/a: {file.managed: [{source: salt://long}]}',
    long: 'line\n'.repeat(50_000),
    'tests/a_test.yaml': eachAlone('sls: a', ['{file: /a, contains: other}', '{file: /a}']),
  };
  const { data } = await (await open(tempFolder(files), { SALTERN_LIMITS_STEPS: '40000' })).test();
  expect(data).toMatchObject([{ failures: [{ finding: { code: 'limit' } }] }, { status: 'pass' }]);
});

test('an error of the check fails a test, unless that expects or ignores it', async () => {
  const files = { 'top.sls': "base: {'*': [a]}", 'a.sls': 'a:\n  test.nop:\n    - require: [gone]\n' };
  await judged(files, '', [
    ['{state: a}', "names 'gone'"],
    ['{error: missing_requisite}', true],
    ['{error: is no state, in: a.sls, line: 3}', true],
    ['{error: is no state, line: 2}', "names 'gone'"],
    ['{finding: missing_requisite, contains: gone}', true],
    ['{finding: missing_source, absent: true}', "names 'gone'"],
  ]);
  await judged(files, 'ignore: [{code: missing_requisite}]', [
    ['{state: a}', true],
    ['{error: missing_requisite}', 'no such error'],
  ]);
});

test("a formula's maps can be tested with no top file, but its states cannot", async () => {
  await judged({ 'app/init.sls': 'a: test.nop', 'app/map.jinja': '{% set a = 1 %}' }, '', [
    ['{map: app/map.jinja, value: a, equals: 1}', true],
    ['{state: a, absent: true}', 'there is no top file'],
  ]);
});

test('a template that branches on an unknown value is doubted on every platform, also where its state is kept', async () => {
  const folder = tempFolder({
    'states/top.sls': "base: {'*': [app]}",
    'states/app.sls': '/etc/app:\n  file.managed: [{source: "salt://app.j2"}, {template: jinja}]\n',
    'states/app.j2': "{% if salt['cmd.run']('x') %}one{% else %}two{% endif %}\n",
    'tests/app_test.yaml': eachAlone('platforms: [debian-11, debian-12, ubuntu-22.04, ubuntu-24.04]', [
      '{file: /etc/app, contains: two}',
    ]),
  });
  const { data } = await (await open(folder)).test({});
  expect(data.map(({ failures }) => failures[0]?.detail)).toEqual(
    Array(4).fill(expect.stringContaining('may depend on a branch')),
  );
});
