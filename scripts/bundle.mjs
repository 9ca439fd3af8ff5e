// The second half of `npm run build`. It rewrites files of dist/ in place, which all work without it too.
import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { resolve, sep } from 'node:path';
import { transform } from 'esbuild';
import { rollup } from 'rollup';
import { bundleCommand } from './bundle-command.mjs';
import { COMPACT, inAscii } from './compact.mjs';

const CHILD = 'dist/project/child.js';

/**
 * Makes the `load` of a layer's deferred.js read that layer at its first call, so that nobody else pays for it at
 * start. A render is synchronous, so the layer becomes one CommonJS file. It is handed the modules that it shares with
 * the rest: the render process has its own copies of those, and a second `Dict` or meter would not be the same.
 */
async function defer(layer) {
  const folder = resolve('dist', layer);
  const isInside = (id, importer) => id[0] === '.' && resolve(importer, '..', id).startsWith(folder + sep);
  const external = (id, importer) =>
    importer !== undefined && !id.startsWith(folder + sep) && !isInside(id, importer);
  const build = await rollup({ input: `${folder}/index.js`, external, onwarn() {} });
  const { output } = await build.write({
    file: `${folder}/deferred.cjs`,
    format: 'cjs',
    paths: (id) => id.replace(resolve('dist'), '..').replaceAll(sep, '/'),
    banner: "module.exports = (require) => { 'use strict'; const exports = {};",
    footer: 'return exports; };',
  });
  const shared = output[0].imports
    .filter((id) => id[0] === '.')
    .map((id) => [id, output[0].importedBindings[id]]);
  const imports = shared.map(
    ([id, names], i) => `import { ${names.map((name) => `${name} as ${name}$${i}`)} } from '${id}';`,
  );
  const modules = shared.map(
    ([id, names], i) => `'${id}': { ${names.map((name) => `${name}: ${name}$${i}`)} }`,
  );
  writeFileSync(
    `${folder}/deferred.js`,
    `import { createRequire } from 'node:module';
${imports.join('\n')}
let layer;
export function load() {
  if (layer) return layer;
  const require = createRequire(import.meta.url);
  const shared = { ${modules.join(',\n')} };
  return (layer = require('#deferred/${layer}')((id) => shared[id] ?? require(id)));
}
`,
  );
}

for (const layer of readdirSync('dist')) {
  if (existsSync(`dist/${layer}/deferred.js`)) await defer(layer);
}

const { testFileSchema } = await import('../dist/project/test/files/schema.js');
writeFileSync('dist/test.schema.json', testFileSchema());

// V8 reaches an imported name through a cell, which slows a fresh process. So the render process is one module.
const child = await rollup({ input: CHILD, treeshake: false, onwarn() {} });
const { output } = await child.write({ file: CHILD });

await bundleCommand();

// Last, since the command's bundle is made from the plain text.
writeFileSync(CHILD, inAscii((await transform(output[0].code, COMPACT)).code));
