import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, vi } from 'vitest';

export const MAIN = new URL('../../dist/cli/main.js', import.meta.url).pathname;
export const ENDLESS_REGEX = `{{ '${'a'.repeat(60)}!' | regex_search('^(a+)+$') }}`;

const cleanups = [];
afterAll(async () => {
  for (const cleanup of cleanups.reverse()) await cleanup();
});

export function until(check) {
  return vi.waitFor(check, { timeout: 45_000, interval: 50 });
}

export function folderOf(files) {
  const folder = mkdtempSync(join(tmpdir(), 'saltern-test-'));
  cleanups.push(() => rmSync(folder, { recursive: true, force: true }));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return folder;
}

/** The live processes, as [pid, parent]. */
export function processes() {
  return execFileSync('ps', ['-A', '-o', 'pid=,ppid=,stat='], { encoding: 'utf8' })
    .trim()
    .split('\n')
    .map((line) => line.trim().split(/\s+/))
    .filter(([, , state]) => !state.startsWith('Z'))
    .map(([pid, parent]) => [Number(pid), Number(parent)]);
}

/** Starts the built `saltern serve` in a process group of its own. It is stopped when the test file ends. */
export async function serve(env = {}) {
  const child = spawn(process.execPath, [MAIN, 'serve', '--port', '0'], {
    env: { PATH: process.env.PATH, SALTERN_WORKERS: '2', SALTERN_CACHE_DIR: folderOf({}), ...env },
    detached: true,
  });
  const exited = once(child, 'exit');
  cleanups.push(() => child.kill() && exited);
  let log = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (data) => (log += data));
  const url = await until(() => {
    const found = /listening at (\S+),/.exec(log);
    if (!found) throw new Error(`not listening: ${log}`);
    return found[1];
  });
  const ask = async (path, init) => {
    const response = await fetch(url + path, init);
    const text = await response.text();
    const { status, headers } = response;
    return {
      status,
      headers,
      text,
      json: /json;/.test(headers.get('content-type')) ? JSON.parse(text) : undefined,
    };
  };
  return {
    url,
    child,
    exited,
    log: () => log,
    get: (path, headers) => ask(path, { headers }),
    post: (path, body, headers) =>
      ask(path, {
        method: 'POST',
        headers: { 'content-type': 'application/json', ...headers },
        body: typeof body === 'string' || body instanceof Uint8Array ? body : JSON.stringify(body),
      }),
    workers: () => processes().flatMap(([pid, parent]) => (parent === child.pid ? [pid] : [])),
    metric: async (name) => {
      const lines = (await ask('/metrics')).text.split('\n');
      return Number(lines.find((line) => line.startsWith(`saltern_${name} `))?.split(' ')[1]);
    },
  };
}
