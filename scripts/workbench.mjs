// Builds src/workbench/ into dist/workbench/, with its libraries and their licences. `npm run typecheck` checks its types.
import { copyFileSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { licencesOf } from './licences.mjs';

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

writeFileSync('dist/workbench/LICENSES.txt', licencesOf(metafile));
