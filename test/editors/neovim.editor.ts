/** Headless Neovim, set up by the lines in the docs. `nvim` must be on the PATH. */
import { chmodSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { MAIN, run } from '../cli/running.js';
import { tempFolder } from '../roots/fixtures.js';
import { TREE } from './tree.js';

const MANUAL = readFileSync(new URL('../../docs/editors.md', import.meta.url), 'utf8');
const STEPS = fileURLToPath(new URL('neovim.lua', import.meta.url));

test('a sitting in Neovim', async () => {
  const [, lines] = /## Neovim\n.*?```lua\n(.*?)```/s.exec(MANUAL);
  const home = tempFolder({
    'init.lua': lines,
    'bin/saltern': `#!/bin/sh\nexec '${process.execPath}' '${MAIN}' "$@"\n`,
  });
  chmodSync(join(home, 'bin/saltern'), 0o755);
  const env = { HOME: home, PATH: join(home, 'bin') + delimiter + process.env.PATH };
  const args = [
    '--headless',
    '-n',
    '-i',
    'NONE',
    '-u',
    join(home, 'init.lua'),
    'states/app/init.sls',
    '-S',
    STEPS,
  ];
  const { code, out, err } = await run('nvim', args, tempFolder(TREE), { env });
  expect(code, `${out}\n${err}`).toBe(0);

  const seen = JSON.parse(out);
  expect(seen.hover).toContain('8080');
  expect(seen.definition).toBe('web.sls:3');
  expect(seen.completed).toBe('    - mode: {{ app.workers');
  expect(seen.diagnostic).toMatchObject({ code: 'unknown_state', lnum: 2 });
  expect(seen.fixed).toBe('  file.managed:');
  expect(seen.preview).toContain('- contents: port 80\n');
});
