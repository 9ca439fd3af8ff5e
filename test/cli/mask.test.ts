import { expect, test } from 'vitest';
import { repository, write } from '../roots/fixtures.js';
import { saltern, TREE } from './running.js';

function bumped(more) {
  const pillar = (version) =>
    `app:\n  port: ${version}\n  password: "Pässw0rd-${version}"\n  conn: db-${version}-internal\n`;
  const template = 'v {{ port }}\npw {{ password | yaml_dquote }}\nconn {{ conn }}\n';
  const repo = repository({
    main: { ...TREE, 'pillar/app/init.sls': pillar(4001), 'states/app/app.conf.j2': template },
  });
  write(repo, { 'pillar/app/init.sls': pillar(4002), ...more });
  return repo;
}

const added = ({ out }) => out.split('\n').filter((line) => /^\+\w/.test(line));

test('`diff --mask secrets` shows a version bump, and hides the password', async () => {
  const repo = bumped();
  expect(added(await saltern(repo, 'diff'))).toEqual([
    '+v <pillar app:port>',
    '+pw "<from pillar app:password>"',
    '+conn <pillar app:conn>',
  ]);
  expect(added(await saltern(repo, 'diff --mask secrets'))).toEqual([
    '+v 4002',
    '+pw "<from pillar app:password>"',
    '+conn db-4002-internal',
  ]);
});

test('the settings give the level and further secrets, and the option overrides the level', async () => {
  const repo = bumped({ 'saltern.yaml': 'saltern:\n  mask: secrets\n  secrets: [conn]\n' });
  expect(added(await saltern(repo, 'diff --markdown'))).toEqual([
    '+v 4002',
    '+pw "<from pillar app:password>"',
    '+conn <pillar app:conn>',
  ]);
  expect(added(await saltern(repo, 'diff --mask none'))).toContain('+pw "P\\xE4ssw0rd-4002"');
});

test('`check --mask` takes the same levels, and no other', async () => {
  const repo = bumped({ 'states/app/app.conf.j2': "{{ raise(port ~ ' ' ~ password) }}" });
  expect((await saltern(repo, 'check --mask secrets')).out).toContain(
    'error: 4002 <pillar app:password> [runtime]',
  );
  expect(await saltern(repo, 'check --mask some')).toMatchObject({
    code: 2,
    err: expect.stringContaining('all, secrets, none'),
  });
});

test("`graph` hides a secret in a state's ID, unless --mask says otherwise", async () => {
  const repo = bumped({ 'states/db.sls': 'mysql -p{{ pillar.app.password }}: cmd.run\n' });
  expect((await saltern(repo, 'graph db --id web1')).out).toContain('mysql -p<pillar app:password>');
  expect((await saltern(repo, 'graph db --id web1 --mask none')).out).toContain('mysql -pPässw0rd-4002');
});
