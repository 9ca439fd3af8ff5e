/** What a rename does to the files, and the site that has them so. */
import { groupBy } from '../../../base/groups.js';
import { Lines } from '../../../base/lines.js';
import { inlineFile } from '../../../salt/files/overlay.js';
import { asSent } from '../../../salt/files/pillar-files.js';
import type { Environments, Site, SourceFile, Tree } from '../../../salt/files/site.js';
import type { Span } from '../../editor/question.js';
import { compare } from '../../editor/ranges.js';
import type { Root } from '../model.js';

export interface TextEdit extends Span {
  readonly text: string;
}

export interface Change {
  /** Their spans count in the files as they are, under their old paths. */
  readonly edits: readonly TextEdit[];
  readonly move?: { readonly root: Root; readonly from: string; readonly to: string };
}

/** The reason, as a sentence that may follow "cannot rename it: ". */
export class Refusal extends Error {}

export function placeName({ root, file, start }: Span): string {
  return `${file}:${start.line}${root === 'pillar' ? ' (pillar)' : ''}`;
}

function edited(text: string, edits: readonly TextEdit[]): string {
  const lines = new Lines(text);
  const offsetOf = ({ line, column }: Span['start']): number => lines.startOf(line) + column - 1;
  // From the end, so that no edit moves another.
  return edits
    .toSorted((a, b) => compare(b.start, a.start))
    .reduce(
      (all, edit) => all.slice(0, offsetOf(edit.start)) + edit.text + all.slice(offsetOf(edit.end)),
      text,
    );
}

/** `tree` after the change. Only the files that are as they were in `own` are changed, since spans count in those. */
export function changedTree(tree: Tree, root: Root, { edits, move }: Change, own = tree): Tree {
  const byFile = groupBy(
    edits.filter((edit) => edit.root === root),
    ({ file }) => file,
  );
  const moved = move?.root === root && tree.file(move.from) ? move : undefined;
  const made = new Map<string, SourceFile>();
  const changed = (path: string): SourceFile | undefined => {
    const file = tree.file(path);
    const ofFile = file && own.file(path)?.hash === file.hash ? byFile.get(file.path) : undefined;
    if (!file || !ofFile) return file;
    // It is a caller's text, and so must never run as Python.
    if (!made.has(path)) made.set(path, asSent(inlineFile(file.path, edited(file.text(), ofFile))));
    return made.get(path);
  };
  const paths = moved
    ? [...tree.paths().filter((path) => path !== moved.from), moved.to].sort()
    : tree.paths();
  return {
    paths: () => paths,
    elsewhere: (path) => tree.elsewhere?.(path),
    file(path) {
      if (path === moved?.from) return undefined;
      const file = changed(path === moved?.to ? moved.from : path);
      return file && path === moved?.to ? asSent({ path, hash: file.hash, text: () => file.text() }) : file;
    },
  };
}

/** `states` are the file roots with the unsaved texts, and `site` has those of the pillar. */
export function changedSite(site: Site, states: Environments, saltenv: string, change: Change): Site {
  const over = (roots: Environments, root: Root, own?: Tree): Environments => {
    const trees = new Map<Tree, Tree>();
    return {
      names: () => roots.names(),
      folders: roots.folders,
      tree(name) {
        const tree = roots.tree(name);
        if (tree && !trees.has(tree)) trees.set(tree, changedTree(tree, root, change, own));
        return tree && trees.get(tree);
      },
    };
  };
  const { snapshot } = site;
  const { pillarRoots } = snapshot;
  return {
    ...site,
    snapshot: {
      ...snapshot,
      fileRoots: over(states, 'states', states.tree(saltenv)),
      pillarRoots: over(pillarRoots, 'pillar'),
    },
  };
}
