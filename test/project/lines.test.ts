import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { openProject } from '../../dist/project/library.js';
import { repository, tempFolder, write } from '../roots/fixtures.js';

const TREE = {
  'states/top.sls': "base:\n  '*': [used]\n",
  'states/used.sls': 'used: test.nop\n',
  'states/app/files/config': 'text\n',
  'pillar/top.sls': 'base: {}\n',
};

// All tests share one render process, and give their files as unsaved texts.
const folder = mkdtempSync(join(tmpdir(), 'saltern-lines-'));
write(join(folder, 'tree'), TREE);
const project = await openProject(join(folder, 'tree'), {
  env: { SALTERN_CACHE_DIR: join(folder, 'cache') },
});
afterAll(async () => {
  await project.close();
  rmSync(folder, { recursive: true });
});

const check = (files, more = {}) => project.check({ files, ...more });
const brief = ({ data }) =>
  data.map(({ severity, code, file, line }) => `${severity} ${code} ${file}:${line}`);
const text = (...lines) => `${lines.join('\n')}\n`;

/** Each line that ends in `# CODE` must have that finding, and no other line any. */
async function expectMarked(files) {
  const marked = Object.entries(files).flatMap(([file, source]) =>
    source.split('\n').flatMap((line, index) => {
      const [, mark] = /# ((?:error|warning) \w+)$/.exec(line) ?? [];
      return mark ? [`${mark} ${file}:${index + 1}`] : [];
    }),
  );
  expect(brief(await check(files)).sort()).toEqual(marked.sort());
}

const slip = (id) => `${id}:\n  pkg.intsalled: [] # error unknown_state`;

describe('a forced run finds a slip', () => {
  test.each(
    Object.entries({
      'in each arm': text(
        '{% if pillar.a %}',
        slip('a'),
        '{% elif pillar.b %}',
        slip('a'),
        '{% else %}',
        slip('a'),
        '{% endif %}',
      ),
      'in a loop and its else': text(
        '{% for k, v in pillar.users.items() if v.x %}',
        slip('{{ k }}'),
        '{% else %}',
        slip('b'),
        '{% endfor %}',
      ),
      'after a continue': text(
        '{% for x in pillar.xs %}{% if not x %}{% continue %}{% endif %}',
        slip('a'),
        '{% endfor %}',
      ),
      'where the values say no': text(
        '{% set on = 0 %}{% if on %}{% for x in [] %}',
        slip('a'),
        '{% endfor %}{% endif %}',
      ),
      'in a macro that nobody calls, and that calls itself': text(
        '{% macro m(x) %}',
        slip('{{ x }}'),
        '{{ m(x.next) }}{% endmacro %}',
      ),
      'in a macro that writes only the body of a state': text(
        '{% macro m() %}',
        '  pkg.intsalled: [] # error unknown_state',
        '{% endmacro %}',
      ),
      'in a requisite of a computed function': text(
        'a:',
        '  service.{{ pillar.how }}:',
        '    - wtach: [] # warning ignored_argument',
      ),
      'after what fails': text(
        '{% set a, b = [1] %}{% set c = 1 / 0 + {}.x.y %}{% set a.b = raise("no") %}',
        slip('a'),
      ),
      'in a formula that is not here': text(
        '{% from pillar.root ~ "/map.jinja" import m %}include: [other.formula]',
        '{{ m() }}',
        slip('a'),
      ),
      'beside arms that clash': text(
        '{% if pillar.a %}',
        'a: test.nop',
        '{% endif %}{% if pillar.b %}',
        'a: test.nop',
        '{% endif %}',
        slip('b'),
      ),
      'in a file without Jinja': text('#!yaml', slip('a')),
      'in a file with CRLF and a BOM': `\ufeff${text('{% if pillar.a %}', 'a:', '  test.nop: []', '{% endif %}').replaceAll('\n', '\r\n')}${slip('b')}`,
      'in an argument, a source and an include': text(
        'include:',
        '  - app.cnofig # error state',
        '/a:',
        '  file.managed:',
        '    - source: salt://app/files/cnofig # error missing_source',
        '{% if pillar.a %}',
        '    - mkaedirs: {{ pillar.b }} # warning ignored_argument',
        '{% endif %}',
      ),
      'in what a state lacks or Salt refuses': text(
        'a:',
        '  host.present: [] # error missing_argument',
        'b:',
        '  file.managed:',
        '    - name: etc/b # error bad_argument',
      ),
      'in YAML': text(
        '{% if pillar.a %}',
        'a:',
        '  test.nop:',
        '    - name: a: b # error yaml',
        '{% endif %}',
      ),
    }),
  )('%s', (_, source) => expectMarked({ 'idle.sls': source, 'app/config.sls': '' }));

  test('in an SLS that another imports first', () =>
    expectMarked({
      'a.sls': '{% from "b.sls" import m %}',
      'b.sls': text('{% macro m() %}{% endmacro %}{% if pillar.a %}{% else %}', slip('b'), '{% endif %}'),
    }));

  test('in the files that an SLS loads and names', () =>
    expectMarked({
      'idle.sls': text(
        '{% from "lib.jinja" import m %}{% include "part.jinja" %}',
        '/a:',
        '  file.managed:',
        '    - source: salt://t',
        '    - template: jinja',
        '    - context: {port: 1}',
      ),
      'lib.jinja': text('{% macro m() %}', slip('a'), '{% endmacro %}'),
      'part.jinja': text('{% if pillar.a %}', slip('b'), '{% endif %}'),
      t: text('{{ port }} {{ name }}', '{{ prot }} # error undefined'),
    }));
});

describe('a forced run says nothing of', () => {
  test.each(
    Object.entries({
      'arguments that no minion gets together': text(
        '/a:',
        '  file.managed:',
        '{% if pillar.a %}',
        '    - source: /b',
        '{% endif %}{% if pillar.b %}',
        '    - contents: c',
        '{% endif %}',
      ),
      'an argument for the function of another arm': text(
        'a:',
        '{% if pillar.a %}',
        '  host.absent:',
        '{% else %}',
        '  host.present:',
        '{% endif %}',
        '    - ip: 1.1.1.1',
        '{% if pillar.b %}',
        '    - clean: true',
        '{% endif %}',
      ),
      'an argument that a tag or an expression may add': text(
        'a:',
        '  host.present:',
        '    {{ pillar.more }}',
        'b:',
        '  host.present:',
        '    - name: b',
        '{% if pillar.a %}{% else %}',
        '    - ip: 1.1.1.1',
        '{% endif %}',
      ),
      'a value that depends on the path': text(
        '{% set p = "" %}{% if pillar.a %}{% set p = "x" %}{% endif %}',
        'a:',
        '  file.managed:',
        '    - name: {{ p }}y',
        '    - source: salt://app/files/{{ p }}',
      ),
      'another system or release': text(
        'C:\\a:',
        '  file.managed: []',
        'b:',
        '{% if grains.saltversioninfo > [2015] %}',
        '  test.nop: []',
        '{% else %}',
        '  git.config: []',
        '{% endif %}',
      ),
      'code that is switched off': text('{% if false %}', 'a: pkg.intsalled', '{% endif %}'),
      'a source under a test that is known to fail': text(
        '{% set on = 0 %}{% if on %}',
        '/a:',
        '  file.managed:',
        '    - source: salt://app/files/cnofig',
        '{% endif %}',
      ),
      data: text('app:', '  example.com: [a, b]', '  version: 1.2'),
    }),
  )('%s', (_, source) => expectMarked({ 'idle.sls': source }));
});

describe('a requisite on a line that no minion runs', () => {
  const requiring = (...items) =>
    text('a:', '  test.nop:', '    - require:', ...items.map((item) => `      - ${item}`));

  test('is missing only if no path of any file can declare it', () =>
    expectMarked({
      'idle.sls': requiring(
        'pkg: nginx',
        'pkg: vim',
        'user: anna',
        'file: /etc/*',
        'pkg: anna # error missing_requisite',
      ),
      'other.sls': text(
        '{% if pillar.a %}{% else %}',
        'nginx: pkg.installed',
        '/etc/a: file.managed',
        'tools: {pkg.installed: [names: [vim]]}',
        '{% endif %}{% for name in pillar.users %}',
        '{{ name }}: user.present',
        '{% endfor %}',
      ),
    }));

  test('that a missing formula may declare is a warning if it looks like a slip', () =>
    expectMarked({
      'idle.sls': requiring('service: of-the-formula', 'pkg: ngnix # warning missing_requisite'),
      'other.sls': text('include: [formula]', 'nginx: pkg.installed'),
    }));

  test('is held to the whole tree where only one SLS is asked for', async () => {
    const files = {
      'used.sls': `{% if pillar.get('a') %}\ninclude: [inner]\n${requiring('pkg: nginx', 'pkg: vim')}{% endif %}\nused: test.nop`,
      'inner.sls': slip('b'),
      'other.sls': text('nginx: pkg.installed', slip('c')),
    };
    expect(brief(await check(files, { sls: ['used'] }))).toEqual([
      'error unknown_state inner.sls:2',
      'error missing_requisite used.sls:7',
    ]);
  });
});

test('a finding is listed once, with its minions if any has it', async () => {
  const { data } = await check({
    'used.sls': text(slip('a'), "{% if pillar.get('b') %}", slip('b'), '{% endif %}'),
  });
  expect(data.map(({ line, minions }) => [line, minions.length])).toEqual([
    [2, 1],
    [5, 0],
  ]);
});

test('rules and comments silence it', async () => {
  const commented = 'a:\n  pkg.intsalled: [] # saltern: ignore unknown_state\n';
  expect(
    brief(await check({ 'a.sls': commented, 'b.sls': slip('b') }, { ignore: [{ path: 'b.sls' }] })),
  ).toEqual([]);
});

test('`since` leaves out an old one, wherever its line has moved', async () => {
  const checkout = repository({ main: { ...TREE, 'states/old.sls': slip('old') } });
  const own = await openProject(checkout, { env: { SALTERN_CACHE_DIR: tempFolder() } });
  onTestFinished(own.close);
  const report = await own.check(
    { files: { 'old.sls': text('', slip('old'), slip('new')) } },
    { since: 'HEAD' },
  );
  expect([brief(report), report.summary.known]).toEqual([['error unknown_state old.sls:5'], 1]);
});

test('the coverage is by line, the same from the cache, and joins the minions', async () => {
  const files = {
    'used.sls': text(
      "{% if grains.os == 'Debian' %}",
      'a: test.nop',
      '{% else %}',
      'b: test.nop',
      '',
      'c: test.nop',
      '{% endif %}',
    ),
    'idle.sls': 'a: test.nop\n',
    'py.sls': '#!py\npass\n',
  };
  const covered = async (platforms) => (await check(files, { platforms, arms: true })).coverage;
  const coverage = await covered(['debian-12']);
  expect(coverage.lines).toEqual({ ran: 7, read: 3, not_seen: 2 });
  expect(coverage.in_part).toMatchObject([{ file: 'used.sls', not_run: [[4, 6]] }]);
  expect(coverage.in_part[0].arms).toMatchObject([
    { kind: 'file', entered: true },
    { kind: 'if', condition: "grains.os == 'Debian'", line: 1, end_line: 3, entered: true },
    { kind: 'else', line: 3, end_line: 7, entered: false },
  ]);
  expect(coverage.read.map(({ file }) => file)).toEqual(['idle.sls']);
  expect(coverage.skipped).toMatchObject([{ file: 'py.sls', not_seen: [[1, 2]] }]);
  expect(await covered(['debian-12'])).toEqual(coverage);
  expect((await covered(['debian-12', 'freebsd-14'])).checked.map(({ file }) => file)).toContain('used.sls');
});

describe('a state that other text completes', () => {
  const HOST = text('{% if pillar.get("a") %}', 'h:', '  host.present: []', '{% endif %}');

  test('lacks no argument that an extend gives it', async () => {
    const extend = (argument) => text('extend:', '  h:', '    host:', `      - ${argument}`);
    await expectMarked({ 'a.sls': HOST, 'b.sls': extend('ip: 10.0.0.1') });
    await expectMarked({
      'a.sls': HOST.replace('[]', '[] # error missing_argument'),
      'b.sls': extend('require: [used]'),
    });
  });

  test("lacks none that a macro's caller or a fragment's includer may write", () =>
    expectMarked({
      'a.sls': text(
        '{% macro head(id) %}',
        '{{ id }}:',
        '  host.present:',
        '    - clean: true',
        '{% endmacro %}',
      ),
      'b.sls': text('{% include "head.sls" %}', '    - ip: 10.0.0.1'),
      'head.sls': text(
        'g:',
        '  host.present: [] # error missing_argument',
        'h:',
        '  host.present:',
        '    - clean: true',
      ),
    }));

  test('may have the arguments of any function that an expression picks', () =>
    expectMarked({
      'a.sls': text(
        'u:',
        "  user.{{ 'present' if pillar.on else 'absent' }}:",
        '{% if pillar.on %}',
        '    - home: /home/u',
        '{% endif %}',
      ),
    }));
});

test('an argument that the state gives already is not suggested', async () => {
  const { data } = await check({ 'a.sls': text('h:', '  host.absent:', '    - ip: a', '    - ipp: b') });
  expect(data.map(({ code, fix }) => [code, fix])).toEqual([['unknown_argument', undefined]]);
});

test('two typos are not both mended to one argument', async () => {
  const { data } = await check({
    'a.sls': text('h:', '  host.absent:', '    - ip: a', '    - nmae: b', '    - naem: c'),
  });
  expect(data.map(({ fix }) => fix?.sure === true)).toEqual([true, false]);
});

test('JSON that YAML would refuse is no mistake', () =>
  expectMarked({ 'a.sls': text('#!json', String.raw`{"a\ud83d\ude00": {"test.nop": []}}`) }));

test('a template that no minion reaches has no tpldir', () =>
  expectMarked({
    'a.sls': text('/a:', '  file.managed:', '    - source: salt://app/a.j2', '    - template: jinja'),
    'app/a.j2': text('{{ tpldir }} # error not_in_salt'),
  }));

test('an arm of the top file that no minion takes names real SLS files', () =>
  expectMarked({
    'app/web.sls': text('web: test.nop'),
    'top.sls': text(
      'base:',
      "  '*': [used]",
      '{% if pillar.get("a") %}',
      '  web:',
      '    - app.web',
      '    - app.wbe # error state',
      '{% endif %}',
    ),
  }));

describe('a whole checkout', () => {
  async function opened(files) {
    const root = tempFolder();
    write(root, files);
    const other = await openProject(root, { env: { SALTERN_CACHE_DIR: join(folder, 'cache') } });
    onTestFinished(() => other.close());
    return other.check({});
  }
  const placed = ({ data }) =>
    data.map(({ severity, code, path, line }) => `${severity} ${code} ${path}:${line}`);

  test('has the YAML and the includes of every pillar file checked, and shows none of their text', async () => {
    const report = await opened({
      ...TREE,
      'pillar/db/main.sls': text('a: 1'),
      'pillar/a.sls': text('{% if grains.id == "x" %}', 'include:', '  - db.mian', '{% endif %}'),
      'pillar/b.sls': text('db:', '  user: u', ' password: hunter2hunter2'),
      'pillar/c.sls': text('hunter2hunter2: 1', 'hunter2hunter2: 2'),
      'pillar/part.sls': text('  a: 1', 'b: 2'),
      'pillar/whole.sls': text('top:', '{% include "part.sls" %}'),
    });
    expect(placed(report)).toEqual([
      'error state pillar/a.sls:3',
      'error yaml pillar/b.sls:3',
      'error yaml pillar/c.sls:2',
    ]);
    expect(JSON.stringify(report.data.slice(0, 2))).not.toContain('hunter2');
    expect(report.data.filter(({ excerpt, root }) => excerpt || root !== 'pillar')).toEqual([]);
  });

  test('has each saltenv checked, and each finding placed in its own file', async () => {
    const report = await opened({
      'saltern.yaml': text('file_roots: {base: [base], dev: [dev, base]}'),
      'base/top.sls': text("dev: {'*': [app]}"),
      'base/app.sls': text('a:', '  test.nop: []'),
      'base/db.sls': text('a:', '  test.nop: []'),
      'base/shared.sls': text(slip('a')),
      'dev/app.sls': text(slip('a')),
      'dev/db.sls': text(slip('a')),
      'dev/new.sls': text(slip('a')),
    });
    expect(placed(report)).toEqual(
      ['base/shared', 'dev/app', 'dev/db', 'dev/new'].map((file) => `error unknown_state ${file}.sls:2`),
    );
    expect(report.data.map(({ saltenv }) => saltenv)).toEqual([undefined, 'dev', 'dev', 'dev']);
    expect(report.data.every(({ excerpt }) => excerpt.includes('intsalled'))).toBe(true);
    expect(report.coverage.lines.not_seen).toBe(0);
  });

  test("has each saltenv's pillar read, and each finding placed in its own file", async () => {
    const report = await opened({
      'saltern.yaml': text('file_roots: {base: [states]}', 'pillar_roots: {base: [base], dev: [dev]}'),
      'states/top.sls': text("base: {'*': [app]}"),
      'states/app.sls': text('a: test.nop'),
      'base/top.sls': text("base: {'*': [used]}", "dev: {'*': [used]}"),
      'base/used.sls': text('a: 1'),
      'base/spare.sls': text('a: 1'),
      'dev/used.sls': text('a: {{ 1 // 0 }}'),
      'dev/spare.sls': text('a: {{ 1 | josn }}'),
    });
    expect(placed(report)).toEqual(['error syntax dev/spare.sls:1', 'error runtime dev/used.sls:1']);
    expect(report.data.map(({ saltenv }) => saltenv)).toEqual(['dev', 'dev']);
  });

  test('is one for salt-ssh if its Saltfile says so', async () => {
    const report = await opened({
      ...TREE,
      Saltfile: text('salt-ssh:', '  extra_filerefs: [salt://sent.j2]'),
      'states/used.sls': text('/a:', '  file.managed:', '    - source: salt://a.j2', '    - template: jinja'),
      'states/a.j2': text('{% import "sent.j2" as a %}', '{% import "left.j2" as b %}'),
      'states/sent.j2': '',
      'states/left.j2': '',
    });
    expect(placed(report)).toEqual(['warning not_shipped states/a.j2:2']);
  });

  test('with no top file may apply one SLS beside another', async () => {
    const report = await opened({
      'states/a.sls': text('a: test.nop'),
      'states/b.sls': text('b:', '  test.nop:', '    - require: [a]'),
    });
    expect(placed(report)).toEqual(['warning missing_requisite states/b.sls:3']);
  });
});
