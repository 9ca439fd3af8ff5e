import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commit, git, repository, tempFolder, write } from '../roots/fixtures.js';
import { saltern, TREE } from './running.js';

function branch(changes) {
  const repo = repository({ main: TREE, feature: changes });
  git(repo, 'switch', '--detach', 'feature');
  return repo;
}

test('`diff main HEAD` compares the states and the pillar of two commits, and leaves nothing behind', async () => {
  const repo = branch({
    'pillar/app/init.sls': 'app:\n  password: second-secret\n',
    'states/app/app.conf.j2': 'listen {{ port }}\npassword {{ password }}\n',
  });
  write(repo, { 'states/motd.sls': '{{ uncommitted }}' });
  const scratch = tempFolder();
  const { code, out } = await saltern(repo, 'diff main HEAD', { env: { TMPDIR: scratch } });
  expect(out).toBe(`1 minion changed: web1

! app-config: file.managed /etc/app.conf (app)
-   context:password: "<pillar app:password>"
+   context:password: "<pillar app:password>"
--- /etc/app.conf
+++ /etc/app.conf
@@ -1,2 +1,2 @@
-port 80
-password <pillar app:password>
+listen 80
+password <pillar app:password>

Shown as a change (2 files)

  app/init.sls (pillar)
  app/app.conf.j2

2 minions: 1 changed, 1 unchanged
`);
  expect(code).toBe(0);
  expect(readdirSync(scratch)).toEqual([]);
  expect(git(repo, 'status', '--short')).toBe('M states/motd.sls');
});

test('it works from the folder of states, with --show-pillar, --markdown and --exit-code', async () => {
  const repo = branch({ 'pillar/app/init.sls': 'app:\n  password: second-secret\n' });
  const { code, out } = await saltern(
    join(repo, 'states'),
    'diff main HEAD --show-pillar --markdown --exit-code',
  );
  expect(out).toContain('**1 minion changed: `web1`**\n\n```diff\n');
  expect(out).toContain('-password first-secret\n+password second-secret\n');
  expect(code).toBe(3);
});

test('with no revision it compares HEAD with the files, and a new failure is exit code 1', async () => {
  const repo = repository({ main: TREE });
  expect(await saltern(repo, 'diff --exit-code')).toMatchObject({ code: 0, out: '2 minions: 2 unchanged\n' });
  write(repo, { 'states/app/map.jinja': '{% set app = nothing.x %}' });
  const result = await saltern(repo, 'diff --json');
  expect(result.json().data).toMatchObject([
    { minions: ['web1'], outcome: 'newly_fails', error: { file: 'app/map.jinja' } },
  ]);
  expect(result.code).toBe(1);
});

test("a submodule is compared at each side's commit", async () => {
  const formula = repository({ main: { 'init.sls': 'old: test.nop' } });
  const repo = repository({ main: { 'top.sls': "base: {'*': [lib]}" } });
  git(repo, '-c', 'protocol.file.allow=always', 'submodule', 'add', formula, 'lib');
  commit(repo, {});
  commit(join(repo, 'lib'), { 'init.sls': 'new: test.nop' });
  commit(repo, {});
  const [{ changes }] = (await saltern(repo, 'diff HEAD~ HEAD --json')).json().data;
  expect(changes.map(({ id, kind }) => `${kind} ${id}`)).toEqual(['added new', 'removed old']);
});

test('two pillars need no git, and two branches of --git no checkout', async () => {
  const files = { 'a.sls': "x:\n  test.nop:\n    - v: {{ pillar.get('v', 0) }}\n" };
  const cwd = tempFolder({ ...files, 'old.yaml': 'v: 1', 'new.json': '{"v": 2}' });
  const values = async (args) =>
    (await saltern(cwd, `diff ${args} --show-pillar --json`)).json().data[0].changes[0].arguments;
  expect(await values('--from-pillar old.yaml --to-pillar new.json')).toEqual([
    { name: 'v', from: 1, to: 2 },
  ]);
  const repo = repository({ main: files, next: { 'a.sls': 'x:\n  test.nop:\n    - v: 5\n' } });
  expect(await values(`main next --git ${repo}`)).toEqual([{ name: 'v', from: 0, to: 5 }]);
  expect((await saltern(cwd, `diff main nxt --git ${repo}`)).code).toBe(2);
});

test('an unknown revision, or a folder outside git, is misuse', async () => {
  const unknown = await saltern(repository({ main: TREE }), 'diff mian HEAD');
  expect(unknown).toMatchObject({ code: 2, err: expect.stringContaining('"mian"') });
  const outside = await saltern(tempFolder(TREE), 'diff main HEAD');
  expect(outside).toMatchObject({ code: 2, err: expect.stringContaining('not in a git checkout') });
});
