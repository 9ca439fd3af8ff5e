import { fnmatch } from '../semantics/library/fnmatch.js';
import { compileRegex } from '../semantics/regex/index.js';
import { isPyError } from '../semantics/values/exceptions.js';
import type { Exposure } from './manifest.js';

/** Salt's `check_whitelist_blacklist`: each pattern is tried as a glob and as a whole-name regex. */
export function isExposed(saltenv: string, { whitelist, blacklist }: Exposure): boolean {
  const matches = (pattern: string) => fnmatch(saltenv, pattern) || matchesRegex(saltenv, pattern);
  return !blacklist.some(matches) && (whitelist.length === 0 || whitelist.some(matches));
}

function matchesRegex(saltenv: string, pattern: string): boolean {
  try {
    return compileRegex(`\\A${pattern}\\Z`).match(saltenv) !== null;
  } catch (error) {
    if (isPyError(error)) return false;
    throw error;
  }
}
