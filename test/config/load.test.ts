import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Fault } from '../../src/base/fault.js';
import { loadConfig } from '../../src/config/load.js';
import { RENDER_KEYS } from '../../src/config/master.js';
import { SETTINGS } from '../../src/config/settings.js';
import { toPlain } from '../../src/semantics/values/plain.js';
import { folderOf } from '../service/serving.js';

const config = join(folderOf({}), 'master');

function load(text, env = {}, flags = {}) {
  writeFileSync(config, text);
  return loadConfig({ config, ...flags }, env);
}

test('flags beat variables, which beat the file', () => {
  const text = 'renderer: jinja\nsaltern: {port: 1, workers: 1, queue: 1, limits: {time: 1, body: 2MB}}';
  const env = {
    SALTERN_PORT: '2',
    SALTERN_WORKERS: '2',
    SALTERN_LIMITS_TIME: '2',
    SALTERN_RENDERER: 'jinja|json',
  };
  const { settings, limits, opts } = load(text, env, { settings: { port: '3' } });
  expect(settings).toMatchObject({ port: 3, workers: 2, queue: 1, 'limits.body': 2 * 1024 * 1024 });
  expect([limits.time, opts.get('renderer')]).toEqual([2, 'jinja|json']);
});

test('the variable that Kubernetes makes for a Service is not taken for the port', () => {
  expect(load('', { SALTERN_PORT: 'tcp://127.0.0.1:80' }).settings.port).toBe(8080);
});

test("a master's config works as saved, and renders see only the honoured keys", () => {
  const text =
    '\ufeff# café\r\nfile_roots:\r\n  base: [salt]\r\nallow_undefined: yes\r\nmysql.pass: x\r\nmaster_tops: {a: b}\r\nsaltern:\r\n  check: {ignore: [{code: retyped}]}';
  const { roots, opts, examples } = load(text);
  expect([examples, roots.fileRoots.get('base'), roots.unhonoured]).toEqual([
    false,
    [join(dirname(config), 'salt')],
    ['master_tops'],
  ]);
  expect(toPlain(opts)).toEqual({
    allow_undefined: true,
    saltern_master_tops: ['a'],
    saltern_check_ignore: [{ code: 'retyped' }],
  });
});

test('a master.d beside the file is named, since it is not read', () => {
  const folder = folderOf({ master: '', 'master.d/roots.conf': 'file_roots: {base: [salt]}' });
  expect(loadConfig({ config: join(folder, 'master') }, {}).roots.unhonoured).toEqual([
    'default_include (master.d is not read)',
  ]);
});

test("--root replaces the file's roots, and no roots at all give the examples", () => {
  const { roots } = load(
    'file_roots: {old: [x]}\nfileserver_backend: [git]',
    {},
    { root: ['a', 'dev=b', 'c'] },
  );
  expect(Object.fromEntries(roots.fileRoots)).toEqual({
    base: [resolve('a'), resolve('c')],
    dev: [resolve('b')],
  });
  expect(loadConfig({}, {}).roots.fileRoots.get('base')).toEqual([resolve('examples/states')]);
});

test.each([
  ['saltern: {prot: 1}', 'unknown field "saltern.prot"'],
  ['saltern: {limits: {tim: 1}}', 'unknown field "saltern.limits.tim"'],
  ['saltern: {port: 70000}', '"saltern.port" must be at most 65535'],
  ['saltern: {tokens: [{token: short, scopes: []}]}', 'at least 16 characters'],
  ['saltern: {tokens_file: nowhere}', 'tokens_file does not exist'],
  ['tokens: [{token: 0123456789abcdef, scopes: [render]}]', 'indent tokens under "saltern:"'],
  ['tokens_file: tokens.yaml', 'indent tokens_file under'],
  ['saltern.tokens: []', 'indent tokens under'],
  ['state_top: [a]', '"state_top" must be a string'],
  ['a: 1\nb: "', 'line 2'],
  ['- a', 'must be a mapping'],
])('refuses %j', (text, message) => {
  expect(() => load(text)).toThrow(message);
});

test('our settings at the top level are named, unless Salt has the key', () => {
  expect(load('port: 1\ntls: {cert: a}\nlog_level: info\nsaltern.queue: 1').roots.unhonoured).toEqual(
    ['port', 'tls', 'saltern.queue'].map((key) => `${key} (it belongs under "saltern:")`),
  );
});

test.each([
  ['tokens: [{token:SECRET, scopes: [render]}]', '.token" must be followed by a colon and a space'],
  ['tokens: [{token SECRET, scopes: [render]}]', '.token" must be followed by a colon and a space'],
  ['tokens: [{tokn=SECRET}]', 'unknown field "saltern.tokens[0].tokn"'],
  ['tokens: [SECRET: [render]]', 'has an unknown field (known: name, token, scopes)'],
  ['tokens: [{name: a, SECRET}]', 'has an unknown field'],
  ['webhook_secret:SECRET', 'must be followed by a colon and a space'],
])('the error for %j does not show the secret', (text, message) => {
  const attempt = () => load(`saltern: {${text.replace('SECRET', 'zqzqzqzqzqzqzqzq')}}`);
  expect(attempt).toThrow(message);
  expect(attempt).not.toThrow('zq');
});

test.each(['0123456', 'abc #def', '!x', 'no', '1.10', '[a', '"q"', 'a: b', ' x '])(
  'the variable %j is text for a text setting',
  (text) => {
    const { roots } = load(
      "gitfs_remotes: ['https://git.test/a']\next_pillar: [git: ['main https://git.test/b']]",
      {
        SALTERN_GITFS_USER: text,
        SALTERN_GITFS_PASSWORD: `${text}\n`,
        SALTERN_GITFS_BASE: text,
        SALTERN_GIT_PILLAR_ENV: text,
      },
    );
    const [{ address, base }] = roots.gitfsRemotes;
    const values = [address.login.user, address.login.password, base, roots.extPillar[0].remotes[0].env];
    expect(values).toEqual(Array(4).fill(text));
  },
);

test('variables give flags and lists too, and one text for a list', () => {
  const { roots } = load('', {
    SALTERN_GITFS_REMOTES: "['https://git.test/a']",
    SALTERN_GITFS_SSL_VERIFY: 'false',
    SALTERN_GITFS_SALTENV_WHITELIST: '1.10',
    SALTERN_GITFS_SALTENV_BLACKLIST: '[a, b]',
    SALTERN_FILE_IGNORE_GLOB: '*.pyc',
  });
  expect(roots).toMatchObject({
    ignoreGlob: ['*.pyc'],
    gitfsRemotes: [
      { address: { sslVerify: false }, exposure: { whitelist: ['1.10'], blacklist: ['a', 'b'] } },
    ],
  });
});

test('docs/configuration.md names every setting', () => {
  const page = readFileSync('docs/configuration.md', 'utf8');
  expect(
    [...Object.keys(SETTINGS), ...RENDER_KEYS.keys()].filter((key) => !page.includes(`\`${key}\``)),
  ).toEqual([]);
});

test('any file loads or fails with a Fault', () => {
  const section = (keys, value) => fc.dictionary(fc.constantFrom(...keys), value, { maxKeys: 2 });
  const any = fc.jsonValue({ maxDepth: 2 });
  const ours = section(
    Object.keys(SETTINGS).map((key) => key.split('.')[0]),
    fc.oneof(any, section(['time', 'ignore', 'cert'], any)),
  );
  const keys = [...RENDER_KEYS.keys(), 'file_roots', 'gitfs_remotes', 'ext_pillar', 'fileserver_backend'];
  const whole = fc
    .tuple(section(keys, any), ours)
    .map(([master, saltern]) => JSON.stringify({ ...master, saltern }));
  const property = fc.property(fc.oneof(whole, whole, fc.string(), fc.uint8Array()), (text) => {
    try {
      return load(text).settings.workers > 0;
    } catch (error) {
      return error instanceof Fault;
    }
  });
  fc.assert(property, { seed: 3007, numRuns: 1000 });
});
