import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { repository, tempFolder } from '../roots/fixtures.js';
import { MAIN, run, saltern, TREE } from './running.js';

const state = (id, more = '') => `${id}:\n  test.nop:\n    - name: ${id}\n${more}`;
const needs = (id) => `    - require:\n      - test: ${id}\n`;

const FORMULA = {
  'pillar.example': "app:\n  user: {{ 'www' | upper }}\n",
  'app/init.sls': 'include:\n  - .package\n  - .service\n',
  'app/package.sls': state('install', '    - user: {{ pillar.app.user }}\n    - host: {{ grains.fqdn }}\n'),
  'app/service.sls': state('service', needs('install')),
  'app/archive.sls': state('install'),
  'app/plugin.sls': state('plugin', needs('service')),
  'app/macos.sls': '{{ grains.mac_only }}',
  'test/salt/pillar/default.sls': 'app: 1\n',
};

const places = (result) =>
  result.json().data.map(({ path, line, severity, code }) => `${path}:${line} ${severity} ${code}`);

test("a formula's entry points are checked one by one, with its pillar.example", async () => {
  const { code, out, err } = await saltern(tempFolder(FORMULA), 'check');
  expect(out).toBe('Checked 3 entry points for 1 minion: 0 errors, 0 warnings\n');
  expect(err).toContain('the pillar is pillar.example');
  expect(code).toBe(0);
});

test("a formula's own name must stand alone, and an add-on that needs a sibling is a warning", async () => {
  const cwd = tempFolder({
    ...FORMULA,
    'app/init.sls': 'include:\n  - .service\n',
    'app/plugin.sls': state('plugin', needs('extra')),
    'app/extra.sls': state('extra'),
  });
  expect(places(await saltern(cwd, 'check --json'))).toEqual([
    'app/plugin.sls:5 warning missing_requisite',
    'app/service.sls:5 error missing_requisite',
  ]);
});

test('a source that only pillar.example names is a warning, which --strict fails and --ignore drops', async () => {
  const cwd = tempFolder({
    'pillar.example': 'source: salt://yours/key\n',
    'app.sls': '/key:\n  file.managed:\n    - source: {{ pillar.source }}\n',
  });
  expect(await saltern(cwd, 'check')).toMatchObject({
    code: 0,
    out: expect.stringContaining('salt://yours/key'),
  });
  expect((await saltern(cwd, 'check --strict')).code).toBe(1);
  expect((await saltern(cwd, 'check --strict --ignore missing_source:app*')).code).toBe(0);
});

test('a finding names the platforms that have it', async () => {
  const cwd = tempFolder({
    'a.sls': "{% set pkg = {'Debian': 'x'}[grains.os_family] %}\n{{ pkg }}: test.nop\n",
  });
  const { code, out } = await saltern(cwd, 'check -p debian-12 -p rocky-9');
  expect(out).toMatch(/^a.sls:2:4: error: .*\n(.*\n)+ {2}for minion on rocky-9\n/);
  expect(code).toBe(1);
});

test("with no minions, a tree is checked for one of each of its top file's targets", async () => {
  const targets = ["'web*'", "'L@a,b and not c'", "'G@roles:db and G@os_family:RedHat'"];
  const cwd = tempFolder({
    'top.sls': `base:\n${targets.map((target) => `  ${target}: [bad]\n`).join('')}`,
    'bad.sls': '{{ nothing }}',
  });
  const { data } = (await saltern(cwd, 'check --json')).json();
  expect(data[0].minions).toEqual(['web1', 'a', 'b', 'roles-db-os_family-RedHat']);
});

test.each([
  ['one object', (minions) => JSON.stringify(Object.fromEntries(minions), null, 4)],
  [
    'several objects',
    (minions) => minions.map(([id, grains]) => JSON.stringify({ [id]: grains }, null, 4)).join('\n'),
  ],
  ['a list', (minions) => JSON.stringify(minions.map(([id, grains]) => ({ id, grains })))],
])('--minions takes %s', async (_, write) => {
  const input = write([
    ['web1', { os: 'Debian', disks: [{ a: 1 }, { b: '}\n{' }] }],
    ['db1', { kernel: 'Linux' }],
  ]);
  const { data, summary } = (await saltern(tempFolder(TREE), 'check --json --minions -', { input })).json();
  expect(summary).toEqual({ minions: 2, errors: 1, warnings: 0 });
  expect(data).toMatchObject([{ path: 'states/motd.sls', minions: ['db1'] }]);
});

test("a pillar file's finding has its own path, and no excerpt", async () => {
  const cwd = tempFolder({ ...TREE, 'pillar/app/init.sls': 'password: first-secret\nb: {{ nothing }}\n' });
  const result = await saltern(cwd, 'check --json');
  expect(places(result)).toEqual(['pillar/app/init.sls:2 error undefined']);
  expect(result.out).not.toContain('first-secret');
});

test("GitHub's annotations are escaped, start at the checkout's top, and are the only commands", async () => {
  const repo = repository({
    main: { 'deep/a,b:c.sls': '{{ raise("100%\\n::warning::x ##[error]y") }}' },
  });
  const { out } = await saltern(join(repo, 'deep'), 'check', { env: { GITHUB_ACTIONS: 'true' } });
  const commands = out.split('\n').filter((line) => /^\s*::|##\[/.test(line));
  expect(commands).toHaveLength(1);
  expect(commands[0]).toMatch(
    /^::error file=deep\/a%2Cb%3Ac.sls,line=1,col=4,endColumn=42,title=runtime::.*100%25%0A::warning::x/,
  );
});

test('a folder with no SLS is misuse, and not a pass', async () => {
  expect(await saltern(tempFolder(), 'check')).toMatchObject({
    code: 2,
    err: expect.stringContaining('no SLS'),
  });
});

const hasScript = spawnSync('script', ['--version']).status === 0;

test.runIf(hasScript)('a long run has a progress bar on a terminal only', async () => {
  // Each reading of this clock is a second later, so that every run is a long one.
  const cwd = tempFolder({
    'clock.mjs': 'let time = 0; performance.now = () => (time += 1000);',
    'top.sls': "base: {'*': []}",
    'minions.yaml': '[a, b]',
  });
  const env = { NODE_OPTIONS: '--import ./clock.mjs', SALTERN_LIMITS_TIME: '9000000', TERM: 'xterm' };
  const command = `"${process.execPath}" "${MAIN}" check -m minions.yaml`;
  const shown = await run('script', ['-qec', command, '/dev/null'], cwd, { env });
  expect(shown.out).toContain('checking [############------------] 1/2\r\x1b[K');
  expect(await saltern(cwd, 'check -m minions.yaml', { env })).toMatchObject({
    code: 0,
    err: expect.stringMatching(/^note: the platform .*\nnote: saw 0 states; .*\nnote: .* not seen\n$/),
  });
});

test('a pillar root inside the states holds no entry points', async () => {
  const cwd = tempFolder({
    'app.sls': state('app'),
    't/data/top.sls': "base: {'*': [mine]}\n",
    't/data/mine.sls': 'mine_functions:\n  network.interfaces: []\n',
  });
  const result = await saltern(cwd, 'check --root . --pillar-root t/data --json');
  expect(places(result).filter((place) => place.includes('mine'))).toEqual([]);
  expect(result.json().summary.entry_points).toBe(1);
});
