// Part of the build. V8 saves the bytecode only of functions that have run, so these runs go through most of what a command needs.
import { spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const INITIALIZE = JSON.stringify({
  jsonrpc: '2.0',
  id: 1,
  method: 'initialize',
  params: { capabilities: {} },
});
const SESSION = `Content-Length: ${INITIALIZE.length}\r\n\r\n${INITIALIZE}`;

const KITCHEN = {
  provisioner: { formula: 'chrony', state_top: { base: { '*': ['chrony'] } } },
  platforms: ['3006-25', '3007-14', '3008-0'].flatMap((salt) =>
    ['debian-12', 'debian-11', 'ubuntu-2404', 'rockylinux-9'].map((system) => ({
      name: `${system}-${salt}`,
    })),
  ),
  suites: [{ name: 'default' }],
};

/** Enough for the file cache to learn their kind. */
const MINIONS = Array.from({ length: 12 }, (_, n) => ({
  id: `web${n}`,
  grains: { os: 'Debian', os_family: 'Debian', host: `web${n}`, fqdn: `web${n}.example.net` },
}));

/** Under its own name, the `launcher` adds to the saved bytecode. */
export function recordBytecode(launcher) {
  const scratch = mkdtempSync(join(tmpdir(), 'saltern-build-'));
  try {
    const [formula, site] = [join(scratch, 'chrony-formula'), join(scratch, 'site')];
    cpSync('examples/states/chrony', join(formula, 'chrony'), { recursive: true });
    writeFileSync(join(formula, 'kitchen.yml'), JSON.stringify(KITCHEN, null, 1));
    cpSync('scripts/faulty-site', site, { recursive: true });
    writeFileSync(join(scratch, 'minions.json'), JSON.stringify(MINIONS));
    const fleet = ['--minions', '../minions.json'];
    const runs = [
      { args: ['lsp'], cwd: 'examples', input: SESSION },
      { args: ['check'], cwd: 'examples' },
      { args: ['test'], cwd: formula },
      { args: ['check', ...fleet], cwd: site, expected: 1 },
      { args: ['upgrade', '--from', '3006', '--to', '3007', ...fleet], cwd: site },
    ];
    for (const { args, expected = 0, ...options } of runs) {
      const { status, stderr } = spawnSync(process.execPath, [launcher, ...args], {
        ...options,
        env: { SALTERN_CACHE_DIR: join(scratch, 'cache') },
      });
      if (status !== expected)
        console.warn(`saltern ${args[0]} in ${options.cwd} ended with ${status}:\n${stderr}`);
    }
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
