import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

const pathOf = (relative) => fileURLToPath(new URL(relative, import.meta.url));

/** Runs `use` against a server on loopback, which names its address in its output. */
async function serving(args, env, use) {
  const child = spawn(process.execPath, args, {
    env: { ...process.env, ...env },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const closed = once(child, 'close');
  try {
    let url;
    for await (const line of createInterface(child.stdout)) {
      url = /http:\/\/127\.0\.0\.1:\d+/.exec(line)?.[0];
      if (url) break;
    }
    if (!url) throw new Error('the server did not start');
    child.stdout.resume();
    return await use({ url, megabytes: () => residentMegabytes(child.pid) });
  } finally {
    child.kill();
    await closed;
  }
}

/** With its default settings, its log included, and two render processes. */
export function withSaltern(root, cacheDir, use, env = {}) {
  const args = [pathOf('../../dist/cli/main.js'), 'serve', '--root', root, '--port', '0', '--workers', '2'];
  return serving(args, { SALTERN_CACHE_DIR: cacheDir, ...env }, use);
}

export function withBareFastify(replyFile, use) {
  return serving([pathOf('bare-fastify.mjs'), replyFile], {}, use);
}

/** Of a process and its children together. */
function residentMegabytes(pid) {
  const rows = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,rss='], { encoding: 'utf8' }).trim().split('\n');
  const own = rows
    .map((row) => row.trim().split(/\s+/).map(Number))
    .filter((row) => row.slice(0, 2).includes(pid));
  return own.reduce((sum, [, , kilobytes]) => sum + kilobytes, 0) / 1024;
}
