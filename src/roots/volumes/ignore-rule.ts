/** `file_ignore_regex` and `file_ignore_glob`. */
import { join } from 'node:path';
import { Script } from 'node:vm';
import { DEFAULT_LIMITS } from '../../base/limits.js';
import { fnmatch } from '../../semantics/library/fnmatch.js';
import { compileRegex } from '../../semantics/regex/index.js';
import type { RootsConfig } from '../config.js';
import { badSetting } from '../settings.js';

/** Those of `paths`, which start at `root`, that a pattern matches. Fails with `bad_request` if that takes too long. */
export type IgnoreRule = (root: string, paths: readonly string[]) => ReadonlySet<string>;

export function ignoreRule(
  { ignoreRegex, ignoreGlob }: Pick<RootsConfig, 'ignoreRegex' | 'ignoreGlob'>,
  timeout = DEFAULT_LIMITS.time,
): IgnoreRule | undefined {
  if (ignoreRegex.length + ignoreGlob.length === 0) return undefined;
  const patterns = ignoreRegex.map((regex, index) => {
    try {
      return compileRegex(regex);
    } catch (error) {
      throw badSetting(`file_ignore_regex[${index}]`, `is not a valid pattern: ${(error as Error).message}`);
    }
  });
  const matches = (path: string): boolean =>
    patterns.some((pattern) => pattern.search(path)) || ignoreGlob.some((glob) => fnmatch(path, glob));
  // No watchdog guards the process that reads the roots, and only a script's timeout can stop a running regex.
  const script = new Script('work()');
  const context = {};
  return (root, paths) => {
    // Salt tries the patterns on the path in the root when it lists, and on the full path when it finds.
    const work = (): string[] => paths.filter((path) => matches(path) || matches(join(root, path)));
    try {
      return new Set(script.runInNewContext(Object.assign(context, { work }), { timeout }));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
      const key = patterns.length > 0 ? 'file_ignore_regex' : 'file_ignore_glob';
      throw badSetting(key, `takes more than ${timeout} ms for the names in one folder: simplify it`);
    }
  };
}
