#!/usr/bin/env node
/**
 * The command line.
 *
 *   launch.ts     stands for this file once it is built, so that a command starts quickly, with first-process.ts
 *   serve.ts      starts the server, and lsp.ts the language server
 *   commands.ts   declares the others, which show.ts, init.ts, check.ts, diff.ts and upgrade.ts ask of the project layer
 *   project.ts    opens the current folder's project
 *   inputs.ts     makes a request of the options and their files
 *   terminal.ts   prints, and problems.ts lays out what went wrong
 */
import { readFileSync } from 'node:fs';
import { Command } from 'commander';
import { Fault } from '../base/fault.js';
import { didYouMean } from '../base/message.js';
import { addCommands } from './commands.js';
import { crash } from './crash.js';
import { EXIT } from './exit.js';
import { addLsp } from './lsp.js';
import { withPythonValue } from './python-flag.js';
import { addServe } from './serve.js';

const { version, description } = JSON.parse(
  readFileSync(new URL('../../package.json', import.meta.url), 'utf8'),
);
const program = new Command('saltern')
  .description(description)
  .version(version)
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? EXIT.ok : EXIT.misuse));

process.on('uncaughtException', crash);
addServe(program);
addCommands(program);
addLsp(program);

program.parseAsync(withPythonValue(process.argv)).catch((error) => {
  if (!(error instanceof Fault)) crash(error);
  process.stderr.write(`saltern: ${error.message}${didYouMean(error.suggestions)}\n`);
  process.exitCode = EXIT.misuse;
});
