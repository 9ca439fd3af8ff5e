import { symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { saltern } from '../cli/running.js';
import { folderOf, processes, serve, until } from '../service/serving.js';
import { callOf, pythonOf, render, siteOf } from './fixtures.js';

const FINE = 'def f(): return 1\n';

describe('a failure ends one request', { timeout: 60_000 }, () => {
  const python = pythonOf({ memory: 200 * 1024 * 1024 });

  test.each([
    ['a loop', 'while True: pass', '"time"'],
    ['a sleep', 'time.sleep(600)', '"time"'],
    ['a loop in C', 'sum(range(10 ** 15))', '"time"'],
    ['an allocation', "x = [b'x' * 2 ** 28]; time.sleep(600)", '"memory"'],
    ['an exit', 'os._exit(0)', 'crashed'],
    ['an abort', 'os.abort()', 'crashed'],
    ['a huge result', "return 'x' * 10 ** 7", '"output"'],
    ['a flood of logs', "while True: print('x' * 100)", '"output"'],
  ])('%s', (_, line, cause) => {
    const limits = { time: cause === '"time"' ? 1500 : 30_000, output: 100_000 };
    expect(callOf(FINE, {}, { python }).text).toBe('1');
    const code = `import os, time\ndef f():\n    try:\n        ${line}\n    except BaseException:\n        return 2\n`;
    expect(callOf(code, {}, { python, limits })).toMatchObject({
      code: 'limit',
      detail: expect.stringContaining(cause),
    });
    expect(callOf(FINE, {}, { python }).text).toBe('1');
  });

  test.each([
    ['def f(): return f()\n', 'runtime'],
    ["def f(): return __salt__['m.f']()\n", 'runtime'],
    ['def f(): raise SystemExit(3)\n', 'runtime'],
    ['def f():\n    x = []\n    for _ in range(100000): x = [x]\n    return x\n', 'limit'],
  ])('%s', (code, expected) => {
    expect(callOf(code, {}, { python }).code).toBe(expected);
    expect(callOf(FINE, {}, { python }).text).toBe('1');
  });
});

test.each([
  [['/no/such/python'], 'was not found'],
  [['false'], 'exits as it starts'],
  [['sh', '-c', 'exec sleep 600'], 'takes too long to start'],
])('the interpreter %j is refused, but only once it is needed', (command, why) => {
  const site = siteOf({ '_modules/m.py': FINE }, { python: pythonOf({ command }), limits: { time: 500 } });
  expect(render("{{ salt['pillar.get']('a', 1) }} {{ 'cmd.run' in salt }}", site).text).toBe('1 True');
  expect(render('{{ salt.m.f() }}', site).detail).toContain(why);
});

const TREE = {
  '_modules/m.py': `${FINE}def spin(): return sum(range(10 ** 15))\n`,
  'a.sls': 'a: {{ salt.m.f() }}',
};

test('only --python=PROGRAM names a program, so that an SLS may follow --python', async () => {
  const folder = folderOf(TREE);
  const runs = [
    'render --python a --json',
    'render a --json --python=[env,python3]',
    'render --python=/no/python a',
    'render a',
    'render --python /bin/sh',
  ];
  const [bare, listed, missing, off, apart] = await Promise.all(runs.map((args) => saltern(folder, args)));
  expect([bare.json().data, listed.json().data]).toEqual([{ a: 1 }, { a: 1 }]);
  expect(missing.err).toContain('was not found');
  expect(off.err).toContain('--python');
  expect(apart.err).toMatch(/bin\/sh/);
}, 60_000);

test('no Python outlives a server that is killed in the middle of a call', async () => {
  const server = await serve({
    SALTERN_ROOT: folderOf(TREE),
    SALTERN_PYTHON: 'true',
    SALTERN_WORKERS: '1',
    SALTERN_LIMITS_TIME: '600000',
  });
  const below = (parents) =>
    processes().flatMap(([pid, parent]) => (parents.includes(parent) ? [pid, ...below([pid])] : []));
  expect(below(server.workers())).toEqual([]);
  for (const _ of [1, 2]) {
    const { json, headers } = await server.post('/render', { sls: 'a' });
    expect([json.data, headers.get('cache-status')]).toEqual([{ a: 1 }, expect.not.stringContaining('hit')]);
  }
  server.post('/render', { source: '{{ salt.m.spin() }}' }).catch(() => {});
  await until(async () => expect(await server.metric('workers_busy')).toBe(1));
  await until(() => expect(below(server.workers())).toHaveLength(3));
  const pythons = below(server.workers());
  server.child.kill('SIGKILL');
  await until(() => expect(processes().filter(([pid]) => pythons.includes(pid))).toEqual([]));
}, 120_000);

test('modules come from extension_modules and the *_dirs too, and errors name no path', async () => {
  const config = `file_roots: {base: [states]}
extension_modules: ext
module_dirs: [more]
pillar_dirs: [sources]
ext_pillar: [{first: []}, {second: []}]
saltern: {python: true}
`;
  const source = (key) => `def ext_pillar(minion_id, pillar): return {'${key}': __salt__['linked.f']()}\n`;
  const folder = folderOf({
    'saltern.yaml': config,
    'states/lib/linked.py': FINE,
    'states/_modules/both.py': FINE,
    'states/a.sls': 'a: {{ [pillar, salt.both.f(), salt.own.f()] | json }}',
    'states/b.sls': '{{ salt.own.fails() }}',
    'more/_modules/both.py': 'def f(): return 2\n',
    'ext/modules/own.py': `${FINE}def fails(): return 1 / 0\n`,
    'ext/pillar/first.py': source('first'),
    'sources/second.py': source('second'),
  });
  symlinkSync('../../states/lib/linked.py', `${folder}/ext/modules/linked.py`);
  const [good, bad] = await Promise.all(
    ['a', 'b'].map((sls) => saltern(folder, `render ${sls} --json --config saltern.yaml`)),
  );
  expect(good.json().data).toEqual({ a: [{ first: 1, second: 1 }, 2, 1] });
  expect(bad.json()).toMatchObject({ file: 'extension_modules/modules/own.py', line: 2 });
}, 60_000);

test('an interpreter that dies while idle fails no request', async () => {
  const python = pythonOf();
  const site = siteOf({ '_modules/m.py': FINE }, { python });
  const children = () => processes().flatMap(([pid, parent]) => (parent === process.pid ? [pid] : []));
  const others = children();
  expect(render('{{ salt.m.f() }}', site).text).toBe('1');
  // The `ps` that makes a list is in it, so only a child that is in two lists is the interpreter.
  const [once, again] = [children(), children()];
  const first = once.find((pid) => again.includes(pid) && !others.includes(pid));
  process.kill(first, 'SIGKILL');
  await until(() => expect(() => process.kill(first, 0)).toThrow());
  expect(render('{{ salt.m.f() }}', site).text).toBe('1');
}, 60_000);

test('check goes on after a render whose Python passes the time limit', async () => {
  const folder = folderOf({
    'saltern.yaml': 'saltern: {limits: {time: 5000}}',
    '_modules/m.py': `${TREE['_modules/m.py']}def fails(): return 1 / 0\n`,
    'a.sls': '{{ salt.m.spin() }}',
    'b.sls': '{{ salt.m.fails() }}',
  });
  const { code, out } = await saltern(folder, 'check --python -p debian-12');
  expect(out).toContain('the limit "time" is 5000');
  expect(out).toContain('ZeroDivisionError');
  expect(code).toBe(1);
}, 120_000);
