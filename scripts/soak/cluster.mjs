// A git daemon, replicas of saltern and nginx in front of them, all on loopback.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createWriteStream, mkdirSync, openSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

const SALTERN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
const START_DEADLINE = 60_000;

export const run = promisify(execFile);

async function freePort() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

export async function waitFor(what, isSo, deadline = START_DEADLINE) {
  for (const end = Date.now() + deadline; Date.now() < end; await delay(50)) {
    if (await isSo().catch(() => false)) return;
  }
  throw new Error(`gave up waiting for ${what}`);
}

async function accepts(port) {
  const socket = connect(port, '127.0.0.1');
  await once(socket, 'connect');
  socket.destroy();
  return true;
}

async function nodeProcesses() {
  const { stdout } = await run('ps', ['-A', '-ww', '-o', 'pid=,ppid=,args='], { maxBuffer: Infinity });
  return stdout
    .split('\n')
    .map((line) => line.trim().split(/\s+/))
    .filter(([, , program]) => program === process.execPath)
    .map(([pid, parent]) => ({ pid: Number(pid), parent: Number(parent) }));
}

export class Cluster {
  #children = new Set();

  constructor(folder) {
    this.folder = folder;
  }

  /** Serves the repositories in the cluster's folder, and gives the URL that they are under. */
  async startGit() {
    const port = await freePort();
    const options = ['--listen=127.0.0.1', `--port=${port}`, '--export-all', `--base-path=${this.folder}`];
    this.#spawn('git', 'git', ['daemon', ...options]);
    await waitFor('git daemon', () => accepts(port));
    return `git://127.0.0.1:${port}`;
  }

  /** Each replica has a cache folder of its own, as it would on a host of its own. */
  async addReplica(name, master) {
    const port = await freePort();
    const config = join(this.folder, `${name}.yaml`);
    const cache = join(this.folder, `${name}-cache`);
    const saltern = { host: '127.0.0.1', port, workers: 2, cache_dir: cache };
    writeFileSync(config, JSON.stringify({ ...master, saltern }));
    const log = createWriteStream(join(this.folder, `${name}.log`), { flags: 'a' });
    const replica = { name, port, config, cache, log, url: `http://127.0.0.1:${port}` };
    await this.start(replica);
    return replica;
  }

  async start(replica) {
    const args = [SALTERN, 'serve', '--config', replica.config];
    // Through a pipe, so that the log can be stalled.
    replica.child = this.#spawn(replica.name, process.execPath, args, 'pipe');
    replica.child.stdout.pipe(replica.log, { end: false });
    await waitFor(replica.name, async () => (await fetch(`${replica.url}/readyz`)).ok);
  }

  async renderProcesses(replica) {
    return (await nodeProcesses()).filter(({ parent }) => parent === replica.child.pid).map(({ pid }) => pid);
  }

  async anyRuns(pids) {
    return (await nodeProcesses()).some(({ pid }) => pids.includes(pid));
  }

  async startNginx(replicas) {
    const port = await freePort();
    const prefix = join(this.folder, 'nginx');
    mkdirSync(prefix);
    const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'];
    writeFileSync(
      join(prefix, 'nginx.conf'),
      `daemon off;
      pid nginx.pid;
      events {}
      http {
        access_log off;
        ${temporary.map((name) => `${name}_temp_path ${name};`).join(' ')}
        upstream saltern {
          ${replicas.map((replica) => `server 127.0.0.1:${replica.port} max_fails=0;`).join(' ')}
          keepalive 32;
        }
        server {
          listen 127.0.0.1:${port};
          location / {
            proxy_pass http://saltern;
            proxy_http_version 1.1;
            proxy_set_header Connection "";
            proxy_set_header Host $host;
            proxy_buffering off;
            proxy_next_upstream error timeout http_503 non_idempotent;
            add_header X-Upstream $upstream_addr always;
          }
        }
      }`,
    );
    this.#spawn('nginx', 'nginx', ['-p', prefix, '-c', 'nginx.conf', '-e', 'stderr']);
    await waitFor('nginx', () => accepts(port));
    return `http://127.0.0.1:${port}`;
  }

  async stop() {
    await Promise.all(
      [...this.#children].map((child) => {
        child.kill();
        return once(child, 'exit');
      }),
    );
  }

  #spawn(name, program, args, stdout) {
    const log = openSync(join(this.folder, `${name}.log`), 'a');
    const child = spawn(program, args, { stdio: ['ignore', stdout ?? log, log] });
    child.on('error', (error) => console.error(`${program} cannot be run: ${error.code}`));
    if (child.pid) this.#children.add(child.on('exit', () => this.#children.delete(child)));
    return child;
  }
}
