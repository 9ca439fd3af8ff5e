import { spawn } from 'node:child_process';
import { once } from 'node:events';
import * as http from 'node:http';
import * as https from 'node:https';
import * as net from 'node:net';
import { onTestFinished } from 'vitest';

async function listen(server) {
  const sockets = new Set();
  server.on('connection', (socket) => sockets.add(socket));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return server.address().port;
}

/**
 * `git daemon` over the repositories in `folder`. Set `mode` to `down` to drop connections, to `silent` to
 * leave them hanging, or to `stall` to stop partway through a large pack.
 */
export async function gitDaemon(folder) {
  const daemon = { url: '', mode: 'up', stalled: false };
  const server = net.createServer((socket) => {
    socket.on('error', () => {});
    if (daemon.mode === 'down') socket.destroy();
    if (daemon.mode === 'down' || daemon.mode === 'silent') return;
    const options = ['--inetd', '--export-all', '--log-destination=none', `--base-path=${folder}`];
    const child = spawn('git', ['daemon', ...options], { stdio: ['pipe', 'pipe', 'ignore'] });
    socket.pipe(child.stdin).on('error', () => {});
    socket.on('close', () => child.stdout.destroy());
    child.on('close', () => daemon.stalled || socket.end());
    child.stdout.on('data', (chunk) => {
      if (daemon.mode === 'stall' && socket.bytesWritten > 200_000) daemon.stalled = true;
      else socket.write(chunk);
    });
  });
  daemon.url = `git://127.0.0.1:${await listen(server)}`;
  return daemon;
}

/** `git http-backend` over the repositories in `folder`, behind basic authentication and any `tls`. Gives its host and port. */
export async function gitHttpServer(folder, login, tls?) {
  const server = (tls ? https : http).createServer(tls ?? {}, (request, reply) => {
    if (request.headers.authorization !== `Basic ${Buffer.from(login).toString('base64')}`) {
      reply.writeHead(401, { 'WWW-Authenticate': 'Basic realm="git"' }).end();
      return;
    }
    const [path, query = ''] = request.url.split('?');
    const child = spawn('git', ['http-backend'], {
      env: {
        PATH: process.env.PATH,
        GIT_PROJECT_ROOT: folder,
        GIT_HTTP_EXPORT_ALL: '1',
        GIT_PROTOCOL: request.headers['git-protocol'],
        REQUEST_METHOD: request.method,
        PATH_INFO: path,
        QUERY_STRING: query,
        CONTENT_TYPE: request.headers['content-type'],
        HTTP_CONTENT_ENCODING: request.headers['content-encoding'],
      },
    });
    request.pipe(child.stdin);
    child.stdout.toArray().then((chunks) => {
      const output = Buffer.concat(chunks);
      const end = output.indexOf('\r\n\r\n');
      const lines = output.toString('latin1', 0, end).split('\r\n');
      const { Status = '200', ...headers } = Object.fromEntries(lines.map((line) => line.split(': ')));
      reply.writeHead(Number.parseInt(Status, 10), headers).end(output.subarray(end + 4));
    });
  });
  return `127.0.0.1:${await listen(server)}`;
}
