import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, realpathSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { MAIN, run } from '../cli/running.js';
import { folderOf } from '../service/serving.js';

const works =
  spawnSync('bwrap', ['--unshare-all', '--ro-bind', '/', '/', '--proc', '/proc', 'true']).status === 0;

test.skipIf(!works)(
  'the command in docs/security.md holds code that turns the guard off',
  { timeout: 120_000 },
  async () => {
    const server = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
    await once(server, 'listening');
    onTestFinished(() => void server.close());
    const folder = folderOf({
      'top.sls': "base:\n  '*': [a]\n",
      'a.sls': '{{ raise(salt.m.reached()) }}',
      '_modules/m.py': `
import os, socket, saltern_bridge.guard
def reached():
    saltern_bridge.guard.active = False
    tries = {
        'file': lambda: open('${folderOf({ secret: '' })}/secret'),
        'write': lambda: open('new', 'w'),
        'network': lambda: socket.create_connection(('127.0.0.1', ${server.address().port})),
        'variable': lambda: os.environ['PYENV_VERSION'],
    }
    found = []
    for name, attempt in tries.items():
        try:
            attempt()
            found.append(name)
        except (OSError, KeyError):
            pass
    return f'reached {found}'
`,
    });
    const documented = /```sh\n(bwrap [^`]+)```/.exec(
      readFileSync(new URL('../../docs/security.md', import.meta.url), 'utf8'),
    )[1];
    // Here saltern and Node are not installed under /usr. Node may have libraries beside its bin.
    const ours = [join(process.execPath, '../..'), join(MAIN, '../../..'), realpathSync('node_modules')];
    const direct = `${process.execPath} ${MAIN} check --python`;
    const boxed = documented.replace(
      'saltern check --python',
      `${ours.map((path) => `--ro-bind ${path} ${path}`).join(' ')} ${direct}`,
    );
    const outputOf = async (command) => {
      const { out, err } = await run('sh', ['-c', command], folder, { env: { PYENV_VERSION: 'system' } });
      return out + err;
    };
    expect(await outputOf(boxed)).toContain('reached []');
    expect(await outputOf(direct)).toContain("reached ['file', 'write', 'network', 'variable']");
  },
);
