/** A config's options and values, as Salt takes them. With SALT_PYTHON, Salt must give the same. */
import { execFile } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { beforeAll, describe, expect, test } from 'vitest';
import { loadConfig } from '../../src/config/load.js';
import { saltern } from '../cli/running.js';
import { tempFolder, write } from '../roots/fixtures.js';
import { makeKey, openSite, siteOf } from './fixtures.js';
import { CASES } from './option-cases.js';
import { RELEASES, SALT_PYTHON, saltRelease } from './real-salt.js';

const grains = { tier: 'web' };
const SITE = 'pillar_opts: true\nsite: {password: hunter2-of-the-site}';
let keys: { folder: string; ciphertext: string };

beforeAll(() => {
  const { folder, encrypt } = makeKey();
  keys = { folder, ciphertext: JSON.stringify(encrypt('secret')) };
});

function folderFor(config, files) {
  const folder = tempFolder();
  const usual = Object.entries({ file_roots: 'states', pillar_roots: 'pillar' })
    .filter(([key]) => !config.includes(key))
    .map(([key, name]) => `${key}: {base: [@/${name}]}\n`);
  const text = `root_dir: @/host\n${usual.join('')}${config}\n`;
  const all = { 'states/top.sls': '', 'pillar/top.sls': '', ...files, config: text };
  const filled = (content) =>
    content
      .replaceAll('@/', `${folder}/`)
      .replace('KEYS', keys.folder)
      .replace('CIPHERTEXT', keys.ciphertext);
  write(folder, Object.fromEntries(Object.entries(all).map(([path, content]) => [path, filled(content)])));
  return folder;
}

async function ours(folder, role, route, release) {
  const { ask } = await openSite(join(folder, 'config'), role === 'master' ? 'master' : 'config');
  const { status, data } = ask(route, { grains, profile: `salt-${release}` });
  return status === 422 ? 'fails' : data;
}

async function theirs(questions) {
  const running = promisify(execFile)(SALT_PYTHON, [join(import.meta.dirname, 'ask-salt.py')]);
  running.child.stdin.end(JSON.stringify(questions));
  return JSON.parse((await running).stdout);
}

test.each(CASES)("case %#: a %s's %s with %j", async (role, route, config, files, result) => {
  const folder = folderFor(config, files);
  for (const release of RELEASES)
    expect(await ours(folder, role, route, release)).toEqual(result[release] ?? result);
});

describe.skipIf(!SALT_PYTHON)('real Salt', { timeout: 300_000 }, () => {
  test('gives the same in each case', async () => {
    const questions = CASES.map(([role, route, config, files]) => ({
      role,
      route,
      folder: folderFor(config, files),
    }));
    const byCase = (results) => results.map((result, index) => ({ config: CASES[index][2], result }));
    const release = saltRelease();
    expect(byCase(await theirs(questions))).toEqual(
      byCase(CASES.map(([, , , , result]) => result[release] ?? result)),
    );
  });

  test('has the same options under pillar_opts, but for those of its host and its command line', async () => {
    const folder = folderFor(SITE, {});
    const [{ master }] = await theirs([{ folder, role: 'master', route: 'pillar' }]);
    const own = (await ours(folder, 'master', 'pillar', saltRelease())).master;
    const ofHost = /(_dirs?|file|cachedir|_modules|^user|^daemon|^log_datefmt_console|^__cli|^saltversion)$/;
    const portable = (opts) => Object.fromEntries(Object.entries(opts).filter(([key]) => !ofHost.test(key)));
    expect(portable(own)).toEqual(portable(master));
  });
});

describe('pillar_opts', () => {
  const files = {
    'states/a.sls': "a: {test.nop: [{of: {{ salt['config.get']('site:password') }} }]}",
    'states/b.sls': "{{ {}[salt['config.get']('site:password')].x }}",
  };

  test("shows the master's config to the states, but no login, and hides it in messages", async () => {
    const config = `${SITE}\ngitfs_password: hunter3\nsaltern: {modules: [a]}`;
    const { ask } = await siteOf(files, config, 'master');
    expect(ask('states', { sls: ['a'] }).data.a.test[0]).toEqual({ of: 'hunter2-of-the-site' });
    const { master } = ask('pillar').data;
    expect(master).toMatchObject({ id: 'web1', saltversion: '3007.1', __role: 'master' });
    expect(JSON.stringify(master)).not.toMatch(/hunter3|saltern_/);
    const failure = ask('states', { sls: ['b'] });
    expect(failure.code).toBe('undefined');
    expect(JSON.stringify(failure)).not.toContain('hunter2');
  });

  test('needs an answer for a value that the master looks up', async () => {
    const { ask } = await siteOf({}, 'pillar_opts: 1\nv: {driver: env}\nkey: sdb://v/key', 'master');
    expect(ask('pillar').needs).toEqual([{ fun: 'sdb.get', args: ['sdb://v/key'], kwargs: {} }]);
    expect(ask('pillar', { answers: [{ fun: 'sdb.get', result: 7 }] }).data.master.key).toBe(7);
  });
});

describe.each(['config', 'master'])('master_tops under --%s', (flag) => {
  const files = {
    'states/top.sls': "base: {'*': [a]}",
    'states/a.sls': 'a: test.nop',
    'states/b.sls': 'b: test.nop',
  };
  const config = 'master_tops: {mongo: {password: hunter2}}';

  test('needs an answer, whose names join those of the top file', async () => {
    const { ask } = await siteOf(files, config, flag);
    for (const route of ['top', 'states'])
      expect(ask(route).needs).toEqual([{ fun: 'master_tops.mongo', args: ['web1'], kwargs: {} }]);
    const answers = [{ fun: 'master_tops.mongo', result: { base: ['b', 'a'] } }];
    expect(ask('top', { answers }).data).toEqual({ base: ['a', 'b'] });
    expect(Object.keys(ask('states', { sls: ['b'] }).data)).toEqual(['b']);
  });

  test('is among what a check did not see, and its arguments reach no template', async () => {
    const { ask } = await siteOf(files, config, flag);
    expect(ask('check').coverage.unanswered).toEqual(['master_tops.mongo']);
    expect(ask('render', { source: '{{ opts }}', renderer: 'jinja' }).text).not.toContain('hunter2');
  });
});

test("a request's saltenv wins over the config's, unless that is locked", async () => {
  const request = { saltenv: 'base', source: '{{ opts.saltenv }}', renderer: 'jinja' };
  expect((await siteOf({}, 'saltenv: dev')).ask('render', request).text).toBe('base');
  const locked = 'saltenv: dev\nlock_saltenv: true';
  expect((await siteOf({}, locked)).ask('render', request).detail).toContain('lock_saltenv');
  expect((await siteOf({}, locked, 'master')).ask('render', request).text).toBe('base');
});

test("a command finds a file in the config's saltenv", async () => {
  const config = 'file_roots: {base: [states], dev: [dev]}\nenvironment: dev';
  const folder = tempFolder({ 'saltern.yaml': config, 'states/a.sls': '', 'dev/b.sls': 'b: {{ saltenv }}' });
  expect((await saltern(folder, 'render dev/b.sls --json')).json().data).toEqual({ b: 'dev' });
});

test('the ext_pillar gpg uses no key on what a request sends', async () => {
  const files = { 'pillar/top.sls': "base: {'*': [a]}", 'pillar/a.sls': `a: ${keys.ciphertext}` };
  const { ask } = await siteOf(files, `gpg_keydir: ${keys.folder}\next_pillar: [gpg: {}]`);
  const sent = ask('pillar', { pillar_override: { mine: JSON.parse(keys.ciphertext) } });
  expect(sent.needs).toMatchObject([{ fun: 'renderer.gpg' }]);
  const keyless = await siteOf(files, 'ext_pillar: [gpg: {}]');
  expect(keyless.ask('pillar', { answers: [{ fun: 'renderer.gpg', result: 'x' }] }).data).toEqual({ a: 'x' });
});

test.each([
  ['use_yamlloader_old: true', 'a: test.nop', 'use_yamlloader_old'],
  ['stateconf_goal_state: .end', '#!stateconf\n.a: test.nop', 'stateconf_goal_state'],
  ['range_server: range.example.com:80', "a: {{ salt['match.compound']('R@%web') }}", 'range_server'],
])('%s is refused where it would count', async (config, text, named) => {
  const { ask } = await siteOf({ 'states/a.sls': text, 'states/b.sls': '#!json\n{}' }, config);
  expect(ask('states', { sls: ['a'] })).toMatchObject({
    code: 'unsupported',
    detail: expect.stringContaining(named),
  });
  expect(ask('states', { sls: ['b'] }).status).toBe(200);
});

test.each([
  ['', [200, 200]],
  ['fileserver_followsymlinks: false', [200, 422]],
  ['fileserver_ignoresymlinks: true', [422, 422]],
])('with %j, a link to a file and one to a folder give %j', async (config, statuses) => {
  const folder = folderFor(config, { 'states/real/init.sls': 'a: test.nop' });
  symlinkSync('real/init.sls', join(folder, 'states/file.sls'));
  symlinkSync('real', join(folder, 'states/folder'));
  const { ask } = await openSite(join(folder, 'config'));
  expect(['file', 'folder'].map((sls) => ask('states', { sls: [sls] }).status)).toEqual(statuses);
});

const configOf = (text) => loadConfig({ master: join(folderFor(text, {}), 'config') }, {});

test.each([
  ['fileserver_backend: [roots, s3fs]', 'SALTERN_FILESERVER_BACKEND=roots'],
  ['pillar: {a: 1}', '"pillar" changes how a master compiles the pillar'],
  ['disable_modules: [cmd]', '"disable_modules" changes'],
  ['renderer:', '"renderer" must be a string'],
  ['pillarenv: 2024', '"pillarenv" must be a string'],
  ['master_tops: [mongo]', '"master_tops" must be a mapping'],
  ['ext_pillar: [gpg]', 'must be followed by a colon'],
])('%j stops the start', (text, message) => {
  expect(() => configOf(text)).toThrow(message);
});

test.each([
  ["pillar_merge_lists: 'False'", 'to Salt any text is true'],
  ['nodegroups: [a]', '"nodegroups" must be a mapping'],
  ["file_ignore_regex: ['*.pyc']", 'file_ignore_regex[0] is no regular expression'],
  ['pillar_roots: {base: /srv/pillar}', '"pillar_roots:base" is no list'],
])('%j starts, with a note', (text, note) => {
  expect(configOf(text).notes).toEqual([expect.stringContaining(note)]);
});

test('a master keeps the patterns that are sound', () => {
  expect(configOf("file_ignore_regex: ['*.pyc', 'swp$']").roots.ignoreRegex).toEqual(['swp$']);
});
