import type { Limits } from '../base/limits.js';
import type { Dict } from '../python/values/dict.js';
import type { SnapshotRef } from '../roots/manifest.js';
import { openSnapshot } from '../roots/snapshot.js';
import type { Site } from '../salt/files/site.js';
import { unpack } from './pack.js';
import type { Setup } from './setup.js';

/** What a task has besides its input. */
export class Host {
  readonly limits: Limits;
  private readonly opts: Dict;

  constructor(setup: Setup) {
    this.limits = setup.limits;
    this.opts = unpack(setup.opts) as Dict;
  }

  site(ref: SnapshotRef, mayReadPillar: boolean): Site {
    return { snapshot: openSnapshot(ref), opts: this.opts, limits: this.limits, mayReadPillar };
  }
}
