// Builds src/workbench/ into dist/workbench/, with its libraries and their licences. `npm run typecheck` checks its types.
import { copyFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';

const { metafile } = await build({
  entryPoints: ['src/workbench/main.tsx', 'src/workbench/styles/main.css'],
  entryNames: '[name]',
  outdir: 'dist/workbench',
  bundle: true,
  format: 'esm',
  target: 'es2023',
  minify: true,
  metafile: true,
});
for (const name of ['index.html', 'icon.svg'])
  copyFileSync(`src/workbench/${name}`, `dist/workbench/${name}`);

const folders = Object.keys(metafile.inputs).flatMap(
  (path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [],
);
const licences = [...new Set(folders)].sort().flatMap((folder) =>
  readdirSync(folder)
    .filter((name) => /^licen[cs]e/i.test(name))
    .map(
      (name) => `${folder.replace(/.*node_modules\//, '')}\n\n${readFileSync(`${folder}/${name}`, 'utf8')}`,
    ),
);
writeFileSync('dist/workbench/LICENSES.txt', licences.join('\n\n'));
