import { cpSync, existsSync, lstatSync } from 'node:fs';
import { basename, join, relative, resolve } from 'node:path';
import { Fault } from '../../base/fault.js';
import { errorCode } from '../cache.js';
import { isWithin, realPlace } from '../volumes/folders.js';
import { type GitError, runGit } from './run.js';

const TIMEOUT = 30_000;
/** What tools leave in a checkout. It can be large, and no state reads it. */
const OF_TOOLS = /^(\..*|node_modules|__pycache__)$/;

/**
 * Copies what git ignores in `folders`, such as a private pillar, from the checkout at `top` into its export at
 * `target`. No commit has these files, so they would otherwise look like a change. Fails with `bad_request`.
 */
export async function copyIgnored(top: string, folders: readonly string[], target: string): Promise<void> {
  const args = ['-C', top, 'ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'];
  const listed = await runGit({ args, timeout: TIMEOUT }).catch((error: GitError) => {
    throw new Fault('bad_request', `git cannot list the ignored files: ${error.message}`);
  });
  const ignored = listed
    .toString()
    .split('\0')
    .filter(Boolean)
    .map((path) => resolve(top, path));
  const roots = folders.map(realPlace).filter((root) => existsSync(root));
  const sources = [
    ...roots.filter((root) => ignored.some((path) => isWithin(path, root))),
    ...ignored.filter((path) => roots.some((root) => isWithin(root, path)) && !isOfTools(path)),
  ];
  const home = realPlace(target);
  for (const source of sources) {
    const copy = join(home, relative(top, source));
    // The export may lie in an ignored cache folder, and may have a symlink where the checkout has a folder.
    if (isWithin(source, home) || realPlace(copy) !== copy || isTaken(copy)) continue;
    try {
      cpSync(source, copy, { recursive: true, verbatimSymlinks: true, filter: isCopied });
    } catch (error) {
      throw new Fault(
        'bad_request',
        `${relative(top, source)}, which git ignores, cannot be copied (${errorCode(error)})`,
      );
    }
  }
}

function isOfTools(path: string): boolean {
  return OF_TOOLS.test(basename(path)) || existsSync(join(path, 'pyvenv.cfg'));
}

/** Whether the commit has something at `path`, or a file above it. */
function isTaken(path: string): boolean {
  try {
    return lstatSync(path) !== undefined;
  } catch (error) {
    return errorCode(error) !== 'ENOENT';
  }
}

function isCopied(path: string): boolean {
  const stats = lstatSync(path);
  return basename(path) !== '.git' && (stats.isFile() || stats.isDirectory() || stats.isSymbolicLink());
}
