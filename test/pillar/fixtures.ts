import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, onTestFinished } from 'vitest';
import { loadConfig } from '../../src/config/load.js';
import { Roots } from '../../src/roots/roots.js';
import { Host } from '../../src/service/host.js';
import { argumentsFor, outcomeOf, RUN_OPTIONS, remembering } from '../../src/service/keyring/gpg.js';
import { setupOf } from '../../src/service/setup.js';
import { tempFolder } from '../roots/fixtures.js';
import { ask } from '../site.js';

/** These tests render in their own process, so they wait for gpg there. Nothing if there are no keys. */
function localKeyring(config) {
  const args = argumentsFor(config);
  if (!args) return undefined;
  return remembering((ciphertext) => {
    const run = spawnSync('gpg', args(), { ...RUN_OPTIONS, input: Buffer.from(ciphertext) });
    // gpg may stop reading a broken ciphertext early.
    const error = run.error?.code === 'EPIPE' ? undefined : run.error;
    return outcomeOf(error, run.stdout, String(run.stderr));
  });
}

const keyFolders = [];
afterAll(() => {
  for (const folder of keyFolders) {
    execFileSync('gpgconf', ['--homedir', folder, '--kill', 'gpg-agent']);
    rmSync(folder, { recursive: true, force: true });
  }
});

/** A new key in a folder of its own. */
export function makeKey(passphrase = '') {
  const folder = mkdtempSync(join(tmpdir(), 'saltern-key-'));
  keyFolders.push(folder);
  // By default the agent takes seconds to lock a key with a passphrase.
  writeFileSync(join(folder, 'gpg-agent.conf'), 's2k-count 65536\n');
  const gpg = (args, input?) =>
    execFileSync('gpg', ['--homedir', folder, '--batch', '--quiet', ...args], {
      input,
      stdio: 'pipe',
    }).toString();
  const locking = ['--pinentry-mode', 'loopback', '--passphrase', passphrase];
  gpg([...locking, '--quick-gen-key', 'pillar', 'future-default', 'default', 'never']);
  return { folder, encrypt: (plaintext) => gpg(['--armor', '--encrypt', '-r', 'pillar'], plaintext) };
}

/** `name: |`, with `text` as its block. */
export function block(name, text, indent = '') {
  return `${indent}${name}: |\n${text.trimEnd().replace(/^/gm, `${indent}  `)}\n`;
}

/** The site of a config `file` as the command line opens it. `flag` is `config` or `master`. */
export async function openSite(file, flag = 'config') {
  const config = loadConfig({ [flag]: file }, {});
  const roots = await Roots.open(config.roots, { cacheDir: tempFolder(), maxFileSize: 100_000 });
  onTestFinished(() => roots.close());
  const host = new Host(setupOf(config), localKeyring(config));
  const site = host.site(await roots.current(), true);
  return { config, roots, site, ask: (route, request = {}) => ask(route, { id: 'web1', ...request }, site) };
}

/** Writes `files` with a config that has `states/`, `pillar/` and `more`, and opens that. */
export async function siteOf(files, more = '', flag = 'config') {
  const folder = tempFolder({
    'states/top.sls': '',
    'pillar/top.sls': '',
    'saltern.yaml': `file_roots: {base: [states]}\npillar_roots: {base: [pillar]}\n${more}`,
    ...files,
  });
  return { folder, ...(await openSite(join(folder, 'saltern.yaml'), flag)) };
}
