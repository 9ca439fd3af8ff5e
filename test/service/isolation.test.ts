import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ENDLESS_REGEX, processes, serve, until } from './serving.js';

const PLAIN = { source: 'a: 1', cache: false };
const busy = (server, count) => until(async () => expect(await server.metric('workers_busy')).toBe(count));
const gone = (pids) => until(() => expect(processes().filter(([pid]) => pids.includes(pid))).toEqual([]));

test('a stuck render is killed while others go on, and killed processes are replaced', async () => {
  const server = await serve({
    SALTERN_LIMITS_TIME: '3000',
    SALTERN_LIMITS_STEPS: '100000',
    SECRET: 'hunter2',
  });
  const stuck = server.post('/render', { source: ENDLESS_REGEX });
  await busy(server, 1);
  expect((await Promise.race([stuck, server.post('/render', PLAIN)])).status).toBe(200);
  expect((await stuck).json).toMatchObject({
    status: 422,
    code: 'limit',
    detail: expect.stringContaining('"time"'),
  });
  expect(await server.metric('worker_restarts_total{cause="time"}')).toBe(1);

  for (const source of [
    '{% for a in range(9999) %}{% for b in range(9999) %}{% endfor %}{% endfor %}',
    "{{ 'a' * 10**9 }}",
  ]) {
    expect((await server.post('/render', { source })).json.code).toBe('limit');
  }

  await until(() => expect(server.workers()).toHaveLength(2));
  const killed = server.workers();
  if (process.platform === 'linux')
    expect(readFileSync(`/proc/${killed[0]}/environ`, 'utf8')).not.toContain('hunter2');
  for (const pid of killed) process.kill(pid, 'SIGKILL');
  await until(() => expect(server.workers().filter((pid) => !killed.includes(pid))).toHaveLength(2));
  expect((await server.post('/render', PLAIN)).json.data).toEqual({ a: 1 });
});

test('a request and a reply of megabytes pass whole, even to a process that is killed under them', async () => {
  const server = await serve({ SALTERN_WORKERS: '1' });
  const [worker] = server.workers();
  process.kill(worker, 'SIGSTOP');
  const pillar = { text: 'é'.repeat(700_000) };
  const running = server.post('/render', { source: '{{ pillar.text }}', renderer: 'jinja', pillar });
  await busy(server, 1);
  process.kill(worker, 'SIGKILL');
  expect((await running).json.text === pillar.text).toBe(true);
  expect(await server.metric('worker_restarts_total{cause="other"}')).toBe(1);
});

test('a render that takes too much memory fails alone', async () => {
  const server = await serve({
    SALTERN_WORKERS: '1',
    SALTERN_LIMITS_MEMORY: '200MB',
    SALTERN_LIMITS_TIME: '50000',
    SALTERN_LIMITS_STEPS: '9000000000',
  });
  const source =
    '{% set l = [] %}{% for i in range(9999) %}{% do l.append((("a" * 9000000) ~ i).upper()) %}{% endfor %}';
  const { json } = await server.post('/render', { source });
  expect(json).toMatchObject({ code: 'limit', detail: expect.stringContaining('"memory"') });
  expect((await server.post('/render', PLAIN)).status).toBe(200);
});

test('a full queue is a 503, and waiting does not count against the deadline', async () => {
  const server = await serve({ SALTERN_WORKERS: '1', SALTERN_QUEUE: '1', SALTERN_LIMITS_TIME: '4000' });
  const stuck = server.post('/render', { source: ENDLESS_REGEX });
  await busy(server, 1);
  const queued = server.post('/render', PLAIN);
  await until(async () => expect(await server.metric('queue_length')).toBe(1));
  const refused = await server.post('/render', { source: 'b: 2' });
  expect([refused.status, refused.json.code, refused.headers.get('retry-after')]).toEqual([
    503,
    'overloaded',
    '1',
  ]);
  expect([(await stuck).status, (await queued).status]).toEqual([422, 200]);
});

test('SIGTERM to the whole group lets a request finish, and leaves no process', async () => {
  const server = await serve({ SALTERN_LIMITS_TIME: '3000' });
  const workers = server.workers();
  const running = server.post('/render', { source: ENDLESS_REGEX });
  await busy(server, 1);
  process.kill(-server.child.pid, 'SIGTERM');
  expect((await running).json.code).toBe('limit');
  expect(await server.exited).toEqual([0, null]);
  expect(server.log()).not.toContain('"cause":"other"');
  await gone(workers);
});

test('SIGKILL of the server leaves no process, not even a stuck one', async () => {
  const server = await serve({ SALTERN_LIMITS_TIME: '55000' });
  const workers = server.workers();
  expect(workers).toHaveLength(2);
  const running = server.post('/render', { source: ENDLESS_REGEX }).catch(() => 'cut');
  await busy(server, 1);
  server.child.kill('SIGKILL');
  expect(await running).toBe('cut');
  await gone(workers);
});
