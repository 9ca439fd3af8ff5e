import { createHash } from 'node:crypto';
import { Fault } from '../../base/fault.js';
import { normpath } from '../../python/library/posixpath.js';
import { str } from '../../python/operations/print.js';
import type { Dict } from '../../python/values/dict.js';
import type { SourceFile, Tree } from './site.js';

/** Text from a request or a template, as a file. */
export function inlineFile(path: string, text: string): SourceFile {
  let hash: string | undefined;
  return {
    path,
    get hash(): string {
      hash ??= createHash('sha256').update(text, 'utf16le').digest('base64');
      return hash;
    },
    text: () => text,
  };
}

/** The files of a request's `field`, by their normal paths. */
export function readOverlay(files: Dict, field = 'files'): Map<string, SourceFile> {
  const overlay = new Map<string, SourceFile>();
  files.each((text, name) => {
    const path = normpath(str(name));
    if (/^(\/|\.\.?(\/|$))/.test(path)) {
      throw new Fault('bad_request', `${field}: '${str(name)}' must be a path inside the roots`);
    }
    overlay.set(path, inlineFile(path, str(text)));
  });
  return overlay;
}

/** `tree`, with the overlay's files added or in place of its own. */
export function overlaid(tree: Tree | undefined, overlay: ReadonlyMap<string, SourceFile>): Tree {
  let paths: string[] | undefined;
  return {
    file: (path) => overlay.get(path) ?? tree?.file(path),
    paths() {
      paths ??= [...new Set([...overlay.keys(), ...(tree?.paths() ?? [])])].sort();
      return paths;
    },
  };
}
