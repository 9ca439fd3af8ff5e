#!/usr/bin/env node
/**
 * The build puts this in the place of main.js: see scripts/bundle-command.mjs. Finding and compiling some four hundred
 * modules takes far longer than a small render. So the commands are one file, with V8's bytecode for it beside it.
 */
import { createRequire } from 'node:module';

// An `import` of one of Node's modules loads all of its parts, also those that it would put off.
const require = createRequire(import.meta.url);

/** With `record`, saves the bytecode of all that has run once the command ends. */
function runBundle(record: boolean): void {
  const { readFileSync, writeFileSync }: typeof import('node:fs') = require('node:fs');
  const { Script }: typeof import('node:vm') = require('node:vm');
  const filename = require.resolve('./commands.cjs');
  const bytecode = new URL('./commands.bytecode', import.meta.url);
  // Another version of V8 rejects the bytecode, and compiles the text.
  const cachedData = record ? undefined : readFileSync(bytecode);
  const script = new Script(readFileSync(filename, 'utf8'), { filename, cachedData });
  if (record) process.on('exit', () => writeFileSync(bytecode, script.createCachedData()));
  script.runInThisContext()(require, import.meta.url);
}

// The server starts once, and has modules of its own.
if (process.argv.slice(2).find((word) => word[0] !== '-') === 'serve') await import('./program.js' as string);
else runBundle(import.meta.url.endsWith('/launch.js'));
