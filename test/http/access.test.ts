import { execFileSync, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderOf, MAIN, serve, until } from '../service/serving.js';

async function statusOf(client, url, options) {
  const [response] = await once(client.get(url, { agent: false, ...options }), 'response');
  return response.resume().statusCode;
}

test('tokens open what their scopes say', async () => {
  const folder = folderOf({ tokens: '- {name: ci, token: render-0123456789, scopes: [render]}' });
  const server = await serve({
    SALTERN_WORKERS: '1',
    SALTERN_TOKENS_FILE: join(folder, 'tokens'),
    SALTERN_TOKENS:
      '[{token: pillar-0123456789, scopes: [render, pillar]}, {token: admin-0123456789, scopes: [admin]}]',
  });
  const as = (name) => ({ authorization: `Bearer ${name}-0123456789` });
  const body = { source: 'a: {{ pillar | length }}' };

  const refused = await server.post('/render', body);
  expect([refused.status, refused.headers.get('www-authenticate')]).toEqual([401, 'Bearer']);
  expect((await server.post('/render', body, as('wrong'))).status).toBe(401);
  expect((await server.post('/render', body, as('admin'))).status).toBe(403);
  // The first of these fills the cache, which the second must not reach.
  expect((await server.post('/render', body, as('pillar'))).json.data.a).toBeGreaterThan(0);
  expect((await server.post('/render', body, as('render'))).json.code).toBe('forbidden');
  expect((await server.post('/render', { ...body, pillar: {} }, as('render'))).status).toBe(200);
  expect((await server.post('/batch', { route: '/pillar', minions: [{}] }, as('render'))).text).toContain(
    '"status":403',
  );
  for (const path of ['/roots', '/metrics']) {
    expect([
      (await server.get(path, as('pillar'))).status,
      (await server.get(path, as('admin'))).status,
    ]).toEqual([403, 200]);
  }
  expect((await server.post('/roots/refresh', '', as('render'))).status).toBe(403);
  for (const path of ['/healthz', '/readyz', '/docs', '/docs/json'])
    expect((await server.get(path)).status).toBe(200);
  await until(() => expect(server.log()).toContain('"caller":"ci"'));
  expect(server.log()).not.toContain('0123456789');
});

test('with no tokens it answers only to loopback names and allowed hosts', async () => {
  const { url } = await serve({ SALTERN_WORKERS: '1', SALTERN_ALLOWED_HOSTS: '[salt.test]' });
  const hosts = {
    'localhost:1': 200,
    '[::1]:1': 200,
    '127.0.0.9': 200,
    'salt.test': 200,
    'other.test': 403,
    '127.0.0.1.other.test': 403,
  };
  for (const [host, status] of Object.entries(hosts)) {
    expect(await statusOf(http, `${url}/sls`, { headers: { host } }), host).toBe(status);
  }
});

test('with no tokens it refuses to listen elsewhere', () => {
  const args = [MAIN, 'serve', '--host', '0.0.0.0', '--port', '0'];
  const { status, stderr } = spawnSync(process.execPath, args, {
    encoding: 'utf8',
    env: {},
    timeout: 30_000,
  });
  expect([status, stderr]).toEqual([2, expect.stringContaining('--allow-unauthenticated')]);
});

test('serves TLS', async () => {
  const cwd = folderOf({});
  const args =
    'req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=test -addext subjectAltName=IP:127.0.0.1';
  execFileSync('openssl', args.split(' '), { cwd, stdio: 'ignore' });
  const { url } = await serve({
    SALTERN_WORKERS: '1',
    SALTERN_TLS_CERT: join(cwd, 'cert'),
    SALTERN_TLS_KEY: join(cwd, 'key'),
  });
  expect(await statusOf(https, `${url}/readyz`, { ca: readFileSync(join(cwd, 'cert')) })).toBe(200);
});
