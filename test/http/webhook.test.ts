import { createHmac } from 'node:crypto';
import { expect, test } from 'vitest';
import { serve, until } from '../service/serving.js';

const SECRET = '0123 #not a comment';
const LARGEST = 25 * 1024 * 1024;
const TOKENS = '[{token: admin-0123456789, scopes: [admin]}]';

const signed = (body, secret = SECRET) => ({
  'x-hub-signature-256': `sha256=${createHmac('sha256', secret).update(body).digest('hex')}`,
});

test("a git host's signature or token opens /roots/refresh, and nothing else", async () => {
  const server = await serve({
    SALTERN_WORKERS: '1',
    SALTERN_TOKENS: TOKENS,
    SALTERN_WEBHOOK_SECRET: SECRET,
  });
  const push = '{"ref": "refs/heads/café"}';
  const [largest, tooLarge] = [LARGEST, LARGEST + 1].map((size) => Buffer.alloc(size, ' '));
  const cases = [
    [push, signed(push), 200],
    ['', signed(''), 200],
    ['payload=1', { ...signed('payload=1'), 'content-type': 'application/x-www-form-urlencoded' }, 200],
    [push, { 'x-gitlab-token': SECRET }, 200],
    [push, { authorization: 'Bearer admin-0123456789' }, 200],
    [largest, signed(largest), 200],
    [largest, { 'x-gitlab-token': SECRET }, 200],
    [tooLarge, signed(tooLarge), 413],
    [tooLarge, { 'x-gitlab-token': SECRET }, 413],
    [`${push} `, signed(push), 401],
    [push, signed(push, 'another'), 401],
    [push, { 'x-hub-signature-256': '' }, 401],
    [push, { 'x-gitlab-token': 'another' }, 401],
    [push, {}, 401],
  ];
  const statuses = [];
  for (const [body, headers] of cases)
    statuses.push((await server.post('/roots/refresh', body, headers)).status);
  expect(statuses).toEqual(cases.map(([, , status]) => status));
  expect((await server.post('/render', push, signed(push))).status).toBe(401);
  expect((await server.get('/roots', { 'x-gitlab-token': SECRET })).status).toBe(401);
  await until(() => expect(server.log()).toContain('"caller":"webhook"'));
  expect(server.log()).not.toMatch(/0123 #|there are no tokens/);
});

test('with no secret set, no signature will do', async () => {
  const server = await serve({ SALTERN_WORKERS: '1', SALTERN_TOKENS: TOKENS });
  for (const headers of [signed('{}', ''), { 'x-gitlab-token': '' }, { 'x-gitlab-token': 'undefined' }])
    expect((await server.post('/roots/refresh', '{}', headers)).status).toBe(401);
});
