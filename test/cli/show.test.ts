import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { repository, tempFolder } from '../roots/fixtures.js';
import { saltern, TREE } from './running.js';

const WHO = { 'who.sls': 'id: {{ grains.id }}\nos: {{ grains.os }}\n' };
const BROKEN = {
  'a.sls': "{% from 'lib.jinja' import x with context %}\n",
  'lib.jinja': '{# \x1b[2J #}\n{% set x = pillar.user.nmae.upper() %}\n',
  'pillar.yaml': 'user: {name: topsecret}\n',
};

test('--version is the package version', async () => {
  const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
  expect(await saltern('.', '--version')).toMatchObject({ code: 0, out: `${version}\n` });
});

test('render prints an SLS as YAML, as JSON or as text', async () => {
  const cwd = tempFolder({ 'a.sls': '# {{ 1 + 1 }}\nv: {{ 2 / 2 }}\n' });
  expect(await saltern(cwd, 'render a')).toMatchObject({ code: 0, out: 'v: 1.0\n', err: '' });
  expect((await saltern(cwd, 'render a.sls --json')).out).toContain('"data":{"v":1.0}');
  expect((await saltern(cwd, 'render a --text')).out).toBe('# 2\nv: 1.0\n');
});

test('render gives a file template byte for byte, by its path from the current folder', async () => {
  const cwd = tempFolder({ ...TREE, 'context.json': '{"port": 1e3, "password": "\\u001b"}' });
  const { out } = await saltern(cwd, 'render states/app/app.conf.j2 --context context.json');
  expect(out).toBe('port 1000.0\npassword \x1b\n');
});

test('render reads standard input, and asks for the answers that it needs', async () => {
  const cwd = tempFolder({ 'answers.yaml': '- {fun: cmd.run, result: up}\n' });
  const input = "a: {{ salt['cmd.run']('uptime') }}";
  const asked = await saltern(cwd, 'render --source -', { input });
  expect(asked.code).toBe(1);
  expect(asked.err).toContain('- {"fun":"cmd.run","args":["uptime"],"kwargs":{},"result":"..."}');
  expect((await saltern(cwd, 'render --source - --answers answers.yaml', { input })).out).toBe('a: up\n');
});

test('map gives a value, and with --explain where its keys came from', async () => {
  const cwd = tempFolder(TREE);
  expect((await saltern(cwd, 'map app/map.jinja app --id web1')).out).toBe(
    'port: 80\npassword: first-secret\n',
  );
  const { origins } = (await saltern(cwd, 'map app/map.jinja app --id web1 --explain --json')).json();
  expect(origins.password.source).toBe('pillar');
});

test('context lists the variables and the imports', async () => {
  const { code, out } = await saltern(tempFolder(TREE), 'context app --compare salt-3000,salt-3007');
  expect(code).toBe(0);
  expect(out).toMatch(/tplfile: app\/init.sls\n.*imports:\n- file: app\/map.jinja\n.*differences:/s);
});

test('states compiles the highstate, or the low chunks of an SLS', async () => {
  const cwd = tempFolder(TREE);
  const high = (await saltern(cwd, 'states --id web1 -p rocky-9 --json')).json();
  expect(Object.keys(high.data)).toEqual(['/etc/motd', 'app-config']);
  const low = (await saltern(cwd, 'states states/motd.sls --low -p debian-12 --json')).json();
  expect(low.data).toMatchObject([{ state: 'file', fun: 'managed', contents: 'Debian' }]);
});

test('--git, --root and --config name the roots', async () => {
  const repo = repository({ master: { 'a.sls': 'v: 1' }, dev: { 'a.sls': 'v: 2' } });
  const cwd = tempFolder({ 'x/a.sls': 'v: 3', 'master.yaml': 'file_roots: {base: [x]}' });
  expect((await saltern(cwd, ['render', 'a', '--git', repo, '--saltenv', 'dev'])).out).toBe('v: 2\n');
  expect((await saltern(cwd, 'render a --root x')).out).toBe('v: 3\n');
  expect((await saltern(cwd, 'render a --config master.yaml')).out).toBe('v: 3\n');
});

const web = { id: 'web1', os: 'Debian' };
const pretty = (value) => `${JSON.stringify(value, null, 4)}\n`;

test.each([
  ['YAML with a BOM and CRLF', 'g.yaml', '\ufeffid: web1\r\nos: Debian', ''],
  ['salt-call', 'g.json', pretty({ local: web }), ''],
  ['salt --static', 'g.json', pretty({ db1: { os: 'Rocky' }, web1: web }), ' --id web1'],
  ['salt', 'g.out', pretty({ db1: 'Minion did not return. [No response]' }) + pretty({ web1: web }), ''],
])('grains come from %s', async (_, name, text, more) => {
  const { out } = await saltern(tempFolder({ ...WHO, [name]: text }), `render who -g ${name}${more}`);
  expect(out).toBe('id: web1\nos: Debian\n');
});

test('a pillar may be data, the output of salt-call, or an SLS', async () => {
  const cwd = tempFolder({
    'a.sls': 'v: {{ pillar.v }}',
    'p.json': '{"local": {"v": 1}}',
    'p.sls': 'v: {{ grains.id }}',
  });
  expect((await saltern(cwd, 'render a --pillar p.json')).out).toBe('v: 1\n');
  expect((await saltern(cwd, 'render a --pillar p.sls --id me')).out).toBe('v: me\n');
});

test('an error has its place, excerpt and chain, with no colour, control character or pillar value', async () => {
  const { code, out, err } = await saltern(tempFolder(BROKEN), 'render a --pillar pillar.yaml');
  expect([code, out]).toEqual([1, '']);
  expect(err).toMatch(/^lib.jinja:2:\d+: error: .*'nmae'.*\[undefined\]\n/);
  expect(err).toContain('1 | {# \\x1b[2J #}\n');
  expect(err).toContain('  from a.sls:1\n');
  expect(err).not.toContain('\x1b');
  expect(err).not.toContain('topsecret');
});

test('FORCE_COLOR colours an error, unless NO_COLOR is set', async () => {
  const err = async (env) => (await saltern(tempFolder(BROKEN), 'render a', { env })).err;
  expect(await err({ FORCE_COLOR: '1' })).toContain('\x1b[31merror:');
  expect(await err({ FORCE_COLOR: '1', NO_COLOR: '1' })).not.toContain('\x1b');
});

test('a backtracking regex ends at the deadline', async () => {
  const input = `a: {{ '${'a'.repeat(60)}!' | regex_search('^(a+)+$') }}`;
  const result = await saltern(tempFolder(), 'render --source - --json', {
    input,
    env: { SALTERN_LIMITS_TIME: '200' },
  });
  expect([result.code, result.json().code]).toEqual([1, 'limit']);
});

test.each([
  ['render whoo', "Did you mean 'who'?"],
  ['render', 'give an SLS, a path or --source'],
  ['render who --colour', "unknown option '--colour'"],
  ['render who --root nowhere', 'file_roots'],
  ['render who -p debian-99', 'there are debian-'],
  ['render who --profile salt-2019', '"profile" must be one of'],
  ['render who -g empty.yaml', 'empty.yaml has no grains'],
  ['render who -g absent.yaml', 'absent.yaml does not exist'],
  ['render who -g cut.json', 'cut.json cannot be read at line 2'],
  ['render who -g two.json', 'has the grains of 2 minions: name one with --id'],
])('`%s` is misuse', async (args, message) => {
  const cwd = tempFolder({
    ...WHO,
    'empty.yaml': '',
    'cut.json': '{\n"os": ',
    'two.json': pretty({ a: web, b: web }),
  });
  const { code, err } = await saltern(cwd, args);
  expect(err).toContain(message);
  expect(code).toBe(2);
});

test('pillar and top print what the routes give, and explain it', async () => {
  const cwd = tempFolder(TREE);
  expect((await saltern(cwd, 'pillar --id web1')).out).toBe('app:\n  password: first-secret\n');
  expect((await saltern(cwd, 'pillar --id web1 --explain app:password --json')).json()).toMatchObject({
    data: 'first-secret',
    origins: { 'app:password': { file: 'app/init.sls', line: 2, root: 'pillar' } },
  });
  expect((await saltern(cwd, 'top --id web1 --explain --json')).json()).toMatchObject({
    data: { base: ['motd', 'app'] },
    origins: { 'base:app': { file: 'top.sls', line: 5, root: 'states' } },
  });
});

test.each([
  ['--explain app/map.jinja app', ['port', 'password']],
  ['app/map.jinja --explain app', ['port', 'password']],
  ['app/map.jinja app --explain', ['port', 'password']],
  ['app/map.jinja app --explain port', ['port']],
  ['app/map.jinja --explain app:port', ['port']],
])('map %s', async (args, keys) => {
  const { origins } = (await saltern(tempFolder(TREE), `map --id web1 --json ${args}`)).json();
  expect(Object.keys(origins)).toEqual(keys);
});

test.each([
  ['in the config', 'answers: [{fun: ext_pillar.vault, result: {b: 1.0, a: 2}}]'],
  ['in a file', 'answers: answers.yaml'],
])("the site's answers may stand %s", async (_, setting) => {
  const cwd = tempFolder({
    'saltern.yaml': `file_roots: {base: [s]}\next_pillar: [{vault: {token: hunter22}}]\nsaltern:\n  ${setting}\n`,
    's/a.sls': '',
    'answers.yaml': '\ufeff- fun: ext_pillar.vault\r\n  result: {b: 1.0, a: 2}',
  });
  expect(await saltern(cwd, 'pillar')).toMatchObject({ code: 0, out: 'b: 1.0\na: 2\n' });
});
