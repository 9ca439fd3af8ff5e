import { writeSync } from 'node:fs';
import { getSystemErrorMap } from 'node:util';
import { EXIT } from './exit.js';

/** Ends the process for an error that is no Fault. Node would exit with 1, which here blames the templates. */
export function crash(error: unknown): never {
  const { syscall, code, errno = 0, stack = String(error) } = (error ?? {}) as NodeJS.ErrnoException;
  const cause = `${getSystemErrorMap().get(errno)?.[1] ?? 'it failed'} (${code})`;
  try {
    writeSync(2, syscall ? `saltern: cannot ${syscall}: ${cause}\n` : `saltern met a bug: ${stack}\n`);
  } catch {
    // Standard error may be on the same full disk.
  }
  process.exit(syscall ? EXIT.misuse : EXIT.bug);
}
