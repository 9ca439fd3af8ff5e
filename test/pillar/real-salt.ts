/** The Salt that SALT_PYTHON has, for the tests that run beside it. */
import { execFileSync } from 'node:child_process';

export const { SALT_PYTHON = '' } = process.env;

export const RELEASES = [3006, 3007, 3008];

let major: number | undefined;

export function saltRelease(): number {
  const program = 'import salt.version; print(salt.version.__saltstack_version__.major)';
  major ??= Number(execFileSync(SALT_PYTHON, ['-c', program]));
  return major;
}
