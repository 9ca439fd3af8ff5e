import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openProject } from '../../dist/project/library.js';
import { run, TREE } from '../cli/running.js';
import { repository, tempFolder, write } from '../roots/fixtures.js';

const PACKAGE = new URL('../../', import.meta.url).pathname;
const found = ({ data }) => data.map(({ path, code }) => `${path} ${code}`);

test('follows the disk and unsaved texts, from any current folder', async () => {
  const folder = repository({ main: { ...TREE, 'states/motd.sls': '{{ old }}' } });
  const project = await openProject(folder, { env: { SALTERN_CACHE_DIR: tempFolder() } });
  onTestFinished(project.close);
  expect(found(await project.check())).toEqual(['states/motd.sls undefined']);

  const unsaved = await project.check({ files: { 'app/init.sls': '{% if' } }, { since: 'HEAD' });
  expect([found(unsaved), unsaved.summary.known]).toEqual([['states/app/init.sls syntax'], 1]);

  write(folder, { 'states/motd.sls': 'a: test.nop' });
  expect(found(await project.check())).toEqual([]);
  await expect(project.check({ each: 'yes' })).rejects.toMatchObject({ code: 'bad_request' });
  await expect(project.check({}, { signal: AbortSignal.abort() })).rejects.toMatchObject({
    code: 'overloaded',
  });
});

const PROGRAM = `import { type FleetFinding, openProject } from 'saltern/project';
const project = await openProject('tree');
const findings: FleetFinding[] = (await project.check({ files: { 'motd.sls': '{{ a }}' } })).data;
// @ts-expect-error
findings[0].line satisfies string;
console.log(findings.map(({ code, minions }) => [code, ...minions].join(' ')).join());
await project.close();
`;

test('a typed program imports it by name, and it prints nothing and lets the program end', async () => {
  const tree = Object.entries(TREE).map(([path, text]) => [`tree/${path}`, text]);
  const cwd = tempFolder({ ...Object.fromEntries(tree), 'main.mts': PROGRAM });
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(PACKAGE, join(cwd, 'node_modules/saltern'));
  const tsc = join(PACKAGE, 'node_modules/.bin/tsc');
  expect(await run(tsc, ['--strict', '--module', 'nodenext', 'main.mts'], cwd)).toMatchObject({
    code: 0,
    out: '',
  });
  const env = { TMPDIR: tempFolder(), SALTERN_ROOT: 'not-read' };
  expect(await run(process.execPath, ['main.mjs'], cwd, { env })).toMatchObject({
    code: 0,
    out: 'undefined minion web1\n',
    err: '',
  });
});
