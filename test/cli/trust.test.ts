import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Checkout } from '../../src/config/checkout.js';
import { loadConfig } from '../../src/config/load.js';
import { SETTINGS, variableOf } from '../../src/config/settings.js';
import { commit, repository, tempFolder, write } from '../roots/fixtures.js';
import { saltern } from './running.js';

const SECRET = 'operators-own-secret';
const TOP = { 'top.sls': "base: {'*': [a]}", 'a.sls': 'a: test.nop' };
const OUTSIDE = {
  'outside/top.sls': "base: {'*': [a]}",
  'outside/a.sls': `${SECRET}: test.nop`,
  'outside/data.yaml': `- ${SECRET}`,
  'outside/more.conf': `state_top: ${SECRET}`,
  'outside/keys/secring.gpg': '',
};

/** A checkout with `files`, beside a folder that is not part of it. */
function machine(files, beside = {}) {
  const folder = tempFolder({ ...OUTSIDE, ...beside });
  return repository({ main: files }, join(folder, 'repo'));
}

/** Spares git where only its folder counts. */
function configs(text, files = {}, flags = {}, env = {}) {
  const repo = join(tempFolder(OUTSIDE), 'repo');
  write(repo, { '.git/config': SECRET, 'saltern.yaml': text, ...files });
  const [checkout, file] = [Checkout.around(repo), join(repo, 'saltern.yaml')];
  return {
    found: () => loadConfig(flags, env, { checkout, file }),
    named: () => loadConfig({ ...flags, config: file }, env, { checkout, file }),
  };
}

describe('a config that was only found', () => {
  const link = (target) => ({ link: target });
  const MASTER = 'saltern: {role: master}\nfile_roots: {base: [.]}\npillar_roots: {}\n';

  test.each([
    ['file_roots: {base: [../outside]}'],
    ['file_roots: {base: [/no/such/folder]}'],
    ['file_roots: {dev: [../out*]}'],
    ['file_roots: {__env__: [../__env__]}'],
    ['file_roots: {base: [.git]}'],
    ['file_roots: {base: [.g*]}'],
    ['file_roots: {base: [s]}', { s: link('../outside') }],
    ['file_roots: {base: [s/keys]}', { s: link('t'), t: link('../outside') }],
    ['file_roots: {base: [s/*]}', { 's/x': link('../../outside') }],
    ['file_roots: {__env__: [s/__env__]}', { 's/x': link('../../outside') }],
    ['pillar_roots: {base: [../outside]}'],
    ['ext_pillar: [{stack: ../outside/stack.cfg}]'],
    ['ext_pillar: [{file_tree: {root_dir: /no/such/folder}}]'],
    ['pillar_roots: {base: [.]}\next_pillar: [{file_tree: {root_dir: ../outside}}]'],
    ['ext_pillar: [{git: [main ../outside]}]'],
    ['gitfs_remotes: [../outside]'],
    ['gitfs_ssl_verify: false'],
    ['gitfs_privkey: ../outside/data.yaml'],
    ['git_pillar_root: secrets'],
    ['gpg_keydir: ../outside/keys'],
    ['gpg_keydir: keys', { 'keys/secring.gpg': '' }],
    ['{}', { 'gpgkeys/secring.gpg': '' }],
    ['saltern: {role: master}'],
    ['include: ../outside/*.conf'],
    [`${MASTER}include: ../outside/more.conf`],
    [`${MASTER}default_include: ../outside/*.conf`],
    [MASTER, { 'master.d/a.conf': link('../../outside/more.conf') }],
    [MASTER, { 'master.d/a.conf': 'include: ../../outside/more.conf' }],
    [MASTER, { 'master.d/a.conf': 'file_roots: {base: [../outside]}' }],
    [link('../outside/more.conf')],
    ['saltern: {cache_dir: cache}'],
    ['saltern: {minions: ../outside/data.yaml}'],
    ['saltern: {minions: m.yaml}', { 'm.yaml': link('../outside/data.yaml') }],
    ['saltern: {answers: a.yaml}', { 'a.yaml': link('../empty'), '../empty': '[]' }],
    ['saltern: {limits: {time: 10001}}'],
    ['saltern: {limits: {memory: 2GB}}'],
  ])('may not have %j %j, which one that is named may', (text, files?) => {
    const { found, named } = configs(text, files);
    expect(found).toThrow(/--config saltern.yaml/);
    expect(found).not.toThrow(SECRET);
    expect(named).not.toThrow();
  });

  test('may name no path outside and raise no number, in any setting', () => {
    for (const [key, { unit, fallback }] of Object.entries(SETTINGS)) {
      if (unit !== 'path' && typeof fallback !== 'number') continue;
      const value = unit === 'path' ? '../outside/data.yaml' : fallback + 1;
      const section = key.split('.').reduceRight((inner, name) => ({ [name]: inner }), value);
      const { found } = configs(JSON.stringify({ saltern: section }));
      let outcome: unknown;
      try {
        outcome = found().settings[key];
      } catch (error) {
        outcome = error.message;
      }
      if (outcome !== fallback)
        expect(outcome, key).toContain(`--config saltern.yaml, or give ${variableOf(key)}`);
    }
  });

  test('may name no folder of Python outside, even where Python is on', () => {
    for (const key of ['extension_modules', 'module_dirs'])
      expect(configs(`${key}: ../outside`, {}, { python: process.execPath }).found).toThrow('--config');
  });

  test('reads no variable through sdb', () => {
    const { found } = configs('env: {driver: env}\nstate_top: sdb://env/TOKEN', {}, {}, { TOKEN: SECRET });
    expect(found).toThrow('only Salt can look up');
  });

  test('may use all of its checkout, lower a limit, and hold the settings of a server', () => {
    const text = `file_roots: {base: [s, 'formulas/*']}
saltern: {minions: m.yaml, limits: {time: 50}, host: 0.0.0.0, allow_unauthenticated: true}`;
    const { settings, roots } = configs(text, {
      s: link('real'),
      'real/a.sls': '',
      'formulas/x/a.sls': '',
    }).found();
    expect(roots.fileRoots.get('base')).toHaveLength(2);
    expect(settings).toMatchObject({ 'limits.time': 50, host: '127.0.0.1', allow_unauthenticated: false });
  });

  test('is not refused for what the operator overrides', () => {
    const text = 'file_roots: {base: [/srv/salt]}\nsaltern: {cache_dir: /var/cache/saltern}';
    const root = tempFolder();
    const { roots } = configs(text, {}, { root: [root] }, { SALTERN_CACHE_DIR: root }).found();
    expect(roots.fileRoots.get('base')).toEqual([root]);
  });

  test('reaches up to the top of its git checkout, but not into a home folder that is kept in git', async () => {
    const repo = machine({ 'ci/saltern.yaml': 'file_roots: {base: [../s]}', 's/a.sls': 'a: 1' });
    expect((await saltern(join(repo, 'ci'), 'render a')).out).toBe('a: 1\n');
    expect((await saltern(join(repo, 'ci'), 'render a', { env: { HOME: repo } })).err).toContain('--config');
  });

  test('leaves Python off, with a note', async () => {
    const repo = machine({
      ...TOP,
      'a.sls': '#!py\ndef run(): return {}',
    });
    write(repo, { 'saltern.yaml': `saltern: {python: [sh, -c, 'touch ${repo}/ran']}` });
    expect((await saltern(repo, 'check')).err).toMatch(
      /note: "saltern.python" stays off.*--config.*--python/,
    );
    expect((await saltern(repo, 'check --python')).code).toBe(0);
    expect(existsSync(join(repo, 'ran'))).toBe(false);
    await saltern(repo, 'check --config saltern.yaml');
    expect(existsSync(join(repo, 'ran'))).toBe(true);
  });

  test("unmasks its own pillar, and not the operator's", async () => {
    const pillar = { 'pillar/top.sls': "base: {'*': [p]}", 'pillar/p.sls': `word: ${SECRET}` };
    const files = { 'saltern.yaml': 'saltern: {mask: none}', 'a.sls': '{{ raise(pillar.word) }}' };
    const repo = machine({ ...TOP, ...pillar, ...files }, { ...pillar, 'p.yaml': `word: ${SECRET}` });
    expect((await saltern(repo, 'check')).out).toContain(SECRET);
    for (const option of ['--pillar-root ../pillar', '--pillar ../p.yaml', '--pillar-override ../p.yaml']) {
      const { out, err } = await saltern(repo, `check ${option}`);
      expect(out).toContain('error: <pillar word>');
      expect(err).toMatch(/"saltern.mask" does not hold.*--mask/);
    }
    repository({ main: {} }, join(repo, 'pillar'));
    expect((await saltern(repo, 'check')).out).toContain('error: <pillar word>');
  });
});

test('any other file that is found is read only from inside the checkout', () => {
  const repo = machine({ Saltfile: 'own', roster: { link: '../outside/data.yaml' } });
  const checkout = Checkout.around(repo);
  expect(checkout.read(join(repo, 'Saltfile'), 'name it').toString()).toBe('own');
  expect(() => checkout.read(join(repo, 'roster'), 'name it')).toThrow('leads out of the checkout: name it');
});

describe('a symlink in a checkout', () => {
  test.each([
    ['states', '../outside', 'states', '--root'],
    ['states', '../outside', 'states --root states', 'name the path'],
    ['states', '../outside', 'states --config ../ci.yaml', 'name the path'],
    ['pillar', '../outside', 'pillar', '--pillar-root'],
    ['pillar.example', '../outside/a.sls', 'pillar', '--pillar'],
    ['m.yaml', '../outside/data.yaml', 'check --minions m.yaml', 'name the path'],
    ['p.sls', '../outside/a.sls', 'pillar --pillar p.sls', 'name the path'],
    ['remote', '../outside', 'states --git remote', 'name the path'],
    ['b.sls', '.git/HEAD', 'render b', 'leads out of the roots'],
  ])('%s -> %s is refused by `%s`', async (name, target, args, remedy) => {
    const files = { ...(name === 'states' ? {} : TOP), [name]: { link: target } };
    const repo = machine(files, { 'ci.yaml': 'file_roots: {base: [repo/states]}' });
    const { code, out, err } = await saltern(repo, args);
    expect(code).not.toBe(0);
    expect(err).toContain(remedy);
    expect(out + err).not.toContain(SECRET);
  });

  test('is refused as a root also from outside that checkout', async () => {
    const repo = machine({ states: { link: '../outside' } });
    expect((await saltern(join(repo, '..'), 'states --root repo/states')).err).toContain(
      'leads out of its checkout',
    );
  });

  test.each(['states', 'states/pillar.example'])('%s is refused at another revision', async (name) => {
    const outside = join(tempFolder(OUTSIDE), name === 'states' ? 'outside' : 'outside/a.sls');
    const repo = repository({ main: { [name]: { link: outside } } });
    write(repo, { [name]: null });
    commit(repo, { 'states/top.sls': TOP['top.sls'], 'states/a.sls': TOP['a.sls'] });
    for (const args of ['diff HEAD^ HEAD', 'check --since HEAD^']) {
      const { code, out, err } = await saltern(repo, args);
      expect([code, err]).toEqual([2, expect.stringContaining('is a symlink that leads out')]);
      expect(out).not.toContain(SECRET);
    }
  });
});

test("../pillar is found in the same checkout and in a master's /srv, but not beside a checkout", async () => {
  const pillar = { 'pillar/top.sls': "base: {'*': [p]}", 'pillar/p.sls': 'a: 1' };
  const tree = { ...pillar, 'salt/top.sls': '' };
  for (const folder of [machine(tree), tempFolder(tree)])
    expect((await saltern(join(folder, 'salt'), 'pillar')).out).toBe('a: 1\n');
  for (const folder of [machine(TOP, pillar), join(tempFolder({ ...pillar, 'pr/top.sls': '' }), 'pr')])
    expect(await saltern(folder, 'pillar')).toMatchObject({
      code: 2,
      err: expect.stringContaining('--pillar-root'),
    });
});

test("another revision's config is never read", async () => {
  const repo = machine({ ...TOP, 'saltern.yaml': 'file_roots: {base: [../outside]}' });
  commit(repo, { 'saltern.yaml': null });
  expect(await saltern(repo, 'diff HEAD^ HEAD --exit-code')).toMatchObject({
    code: 3,
    out: expect.stringMatching(/saltern.yaml \(config\).*1 unchanged; 1 file not compared/s),
  });
});

test('committed files that look like a git repository are not taken for one', async () => {
  const repo = machine({
    'states/top.sls': TOP['top.sls'],
    'states/a.sls': TOP['a.sls'],
    'states/HEAD': 'ref: refs/heads/main\n',
    'states/objects/keep': '',
    'states/refs/keep': '',
    'states/config': '[core]\nrepositoryformatversion = 0\nbare = false\nworktree = .\n',
  });
  write(repo, { 'states/a.sls': 'b: test.nop' });
  expect((await saltern(repo, 'diff --exit-code')).code).toBe(3);
});
