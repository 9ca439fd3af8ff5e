#!/usr/bin/env node
/**
 * The build puts this in the place of main.js: see scripts/bundle-command.mjs. Finding and compiling some four hundred
 * modules takes far longer than a small render. So the commands, their render process and the language server are
 * one file each, with V8's bytecode beside it.
 */
import { createRequire } from 'node:module';

// An `import` of one of Node's modules loads all of its parts, also those that it would put off.
const require = createRequire(import.meta.url);

const { readFileSync, statSync, writeFileSync }: typeof import('node:fs') = require('node:fs');

/**
 * The first line of the bytecode's file, which names the Node that made it. V8's own test is too weak: it accepts
 * the bytecode of another minor release of Node, and then crashes. The program's size tells two builds of a release apart.
 */
function stampOfNode(): Buffer {
  const { versions, platform, arch, execPath } = process;
  return Buffer.from(`${JSON.stringify([versions, platform, arch, statSync(execPath).size])}\n`);
}

/** Nothing if another Node made it. V8 then compiles the text, which is slower but right. */
function readBytecode(file: URL, stamp: Buffer): Buffer | undefined {
  const saved = readFileSync(file);
  return stamp.equals(saved.subarray(0, stamp.length)) ? saved.subarray(stamp.length) : undefined;
}

/** With `record`, adds all that has run to the bytecode once the process ends. */
function runBundle(name: string, record: boolean): void {
  const { Script }: typeof import('node:vm') = require('node:vm');
  const filename = require.resolve(`./${name}.cjs`);
  const bytecode = new URL(`./${name}.bytecode`, import.meta.url);
  const stamp = stampOfNode();
  const cachedData = readBytecode(bytecode, stamp);
  const script = new Script(readFileSync(filename, 'utf8'), { filename, cachedData });
  if (record) {
    // V8 takes bytecode only under the flags that it was saved with, and a process starts with none.
    require('node:v8').setFlagsFromString = () => {};
    process.on('exit', () => writeFileSync(bytecode, Buffer.concat([stamp, script.createCachedData()])));
  }
  script.runInThisContext()(require, import.meta.url);
}

const command = process.argv.slice(2).find((word) => word[0] !== '-');
const bundle = command === 'render-process' || command === 'lsp' ? command : 'commands';
// The server starts once, and has modules of its own.
if (command === 'serve') await import('./program.js' as string);
else {
  const asksForHelp = process.argv.some((word) => ['help', '--help', '-h'].includes(word));
  if (bundle === 'commands' && command && !asksForHelp)
    (await import('./first-process.js')).startFirstProcess();
  runBundle(bundle, import.meta.url.endsWith('/launch.js'));
}
