import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { git, tempFolder } from '../roots/fixtures.js';

const npm = async (cwd, ...args) =>
  (await promisify(execFile)('npm', [...args, '--prefer-offline', '--no-audit', '--no-fund'], { cwd }))
    .stdout;

/** What is committed, in a folder of its own, so that the checkout's dist/ is left alone. */
function clone() {
  const folder = tempFolder();
  git(folder, 'clone', '--quiet', process.cwd(), '.');
  return folder;
}

const SOURCES = {
  'a tarball': async (folder) => {
    await npm(folder, 'ci', '--ignore-scripts');
    return join(folder, (await npm(folder, 'pack', '--silent')).trim().split('\n').at(-1));
  },
  'a git URL': async (folder) => `git+${pathToFileURL(folder)}`,
};

async function serve(project) {
  const server = spawn(join(project, 'node_modules/.bin/saltern'), ['serve', '--port', '0'], {
    cwd: project,
    env: { ...process.env, SALTERN_CACHE_DIR: join(project, 'cache') },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exit = once(server, 'exit');
  onTestFinished(async () => void (server.kill() && (await exit)));
  for await (const line of createInterface(server.stdout)) {
    const url = /listening at (http:[^,]+)/.exec(line)?.[1];
    if (url) return url;
  }
  throw new Error('the server ended before it listened');
}

test.for(Object.keys(SOURCES))(
  'installed from %s, saltern serve renders',
  { timeout: 600_000 },
  async (source) => {
    const project = tempFolder({ 'package.json': '{"private": true}' });
    await npm(project, 'install', '--engine-strict', await SOURCES[source](clone()));
    expect(existsSync(join(project, 'node_modules/typescript'))).toBe(false);
    const url = await serve(project);
    const post = async (route, body) => {
      const headers = { 'content-type': 'application/json' };
      return (await fetch(url + route, { method: 'POST', headers, body: JSON.stringify(body) })).json();
    };
    // The under-indented line loads only if our changes to the YAML parser have survived the installation.
    expect(await post('/render', { source: 'a:\n  b: [{{ 6 * 7 }},\n2]' })).toMatchObject({
      data: { a: { b: [42, 2] } },
    });
    const states = await post('/states', { sls: ['chrony'], platform: 'debian-12' });
    expect(JSON.stringify(states.data ?? states)).toContain('"__sls__":"chrony.install"');
    expect((await fetch(`${url}/workbench/main.js`)).status).toBe(200);
    expect((await fetch(`${url}/docs/static/swagger-ui-bundle.js`)).status).toBe(200);
  },
);
