import { LRUCache } from 'lru-cache';
import type { Layer, Manifest, SnapshotRef } from './manifest.js';

const MOST_REVISIONS = 100;
/** Longer than a request can wait and run, so that its revision outlives it. Longer work takes a hold. */
const REQUEST_LIFETIME = 2 * 60_000;

/** A revision that can be served. */
export class Revision {
  lastUsed = performance.now();
  holds = 0;
  readonly packs = new Set<string>();
  /** The layers of commit ids that were asked for as saltenvs. */
  readonly commits = new LRUCache<string, Promise<readonly Layer[] | undefined>>({ max: 256 });
  ref: SnapshotRef;
  manifest: Manifest;

  constructor(ref: SnapshotRef, manifest: Manifest) {
    this.ref = ref;
    this.manifest = manifest;
    this.moveTo(ref, manifest);
  }

  /** Takes another copy of the same content. The earlier packs stay needed, as a request may be reading them. */
  moveTo(ref: SnapshotRef, manifest: Manifest): void {
    this.ref = ref;
    this.manifest = manifest;
    this.commits.clear();
    this.packs.add(ref.pack);
    for (const { trees, others } of [
      manifest.fileRoots,
      manifest.pillarRoots,
      ...manifest.extPillar.flatMap(({ roots }) => roots),
    ]) {
      this.need([...trees.flatMap(([, layers]) => layers), ...others]);
    }
  }

  need(layers: readonly Layer[]): void {
    for (const layer of layers) this.packs.add(layer.pack);
  }
}

/** The latest revision, and the earlier ones that can still be pinned. */
export class History {
  latest?: Revision;
  private readonly revisions = new Map<string, Revision>();

  /** `keepFor` is the milliseconds that a revision stays after its last use. */
  constructor(private readonly keepFor: number) {}

  add(ref: SnapshotRef, manifest: Manifest): void {
    if (this.latest) this.latest.lastUsed = performance.now();
    const known = this.revisions.get(ref.revision);
    known?.moveTo(ref, manifest);
    this.latest = known ?? new Revision(ref, manifest);
    this.revisions.set(ref.revision, this.latest);
  }

  find(revision: string): Revision | undefined {
    return this.revisions.get(revision);
  }

  /** Forgets the revisions that need a pack that is gone, be it the latest. */
  keepWhole(exists: (pack: string) => boolean): void {
    for (const [name, revision] of this.revisions) {
      if ([...revision.packs].every(exists)) continue;
      this.revisions.delete(name);
      if (revision === this.latest) this.latest = undefined;
    }
  }

  /** Forgets old revisions, and gives the packs that the rest need. */
  prune(): Set<string> {
    const now = performance.now();
    const newestFirst = [...this.revisions.values()].sort((a, b) => b.lastUsed - a.lastUsed);
    for (const [rank, revision] of newestFirst.entries()) {
      const lifetime = rank < MOST_REVISIONS ? this.keepFor : Math.min(this.keepFor, REQUEST_LIFETIME);
      const needed = revision === this.latest || revision.holds > 0 || now - revision.lastUsed < lifetime;
      if (!needed) this.revisions.delete(revision.ref.revision);
    }
    return new Set([...this.revisions.values()].flatMap((revision) => [...revision.packs]));
  }
}
