import type { Limits } from '../base/limits.js';
import type { SnapshotRef } from '../roots/manifest.js';
import { openSnapshot } from '../roots/snapshot.js';
import { treePython } from '../salt/custom/index.js';
import { SharedStore } from '../salt/files/reuse/store.js';
import type { Keyring, Site } from '../salt/files/site.js';
import type { Dict } from '../semantics/values/dict.js';
import { unpack } from './pack.js';
import type { Setup } from './setup.js';

/** What a task has besides its input. */
export class Host {
  readonly limits: Limits;
  readonly store: SharedStore | undefined;
  private readonly settings: Omit<Site, 'snapshot' | 'mayReadPillar'>;

  constructor(
    {
      opts,
      masterOpts,
      answers,
      profile,
      privateFiles,
      privatePillar,
      mask,
      secrets,
      limits,
      fileCacheSize,
      python,
    }: Setup,
    keyring?: Keyring,
  ) {
    this.limits = limits;
    this.store = fileCacheSize > 0 ? new SharedStore(fileCacheSize) : undefined;
    this.settings = {
      opts: unpack(opts) as Dict,
      masterOpts: masterOpts === undefined ? undefined : (unpack(masterOpts) as Dict),
      keyring,
      answers: unpack(answers) as Dict[],
      profile,
      privateFiles,
      privatePillar,
      mask,
      secrets,
      limits,
      python: python && treePython(python.launch, unpack(python.master) as Dict),
    };
  }

  site(ref: SnapshotRef, mayReadPillar: boolean): Site {
    return { snapshot: openSnapshot(ref, mayReadPillar), mayReadPillar, store: this.store, ...this.settings };
  }
}
