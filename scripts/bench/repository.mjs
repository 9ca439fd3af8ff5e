// The input of the part `features`: a git checkout that uses every feature, with one change that is not committed.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writerIn, writeTree } from './tree.mjs';

export const CHANGED = 'app/defaults.yaml';
const USERS_PER_FILE = 10;

const CONFIG = {
  file_roots: { base: ['states'] },
  pillar_roots: { base: ['pillar'] },
  gpg_keydir: 'keys',
  ext_pillar: [{ stack: { 'grains:id': { stacked: 'stack/stack.cfg' } } }],
  saltern: { minions: 'minions.json', check: { rendered_by: 'saltern' } },
};

/** One SLS in three languages. */
const ACCOUNTS = {
  jinja: `{% for name, user in pillar.users.items() %}
{{ name }}: {user.present: [{uid: {{ user.uid }} }, {shell: {{ user.shell }} }]}
{% endfor %}`,
  hcl: `%{ for name, user in pillar.users }
\${name}: {user.present: [{uid: \${user.uid} }, {shell: \${user.shell} }]}
%{ endfor }`,
  go: `{{ range $name, $user := .pillar.users }}
{{ $name }}: {user.present: [{uid: {{ $user.uid }} }, {shell: {{ $user.shell }} }]}
{{ end }}`,
};

const range = (count, make) => Array.from({ length: count }, (_, i) => make(i));

function usersFile(file) {
  const numbers = range(USERS_PER_FILE, (i) => file * USERS_PER_FILE + i);
  return `users:\n${numbers.map((n) => `  user${n}: {uid: {{ 1000 + ${n} }}, shell: /bin/sh}\n`).join('')}`;
}

export function gpgIn(folder, args, input) {
  const options = { input, stdio: 'pipe', encoding: 'utf8' };
  return execFileSync('gpg', ['--homedir', join(folder, 'keys'), '--batch', ...args], options);
}

/** gpg leaves its agent running. */
export function stopAgent(folder) {
  execFileSync('gpgconf', ['--homedir', join(folder, 'keys'), '--kill', 'gpg-agent']);
}

function encryptSecrets(folder, count) {
  mkdirSync(join(folder, 'keys'), { mode: 0o700 });
  gpgIn(folder, ['--passphrase', '', '--quick-gen-key', 'pillar', 'future-default', 'default', 'never']);
  return range(count, (i) => gpgIn(folder, ['--armor', '--encrypt', '-r', 'pillar'], `plaintext-${i}`));
}

/**
 * The minions `web*` run the application. `plain` and `stacked` get the same users, from the pillar roots and from a
 * stack, and `vault` gets the secrets. Gives the ciphertexts, and the committed text of the changed file.
 */
export function writeRepository(folder, { states, minions, users, secrets }) {
  const write = writerIn(folder);
  writeTree(join(folder, 'states'), { states, files: 0 });
  write('saltern.yaml', JSON.stringify(CONFIG));
  write('states/top.sls', "base: {'*': [chrony], 'web*': [app]}\n");
  for (const [engine, text] of Object.entries(ACCOUNTS))
    write(`states/accounts/${engine}.sls`, `#!${engine}|yaml\n${text}\n`);
  const ids = ['plain', 'stacked', 'vault', ...range(minions, (i) => `web${i}`)];
  write('minions.json', JSON.stringify(ids.map((id) => ({ id, platform: 'debian-12' }))));

  const names = range(users / USERS_PER_FILE, (i) => `users${i}`);
  for (const [index, name] of names.entries()) {
    write(`pillar/${name}.sls`, usersFile(index));
    write(`stack/${name}.yml`, usersFile(index));
  }
  write('stack/stack.cfg', names.map((name) => `${name}.yml\n`).join(''));
  write('pillar/top.sls', JSON.stringify({ base: { plain: names, vault: ['secrets'] } }, null, 1));
  const ciphertexts = encryptSecrets(folder, secrets);
  write('pillar/secrets.sls', `#!yaml|gpg\n${JSON.stringify({ secrets: ciphertexts })}\n`);

  write('.gitignore', 'keys\n');
  const author = [
    '-c',
    'user.name=bench',
    '-c',
    'user.email=bench@example.com',
    '-c',
    'commit.gpgsign=false',
  ];
  for (const args of [['init'], ['add', '.'], [...author, 'commit', '-m', 'Start']])
    execFileSync('git', args, { cwd: folder, stdio: 'pipe' });
  const committed = readFileSync(join(folder, 'states', CHANGED), 'utf8');
  write(`states/${CHANGED}`, committed.replace('8000', '8100'));
  return { ciphertexts, committed };
}
