import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, openSync } from 'node:fs';
import { Agent, get } from 'node:http';
import { connect, createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { ENDLESS_REGEX, folderOf, MAIN, serve, until } from '../service/serving.js';

const MB = 1024 * 1024;
const metricIs = (server, name, value) => until(async () => expect(await server.metric(name)).toBe(value));
const linesOf = (server) =>
  server
    .log()
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line));

async function open(url) {
  const socket = connect(Number(new URL(url).port), '127.0.0.1');
  onTestFinished(() => void socket.destroy());
  socket.received = '';
  socket.on('error', () => {}).on('data', (data) => (socket.received += data));
  await once(socket, 'connect');
  return socket;
}

const head = (path, framing) =>
  `POST ${path} HTTP/1.1\r\nhost: localhost\r\ncontent-type: application/json\r\n${framing}\r\n\r\n`;

function request(fields, path = '/render') {
  const body = JSON.stringify(fields);
  return head(path, `content-length: ${body.length}`) + body;
}

/** Enough log lines to fill a pipe and the server's buffer. */
async function flood(url) {
  const agent = new Agent({ keepAlive: true });
  const headers = { 'x-request-id': 'x'.repeat(100) };
  const caller = async () => {
    for (let n = 0; n < 1000; n++) {
      const [response] = await once(get(`${url}/healthz`, { agent, headers }), 'response');
      expect(response.statusCode).toBe(200);
      await once(response.resume(), 'end');
    }
  };
  await Promise.all(Array.from({ length: 8 }, caller));
  agent.destroy();
}

async function listening(onSocket) {
  const server = createServer(onSocket);
  onTestFinished(() => void server.close());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server;
}

function start(args, stdout = 'ignore') {
  const env = { PATH: process.env.PATH, SALTERN_WORKERS: '1', SALTERN_CACHE_DIR: folderOf({}) };
  const child = spawn(process.execPath, [MAIN, ...args], { env, stdio: ['ignore', stdout, 'ignore'] });
  onTestFinished(() => void child.kill('SIGKILL'));
  return child;
}

test('a log that nobody reads loses lines, counts them, and does not hold up SIGTERM', async () => {
  const server = await serve({ SALTERN_WORKERS: '1', SALTERN_LOG_LEVEL: 'debug' });
  expect(server.log()).toContain('there are no tokens');
  server.child.stdout.pause();
  await flood(server.url);
  expect(await server.metric('log_lines_dropped_total')).toBeGreaterThan(0);

  server.child.stdout.resume();
  await until(() => {
    const lines = linesOf(server);
    const dropped = lines.reduce((sum, line) => sum + (line.lines ?? 0), 0);
    // The request for the metric is among the dropped.
    expect(lines.filter(({ route }) => route === '/healthz').length + dropped).toBe(8001);
  });

  server.child.stdout.pause();
  await flood(server.url);
  server.child.kill();
  expect(await server.exited).toEqual([0, null]);
});

test.skipIf(!existsSync('/dev/full'))('a log on a full disk does not stop the server', async () => {
  const probe = await listening();
  const { port } = probe.address();
  await once(probe.close(), 'close');
  const child = start(['serve', '--port', `${port}`, '--log-level', 'debug'], openSync('/dev/full', 'w'));
  const url = `http://127.0.0.1:${port}`;
  await until(() => fetch(`${url}/readyz`));
  await flood(url);
  expect(await (await fetch(`${url}/metrics`)).text()).toMatch(/^saltern_log_lines_dropped_total [1-9]/m);
  child.kill();
  expect(await once(child, 'exit')).toEqual([0, null]);
});

test('stalled uploads hold a bounded number of bytes, and give them back', async () => {
  const server = await serve({ SALTERN_WORKERS: '1', SALTERN_LIMITS_IN_FLIGHT: '5MB' });
  const [first, second, announced, chunked] = await Promise.all([1, 2, 3, 4].map(() => open(server.url)));
  for (const socket of [first, second])
    socket.write(head('/batch', `content-length: ${2 * MB + 1}`) + ' '.repeat(2 * MB));
  await metricIs(server, 'body_bytes', 4 * MB);

  announced.write(head('/diff', `content-length: ${2 * MB}`));
  chunked.write(`${head('/render', 'transfer-encoding: chunked')}200000\r\n${' '.repeat(2 * MB)}`);
  for (const socket of [announced, chunked])
    await until(() => expect(socket.received).toMatch(/^HTTP\/1.1 503.*retry-after: 1.*"overloaded"/s));
  await metricIs(server, 'body_bytes', 4 * MB);
  const large = { source: 'a: 1', pillar: { text: 'x'.repeat(6 * MB) } };
  expect((await server.post('/render', large)).status).toBe(503);
  expect((await server.post('/render', { source: 'a: 1' })).status).toBe(200);

  for (const socket of [first, second]) socket.destroy();
  await metricIs(server, 'body_bytes', 0);
  expect((await server.post('/render', large)).status).toBe(200);
  await metricIs(server, 'body_bytes', 0);
});

test('requests whose callers left leave the queue and their process, and are logged', async () => {
  const server = await serve({ SALTERN_WORKERS: '1', SALTERN_LIMITS_TIME: '300000' });
  const [running, waiting, leader] = await Promise.all([1, 2, 3].map(() => open(server.url)));
  running.write(request({ route: '/render', request: { source: ENDLESS_REGEX }, minions: [{}] }, '/batch'));
  await until(async () => {
    expect(await server.metric('workers_busy')).toBe(1);
    await new Promise((resolve) => setTimeout(resolve, 300));
    expect([await server.metric('workers_busy'), await server.metric('queue_length')]).toEqual([1, 0]);
  });
  // The second is pipelined.
  waiting.write([1, 2].map((seed) => request({ source: ENDLESS_REGEX, seed })).join(''));
  leader.write(request({ source: 'a: 1' }));
  await metricIs(server, 'queue_length', 3);
  const follower = server.post('/render', { source: 'a: 1' });
  await until(() => server.get('/healthz'));

  for (const socket of [waiting, leader]) socket.destroy();
  await metricIs(server, 'queue_length', 1);
  running.destroy();
  expect((await follower).json.data).toEqual({ a: 1 });
  expect(await server.metric('worker_restarts_total{cause="abandoned"}')).toBe(1);
  await until(() => {
    const left = linesOf(server).filter(({ status, code }) => status === 499 && code === 'abandoned');
    expect(left.map(({ route }) => route)).toEqual(['/render', '/render', '/render', '/batch']);
  });
});

test('connections with no request do not hold up SIGTERM', async () => {
  const server = await serve({ SALTERN_WORKERS: '1', SALTERN_DRAIN_TIME: '300000' });
  const [, halfway, used] = await Promise.all([1, 2, 3].map(() => open(server.url)));
  halfway.write('GET /healthz HT');
  used.write(request({ source: 'a: 1' }));
  await until(() => expect(used.received).toContain('200 OK'));
  server.child.kill();
  expect(await server.exited).toEqual([0, null]);
});

test.for([
  ['serve --port 0', [0, null]],
  ['states', [null, 'SIGTERM']],
])('SIGTERM ends git when the first fetch of "%s" hangs', async ([command, exit]) => {
  const remote = await listening((socket) => socket.on('error', () => {}).resume());
  const child = start([...command.split(' '), '--git', `git://127.0.0.1:${remote.address().port}/states`]);
  const [socket] = await once(remote, 'connection');
  const gitEnded = new Promise((resolve) => socket.on('close', resolve));
  child.kill();
  expect(await once(child, 'exit')).toEqual(exit);
  await gitEnded;
});
