import { spend } from '../../base/limits.js';
import { say } from '../../base/message.js';
import { requireText } from '../../jinja/arguments.js';
import { dirname, normpath } from '../../semantics/library/posixpath.js';
import { str } from '../../semantics/operations/print.js';
import { truthy } from '../../semantics/operations/truth.js';
import { compareText, strip } from '../../semantics/text/strings.js';
import { type Builtins, builtin } from '../../semantics/values/builtin.js';
import type { Value } from '../../semantics/values/object.js';
import { Unknown } from '../../semantics/values/types.js';
import { optionalFile } from '../context/elsewhere.js';
import type { Minion } from '../context/minion.js';
import type { RenderContext } from '../context/render-context.js';
import { LISTING, noteRead } from '../files/reads.js';
import type { Tree } from '../files/site.js';
import { slsNames } from '../files/sls.js';

const foldersByTree = new WeakMap<Tree, ReadonlySet<string>>();

/** With no saltenv, the cp module uses that of the options, and not that of the file being rendered. */
export function treeOf(minion: Minion, saltenv: Value = null): Tree | undefined {
  return minion.tree(str([saltenv, minion.opts.get('saltenv') ?? null].find(truthy) ?? 'base'));
}

/** The folders that hold a file, at any depth, sorted. */
export function foldersOf(tree: Tree): ReadonlySet<string> {
  noteRead(LISTING);
  const known = foldersByTree.get(tree);
  if (known) return known;
  const found = new Set<string>();
  for (const path of tree.paths()) {
    for (let folder = dirname(path); folder && !found.has(folder); folder = dirname(folder))
      found.add(folder);
  }
  const folders = new Set([...found].sort(compareText));
  foldersByTree.set(tree, folders);
  return folders;
}

function listing(
  tree: Tree | undefined,
  list: (tree: Tree) => Iterable<string>,
  prefix: Value = '',
): string[] {
  const start = strip(requireText(prefix, say`the prefix`), '/');
  noteRead(LISTING);
  const names = tree ? [...list(tree)] : [];
  spend(names.length);
  return names.filter((name) => name.startsWith(start));
}

function fileText(minion: RenderContext, source: Value, saltenv: Value | undefined): Value {
  const url = requireText(source, say`the path`);
  if (!url.startsWith('salt://')) {
    return minion.ask('cp.get_file_str', saltenv === undefined ? [source] : [source, saltenv]);
  }
  // Salt drops the older spelling `?env=` without following it.
  const [, path, key, named] = /^salt:\/\/+(.*?)(?:\?(env|saltenv)=(.*))?$/s.exec(url) as RegExpExecArray;
  if (path.split('/').includes('..')) return false;
  const tree = treeOf(minion, key === 'saltenv' && named ? named : saltenv);
  const file = optionalFile(minion, tree, normpath(path.replaceAll('\\', '/')));
  if (file instanceof Unknown) return file;
  minion.loaded(file);
  return file?.text() ?? false;
}

export const CP_FUNCTIONS: Builtins<RenderContext> = {
  'cp.get_file_str': builtin('path, saltenv?', fileText),
  'cp.list_master': builtin('saltenv?, prefix?', (minion, saltenv, prefix) =>
    listing(treeOf(minion, saltenv), (tree) => tree.paths(), prefix),
  ),
  'cp.list_master_dirs': builtin('saltenv?, prefix?', (minion, saltenv, prefix) =>
    listing(treeOf(minion, saltenv), foldersOf, prefix),
  ),
  'cp.list_states': builtin('saltenv?', (minion, saltenv) => listing(treeOf(minion, saltenv), slsNames)),
};
