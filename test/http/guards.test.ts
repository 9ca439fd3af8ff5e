import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { saltern } from '../cli/running.js';
import { commit, git, repository, tempFolder } from '../roots/fixtures.js';
import { serve } from '../service/serving.js';

const TOKENS =
  '[{token: render-0123456789, scopes: [render]}, {token: pillar-0123456789, scopes: [render, pillar]}]';
const as = (name) => ({ authorization: `Bearer ${name}-0123456789` });
const DATA = 'word: sesame\n';

/** The ways in which a request can get at a file. */
const waysTo = (path) => [
  ['/render', { path }],
  ['/render', { source: `{% include '${path}' %}`, renderer: 'jinja' }],
  ['/render', { source: `{% import_text '${path}' as text %}{{ text }}`, renderer: 'jinja' }],
  ['/render', { source: `{{ salt['cp.get_file_str']('salt://${path}') }}`, renderer: 'jinja' }],
];

async function statuses(server, path, scope, more = {}) {
  const seen = new Set();
  for (const [route, body] of waysTo(path)) {
    const { status, text } = await server.post(route, { ...body, pillar: {}, ...more }, as(scope));
    expect(text.includes('sesame'), `${path} ${text}`).toBe(status === 200);
    seen.add(status);
  }
  return [...seen];
}

test("in a state root, the server's own files are never served, and the pillar's need its scope", async () => {
  const folder = tempFolder({
    'saltern.yaml': `# sesame
file_roots: {base: [., pillar/public]}
pillar_roots: {base: [pillar], __env__: [envs/__env__]}
ext_pillar: [stack: stack/stack.cfg, file_tree: {root_dir: ../tree}]
saltern: {role: master, tokens_file: tokens.yaml, answers: answers.yaml, minions: minions.yaml}`,
    'master.d/more.conf': '# sesame\nstate_top: top.sls',
    '..data/tokens.yaml': `# sesame\n${TOKENS}`,
    'tokens.yaml': { link: '..data/tokens.yaml' },
    'gpgkeys/private-keys-v1.d/a.key': DATA,
    'answers.yaml': '[{fun: a.b, result: sesame}]',
    'minions.yaml': '[{id: sesame}]',
    'pillar/db.sls': DATA,
    'pillar/public/open.sls': DATA,
    'envs/dev/db.sls': DATA,
    'stack/stack.cfg': '{# no config #}',
    'stack/db.yml': DATA,
    'tree/hosts/db1/word': DATA,
    'link.sls': { link: 'pillar/db.sls' },
    linked: { link: 'pillar' },
    'link.yaml': { link: 'saltern.yaml' },
    'pillar.sls': DATA,
  });
  const server = await serve({ SALTERN_WORKERS: '1', SALTERN_CONFIG: join(folder, 'saltern.yaml') });
  const guarded = [
    'minions.yaml',
    'pillar/db.sls',
    'envs/dev/db.sls',
    'stack/db.yml',
    'tree/hosts/db1/word',
    'answers.yaml',
  ];
  for (const path of [...guarded, 'link.sls', 'linked/db.sls']) {
    // The first fills every cache, which the second must not reach.
    expect([path, await statuses(server, path, 'pillar'), await statuses(server, path, 'render')]).toEqual([
      path,
      [200],
      [403],
    ]);
  }
  for (const path of [
    'saltern.yaml',
    'link.yaml',
    'master.d/more.conf',
    'tokens.yaml',
    'gpgkeys/private-keys-v1.d/a.key',
  ])
    expect([path, await statuses(server, path, 'pillar')]).toEqual([path, [403]]);
  for (const path of ['pillar.sls', 'open.sls'])
    expect(await statuses(server, path, 'render')).toEqual([200]);

  const sls = ['pillar.db'];
  for (const [route, body] of [
    ['/render', { sls: sls[0], pillar: {} }],
    ['/states', { sls, pillar: {} }],
    ['/check', { sls, pillar: {} }],
    ['/map', { path: 'answers.yaml', pillar: {} }],
    ['/batch', { route: '/render', request: { sls: sls[0], pillar: {} }, minions: [{}] }],
    ['/diff', { request: { pillar: {} }, from: { sls: [] }, to: { sls }, minions: [{}] }],
  ]) {
    const { text } = await server.post(route, body, as('render'));
    expect([route, text.includes('sesame'), text]).toEqual([
      route,
      false,
      expect.stringContaining('needs the scope'),
    ]);
  }
  expect(server.log()).toMatch(/tokens_file lies in a root that is served, and is never served/);
  expect(server.log()).toMatch(/pillar_roots lies in a root that is served, so its files need the scope/);
  expect(server.log()).not.toContain(folder);
  expect((await saltern(folder, 'render pillar.db --pillar pillar.sls -c saltern.yaml')).out).toContain(
    'sesame',
  );
});

test('the TLS key is never served', async () => {
  const cwd = tempFolder();
  const request =
    'req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=test -addext subjectAltName=IP:127.0.0.1';
  execFileSync('openssl', request.split(' '), { cwd, stdio: 'ignore' });
  const { url } = await serve({
    SALTERN_WORKERS: '1',
    SALTERN_ROOT: cwd,
    SALTERN_TLS_CERT: join(cwd, 'cert'),
    SALTERN_TLS_KEY: join(cwd, 'key'),
  });
  const script = `for (const path of ['cert', 'key']) console.log((await fetch('${url}/render', {
    method: 'POST', headers: {'content-type': 'application/json'}, body: JSON.stringify({path})})).status)`;
  const env = { NODE_EXTRA_CA_CERTS: join(cwd, 'cert') };
  expect(
    execFileSync(process.execPath, ['--input-type=module', '-e', script], { env, encoding: 'utf8' }),
  ).toBe('200\n403\n');
});

test('a repository that holds both states and pillar is guarded in every commit', async () => {
  const repo = repository({
    master: { 'pillar/db.sls': DATA, 'link.sls': { link: 'pillar/db.sls' }, 'open.sls': DATA },
    secrets: { 'own.sls': DATA },
  });
  const first = git(repo, 'rev-parse', 'HEAD');
  const config = {
    gitfs_remotes: ['.'],
    ext_pillar: [{ git: [{ [`master file://${repo}/.git`]: [{ root: 'pillar' }] }, 'secrets .'] }],
  };
  commit(repo, { 'saltern.yaml': `# sesame\n${JSON.stringify(config)}`, 'pillar/db.sls': `${DATA}more: 1` });
  const server = await serve({
    SALTERN_WORKERS: '1',
    SALTERN_CONFIG: join(repo, 'saltern.yaml'),
    SALTERN_TOKENS: TOKENS,
  });
  for (const [path, saltenv] of [
    ['pillar/db.sls', 'base'],
    ['link.sls', 'base'],
    ['pillar/db.sls', first],
    ['own.sls', 'secrets'],
  ]) {
    const seen = [
      await statuses(server, path, 'pillar', { saltenv }),
      await statuses(server, path, 'render', { saltenv }),
    ];
    expect([path, ...seen]).toEqual([path, [200], [403]]);
  }
  expect(await statuses(server, 'saltern.yaml', 'pillar')).toEqual([403]);
  expect(await statuses(server, 'open.sls', 'render')).toEqual([200]);
});
