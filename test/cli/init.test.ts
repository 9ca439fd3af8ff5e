import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { githubText, gitlabText, preCommitText } from '../../src/project/init/jobs.js';
import { inline, withReason } from '../../src/project/init/yaml-text.js';
import { encodeReply } from '../../src/semantics/json/index.js';
import { loadYaml } from '../../src/yaml/load.js';
import { commit, repository, tempFolder } from '../roots/fixtures.js';
import { MAIN, run, saltern, TREE } from './running.js';

const yamlIn = (text) => JSON.parse(encodeReply(loadYaml(text)));
const textAt = (folder, path) => readFileSync(join(folder, path), 'utf8');
const configIn = (folder) => yamlIn(textAt(folder, 'saltern.yaml'));
const including = (names) => ({
  'salt/top.sls': "base: {'*': [a]}",
  'salt/a.sls': `include: [${names}]\na: test.nop\n`,
});
const hasScript = spawnSync('script', ['--version']).status === 0;

test("it writes the roots and a master's options with their reasons, and the check stays the same", async () => {
  const cwd = repository({
    main: {
      ...TREE,
      'etc/salt/master': `file_roots: {base: [/srv/repo/states]}\npillar_roots: {base: [/srv/repo/pillar]}
allow_undefined: true\nnodegroups: {web: 'web*'}\next_pillar: [stack: /srv/repo/stack/stack.cfg]\n`,
      'stack/stack.cfg': '',
      'states/motd.sls': '{{ nothing }}',
    },
  });
  const before = (await saltern(cwd, 'check --json')).json();
  const { code, out } = await saltern(cwd, 'init');
  expect([code, out]).toEqual([
    1,
    expect.stringMatching(/^wrote saltern.yaml\n.*\nChecked 2 minions: 1 error/s),
  ]);
  expect(configIn(cwd)).toEqual({
    file_roots: { base: ['states'] },
    pillar_roots: { base: ['pillar'] },
    allow_undefined: true,
    nodegroups: { web: 'web*' },
    ext_pillar: [{ stack: 'stack/stack.cfg' }],
    saltern: { role: 'master' },
  });
  expect(textAt(cwd, 'saltern.yaml')).toContain('- states  # since etc/salt/master sets file_roots');
  expect((await saltern(cwd, 'check --json')).json().data).toEqual(before.data);
});

describe('a missing file', () => {
  test('stays an error without evidence, and is listed', async () => {
    const cwd = tempFolder({
      ...including('nginx.config'),
      'CHANGELOG.md': 'Dropped nginx-formula.',
      'x.sh': '# nginx-formula',
    });
    const { code, out } = await saltern(cwd, 'init');
    expect([code, out]).toEqual([1, expect.stringContaining('private_files: nginx (1 error)')]);
    expect(configIn(cwd).saltern).toEqual({ private_files: null });
    expect(textAt(cwd, 'saltern.yaml')).toContain('    # - nginx  # 1 error');
  });

  test('becomes private where the repository names its formula, or has only its sample', async () => {
    const cwd = tempFolder({
      ...including('nginx.config, b, gone'),
      'salt/b.sls': "{% import_yaml 'one.yaml' as x %}{% import_yaml 'two.yaml' as y %}",
      'salt/one.example.yaml': '',
      'salt/two.yaml.sample': '',
      'bin/setup': 'git clone https://git.example.com/nginx-formula.git',
    });
    const { code, out } = await saltern(cwd, 'init');
    expect(configIn(cwd).saltern.private_files.sort()).toEqual(['nginx', 'one.yaml', 'two.yaml']);
    expect(textAt(cwd, 'saltern.yaml')).toContain('- nginx  # since bin/setup names nginx-formula');
    expect([code, out]).toEqual([1, expect.stringMatching(/no SLS 'gone'.*: 1 error/s)]);
  });

  test("in a master's folder of formulas is private, unless it is a slip or the tree has its folder", async () => {
    const cwd = tempFolder({
      ...including('nginx, apache.confg, apache.other, apache.config'),
      'salt/apache/config.sls': 'x: corp_rack.present',
      'pillar/master.sls': 'salt:\n  file_roots:\n    base:\n      - /srv/salt\n      - /srv/formulas\n',
    });
    const { out } = await saltern(cwd, 'init');
    expect(configIn(cwd).saltern).toEqual({ private_files: ['nginx'], modules: ['corp_rack.present'] });
    expect(out).toContain(': 2 errors');
  });

  test("is private where the master's config has a root that is not here", async () => {
    const cwd = tempFolder({
      ...including('gone'),
      'pillar/top.sls': "base: {'*': [licence, mail, zones]}",
      'etc/master':
        'file_roots: {base: [/srv/salt]}\npillar_roots: {base: [/opt/local/pillar, /opt/site/pillar]}',
    });
    expect((await saltern(cwd, 'check')).out).toContain("no folder 'licence', 'mail', 'zones'");
    const { out } = await saltern(cwd, 'init');
    expect(configIn(cwd).saltern).toEqual({
      private_files: null,
      private_pillar: ['licence', 'mail', 'zones'],
    });
    expect(out).toMatch(/no SLS 'gone'.*: 1 error/s);
  });

  test('is private if only the pillar speaks of its formula, or if it goes with a whole module', async () => {
    const cwd = tempFolder({
      ...including('sudoers, users, qvm.template, b'),
      'salt/b.sls': "x: qvm.start\ny: qvm.clone\nz: qvm.prefs\nw: {other.thing: [v: {{ pillar['users'] }}]}",
      'pillar/top.sls': "base: {'*': [all]}",
      'pillar/all.sls': 'sudoers: {}\nusers: {}',
    });
    await saltern(cwd, 'init');
    const { private_files: files, modules } = configIn(cwd).saltern;
    expect([files.sort(), modules]).toEqual([
      ['qvm', 'sudoers'],
      ['qvm.clone', 'qvm.prefs', 'qvm.start'],
    ]);
  });
});

describe('a pillar with no top file', () => {
  const needing = { 'a.sls': 'a: {test.nop: [v: {{ pillar.db.user }}]}' };

  test('is unknown where the repository has a part or a sample of it', async () => {
    const cwd = tempFolder({ ...needing, 'tests/pillar/one.sls': 'db: {user: x}' });
    expect((await saltern(cwd, 'check')).code).toBe(1);
    const { code, err } = await saltern(cwd, 'init');
    expect([code, configIn(cwd).saltern]).toEqual([0, { private_pillar: ['top'] }]);
    expect(err).toMatch(/not seen, since .*: top.sls \(pillar\)/);
  });

  test('stays unknown once its root is written down', async () => {
    const cwd = tempFolder({
      'salt/top.sls': "base: {'*': [a]}",
      'salt/a.sls': needing['a.sls'],
      'pillar/db.sls': 'db: {user: x}',
      Saltfile: 'salt-call: {file_root: salt, pillar_root: pillar}',
    });
    expect([(await saltern(cwd, 'init')).code, configIn(cwd).saltern]).toEqual([
      0,
      { private_pillar: ['top'] },
    ]);
  });

  test("is unknown where a top file's states miss it at several places, and no pillar is here", async () => {
    const cwd = tempFolder({
      ...needing,
      'b.sls': '{{ pillar.site }}',
      'c.sls': '{{ pillar.site }}',
      'top.sls': "base: {'*': [a, b, c]}",
    });
    expect([(await saltern(cwd, 'init')).code, configIn(cwd).saltern]).toEqual([
      0,
      { private_pillar: ['top'] },
    ]);
  });

  test('is else for the user to decide', async () => {
    const { code, out } = await saltern(tempFolder(needing), 'init');
    expect([code, out]).toEqual([1, expect.stringContaining('private_pillar: top (1 error)')]);
  });
});

test('a state that needs another top-level SLS is a warning where no top file joins them', async () => {
  const cwd = tempFolder({ 'a.sls': 'a: {test.nop: [require: [test: other]]}', 'b.sls': 'other: test.nop' });
  expect((await saltern(cwd, 'check --json')).json().data).toMatchObject([{ severity: 'warning' }]);
});

test('it overwrites nothing, and shows what a file that is there would need', async () => {
  const own = {
    'saltern.yaml': '# mine\n',
    'minions.yaml': '[x]',
    '.pre-commit-config.yaml': 'repos: []',
    '.gitlab-ci.yml': '{}',
  };
  const cwd = tempFolder({ ...including(''), ...own });
  const { code, out } = await saltern(cwd, 'init --minions-file --pre-commit --gitlab');
  expect(Object.keys(own).map((path) => textAt(cwd, path))).toEqual(Object.values(own));
  expect([code, out]).toEqual([
    0,
    expect.stringMatching(/id: saltern-check-new.*wrote .gitlab\/saltern.yml; now add/s),
  ]);
});

test('it writes through no symlink', async () => {
  const [cwd, outside] = [repository({ main: including('') }), tempFolder()];
  symlinkSync(outside, join(cwd, '.github'));
  symlinkSync(join(outside, 'hooks.yaml'), join(cwd, '.pre-commit-config.yaml'));
  const { code, err } = await saltern(cwd, 'init --pre-commit --github');
  expect([code, err, readdirSync(outside)]).toEqual([2, expect.stringContaining('out of the checkout'), []]);
});

test('the minions file gives the findings that the made-up minions gave', async () => {
  const cwd = tempFolder({ ...TREE, 'states/top.sls': "base:\n  'web*': [app]\n  'G@roles:db': [motd]\n" });
  const before = (await saltern(cwd, 'check --json')).json();
  await saltern(cwd, 'init --minions-file');
  expect(configIn(cwd).saltern).toEqual({ minions: 'minions.yaml' });
  expect(yamlIn(textAt(cwd, 'minions.yaml'))).toContainEqual(
    expect.objectContaining({ grains: { roles: ['db'] } }),
  );
  expect((await saltern(cwd, 'check --json')).json().data).toEqual(before.data);
});

test("a formula's minions file has an id for each platform", async () => {
  const cwd = tempFolder({ 'a/init.sls': 'a: test.nop', FORMULA: 'name: a\nos_family: Debian, RedHat\n' });
  expect((await saltern(cwd, 'init --minions-file')).out).toContain('for 2 minions: 0 errors');
});

test('a folder with no SLS gets no config', async () => {
  const cwd = tempFolder({ 'README.md': '' });
  expect([(await saltern(cwd, 'init')).code, existsSync(join(cwd, 'saltern.yaml'))]).toEqual([2, false]);
});

test.runIf(hasScript)('it asks on a terminal', async () => {
  const cwd = tempFolder(including('nginx'));
  const command = `"${process.execPath}" "${MAIN}" init`;
  const input = 'y\nn\nn\ny\nn\ngit+https://git.example.org/tools/saltern.git\n';
  const { code } = await run('script', ['-qec', command, '/dev/null'], cwd, {
    input,
    env: { TERM: 'xterm' },
  });
  expect([code, configIn(cwd).saltern]).toEqual([0, { private_files: ['nginx'] }]);
  expect(textAt(cwd, '.github/workflows/saltern.yml')).toContain('git.example.org/tools/saltern.git');
  expect(existsSync(join(cwd, 'minions.yaml'))).toBe(false);
});

test('any name stays text, in a value and in a comment', () => {
  const pieces = fc.constantFrom(
    '\n',
    '\r',
    ' #',
    ': ',
    '*',
    'no',
    '1',
    "'",
    '"',
    '\u2028',
    '\x85',
    '\ufffe',
    'é',
    '{',
    '- ',
  );
  const names = fc.array(fc.oneof(pieces, fc.string())).map((parts) => parts.join(''));
  const staysText = (name) =>
    void expect(yamlIn(withReason(`key:\n  - ${inline(name)}`, name))).toEqual({ key: [name] });
  fc.assert(fc.property(names, staysText), { seed: 1, numRuns: 300 });
});

describe('the jobs', () => {
  const site = { source: 'git+https://git.example.com/saltern.git', folder: '.' };
  const FOLDER = "it's $(here): #1";
  const inShell = (script, cwd, env) =>
    run('bash', ['-eo', 'pipefail', '-c', `saltern() { node "$0" "$@"; }\n${script}`, MAIN], cwd, { env });

  test('are those of the docs', () => {
    const docs = readFileSync(new URL('../../docs/ci.md', import.meta.url), 'utf8');
    const shown = docs.replace(/ --minions minions.yaml|\n +args: \[--minions.*/g, '');
    for (const textOf of [githubText, gitlabText, preCommitText]) expect(shown).toContain(textOf(site));
  });

  test("GitLab's reports every finding, and fails only on a new one", async () => {
    const broken = (id) => `${id}: {test.nop: [require: [test: gone]]}\n`;
    const top = repository({
      main: { [`${FOLDER}/top.sls`]: "base: {'*': [a]}", [`${FOLDER}/a.sls`]: broken('a') },
    });
    const script = yamlIn(gitlabText({ ...site, folder: FOLDER })).saltern.script.join('\n');
    const onMain = await inShell(script, top, { CI_PROJECT_DIR: top });
    commit(top, { [`${FOLDER}/a.sls`]: broken('a') + broken('b') });
    const merging = await inShell(script, top, {
      CI_PROJECT_DIR: top,
      CI_MERGE_REQUEST_DIFF_BASE_SHA: 'HEAD^',
    });
    expect([onMain.code, merging.code]).toEqual([0, 1]);
    expect(JSON.parse(textAt(top, 'gl-code-quality-report.json'))).toHaveLength(2);
  });

  test("GitHub's names a folder as text, or not at all", () => {
    const { steps } = yamlIn(githubText({ ...site, folder: FOLDER })).jobs.salt;
    expect(steps.flatMap((step) => step['working-directory'] ?? [])).toEqual([FOLDER, FOLDER]);
    expect(() => githubText({ ...site, folder: `$${'{{ github.token }}'}` })).toThrow('expression');
  });
});

test('a spare top file is no state file', async () => {
  const cwd = tempFolder({ 'a.sls': 'a: test.nop', 'top-example.sls': "base:\n  '*':\n    - a\n" });
  expect((await saltern(cwd, 'check --json')).json().data).toEqual([]);
});
