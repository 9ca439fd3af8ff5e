import { createHash } from 'node:crypto';
import { Fault } from '../../base/fault.js';
import { normpath } from '../../semantics/library/posixpath.js';
import { str } from '../../semantics/operations/print.js';
import type { Dict } from '../../semantics/values/dict.js';
import { noteRead } from './reads.js';
import type { SourceFile, Tree } from './site.js';

class InlineFile implements SourceFile {
  private digest: string | undefined = undefined;

  constructor(
    readonly path: string,
    private readonly content: string,
  ) {}

  get hash(): string {
    this.digest ??= createHash('sha256').update(this.content, 'utf16le').digest('base64');
    return this.digest;
  }

  text(): string {
    return this.content;
  }
}

/** Text from a request or a template, as a file. */
export function inlineFile(path: string, text: string): SourceFile {
  return new InlineFile(path, text);
}

export function isInline(file: SourceFile): boolean {
  return file instanceof InlineFile;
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
    file: (path) => noteRead(overlay.get(path)) ?? tree?.file(path),
    elsewhere: (path) => tree?.elsewhere?.(path),
    paths() {
      paths ??= [...new Set([...overlay.keys(), ...(tree?.paths() ?? [])])].sort();
      return paths;
    },
  };
}
