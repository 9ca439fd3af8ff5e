/** A real `saltern serve` on loopback, from the built package. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

export const PACKAGE = fileURLToPath(new URL('../..', import.meta.url));
export const TOKEN = 'a-token-for-the-tests';
export const TOKENS = [{ token: TOKEN, scopes: ['render', 'pillar', 'admin'] }];

export function writeFiles(folder, files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
}

export interface Served {
  url: string;
  stop(): Promise<void>;
}

/** With no roots in `master`, it serves the bundled examples. */
export async function serve(settings = {}, master = {}): Promise<Served> {
  const folder = mkdtempSync(join(tmpdir(), 'saltern-service-'));
  const saltern = { port: 0, workers: 1, cache_dir: join(folder, 'cache'), ...settings };
  writeFiles(folder, { config: JSON.stringify({ ...master, saltern }) });
  const command = [join(PACKAGE, 'dist/cli/main.js'), 'serve', '--config', join(folder, 'config')];
  const child = spawn(process.execPath, command, { stdio: ['ignore', 'pipe', 'inherit'] });
  const exited = once(child, 'exit');
  const url = await new Promise<string>((resolve, reject) => {
    createInterface(child.stdout).on('line', (line) => {
      const address = /listening at ([^,]+)/.exec(line);
      if (address) resolve(address[1]);
    });
    exited.then(() => reject(new Error('the server did not start')));
  });
  return {
    url,
    async stop() {
      child.kill();
      await exited;
      rmSync(folder, { recursive: true });
    },
  };
}
