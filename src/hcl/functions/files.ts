/** Paths, and the host's files. The top of those stands for OpenTofu's working directory. */

import { posix } from 'node:path';
import { Fault, unsupported } from '../../base/fault.js';
import { spend } from '../../base/limits.js';
import { say } from '../../base/message.js';
import { nearMatches } from '../../base/near.js';
import type { Host, TemplateFile } from '../runtime/host.js';
import { NAME } from '../syntax/scanner.js';
import { setOf } from '../values/compare.js';
import { invalid } from '../values/faults.js';
import { BOOL, collectionType, DYNAMIC, STRING } from '../values/types.js';
import { type Mapping, stringOf } from '../values/value.js';
import { type Functions, fixed, MAPPING, type Parameter, partial, TEXT } from './define.js';
import { compile } from './regex.js';

const WHOLE_NAME = new RegExp(`^${NAME.source}$`, 'u');
const GLOB_PART = /(?<=^|\/)\*\*(?:\/|$)|\\.|\[[^\]]+\]|./gsu;

const VARIABLES: Parameter<Mapping> = {
  type: DYNAMIC,
  read(value) {
    const variables = MAPPING.read(value);
    if (!variables.keys.every((key) => WHOLE_NAME.test(key)))
      throw invalid(say`a key is not valid as a variable's name`);
    return variables;
  },
};

/** Go's `filepath.Clean`. */
function clean(path: string): string {
  return posix.normalize(path).replace(/(?<=.)\/$/s, '');
}

function findFile(host: Host, path: string): TemplateFile {
  const file = host.file(path);
  if (file) return file;
  const all = host.files('.');
  spend(all.length);
  // A path starts at the top, so one that was meant to start at the template's folder is the end of another.
  const suggestions = [
    ...all.filter((other) => other.endsWith(`/${clean(path)}`)),
    ...nearMatches(path, all),
  ];
  throw new Fault('template_not_found', say`there is no file '${path}'`, {
    suggestions: suggestions.slice(0, 3),
  });
}

function readFile(host: Host, path: string): string {
  const text = findFile(host, path).text();
  spend(10 + (text.length >> 6));
  return text;
}

/** The host has only text to give. */
export function readBytes(host: Host, path: string): Buffer {
  try {
    return Buffer.from(readFile(host, path));
  } catch (error) {
    if (error instanceof Fault && error.exception === 'UnicodeDecodeError')
      throw unsupported(say`a file that is not UTF-8 text is not supported`);
    throw error;
  }
}

/** `*`, `?`, `[a-z]`, `{a,b}`, and `**` for any number of folders. */
function globToRegex(glob: string): string {
  let braces = 0;
  return glob.replace(GLOB_PART, (part) => {
    if (part.startsWith('**')) return part === '**' ? '.*' : '(?:.*/)?';
    if (part === '*' || part === '?') return part === '*' ? '[^/]*' : '[^/]';
    if (part.startsWith('[')) return part.replace(/^\[[!^]/, '[^/');
    if (part === '{' || (part === '}' && braces > 0)) {
      braces += part === '{' ? 1 : -1;
      return part === '{' ? '(?:' : ')';
    }
    if (part === ',' && braces > 0) return '|';
    return `\\x{${part.codePointAt(part.startsWith('\\') && part.length > 1 ? 1 : 0)?.toString(16)}}`;
  });
}

export const fileFunctions: Functions = {
  basename: fixed([TEXT], STRING, (path) => posix.basename(path) || (path ? '/' : '.')),
  dirname: fixed([TEXT], STRING, (path) => clean(path.slice(0, path.lastIndexOf('/') + 1))),
  file: fixed([TEXT], STRING, function (path) {
    return readFile(this.host, path);
  }),
  filebase64: fixed([TEXT], STRING, function (path) {
    return readBytes(this.host, path).toString('base64');
  }),
  fileexists: fixed([TEXT], BOOL, function (path) {
    if (this.host.file(path)) return true;
    if (this.host.files(path).length > 0) throw invalid(say`the path is that of a folder`);
    return false;
  }),
  /** fileset("web", "*.conf") is the names of those files, without "web/". */
  fileset: fixed([TEXT, TEXT], collectionType('set', STRING), function (folder, glob) {
    const [, fixedFolders, pattern] = /^([^*?[{\\]*\/|)(.*)$/s.exec(clean(glob)) as string[];
    const regex = compile(`(?s)${globToRegex(pattern)}`);
    const paths = this.host.files(`${folder || '.'}/${fixedFolders}`);
    spend(paths.length * 10);
    const found = paths.filter((path) => regex.testExact(path));
    return setOf(
      found.map((path) => stringOf(clean(`./${fixedFolders}${path}`))),
      STRING,
    );
  }),
  /** The other template sees only the variables that it is given. */
  templatefile: partial(
    fixed([TEXT, VARIABLES], DYNAMIC, function (path, variables) {
      return this.render(findFile(this.host, path), variables);
    }),
  ),
  templatestring: partial(
    fixed([TEXT, VARIABLES], DYNAMIC, function (text, variables) {
      return this.render(text, variables);
    }),
  ),
};
