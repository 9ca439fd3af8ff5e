import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { commit, repository, tempFolder, write } from '../roots/fixtures.js';
import { gitHttpServer } from '../roots/git-servers.js';
import { serve } from '../service/serving.js';

const SSHD = '/usr/sbin/sshd';
const timeout = 120_000;

const serveRemote = (url, env) => serve({ SALTERN_WORKERS: '1', SALTERN_GIT: url, ...env });

async function expectServed(url, repo, env) {
  const server = await serveRemote(url, env);
  for (const text of ['first', 'second']) {
    commit(repo, { 'a.sls': `a: ${text}` });
    await server.post('/roots/refresh', '');
    expect((await server.post('/render', { sls: 'a' })).json).toMatchObject({ data: { a: text } });
  }
}

/** Gives the remote's error. */
async function expectRefused(url, env) {
  const server = await serveRemote(url, env);
  expect((await server.get('/readyz')).status).toBe(503);
  const { error } = (await server.get('/roots')).json.data[0];
  server.child.kill();
  await server.exited;
  return error;
}

test('git over https checks the certificate, and gets the password as it was given', {
  timeout,
}, async () => {
  const cwd = tempFolder();
  const request = 'req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=127.0.0.1';
  execFileSync('openssl', `${request} -addext subjectAltName=IP:127.0.0.1`.split(' '), {
    cwd,
    stdio: 'ignore',
  });
  const tls = { key: readFileSync(join(cwd, 'key')), cert: readFileSync(join(cwd, 'cert')) };
  const repo = repository({ master: {} }, join(cwd, 'states'));
  const password = '0123 #!x\\n';
  const url = `https://${await gitHttpServer(cwd, `ci:${password}`, tls)}/states`;
  const login = { SALTERN_GITFS_USER: 'ci', SALTERN_GITFS_PASSWORD: password };
  const trust = { GIT_SSL_CAINFO: join(cwd, 'cert') };

  await expectServed(url, repo, { ...login, ...trust });
  await expectServed(url, repo, { ...login, SALTERN_GITFS_SSL_VERIFY: 'false' });
  expect(await expectRefused(url, login)).toContain('certificate');
  expect(await expectRefused(url, { ...login, ...trust, SALTERN_GITFS_PASSWORD: 'wrong' })).toContain(
    'Authentication failed',
  );
});

test.skipIf(!existsSync(SSHD))('git over ssh uses privkey, and needs a known host', { timeout }, async () => {
  const cwd = tempFolder();
  const file = (name) => join(cwd, name);
  for (const name of ['host', 'user', 'stranger'])
    execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', file(name)]);
  // As root, sshd wants the folder that its service would make.
  if (process.getuid() === 0) mkdirSync('/run/sshd', { recursive: true });
  const options = [
    `AuthorizedKeysFile=${file('user.pub')}`,
    'StrictModes=no',
    'PasswordAuthentication=no',
    'UsePAM=yes',
  ];
  const sshd = createServer({ pauseOnConnect: true }, (socket) => {
    const args = [
      '-i',
      '-f',
      '/dev/null',
      '-h',
      file('host'),
      ...options.flatMap((option) => ['-o', option]),
    ];
    spawn(SSHD, args, { stdio: [socket, socket, 'ignore'] }).on('exit', () => socket.destroy());
  });
  onTestFinished(() => void sshd.close());
  await once(sshd.listen(0, '127.0.0.1'), 'listening');
  const { port } = sshd.address();
  write(cwd, { known: `[127.0.0.1]:${port} ${readFileSync(file('host.pub'))}`, unknown: '' });
  const repo = repository({ master: {} }, file('states'));
  const url = `ssh://${userInfo().username}@127.0.0.1:${port}${repo}`;
  const login = (key, hosts) => ({
    SALTERN_GITFS_PRIVKEY: file(key),
    GIT_SSH_COMMAND: `ssh -F /dev/null -o UserKnownHostsFile=${file(hosts)}`,
  });

  await expectServed(url, repo, login('user', 'known'));
  expect(await expectRefused(url, login('stranger', 'known'))).toContain('Permission denied');
  expect(await expectRefused(url, login('user', 'unknown'))).toContain('Host key verification failed');
});
