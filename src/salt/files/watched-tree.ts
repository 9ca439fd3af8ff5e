import { type Look, tell } from '../../semantics/values/watch.js';
import { identityOf } from './reuse/identity.js';
import type { Elsewhere, SourceFile, Tree } from './site.js';

const FILE: Look<WatchedTree> = { observe: (tree, path) => tree.file(path as string)?.hash };
const ELSEWHERE: Look<WatchedTree> = { observe: (tree, path) => tree.elsewhere(path as string) };
const LISTING: Look<WatchedTree> = { observe: (tree) => tree.identity() };

/** A tree that tells which files were asked for, so that a result outlives changes to all others. */
export class WatchedTree implements Tree {
  constructor(private readonly tree: Tree) {}

  file(path: string): SourceFile | undefined {
    tell(this, FILE, path);
    return this.tree.file(path);
  }

  elsewhere(path: string): Elsewhere | undefined {
    tell(this, ELSEWHERE, path);
    return this.tree.elsewhere?.(path);
  }

  paths(): readonly string[] {
    this.identity();
    return this.tree.paths();
  }

  identity(): number {
    tell(this, LISTING);
    return identityOf(this.tree);
  }
}
