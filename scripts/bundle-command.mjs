// Part of the build: makes the commands start quickly. src/cli/launch.ts says how, and takes the place of main.js.
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join, relative, resolve, sep } from 'node:path';
import { build } from 'esbuild';
import { COMPACT, inAscii } from './compact.mjs';
import { licencesOf } from './licences.mjs';
import { recordBytecode } from './record-bytecode.mjs';

const CLI = resolve('dist/cli');

/** Each module still finds its files from the place where it stood. */
const ownUrls = {
  name: 'own-urls',
  setup({ onLoad }) {
    onLoad({ filter: /\.js$/ }, ({ path }) => {
      if (!path.startsWith(resolve('dist') + sep)) return undefined;
      const url = `new URL(${JSON.stringify(relative(CLI, path).replaceAll(sep, '/'))}, launcherUrl).href`;
      return { contents: readFileSync(path, 'utf8').replaceAll('import.meta.url', url) };
    });
  },
};

/** Few runs use these, so each is loaded once something of it is read. Import them only by name. */
const SELDOM_USED =
  /^(node:(child_process|net|querystring|readline|timers\/promises|worker_threads)|diff|entities\/decode|@jmespath-community\/jmespath)$/;

const putOff = {
  name: 'put-off',
  setup({ onResolve }) {
    onResolve({ filter: SELDOM_USED }, ({ path }) => ({ path: `later:${path}`, external: true }));
  },
};

const PROLOGUE = `'use strict';
const require = (id) => {
  if (!id.startsWith('later:')) return requireNow(id);
  let loaded;
  return new Proxy({}, { get: (_, name) => (loaded ??= requireNow(id.slice('later:'.length)))[name] });
};`;

export async function bundleCommand() {
  copyFileSync(join(CLI, 'main.js'), join(CLI, 'program.js'));
  const made = await Promise.all([
    bundle(join(CLI, 'program.js'), 'commands', ['../lsp/start.js']),
    bundle(join(CLI, 'program.js'), 'lsp'),
    bundle(resolve('dist/project/child.js'), 'render-process'),
  ]);
  const inputs = Object.assign({}, ...made.map((metafile) => metafile.inputs));
  writeFileSync(join(CLI, 'LICENSES.txt'), licencesOf({ inputs }));
  recordBytecode(join(CLI, 'launch.js'));
  copyFileSync(join(CLI, 'launch.js'), join(CLI, 'main.js'));
}

/** It never loads the modules that are `leftOut`. */
async function bundle(entry, name, leftOut = []) {
  const { outputFiles, metafile } = await build({
    entryPoints: [entry],
    bundle: true,
    write: false,
    metafile: true,
    platform: 'node',
    format: 'cjs',
    target: 'node20',
    supported: { 'dynamic-import': false },
    // Only `serve` loads the first two, and it does not run from the bundle.
    external: ['../http/server.js', '../service/log.js', ...leftOut],
    plugins: [ownUrls, putOff],
    ...COMPACT,
  });
  const code = inAscii(outputFiles[0].text.replace(/^#!.*/, ''));
  writeFileSync(join(CLI, `${name}.cjs`), `(function (requireNow, launcherUrl) {${PROLOGUE}${code}})`);
  // That of an earlier build must not be added to.
  writeFileSync(join(CLI, `${name}.bytecode`), '');
  return metafile;
}
