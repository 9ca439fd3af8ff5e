import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commit, git, repository, write } from '../roots/fixtures.js';
import { saltern, TREE } from './running.js';

const CONFIG = 'file_roots: {base: [states]}\npillar_roots: {base: [pillar]}\n';

test('a file too large to render is compared by its hash, though its size stays', async () => {
  const repo = repository({
    main: {
      'top.sls': "base: {'*': [a]}",
      'a.sls': '/f: {file.managed: [source: salt://big]}',
      big: 'a'.repeat(3000),
    },
  });
  const diff = () => saltern(repo, 'diff --exit-code', { env: { SALTERN_LIMITS_FILE: '2000' } });
  expect((await diff()).code).toBe(0);
  write(repo, { big: `${'a'.repeat(2999)}b` });
  expect(await diff()).toMatchObject({
    code: 3,
    out: expect.stringContaining('/f: differs, but is binary, too large'),
  });
});

test('a change to the config, the inventory or the answers is not compared, in every form', async () => {
  const repo = repository({
    main: {
      ...TREE,
      'saltern.yaml': `${CONFIG}saltern: {minions: minions.yaml}\n`,
      'minions.yaml': '[{id: web1, platform: debian-12}]',
      'answers.yaml': '[]',
    },
  });
  commit(repo, {
    'saltern.yaml': `${CONFIG}saltern: {minions: minions.yaml}\nnodegroups: {web: 'web*'}\n`,
    'minions.yaml': '[{id: web2, platform: debian-12}]',
    'states/README.md': 'new',
  });
  write(repo, { 'answers.yaml': '[{fun: cmd.run, result: a}]' });
  const [text, markdown, json] = await Promise.all(
    ['HEAD~', 'HEAD~ HEAD --markdown', '--json'].map((args) =>
      saltern(repo, `diff ${args} --answers answers.yaml --exit-code`),
    ),
  );
  expect(text.out).toBe(`Reaches no compared minion (1 file)

  README.md: nothing reads it

Not compared (3 files)

  For each of these, both sides are rendered with it as it is now:
    answers.yaml (config)
    minions.yaml (config)
    saltern.yaml (config)

1 minion: 1 unchanged; 3 files not compared
`);
  expect(markdown.out).toContain(
    '1 minion: 1 unchanged; 2 files not compared.\n\n**Not compared (2 files)**',
  );
  expect(json.json().files.not_compared).toMatchObject([{ root: 'config', file: 'answers.yaml' }]);
  expect([text.code, markdown.code, json.code]).toEqual([3, 3, 3]);
});

test('a minion that did not return is not compared', async () => {
  const repo = repository({ main: TREE });
  write(repo, { 'grains.json': '{"web1": {"os": "Debian"}, "db1": "Minion did not return. [No response]"}' });
  const [diff, upgrade] = await Promise.all([
    saltern(repo, 'diff -m grains.json --exit-code'),
    saltern(repo, 'upgrade --from 3006 --to 3007 -m grains.json --exit-code --json'),
  ]);
  expect(diff).toMatchObject({
    code: 3,
    out: 'The inventory says that db1 did not return.\n1 minion: 1 unchanged; 1 minion not compared\n',
  });
  expect([upgrade.code, upgrade.json().coverage.did_not_return]).toEqual([3, ['db1']]);
});

test('an SLS that no made-up minion has is not compared, and a pillar inside the states is named once', async () => {
  const repo = repository({
    main: {
      'top.sls': "base: {'*': [a]}",
      'a.sls': 'x: {test.nop: [v: {{ pillar.v }}]}',
      'b.sls': 'y: test.nop',
      'pillar/top.sls': "base: {'*': [v]}",
      'pillar/v.sls': 'v: 1',
    },
  });
  write(repo, { 'b.sls': 'z: test.nop', 'pillar/v.sls': 'v: 2' });
  const [diff, upgrade] = await Promise.all([
    saltern(repo, 'diff --json'),
    saltern(repo, 'upgrade --from 3006 --to 3007 --exit-code'),
  ]);
  expect(diff.json().files).toMatchObject({
    shown: [{ root: 'pillar', file: 'v.sls' }],
    unreached: [],
    not_compared: [{ file: 'b.sls', reason: expect.stringContaining('made-up') }],
  });
  expect(upgrade).toMatchObject({
    code: 3,
    out: expect.stringContaining('1 unaffected; 1 file not compared.'),
  });
});

test('files outside the roots are listed, and those that Salt may use elsewhere are not compared', async () => {
  const repo = repository({ main: TREE });
  commit(repo, { 'docs/guide.md': 'new', 'production/app.sls': 'a: 1', 'extmods/pillar/own.py': '' });
  expect((await saltern(repo, 'diff HEAD~ HEAD --json')).json().files).toMatchObject({
    unreached: [{ root: 'outside', file: 'docs/guide.md' }],
    not_compared: [{ file: 'extmods/pillar/own.py' }, { file: 'production/app.sls' }],
  });
});

test('old errors stand once, after a change that their minions share', async () => {
  const files = {
    'top.sls': "base: {'*': [a, b], 'db*': [c]}",
    'a.sls': 'x: test.nop',
    'b.sls': '{{ b }}',
    'c.sls': '{{ c }}',
  };
  const repo = repository({ main: files });
  write(repo, { 'a.sls': 'x: {test.nop: [v: 1]}' });
  const lines = (await saltern(repo, 'diff')).out.split('\n').filter((line) => /^(\d|!| {2}on )/.test(line));
  expect(lines.map((line) => line.split(':')[0])).toEqual([
    '2 minions changed in what does compile',
    '! x',
    '2 minions failing on both sides',
    '! b.sls',
    '! c.sls',
    '  on db1',
    '2 minions',
  ]);
});

test.each(['E@^db[0-9]+$', 'E@^(?=.*a)(?=.*b).{9}$', 'I@role:rare'])(
  'an SLS that only %s targets is never called unchanged',
  async (target) => {
    const repo = repository({
      main: {
        'top.sls': `base: {'*': [a], '${target}': [b]}`,
        'a.sls': 'x: test.nop',
        'b.sls': 'y: test.nop',
      },
    });
    write(repo, { 'b.sls': 'z: test.nop' });
    const reply = await saltern(repo, 'diff --json --exit-code');
    const { shown, not_compared, unreached } = reply.json().files;
    expect([[...shown, ...not_compared], unreached]).toMatchObject([[{ file: 'b.sls' }], []]);
    expect(reply.code).toBe(3);
  },
);

test('a new mode shows where a state keeps it, from a folder and from a remote', async () => {
  const repo = repository({
    main: {
      'top.sls': "base: {'*': [a]}",
      'a.sls': '/f: {file.managed: [source: salt://f, mode: keep]}\n/g: {file.managed: [source: salt://g]}',
      f: 'same',
      g: 'same',
    },
  });
  git(repo, 'branch', 'old');
  for (const name of ['f', 'g']) chmodSync(join(repo, name), 0o755);
  git(repo, 'commit', '-am', 'Change the modes');
  for (const sides of ['old', `--git ${repo} old main`]) {
    const reply = (await saltern(repo, `diff ${sides} --id web1 --json`)).json();
    expect(reply.data[0].changes).toMatchObject([{ id: '/f', files: [{ note: 'now executable' }] }]);
    expect(reply.files).toMatchObject({ shown: [{ file: 'f' }], unreached: [{ file: 'g' }] });
  }
  chmodSync(join(repo, 'a.sls'), 0o755);
  expect((await saltern(repo, 'diff --json')).json().files.unreached).toMatchObject([{ file: 'a.sls' }]);
  // Git is told so on a disk that keeps no modes.
  git(repo, 'config', 'core.fileMode', 'false');
  expect(await saltern(repo, 'diff --exit-code')).toMatchObject({ code: 0, out: '1 minion: 1 unchanged\n' });
});

test('what git lists in a root is accounted for, although no file of the roots differs', async () => {
  const repo = repository({
    main: {
      ...TREE,
      'saltern.yaml': `${CONFIG}file_ignore_glob: ['*.md']\n`,
      'states/README.md': 'old',
      'states/link': { link: 'nowhere' },
    },
  });
  write(repo, { 'states/README.md': 'new' });
  git(repo, 'rm', 'states/link');
  write(repo, { 'states/link': { link: 'elsewhere' } });
  git(repo, 'add', '.');
  git(
    repo,
    'update-index',
    '--add',
    '--cacheinfo',
    `160000,${git(repo, 'rev-parse', 'HEAD')},states/formula`,
  );
  git(repo, 'commit', '-m', 'Change what is not served');
  const { files } = (await saltern(repo, 'diff HEAD~ HEAD --json')).json();
  expect(files).toMatchObject({
    shown: [],
    unreached: [{ file: 'states/README.md' }],
    not_compared: [
      { file: 'states/formula', reason: expect.stringContaining('submodule') },
      { file: 'states/link', reason: expect.stringContaining('symlink') },
    ],
  });
});
