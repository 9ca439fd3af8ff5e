/** The modules in a tree's `_modules` and `_states`, known by their text alone. */
import { LRUCache } from 'lru-cache';
import { Fault } from '../../base/fault.js';
import { type PythonFile, readPython } from './python-source.js';
import type { SourceFile, Tree } from './site.js';

/** A file that Salt's loader tries. `stem` is its name without the ending, or the folder of a package. */
export interface ModuleFile {
  readonly file: SourceFile;
  readonly stem: string;
}

/** Salt also loads compiled and zipped modules, whose text we cannot read. */
const MODULE_PATH = /^(?!_)([^/.]+)(\.py|\/__init__\.py|\.pyx|\.so|\.zip)$/;
const QUOTED_WORD = /(?<=['"])[^'"\s]+(?=['"])/g;
const MOST_FILES = 1000;
/** Parsing takes about a second for this many characters. Salt's largest module has a third of them. */
const LONGEST_TEXT = 1_000_000;

const parsedFiles = new LRUCache<string, PythonFile>({ max: MOST_FILES });
const possibleNames = new LRUCache<string, ReadonlySet<string>>({ max: MOST_FILES });
const filesOfTrees = new WeakMap<Tree, Map<string, ModuleFile[]>>();

/** Nothing if the loader of `folder`, which is empty or ends in a slash, passes over `path`. */
export function stemIn(folder: string, path: string): string | undefined {
  return path.startsWith(folder) ? MODULE_PATH.exec(path.slice(folder.length))?.[1] : undefined;
}

/** The files that Salt's loader would try in `folder`. */
export function customModules(tree: Tree, folder: string): readonly ModuleFile[] {
  const folders = filesOfTrees.get(tree) ?? new Map<string, ModuleFile[]>();
  filesOfTrees.set(tree, folders);
  let files = folders.get(folder);
  if (!files) {
    files = tree.paths().flatMap((path) => {
      const stem = stemIn(folder, path);
      const file = stem && tree.file(path);
      return file ? [{ file, stem }] : [];
    });
    folders.set(folder, files);
  }
  return files;
}

/** What the file defines. One that we cannot read may define anything under its own name. */
export function outlineOf({ file, stem }: ModuleFile): PythonFile {
  const key = `${stem} ${file.hash}`;
  let outline = parsedFiles.get(key);
  if (!outline) {
    const text = readableText(file);
    if (text === undefined) return { names: [stem], functions: new Map(), open: true, strings: [] };
    outline = readPython(stem, text);
    parsedFiles.set(key, outline);
  }
  return outline;
}

/** Whether the file may load as `name`. Parsing is slow, so a file that never spells the name is spared it. */
export function loadsAs(module: ModuleFile, name: string): boolean {
  const isPossible = name === module.stem || otherNamesOf(module.file).has(name);
  return isPossible && outlineOf(module).names.includes(name);
}

function otherNamesOf(file: SourceFile): ReadonlySet<string> {
  let names = possibleNames.get(file.hash);
  if (!names) {
    const text = readableText(file);
    names = new Set(text?.includes('__virtual') ? text.match(QUOTED_WORD) : []);
    if (text !== undefined) possibleNames.set(file.hash, names);
  }
  return names;
}

function readableText(file: SourceFile): string | undefined {
  try {
    const text = file.path.endsWith('.py') ? file.text() : undefined;
    return text !== undefined && text.length <= LONGEST_TEXT ? text : undefined;
  } catch (error) {
    if (!(error instanceof Fault) || error.code === 'overloaded') throw error;
    return undefined;
  }
}
