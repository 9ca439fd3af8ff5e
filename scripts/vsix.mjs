// Packs the extension for VS Code into build/saltern.vsix. It holds the built server, so that users install nothing else.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { build } from 'esbuild';
import { licencesOf } from './licences.mjs';

const HOME = resolve('editors/vscode');
const DIST = `${HOME}/dist`;
/** Only `saltern serve` loads these. */
const FOR_HTTP = /fastify|^(light-my-request|negotiator|pino|prom-client)$/;

/** The folders of `names` in node_modules, and of all that they depend on. */
function librariesOf(names, found = new Set()) {
  const { packages } = JSON.parse(readFileSync('package-lock.json', 'utf8'));
  for (const folder of names.map((name) => `node_modules/${name}`)) {
    if (found.has(folder) || !packages[folder]) continue;
    found.add(folder);
    librariesOf(Object.keys(packages[folder].dependencies ?? {}), found);
  }
  return found;
}

function copyServer() {
  const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
  const libraries = librariesOf(Object.keys(dependencies).filter((name) => !FOR_HTTP.test(name)));
  const isUsed = (path) =>
    statSync(path).isDirectory() || /\.([cm]?js|json|py)$|licen[cs]e[^/\\]*$/i.test(path);
  const filter = (path) => isUsed(path) && !/^dist.workbench/.test(path);
  for (const path of ['package.json', 'dist', 'tables', 'python-worker', ...libraries])
    cpSync(path, `${DIST}/server/${path}`, { recursive: true, filter });
  // The bytecode fits only the Node that made it.
  for (const name of ['commands', 'lsp', 'render-process'])
    writeFileSync(`${DIST}/server/dist/cli/${name}.bytecode`, '');
}

rmSync(DIST, { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: [`${HOME}/src/extension.ts`],
  outdir: DIST,
  bundle: true,
  metafile: true,
  platform: 'node',
  target: 'node20',
  external: ['vscode'],
  legalComments: 'none',
});
writeFileSync(`${DIST}/LICENSES.txt`, licencesOf(metafile));
copyServer();
writeFileSync(
  `${DIST}/test-schema.json`,
  execFileSync(process.execPath, ['dist/cli/main.js', 'test', '--schema']),
);

mkdirSync('build', { recursive: true });
const vsce = createRequire(`${HOME}/`).resolve('@vscode/vsce/vsce');
const options = ['--no-dependencies', '--skip-license', '--allow-missing-repository'];
execFileSync(process.execPath, [vsce, 'package', ...options, '--out', resolve('build/saltern.vsix')], {
  cwd: HOME,
  stdio: ['ignore', 'ignore', 'inherit'],
});
console.log('build/saltern.vsix');
