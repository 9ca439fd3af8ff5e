#!/usr/bin/env node
import { readFileSync } from 'node:fs';
import { Command } from 'commander';
import { Fault } from '../python/fault.js';
import { addCommands } from './commands.js';
import { EXIT } from './exit.js';
import { addServe } from './serve.js';

const { version, description } = JSON.parse(
  readFileSync(new URL('../../package.json', import.meta.url), 'utf8'),
);
const program = new Command('saltern')
  .description(description)
  .version(version)
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? EXIT.ok : EXIT.misuse));

addServe(program);
addCommands(program);

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof Fault)) throw error;
  const hint = error.suggestions.length > 0 ? `; did you mean ${error.suggestions.join(' or ')}?` : '';
  process.stderr.write(`saltern: ${error.message}${hint}\n`);
  process.exitCode = EXIT.misuse;
}
