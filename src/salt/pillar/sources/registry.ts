import { fileTree } from './file-tree.js';
import { git } from './git.js';
import { gpg } from './gpg.js';
import { nodegroups } from './nodegroups.js';
import type { PillarSource } from './source.js';
import { stack } from './stack.js';

const SOURCES: readonly PillarSource[] = [git, stack, fileTree, gpg, nodegroups];

export function sourceNamed(name: string): PillarSource | undefined {
  return SOURCES.find((source) => source.name === name);
}
