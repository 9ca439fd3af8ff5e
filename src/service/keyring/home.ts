import { accessSync, constants, existsSync, mkdirSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';

const KEY_FILES = ['private-keys-v1.d', 'pubring.kbx', 'pubring.gpg', 'secring.gpg'];

/**
 * The folder to give gpg as its home, where it writes locks and its agent's socket. A container mounts its keys
 * read-only, and then this is a new folder of links to them, in `scratch`.
 * The agent ends when that is removed, at our exit.
 */
export function homeFor(folder: string, scratch: string): string {
  if (isWritable(folder)) return folder;
  mkdirSync(scratch, { recursive: true });
  const home = mkdtempSync(join(scratch, 'gpg-'));
  process.once('exit', () => rmSync(home, { recursive: true, force: true }));
  for (const name of KEY_FILES.filter((file) => existsSync(join(folder, file))))
    symlinkSync(join(folder, name), join(home, name));
  return home;
}

function isWritable(folder: string): boolean {
  try {
    accessSync(folder, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}
