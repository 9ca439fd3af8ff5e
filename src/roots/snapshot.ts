import { LRUCache } from 'lru-cache';
import { loadDataFile } from '../salt/files/data-file.js';
import { type Inventory, inventoryOf } from '../salt/files/inventory.js';
import type { Environments, Folder, Snapshot, Tree } from '../salt/files/site.js';
import { isExposed } from './exposure.js';
import type { EnvironmentsManifest, Layer, Layered, Manifest, SnapshotRef } from './manifest.js';
import { readSpan } from './pack.js';
import { LayeredTree, LayerFolder } from './tree.js';

export type { SnapshotRef };

const snapshots = new LRUCache<string, Snapshot>({ max: 16 });
/** By content, so that an edit of a state does not have a large inventory parsed again. */
const inventories = new LRUCache<string, Inventory>({ max: 2 });

/** The snapshot that `ref` names, in any process of the server's user. Repeated calls give the same object. */
export function openSnapshot(ref: SnapshotRef, mayReadPillar = true): Snapshot {
  const key = `${mayReadPillar} ${ref.span[0]} ${ref.pack} ${ref.commits ? JSON.stringify(ref.commits) : ''}`;
  let snapshot = snapshots.get(key);
  if (!snapshot) {
    const manifest = JSON.parse(readSpan(ref.pack, ref.span).toString()) as Manifest;
    snapshot = {
      revision: ref.revision,
      fileRoots: environmentsOf(manifest.fileRoots, ref.commits, mayReadPillar),
      pillarRoots: environmentsOf(manifest.pillarRoots),
      extensions: manifest.extensions && environmentsOf(manifest.extensions),
      extPillar: manifest.extPillar.map((entry) => ({
        ...entry,
        roots: entry.roots.map((roots) => environmentsOf(roots)),
      })),
      inventory: manifest.minions && inventoryIn(ref.pack, manifest.minions),
    };
    snapshots.set(key, snapshot);
  }
  return snapshot;
}

function inventoryIn(pack: string, { extension, file }: NonNullable<Manifest['minions']>): () => Inventory {
  let own: Inventory | undefined;
  return () => {
    own ??=
      inventories.get(file.hash) ??
      inventoryOf(
        loadDataFile(new TextDecoder().decode(readSpan(pack, file.span)), extension),
        'the inventory',
      );
    inventories.set(file.hash, own);
    return own;
  };
}

function environmentsOf(
  manifest: EnvironmentsManifest,
  commits: Layered = [],
  mayReadPillar = true,
): Environments {
  const trees = new Map(
    [...manifest.trees, ...commits].map(([name, layers]) => [name, new LayeredTree(layers, mayReadPillar)]),
  );
  const otherTrees = new LRUCache<string, Tree>({ max: 16 });
  const otherTree = (name: string) => {
    const serves = (layer: Layer) => !layer.exposure || isExposed(name, layer.exposure);
    const layers = manifest.others.filter(serves);
    if (layers.length === 0) return undefined;
    const tree = otherTrees.get(name) ?? new LayeredTree(layers, mayReadPillar);
    otherTrees.set(name, tree);
    return tree;
  };
  const known = new Map<Layer, Folder>();
  const folders = (name: string): Folder[] =>
    (manifest.trees.find(([listed]) => listed === name)?.[1] ?? manifest.others).map((layer) => {
      if (!known.has(layer)) known.set(layer, new LayerFolder(layer));
      return known.get(layer) as Folder;
    });
  return { names: () => manifest.names, tree: (name) => trees.get(name) ?? otherTree(name), folders };
}
