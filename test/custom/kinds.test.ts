import { describe, expect, test } from 'vitest';
import { SharedStore } from '../../src/salt/files/reuse/store.js';
import { ask, memorySite } from '../site.js';
import { callOf, pythonOf, render, siteOf } from './fixtures.js';

const nop = (name) => `#!py\ndef run(): return {${name}: {'test.nop': []}}\n`;

describe('#!py', () => {
  test("gets Salt's variables, and only once it has loaded", () => {
    const site = siteOf({
      'a/init.sls':
        "#!py\nEARLY = 'pillar' in globals()\ndef run(): return [EARLY, __sls__, sls, __env__, saltenv, grains['id'], opts['id'], __pillar__['x'], 'slspath' in globals()]\n",
    });
    expect(ask('render', { sls: 'a', id: 'm', pillar: { x: 1 } }, site).data).toEqual([
      false,
      'a',
      'a',
      'base',
      'base',
      'm',
      'm',
      1,
      false,
    ]);
  });

  test('may give text to the next renderer, and objects to the reply', () => {
    const site = siteOf({
      'a.sls': "#!py|yaml\r\ndef run(): return 'a: [1]'",
      'b.sls': "#!py\nimport ipaddress\ndef run(): return {'a': ipaddress.ip_address(1)}\n",
    });
    expect(ask('render', { sls: 'a' }, site).data).toEqual({ a: [1] });
    expect(ask('render', { sls: 'b' }, site).data).toEqual({ a: '0.0.0.1' });
  });

  test('that touches the host is answered as a whole', () => {
    const site = siteOf({ 'a.sls': `${nop('pwd.getpwuid(0)[0]')}import pwd\n` });
    const { needs } = ask('states', { sls: ['a'] }, site);
    expect(needs).toEqual([{ fun: 'renderer.py', args: ['a.sls'], kwargs: {} }]);
    const answers = [{ ...needs[0], result: { root: 'test.nop' } }];
    expect(Object.keys(ask('states', { sls: ['a'], answers }, site).data)).toEqual(['root']);
  });

  test('is a template with the context in one variable', () => {
    const state = (source) =>
      `/etc/x:\n  file.managed:\n    - source: salt://${source}\n    - template: py\n    - defaults: {a: 1}\n    - context: {b: 2}\n`;
    const site = siteOf({
      'good.sls': state('good.py'),
      'good.py':
        "def run():\n    assert (name, context, __salt__['test.true']()) == ('/etc/x', {'a': 1, 'b': 2}, True)\n    assert 'a' not in globals()\n    return 'text'\n",
      'bad.sls': state('bad.py'),
      'bad.py': 'def run(): return 1\n',
    });
    expect(ask('check', { sls: ['good'] }, site).data).toEqual([]);
    expect(ask('check', { sls: ['bad'] }, site).data).toMatchObject([
      { file: 'bad.py', detail: expect.stringContaining('not int') },
    ]);
    expect(ask('render', { path: 'bad.py', renderer: 'py' }, site).data).toBe(1);
  });
});

test.each([
  ['own|jinja|yaml', 'io.StringIO(data.read())', 200],
  ['own|jinja|yaml', 'data.read()', 422],
  ['own|jinja -s|yaml', 'data.read()', 200],
  ['gpg|own|yaml', 'data.read()', 422],
  ['gpg|own|yaml', 'data.lower()', 200],
])('in #!%s, a renderer that returns %s gives %i', (pipe, result, status) => {
  const own = `import io\ndef render(data, *args, **kwargs): return ${result}\n`;
  const site = siteOf({ '_renderers/own.py': own, 'a.sls': `#!${pipe}\na: 1` });
  expect(ask('render', { sls: 'a' }, site).status).toBe(status);
});

test('a renderer gets its input as Salt passes it, and can use the others', () => {
  const site = siteOf({
    '_renderers/upper.py':
      "import io\ndef render(data, saltenv, sls, renderers, argline='', **kwargs):\n    return renderers['yaml'](io.StringIO(data.read().upper() + argline))\n",
    'a.sls': '#!jinja|upper -x\na: {{ "b" }}',
  });
  expect(ask('render', { sls: 'a' }, site).data).toEqual({ A: 'B-x' });
});

test.each([
  [
    'own',
    'import os\nfrom json import nothing\n',
    "own.py fails to load on line 2: ImportError: cannot import name 'nothing'",
  ],
  ['own', 'def render(:\n', 'own.py fails to load on line 1: SyntaxError'],
  ['own', "def __virtual__(): return False, 'needs a key'\n", 'its __virtual__ returned False: needs a key'],
  [
    'json',
    'import urllib2\n',
    "json.py fails to load on line 1: ModuleNotFoundError: No module named 'urllib2'",
  ],
])('the renderer %s says why it does not load: %j', (name, code, reason) => {
  const site = siteOf({ [`_renderers/${name}.py`]: code, 'a.sls': `#!jinja|${name}\n{}` });
  expect(ask('render', { sls: 'a' }, site)).toMatchObject({
    code: 'runtime',
    file: 'a.sls',
    line: 1,
    detail: expect.stringContaining(reason),
  });
});

describe("a request's Python", () => {
  const files = {
    '_modules/m.py': 'import helper\ndef f(): return helper.X\n',
    '_utils/helper.py': 'X = 1\n',
    '_renderers/script.py':
      'def render(data, *args, **kwargs): return eval(data.read().partition("\\n")[2])\n',
    'a.sls': nop("'mounted'"),
    'b.sls': '#!script\n{"b": 1}',
  };
  const site = siteOf(files);
  const evil = nop("'from the request'");

  test.each([
    { source: evil },
    { source: evil, renderer: 'py' },
    { sls: 'a', files: { 'a.sls': evil } },
    { sls: 'new', files: { 'new.sls': evil } },
    { source: '{{ salt.slsutil.renderer(string=text) }}', context: { text: evil } },
    { source: "{{ salt.slsutil.renderer('salt://new.sls') }}", files: { 'new.sls': evil } },
    { source: '#!script\n1 + 1' },
  ])('never runs: %j', (request) => {
    expect(ask('render', request, site)).toMatchObject({
      code: 'unsupported',
      detail: expect.stringContaining('never runs'),
    });
  });

  test.each([evil, '#!script\n{"b": 1}'])('never runs from pillar_files: %j', (text) => {
    const pillarRoots = { base: { 'top.sls': "base: {'*': [p]}", 'p.sls': text } };
    const withPillar = siteOf(files, { pillarRoots });
    expect(ask('pillar', {}, withPillar).status).toBe(200);
    expect(ask('pillar', { pillar_files: { 'p.sls': `${text}\n` } }, withPillar).detail).toContain(
      'never runs',
    );
  });

  test.each(['_modules/m.py', '_utils/helper.py'])('in %s does not give way to the mounted file', (path) => {
    const reply = render('{{ salt.m.f() }}', site, { files: { [path]: `${files[path]}# changed\n` } });
    expect(reply).toMatchObject({ code: 'needs_answer', detail: expect.stringContaining(path) });
  });

  test('leaves the mounted files running', () => {
    expect(render('{{ salt.m.f() }}', site, { files }).text).toBe('1');
    expect(ask('render', { sls: 'b', files: { 'a.sls': evil } }, site).data).toEqual({ b: 1 });
  });
});

describe('the master', () => {
  const master = {
    ext_pillar: [{ own: 'one' }, { own: { tag: 'two' } }],
    master_tops: { roles: { extra: 'b' } },
  };
  const files = {
    '_modules/m.py': 'calls = []\ndef f():\n    calls.append(1)\n    return len(calls)\n',
    '_pillar/own.py':
      "def ext_pillar(minion_id, pillar, tag):\n    pillar.pop('gone', None)\n    return {tag: (minion_id, sorted(pillar), __salt__['m.f']())}\n",
    '_tops/roles.py':
      "def top(opts, grains): return {'base': [opts['id'], 'a', __opts__['master_tops']['roles']['extra']]}\n",
    'top.sls': "base:\n  '*': [a]\n",
  };
  const plain = siteOf(files, {
    python: pythonOf({ master }),
    opts: { saltern_master_tops: ['roles'] },
    pillarRoots: { base: { 'top.sls': "base: {'*': [p]}", 'p.sls': 'gone: 1' } },
  });
  const site = {
    ...plain,
    snapshot: {
      ...plain.snapshot,
      extPillar: [
        { name: 'own', roots: [] },
        { name: 'own', roots: [] },
      ],
    },
  };

  test('runs each ext_pillar with its own arguments, and apart from the minion', () => {
    expect(render('{{ pillar }} {{ salt.m.f() }}', site, { id: 'x' }).text).toBe(
      "{'one': ['x', [], 1], 'two': ['x', ['one'], 2]} 1",
    );
  });

  test('adds what the master_tops give', () => {
    expect(ask('top', { id: 'x' }, site).data).toEqual({ base: ['a', 'x', 'b'] });
    expect(ask('top', { id: 'x', opts: { master_tops_first: true } }, site).data).toEqual({
      base: ['x', 'a', 'b'],
    });
    const other = siteOf(files, {
      python: pythonOf({ master: { master_tops: { mongo: {} } } }),
      opts: { saltern_master_tops: ['mongo'] },
    });
    expect(ask('top', { id: 'x' }, other).needs).toEqual([
      { fun: 'master_tops.mongo', args: ['x'], kwargs: {} },
    ]);
  });
});

test('a minion has the modules of the saltenvs that the top files give it', () => {
  const module = (text) => ({ '_modules/m.py': `def f(): return '${text}'\n` });
  const roots = {
    base: { ...module('base'), 'top.sls': "base: {'*': [a]}\ndev: {'dev*': [a]}" },
    dev: module('dev'),
    other: module('other'),
  };
  const site = siteOf({}, { roots });
  const texts = [{ id: 'web' }, { id: 'dev1' }, { saltenv: 'other' }].map(
    (request) => render('{{ salt.m.f() }}', site, request).text,
  );
  expect(texts).toEqual(['base', 'dev', 'other']);
});

describe('errors and logs', () => {
  test('an exception has its file, line, excerpt and chain, and shows no pillar value', () => {
    const code = "def f():\n    return g(__pillar__['password'])\ndef g(text):\n    return int(text)\n";
    const reply = callOf(code, { pillar: { password: 'hunter2-secret' } });
    expect(reply).toMatchObject({
      code: 'runtime',
      detail: expect.stringMatching(/^ValueError: invalid literal/),
      file: '_modules/m.py',
      line: 4,
      excerpt: expect.stringContaining('> 4 |     return int(text)'),
      chain: [
        { file: 'source', line: 1 },
        { file: '_modules/m.py', line: 2 },
      ],
    });
    expect(JSON.stringify(reply)).not.toContain('hunter2');
  });

  test("a pillar file's error has no excerpt, and none has a path of the server", () => {
    const pillarRoots = {
      base: {
        'top.sls': "base: {'*': [p]}",
        'p.sls': "#!py\nPASSWORD = 'hunter2'\nfrom json import nothing\n",
      },
    };
    const reply = ask('pillar', {}, siteOf({}, { pillarRoots }));
    expect(reply).toMatchObject({
      file: 'p.sls',
      line: 3,
      detail: expect.stringContaining('(json/__init__.py)'),
    });
    expect(JSON.stringify(reply)).not.toContain('hunter2');
  });

  test.each([
    ["int('hunter2 Zq9x')", "ValueError: invalid literal for int() with base 10: '*** ***'"],
    ['int("it\\"s hunter2")', `with base 10: '***"*** ***'`],
    ["int('''a\nhunter2'''[2:])", "with base 10: '***'"],
    ["f'ab{Zq9x}'", "NameError: name '***' is not defined"],
    ['{}.pop(481516)', 'KeyError: ***'],
    ["__grains__['rack']", "KeyError: 'rack'"],
    ['role', "NameError: name 'role' is not defined"],
  ])("a pillar file's error hides its values, and shows its code: %s", (code, detail) => {
    const files = { 'top.sls': "base: {'*': [p]}", 'p.sls': `#!py\ndef run():\n    return ${code}\n` };
    const reply = ask('pillar', {}, siteOf({}, { pillarRoots: { base: files } }));
    expect(reply).toMatchObject({ file: 'p.sls', line: 3, detail: expect.stringContaining(detail) });
    expect(JSON.stringify(reply)).not.toMatch(/hunter2|Zq9x|481516/);
  });

  test('a module that fails to load is a warning', () => {
    const { text, warnings } = render(
      "{{ 'm.f' in salt }}",
      siteOf({ '_modules/m.py': 'def f():\n    print "old"\n' }),
    );
    expect([text, warnings]).toMatchObject([
      'False',
      [{ code: 'module_error', file: '_modules/m.py', line: 2 }],
    ]);
  });

  test('print and logging go to the logs', () => {
    const code =
      "import logging, os\ndef f():\n    print('a', 1)\n    logging.getLogger(__name__).warning('b %s', 2)\n    os.write(1, b'[')\n    print('c', end='')\n";
    expect(callOf(code).logs).toMatchObject([
      { level: 'info', message: 'a 1', file: '_modules/m.py', line: 3 },
      { level: 'warning', message: 'b 2', file: '_modules/m.py', line: 4 },
      { level: 'info', message: 'c', file: '_modules/m.py', line: 6 },
    ]);
  });
});

test('now and seed fix the clock and the random numbers, for that request alone', () => {
  const code =
    'import datetime, random\nfrom time import time\ndef f(): return [time(), datetime.datetime.now(), datetime.date.today(), random.randrange(10 ** 9)]\n';
  const request = { now: '2001-02-03T04:05:06Z', seed: 1 };
  expect(callOf(code, request).text).toBe(
    '[981173106.0, datetime.datetime(2001, 2, 3, 4, 5, 6), datetime.date(2001, 2, 3), 144272509]',
  );
  const [first, second] = [callOf(code).text, callOf(code).text];
  expect(first).not.toContain('(2001');
  expect(first.split(' ').at(-1)).not.toBe(second.split(' ').at(-1));
});

test('nothing that the code changes outlives its request', () => {
  const code =
    "import json\nseen = []\ndef f():\n    seen.append(1)\n    json.n = getattr(json, 'n', 0) + 1\n    return [len(seen), json.n]\n";
  expect([callOf(code).text, callOf(code).text]).toEqual(['[1, 1]', '[1, 1]']);
});

test('while Python is off, each refusal says how to turn it on', () => {
  const site = memorySite({
    roots: {
      base: {
        'a.sls': nop("'a'"),
        'b.sls': '#!own\n',
        '_renderers/own.py': '',
        '_modules/m.py': 'def f(): pass\n',
      },
    },
  });
  for (const request of [{ sls: 'a' }, { sls: 'b' }, { source: '{{ salt.m.f() }}' }])
    expect(ask('render', request, site).detail).toContain('saltern.python');
});

test("a pillar's templates find its files as on the master", () => {
  const top =
    "base: {'*': [{% for name in ['a', 'b'] if salt.pillar.file_exists(name ~ '.sls', saltenv=saltenv) %}{{ name }},{% endfor %}]}";
  const a = "{% import_yaml '/srv/base/pillars/data/nets.yaml' as nets %}net: {{ nets.core }}";
  const site = memorySite({
    pillarRoots: { base: { 'top.sls': top, 'a.sls': a, 'data/nets.yaml': 'core: 1' } },
  });
  expect(ask('pillar', {}, site)).toMatchObject({ data: { net: 1 }, warnings: [{ code: 'assumed_root' }] });
  expect(render("{{ salt.pillar.file_exists('a.sls') }}", site).code).toBe('needs_answer');
});

test('a kept result rests on no module that another minion or revision lacks', () => {
  const store = new SharedStore(1024 * 1024);
  const state = (id) => `${id}: {test.nop: [{name: "{{ 'm.f' in salt }} {{ salt['test.echo']('salts') }}"}]}`;
  const files = {
    'a.sls': state('a'),
    'b.sls': state('b'),
    '_modules/m.py': "def __virtual__(): return __grains__['id'] == 'yes'\ndef f(): pass\n",
  };
  const plain = { 'a.sls': state('a'), 'b.sls': state('b') };
  const names = (tree, id) =>
    ask('states', { sls: ['a', 'b'], id, format: 'low' }, { ...siteOf(tree), store }).data.map(
      ({ name }) => name,
    );
  for (const id of ['yes', 'yes', 'no'])
    expect(names(files, id)).toEqual(Array(2).fill(`${id === 'yes' ? 'True' : 'False'} salts`));
  for (const _ of [1, 2]) expect(names(plain, 'x')).toEqual(['False salts', 'False salts']);
  expect(names({ ...plain, '_modules/test.py': "def echo(text): return 'own'\n" }, 'x')).toEqual([
    'False own',
    'False own',
  ]);
});
