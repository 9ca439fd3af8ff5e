import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderOf, serve, until } from './serving.js';

const root = folderOf({ 'a.sls': 'v: 1', 'who.sls': 'who: {{ grains.id }}' });
const server = await serve({ SALTERN_ROOT: root, SALTERN_CACHE_SIZE: '64kB' });
const status = async (body, headers) =>
  (await server.post('/render', body, headers)).headers.get('cache-status');

test('a repeated request is a hit, and another context or form is not', async () => {
  expect(await status({ sls: 'who', id: 'a' })).toBe('saltern; fwd=miss; stored');
  expect(await status({ sls: 'who', id: 'a' })).toBe('saltern; hit');
  expect(await status({ sls: 'who', id: 'a' }, { accept: 'text/plain' })).toContain('fwd=miss');
  expect((await server.post('/render', { sls: 'who', id: 'b' })).json.data).toEqual({ who: 'b' });
  expect(await server.metric('cache_requests_total{result="hit"}')).toBe(1);
});

test.each([
  [{ sls: 'who', cache: false }, 'saltern; fwd=bypass'],
  [{ source: 'a: {{ range(999) | random }}' }, 'saltern; fwd=bypass'],
  [{ source: 'a: {{ range(999) | random }}', seed: 1 }, 'saltern; hit'],
  [{ source: 'a: {{ None | strftime }}' }, 'saltern; fwd=bypass'],
  [{ source: 'a: {{ None | strftime }}', now: '2025-01-31T12:00:00Z' }, 'saltern; hit'],
  [{ source: "{{ 'a' * 10**9 }}" }, 'saltern; fwd=miss'],
])('the second %j is %s', async (body, second) => {
  await status(body);
  expect(await status(body)).toBe(second);
});

test('identical requests share one render, unless it drew random numbers', async () => {
  const slow = '{% for a in range(1000) %}{% for b in range(1000) %}{% endfor %}{% endfor %}a: ';
  const many = (source) => Promise.all(Array.from({ length: 6 }, () => server.post('/render', { source })));
  const statuses = (await many(`${slow}1`)).map(({ headers }) => headers.get('cache-status'));
  expect(statuses.filter((text) => !/hit|collapsed/.test(text))).toHaveLength(1);
  const drawn = await many(`${slow}{{ range(99999) | random }}-{{ range(99999) | random }}`);
  expect(new Set(drawn.map(({ json }) => json.data.a)).size).toBe(6);
});

test('an edit replaces a cached result, and `revision` gives the old one', async () => {
  const { revision } = (await server.post('/render', { sls: 'a' })).json;
  writeFileSync(join(root, 'a.sls'), 'v: 22');
  await until(async () => expect((await server.post('/render', { sls: 'a' })).json.data).toEqual({ v: 22 }));
  expect((await server.post('/render', { sls: 'a', revision })).json).toMatchObject({
    data: { v: 1 },
    revision,
  });
  expect((await server.post('/render', { sls: 'a', revision: 'f00' })).status).toBe(404);
});

test('the cache stays within its size', async () => {
  for (let n = 0; n < 40; n++) await status({ source: `a: ${'x'.repeat(2000)}${n}` });
  const bytes = await server.metric('cache_bytes');
  expect(bytes).toBeGreaterThan(32 * 1024);
  expect(bytes).toBeLessThanOrEqual(64 * 1024);
});
