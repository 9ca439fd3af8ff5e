/** A lookup in a map often fails only since the pillar has nothing to lay over its defaults. */
import type { ReadFile } from '../../../salt/analysis/reading/index.js';
import { check } from '../../../salt/operations/check.js';
import type { Host } from '../../../service/host.js';
import type { View } from '../../view.js';
import { Workspace } from '../../workspace.js';
import { readTreeOf } from '../lines/files.js';
import { keyOf } from '../lines/located.js';
import type { Minion } from '../plan.js';

interface Input {
  readonly view: View;
  readonly minion: Minion;
  /** Of the states. */
  readonly files: readonly string[];
}

/** For each file, the top keys that the minion's pillar lacks, of those that the file or a direct import asks for. */
export function findLackedKeys({ view, minion, files }: Input, host: Host): string[][] {
  const workspace = Workspace.of(view, host);
  const tree = readTreeOf({ view, minion }, host);
  // Most files of a formula import one map.
  const known = new Map<ReadFile, string[]>();
  const keysOf = (read: ReadFile): string[] => {
    const keys =
      known.get(read) ??
      (tree?.reading.keyUsesOf(read) ?? [])
        .filter(({ kind }) => kind === 'pillar')
        .map(({ name }) => name.split(':')[0]);
    known.set(read, keys);
    return keys;
  };
  const outcome = workspace.perform('check', workspace.requestOf(minion), {
    ...check,
    run: (session) =>
      files.map((file) => {
        const read = tree?.byKey.get(keyOf({ root: 'states', file }));
        const imported = [...(read?.links.values() ?? [])].flat().flatMap(({ targets }) => targets);
        const keys = read ? [read, ...imported].flatMap(keysOf) : [];
        return [...new Set(keys)].filter((key) => !key.includes('*') && !session.pillar.has(key));
      }),
  });
  return outcome.fault ? [] : outcome.value;
}
