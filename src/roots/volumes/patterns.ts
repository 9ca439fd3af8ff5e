import { existsSync, readdirSync } from 'node:fs';
import { dirname, join, parse, sep } from 'node:path';
import { fnmatch } from '../../semantics/library/fnmatch.js';
import { ANY_ENV } from '../manifest.js';

/** Expands a root as Python's `glob.glob` does, but sorted. A root with no glob is returned as it is. */
export function expandRoot(pattern: string): string[] {
  const { paths, globbed } = expand(pattern);
  return globbed ? paths.filter((path) => existsSync(path + sep)) : paths;
}

/** The files and folders that an absolute pattern matches, sorted. */
export function expandGlob(pattern: string): string[] {
  return expand(pattern).paths.filter(existsSync).sort();
}

function expand(pattern: string): { paths: string[]; globbed: boolean } {
  const { root } = parse(pattern);
  let paths = [root];
  let globbed = false;
  for (const part of pattern.slice(root.length).split(sep)) {
    paths = paths.flatMap((folder) => {
      // The folder that a relative root starts at may have a bracket in its own name.
      if (!/[*?[]/.test(part) || existsSync(join(folder, part))) return [join(folder, part)];
      globbed = true;
      return namesIn(folder)
        .filter((name) => fnmatch(name, part) && (part.startsWith('.') || !name.startsWith('.')))
        .map((name) => join(folder, name));
    });
  }
  return { paths, globbed };
}

/** The names that could stand for `__env__` in a root such as `/srv/__env__/salt`. */
export function environmentsOf(pattern: string): string[] {
  const at = pattern.indexOf(ANY_ENV);
  if (at < 0) return [];
  const prefix = pattern.slice(pattern.lastIndexOf(sep, at) + 1, at);
  const [suffix] = pattern.slice(at + ANY_ENV.length).split(sep);
  return expandRoot(dirname(pattern.slice(0, at + 1)))
    .flatMap(namesIn)
    .filter((name) => name.startsWith(prefix) && name.endsWith(suffix))
    .map((name) => name.slice(prefix.length, name.length - suffix.length))
    .filter((name) => name !== '' && !name.startsWith('.'));
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch {
    return [];
  }
}
