/** The modules in a tree's `_modules` and `_states`, known by their text alone. */
import { LRUCache } from 'lru-cache';
import { Fault } from '../../base/fault.js';
import { type PythonFile, readPython } from './python-source.js';
import type { SourceFile, Tree } from './site.js';

/** Salt also loads compiled and zipped modules, whose text we cannot read. */
const MODULE_PATH = /^(?!_)([^/.]+)(\.py|\/__init__\.py|\.pyx|\.so|\.zip)$/;
const MOST_FILES = 1000;

const filesByContent = new LRUCache<string, PythonFile>({ max: MOST_FILES });
const filesOfTrees = new WeakMap<Tree, Map<string, PythonFile[]>>();

/** The files that Salt's loader would try in `folder`, which is empty or ends in a slash. Callers must not change the list. */
export function customModules(tree: Tree, folder: string): readonly PythonFile[] {
  const folders = filesOfTrees.get(tree) ?? new Map<string, PythonFile[]>();
  filesOfTrees.set(tree, folders);
  let files = folders.get(folder);
  if (!files) {
    files = tree.paths().flatMap((path) => {
      const [, stem] = (path.startsWith(folder) && MODULE_PATH.exec(path.slice(folder.length))) || [];
      const file = stem && tree.file(path);
      return file ? [moduleIn(file, stem)] : [];
    });
    folders.set(folder, files);
  }
  return files;
}

/** `stem` is the file's name without its ending, or the folder of a package. */
export function moduleIn(file: SourceFile, stem: string): PythonFile {
  const key = `${stem} ${file.hash}`;
  let module = filesByContent.get(key);
  try {
    if (!module && file.path.endsWith('.py')) module = readPython(stem, file.text());
  } catch (error) {
    if (!(error instanceof Fault) || error.code === 'overloaded') throw error;
  }
  if (!module) return { names: [stem], functions: new Map(), open: true, strings: [] };
  filesByContent.set(key, module);
  return module;
}
