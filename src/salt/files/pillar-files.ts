/** A request's `pillar_files`. */

import { LRUCache } from 'lru-cache';
import { Fault } from '../../base/fault.js';
import { encodeReply } from '../../semantics/json/index.js';
import type { Dict } from '../../semantics/values/dict.js';
import { withOverlay } from './file-roots.js';
import { inlineFile, overlaid, readOverlay } from './overlay.js';
import { noteRead } from './reads.js';
import type { Environments, Folder, Site, Snapshot, SourceFile, Tree } from './site.js';

const SENT = new WeakSet<SourceFile>();

/** Whether a caller sent this file, so that it must never run as Python. */
export function isSent(file: SourceFile): boolean {
  return SENT.has(file);
}

/** `file`, marked as one that a caller sent. */
export function asSent(file: SourceFile): SourceFile {
  SENT.add(file);
  return file;
}

const MOUNTED = new WeakMap<Snapshot, Snapshot>();

/** `snapshot` without what a caller laid over it. */
export function asMounted(snapshot: Snapshot): Snapshot {
  return MOUNTED.get(snapshot) ?? snapshot;
}

/** Every set of pillar files: the pillar roots, and then those of each git pillar. */
function pillarEnvironments({ pillarRoots, extPillar }: Snapshot): Environments[] {
  return [pillarRoots, ...extPillar.flatMap(({ name, roots }) => (name === 'git' ? roots : []))];
}

/** The tree of each environment in them. */
export function pillarTrees(snapshot: Snapshot): Tree[] {
  return pillarEnvironments(snapshot).flatMap((roots) =>
    roots.names().flatMap((name) => roots.tree(name) ?? []),
  );
}

/** The minions of a batch or a diff send the same few sets of files. Given the same snapshot, they also share its mine. */
const LATEST = new WeakMap<Snapshot, LRUCache<string, Snapshot>>();
/** So many sets are kept, with so many characters in all. The two sides of a diff always fit. */
const KEPT = { sets: 16, characters: 2 * 1024 * 1024 };

function newLatest(): LRUCache<string, Snapshot> {
  return new LRUCache({
    max: KEPT.sets,
    maxSize: KEPT.characters,
    sizeCalculation: (_, key) => Math.min(key.length, KEPT.characters / 2),
  });
}

/**
 * `site`, with `files` laid over the pillar environment `pillarenv`. A file replaces the first of its path. A new one
 * goes to the first roots that have the environment. Fails with `forbidden`, since a file could print the rest.
 */
export function withPillarFiles(site: Site, pillarenv: string, files: Dict): Site {
  if (!site.mayReadPillar) throw new Fault('forbidden', "`pillar_files` needs the scope 'pillar'");
  const key = encodeReply([pillarenv, files]);
  const known = LATEST.get(site.snapshot) ?? newLatest();
  const snapshot = known.get(key) ?? laidOut(site.snapshot, pillarenv, files);
  LATEST.set(site.snapshot, known.set(key, snapshot));
  return { ...site, snapshot };
}

function laidOut(mounted: Snapshot, pillarenv: string, files: Dict): Snapshot {
  const { pillarRoots, extPillar } = mounted;
  const all = pillarEnvironments(mounted);
  const first = all.find((roots) => roots.tree(pillarenv));
  if (!first && pillarenv !== 'base')
    throw new Fault('not_found', `there is no pillar environment '${pillarenv}' for \`pillar_files\``);
  const homeOf = (path: string): Environments =>
    all.find((roots) => roots.tree(pillarenv)?.file(path)) ?? first ?? pillarRoots;
  const given = [...readOverlay(files, 'pillar_files')];
  for (const [, file] of given) SENT.add(file);
  const laidOver = (roots: Environments): Environments => {
    const own = new Map(given.filter(([path]) => homeOf(path) === roots));
    if (own.size === 0) return roots;
    const tree = roots.tree(pillarenv);
    if (!tree) return withOverlay(roots, pillarenv, own);
    // Its names stay as they are, since one more would compile a root under `__env__` twice.
    const changed = overlaid(tree, own);
    return { names: () => roots.names(), tree: (name) => (name === pillarenv ? changed : roots.tree(name)) };
  };
  // Such a folder often lies in the pillar roots, where the same file has a longer path.
  const edited = (own: SourceFile): SourceFile | undefined =>
    given.find(([path]) => {
      const inRoots = homeOf(path).tree(pillarenv)?.file(path);
      return inRoots ? inRoots.hash === own.hash && `/${path}`.endsWith(`/${own.path}`) : path === own.path;
    })?.[1];
  const inFolders = (roots: Environments): Environments => ({
    ...roots,
    folders: (name) => roots.folders?.(name).map((folder) => withEdits(folder, edited)) ?? [],
  });
  const snapshot = {
    ...mounted,
    pillarRoots: laidOver(pillarRoots),
    extPillar: extPillar.map((entry) => ({
      ...entry,
      roots: entry.roots.map(entry.name === 'git' ? laidOver : inFolders),
    })),
  };
  MOUNTED.set(snapshot, asMounted(mounted));
  return snapshot;
}

/** `folder` of a `stack` or a `file_tree`, with those of its files replaced for which `edited` gives another. */
function withEdits(folder: Folder, edited: (own: SourceFile) => SourceFile | undefined): Folder {
  const editOf = (path: string): SourceFile | undefined => {
    const own = folder.file(path);
    const edit = own && edited(own);
    return edit && noteRead(inlineFile(path, edit.text()));
  };
  return {
    paths: () => folder.paths(),
    list: (path) => folder.list(path),
    file: (path) => editOf(path) ?? folder.file(path),
    bytes(path) {
      const edit = editOf(path);
      return edit ? Buffer.from(edit.text()) : folder.bytes(path);
    },
  };
}
