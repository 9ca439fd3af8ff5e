import { statSync } from 'node:fs';
import { isAbsolute } from 'node:path';

/**
 * `argv`, with a value for each bare `--python`. Commander would take whatever follows for the interpreter,
 * also the SLS in `saltern states --python web`. So only the path of a program counts.
 */
export function withPythonValue(argv: readonly string[]): string[] {
  return argv.map((word, at) => (word === '--python' && !isProgram(argv[at + 1]) ? '--python=true' : word));
}

function isProgram(word = ''): boolean {
  if (word.startsWith('[')) return true;
  if (!word.includes('/') || word.endsWith('.sls')) return false;
  const found = statSync(word, { throwIfNoEntry: false });
  return found ? found.isFile() && (found.mode & 0o111) !== 0 : isAbsolute(word);
}
