import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadConfig } from '../../src/config/load.js';
import { toPlain } from '../../src/semantics/values/plain.js';
import { saltern } from '../cli/running.js';
import { siteOf } from '../pillar/fixtures.js';
import { tempFolder } from '../roots/fixtures.js';

const ROOTS = 'file_roots: {base: [states]}\n';

function load(files, flag = 'master', env = {}) {
  return loadConfig({ [flag]: join(tempFolder(files), 'master') }, env);
}

test('the flag, the setting and the variables each choose the reading of a master', () => {
  const files = { master: ROOTS, 'master.d/a.conf': 'renderer: jinja|json' };
  const rendererOf = ({ opts }) => opts.get('renderer');
  expect(rendererOf(load(files, 'config'))).toBeUndefined();
  expect(
    [
      load(files),
      load({ ...files, master: `${ROOTS}saltern: {role: master}` }, 'config'),
      load(files, 'config', { SALTERN_ROLE: 'master' }),
      loadConfig({}, { SALTERN_MASTER: join(tempFolder(files), 'master') }),
    ].map(rendererOf),
  ).toEqual(Array(4).fill('jinja|json'));
  expect(() => loadConfig({ master: 'a', config: 'b' }, {})).toThrow('not both');
});

test('included files merge with one another, and replace whole keys of the file above', () => {
  const { masterOpts, settings, roots } = load({
    master: `${ROOTS}default_include: conf/*\ninclude: [last]\na: {main: 1}\nb: {main: 1}`,
    'conf/1': '\ufeffa: {list: [1], x: 1}\r\nb: {conf: 1}\r\nsaltern: {port: 1}\r\n',
    'conf/2': 'a: {list: [1, 2]}\ninclude: ../nested/*.conf\nc: 2',
    'nested/1.conf': 'c: nested',
    'master.d/unread.conf': 'd: 1',
    last: 'b: {last: 1}',
  });
  expect(toPlain(masterOpts)).toMatchObject({ a: { list: [1, 2], x: 1 }, c: 'nested' });
  expect([toPlain(masterOpts.get('b')), masterOpts.get('a').has('main'), masterOpts.has('d')]).toEqual([
    { last: 1 },
    false,
    false,
  ]);
  expect([settings.port, roots.unhonoured]).toEqual([1, []]);
});

test.each([
  ['a: b: c', 'the included config a.conf cannot be read at line 1'],
  ['[1]', 'the included config a.conf must be a mapping'],
  ['include: a.conf', 'the included config a.conf includes itself'],
])('the include %s stops the start', (text, message) => {
  expect(() => load({ master: ROOTS, 'master.d/a.conf': text })).toThrow(message);
});

test("a master's defaults are Salt's", () => {
  const remotes = 'gitfs_remotes: [https://git.example.com/a.git]\nnodegroups: [{web: web*}]';
  const { roots, opts } = load({ master: remotes });
  expect([roots.backends, roots.gitfsRemotes, toPlain(opts.get('nodegroups'))]).toEqual([
    ['roots'],
    [],
    { web: 'web*' },
  ]);
  const empty = load({ master: '' });
  expect([empty.examples, empty.roots.fileRoots.get('base')[0]]).toEqual([
    false,
    expect.stringMatching(/^\/srv\//),
  ]);
});

test('the pillar never sees a token, a git login or the key folder', () => {
  const { masterOpts } = load(
    {
      master: `${ROOTS}gpg_keydir: hidden-keys
saltern: {tokens: [{token: hidden-token-0123456789, scopes: [render]}]}
fileserver_backend: [gitfs]
gitfs_remotes:
  - https://hidden-user:hidden-1@git.example.com/a.git?token=hidden-2
  - https://git.example.com/b.git: [{user: hidden-3}, {password: hidden-4}, {root: salt}]
git_pillar_privkey: hidden-5
ext_pillar:
  - git: ['main https://u:hidden-6@git.example.com/p.git', {'dev https://git.example.com/p.git': [{password: hidden-7}]}]
  - mysql: {user: shown, query: 'https://a@b/c?d'}
`,
    },
    'master',
    { SALTERN_GITFS_PASSWORD: 'hidden-8' },
  );
  const shown = JSON.stringify(toPlain(masterOpts));
  expect(shown).not.toContain('hidden');
  for (const part of ['https://git.example.com/a.git', 'salt', 'shown', 'a@b/c?d'])
    expect(shown).toContain(part);
});

test.each([
  'renderer: sdb://vault/a',
  'pillar_roots: {base: [sdb://vault/a]}',
  'gpg_keydir: sdb://vault/a',
  'ext_pillar: [{stack: sdb://vault/a}]',
  'fileserver_backend: [git]\ngitfs_remotes: [https://git.example.com/a.git]\ngitfs_password: sdb://vault/a',
])('%s is refused', (line) => {
  expect(() => load({ master: ROOTS + line })).toThrow(/^\w+ has an sdb:\/\/ value/);
});

test('an sdb:// value in another key is a call for config.get, and never its own text', async () => {
  const config = 'vault: {driver: vault}\ndb: {password: sdb://vault/db}\ngitfs_password: sdb://vault/unused';
  const pillar = (text) => ({ 'pillar/top.sls': "base: {'*': [a]}", 'pillar/a.sls': `password: ${text}` });
  const { ask } = await siteOf(pillar("{{ salt['config.get']('db:password') }}"), config, 'master');
  const { needs } = ask('pillar');
  expect(needs).toEqual([{ fun: 'sdb.get', args: ['sdb://vault/db'], kwargs: {} }]);
  expect(ask('pillar', { answers: [{ ...needs[0], result: 'x' }] }).data).toEqual({ password: 'x' });
  for (const use of ['opts.db.password', 'opts.db | json', 'opts.db | yaml', 'opts.db.password ~ ""'])
    expect((await siteOf(pillar(`{{ ${use} }}`), config, 'master')).ask('pillar').status).toBe(422);
});

test('--config says where a master would differ, until the role is chosen', async () => {
  const config = `${ROOTS}pillar_roots: {base: [states]}\nallow_undefined: true\nsite: a\ngitfs_remotes: []\n`;
  const folder = tempFolder({
    master: config,
    'master.d/a.conf': '',
    'states/a.sls': 'a: 1',
    'states/top.sls': '',
  });
  expect((await saltern(folder, 'render a --config master')).err).toContain(
    'A master would read the files that it includes; and would not apply allow_undefined to state files; ' +
      'and would show site to pillar files.',
  );
  expect(await saltern(folder, 'render a --master master')).toMatchObject({ code: 0, err: '' });
  expect(load({ master: `${config}saltern: {role: minion}` }, 'config').notes).toEqual([]);
  expect(load({ master: `${ROOTS}renderer: jinja|json` }, 'config').notes.join()).not.toContain('renderer');
});
