import type { Config } from '../config/load.js';
import type { Dict } from '../python/dict.js';
import type { Limits } from '../python/limits.js';
import type { SnapshotRef } from '../roots/manifest.js';
import { openSnapshot } from '../roots/snapshot.js';
import type { Site } from '../salt/site.js';
import { type Packed, pack, unpack } from './pack.js';
import type { Shapes } from './schemas.js';

/** All that a render process is told. It has no token, no remote and no path of the config. */
export interface Setup {
  readonly opts: Packed;
  readonly limits: Limits;
  readonly shapes: Shapes;
}

/** What a task has besides its input. */
export class Host {
  readonly limits: Limits;
  readonly shapes: Shapes;
  private readonly opts: Dict;

  constructor(setup: Setup) {
    this.limits = setup.limits;
    this.shapes = setup.shapes;
    this.opts = unpack(setup.opts) as Dict;
  }

  site(ref: SnapshotRef, mayReadPillar: boolean): Site {
    return { snapshot: openSnapshot(ref), opts: this.opts, limits: this.limits, mayReadPillar };
  }
}

export async function setupOf({ opts, limits }: Config): Promise<Setup> {
  // TypeBox is slow to load, so the render processes are started first.
  const { SCHEMAS } = await import('./schemas.js');
  return { opts: pack(opts), limits, shapes: JSON.parse(JSON.stringify(SCHEMAS)) };
}
