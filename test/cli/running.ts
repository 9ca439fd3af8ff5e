import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { tempFolder } from '../roots/fixtures.js';

export const MAIN = new URL('../../dist/cli/main.js', import.meta.url).pathname;

/** Runs the built command in `cwd`. `args` is a list, or words with spaces between them. */
export function saltern(cwd, args, options = {}) {
  return run(process.execPath, [MAIN, ...(Array.isArray(args) ? args : args.split(' '))], cwd, options);
}

export async function run(program, args, cwd, { env = {}, input = '' } = {}) {
  const child = spawn(program, args, {
    cwd,
    env: { PATH: process.env.PATH, SALTERN_CACHE_DIR: tempFolder(), ...env },
  });
  child.stdin.end(input);
  const [out, err, [code]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'close'),
  ]);
  return { code, out, err, json: () => JSON.parse(out) };
}

/** A state tree with its pillar, as a checkout has it. */
export const TREE = {
  'states/top.sls': "base:\n  '*':\n    - motd\n  'web*':\n    - app\n",
  'states/motd.sls': '/etc/motd:\n  file.managed:\n    - contents: {{ grains.os }}\n',
  'states/app/map.jinja': "{% set app = {'port': 80} %}{% do app.update(pillar.get('app', {})) %}\n",
  'states/app/init.sls':
    "{% from 'app/map.jinja' import app with context %}\napp-config:\n  file.managed:\n    - name: /etc/app.conf\n" +
    '    - source: salt://app/app.conf.j2\n    - template: jinja\n    - context: {{ app | json }}\n',
  'states/app/app.conf.j2': 'port {{ port }}\npassword {{ password }}\n',
  'pillar/top.sls': "base:\n  'web*':\n    - app\n",
  'pillar/app/init.sls': 'app:\n  password: first-secret\n',
};
