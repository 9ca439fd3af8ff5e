import { Fault } from '../../python/fault.js';
import { GitError, runGit } from './run.js';

const TIMEOUT = 30_000;

/** Where a folder lies in a git checkout, as a `gitfs_remotes` entry needs it. */
export interface CheckoutPlace {
  /** The top of the checkout. */
  readonly url: string;
  /** The folder's path from there, or nothing for the top itself. */
  readonly root: string;
}

/** Fails with `bad_request` if `folder` is not in a checkout. */
export async function findCheckout(folder: string): Promise<CheckoutPlace> {
  const output = await revParse(folder, ['--show-toplevel', '--show-prefix']).catch((error: GitError) => {
    throw new Fault('bad_request', `the folder is not in a git checkout: ${error.message}`);
  });
  const [url, prefix] = output.split('\n');
  return { url, root: prefix.replace(/\/$/, '') };
}

/**
 * The commit id of anything that git can name in the repository at `folder`, such as `HEAD` or `main~1`.
 * With that repository as a remote, the id serves as a saltenv, a `base` or a `ref`. Fails with `not_found`.
 */
export async function resolveCommit(folder: string, rev: string): Promise<string> {
  const verify = async (name: string) =>
    (await revParse(folder, ['--verify', '--end-of-options', name])).trim();
  try {
    if (rev.includes('\0')) throw new GitError('it has a zero byte');
    // In two steps, since a suffix would become part of a search such as `:/text`.
    return await verify(`${await verify(rev)}^{commit}`);
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    throw new Fault('not_found', `git cannot find the commit "${rev}": ${error.message}`);
  }
}

async function revParse(folder: string, args: readonly string[]): Promise<string> {
  return (await runGit({ args: ['-C', folder, 'rev-parse', ...args], timeout: TIMEOUT })).toString();
}
