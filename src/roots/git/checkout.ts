import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { join, relative, resolve, sep } from 'node:path';
import { Fault } from '../../base/fault.js';
import { gitTop, holdsFile, realPlace } from '../volumes/folders.js';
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
  const real = realPlace(resolve(folder));
  // Git is not left to search: it would take committed files named HEAD, objects, refs and config for a repository,
  // and run the programs that this config names.
  const url = gitTop(real);
  if (url === undefined) throw new Fault('bad_request', 'the folder is not in a git checkout');
  await revParse(url, ['--show-toplevel']).catch((error: GitError) => {
    throw new Fault('bad_request', `the folder is not in a git checkout: ${error.message}`);
  });
  return { url, root: relative(url, real).replaceAll(sep, '/') };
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

/**
 * Writes the files of `commit` into `target`, an absolute path, with those of the submodules that are checked
 * out. The checkout at `top` and its index stay as they are. Fails with `bad_request`.
 */
export async function exportCommit(top: string, commit: string, target: string): Promise<void> {
  const env = { GIT_INDEX_FILE: `${target}.index`, GIT_LFS_SKIP_SMUDGE: '1' };
  const config = ['core.sparseCheckout=false', 'core.splitIndex=false'];
  const git = (...args: string[]): Promise<Buffer> =>
    runGit({ args: ['-C', top, ...args], config, env, timeout: TIMEOUT }).catch((error: GitError) => {
      throw new Fault('bad_request', `the commit ${commit} cannot be read: ${error.message}`);
    });
  mkdirSync(target, { recursive: true });
  await git('read-tree', commit);
  await git('checkout-index', '--all', `--prefix=${target}/`);
  const entries = (await git('ls-files', '--stage', '-z')).toString().split('\0');
  rmSync(env.GIT_INDEX_FILE);
  // It marks the top, so that the copy's own `.gitignore` and `.gitmodules` count.
  mkdirSync(join(target, '.git'), { recursive: true });
  for (const entry of entries) {
    const [, id, path] = /^160000 (\w+) \d\t(.+)$/s.exec(entry) ?? [];
    if (id && existsSync(join(top, path, '.git')) && holdsFile(top, realPlace(join(top, path))))
      await exportCommit(join(top, path), id, join(target, path));
  }
}

export interface ChangedPath {
  readonly path: string;
  /** If it is one of these on either side. */
  readonly kind?: 'symlink' | 'submodule';
}

/**
 * The files that differ between two commits, or between one and the checkout, by their paths from `top`. One that git
 * does not track counts only if `untracked` has it.
 */
export async function changedPaths(
  top: string,
  commits: readonly string[],
  untracked: readonly string[],
): Promise<ChangedPath[]> {
  const git = async (...args: string[]): Promise<string[]> => {
    const config = ['diff.autoRefreshIndex=false'];
    const output = await runGit({
      args: ['-C', top, '--literal-pathspecs', ...args],
      config,
      timeout: TIMEOUT,
    });
    return output.toString().split('\0').filter(Boolean);
  };
  const [lines, added] = await Promise.all([
    git(
      'diff',
      '--raw',
      '--numstat',
      '-z',
      '--no-renames',
      '--no-ext-diff',
      '--no-textconv',
      ...commits,
      '--',
    ),
    commits.length === 1 && untracked.length > 0
      ? git('ls-files', '-z', '--others', '--exclude-standard', '--', ...untracked)
      : [],
  ]).catch((error: GitError) => {
    throw new Fault('bad_request', `git cannot tell which files changed: ${error.message}`);
  });
  // `--raw` comes first, with the modes and then the path. It also lists files that were only touched.
  const modes = new Map<string, string>();
  let at = 0;
  for (; lines[at]?.startsWith(':'); at += 2) modes.set(lines[at + 1], lines[at]);
  const paths = [...lines.slice(at).map((line) => line.replace(/^\S+\t\S+\t/, '')), ...added];
  return paths.map((path) => ({ path, kind: kindOf(modes.get(path)) }));
}

function kindOf(modes = ''): ChangedPath['kind'] {
  if (/^:(\d+ )?160000/.test(modes)) return 'submodule';
  return /^:(\d+ )?120000/.test(modes) ? 'symlink' : undefined;
}

async function revParse(folder: string, args: readonly string[]): Promise<string> {
  return (await runGit({ args: ['-C', folder, 'rev-parse', ...args], timeout: TIMEOUT })).toString();
}
