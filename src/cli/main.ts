#!/usr/bin/env node
import { readFileSync } from 'node:fs';
import { Command } from 'commander';
import { Fault } from '../base/fault.js';
/**
 * The command line.
 *
 *   launch.ts     stands for this file once it is built, so that a command starts quickly
 *   serve.ts      starts the server
 *   commands.ts   declares the others, which show.ts, check.ts and diff.ts carry out in this process
 *   layout.ts     finds the roots, and workspace.ts answers requests from one snapshot of them
 *   inputs.ts     makes a request of the options and their files; fleet.ts gives the minions
 *   cores.ts      spreads a large fleet over processes of helper.ts
 *   terminal.ts   prints, and problems.ts lays out what went wrong
 */
import { didYouMean } from '../base/message.js';
import { addCommands } from './commands.js';
import { crash } from './crash.js';
import { EXIT } from './exit.js';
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
program.command('helper', { hidden: true }).action(async () => (await import('./helper.js')).help());

program.parseAsync(withPythonValue(process.argv)).catch((error) => {
  if (!(error instanceof Fault)) crash(error);
  process.stderr.write(`saltern: ${error.message}${didYouMean(error.suggestions)}\n`);
  process.exitCode = EXIT.misuse;
});
