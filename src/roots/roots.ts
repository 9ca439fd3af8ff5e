/**
 * The roots layer: folders and git remotes become snapshots that never change.
 *
 *   volumes/, git/   each reads its kind of root into a pack, and gives its BackendRoots (source.ts)
 *   manifest.ts      what a pack holds; pack.ts and cache.ts keep the packs on disk
 *   history.ts       the revisions that can still be pinned
 *   snapshot.ts      the reading side, with tree.ts, for any process that has a SnapshotRef
 */

import { setMaxListeners } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { Fault } from '../base/fault.js';
import { Cache, cacheFault, type PackWriter } from './cache.js';
import type { RootsConfig } from './config.js';
import type { ExtPillarConfig } from './ext-pillar.js';
import type { GitfsRemote, GitPillarRemote } from './git/config.js';
import { isCommitId, planGitfs, planGitPillar } from './git/plan.js';
import { GitRemote } from './git/remote.js';
import { GitError } from './git/run.js';
import { commitLayers, gitfsSource, gitPillarSources } from './git/sources.js';
import { type Guarded, Guards } from './guards.js';
import { History, type Revision } from './history.js';
import { type Layer, type Manifest, revisionOf, type SnapshotRef, sha256 } from './manifest.js';
import { MinionsFile } from './minions-file.js';
import { packGone } from './pack.js';
import { SingleFlight } from './single-flight.js';
import { type BackendRoots, combine, type Log, type MountStatus } from './source.js';
import { type VolumeSet, Volumes } from './volumes/volumes.js';

export type { MountStatus, SnapshotRef };

export interface RootsOptions {
  readonly cacheDir: string;
  /** Bytes. A larger file is listed but not copied. */
  readonly maxFileSize: number;
  /** Spares the hashing of larger files, for a caller that compares no two snapshots. */
  readonly skipsLargeFiles?: boolean;
  readonly log?: Log;
  /** A server's own files. With them, these and the pillar are guarded where they lie in a root. */
  readonly ownFiles?: readonly Guarded[];
  /** For a command: the roots are not read again in the background. */
  readonly once?: boolean;
  /** Gives up the opening. It has no effect once the roots are open. */
  readonly signal?: AbortSignal;
  /** Milliseconds for one call of git. */
  readonly gitTimeout?: number;
  /** Milliseconds that a revision can be pinned after its last use. */
  readonly keepFor?: number;
  /** Bytes of old versions that a pack may gather, beyond its first size, before another is started. */
  readonly packSlack?: number;
}

export interface RootsStatus {
  readonly revision: string;
  /** False while renders are refused: a git remote has not been read, or the cache folder is at fault. */
  readonly ready: boolean;
  /** What is wrong with the cache folder. It is every mount's error too. */
  readonly problem?: string;
  /** How many packs were found damaged. */
  readonly losses: number;
  readonly mounts: readonly MountStatus[];
}

// All in milliseconds.
const TICK = 250;
/** Volumes are walked this often while requests come, so that none has to wait. */
const SCAN_INTERVAL = 1100;
const SCAN_WHILE_USED_WITHIN = 60_000;
/** A request waits for a new walk if the last began longer ago. This is what makes an edit show in 2 s. */
const OLDEST_SCAN = 1800;
const COLLECT_INTERVAL = 10_000;
const CACHE_CHECK_INTERVAL = 5;
/** How long to wait for a fetch when there is an answer without it. */
const PATIENCE = 3000;
/** Requests for unknown revisions cause no more than one fetch in this time. */
const CATCH_UP_INTERVAL = 1000;
/** A walk that met changes is repeated, so that a deploy in progress is not served half done. */
const MOST_WALKS = 3;

/** Turns volumes and git remotes into immutable snapshots, and keeps the latest one fresh. */
export class Roots {
  private readonly cache: Cache;
  private readonly manifests: PackWriter;
  private readonly history: History;
  private readonly volumes: readonly [files: Volumes, pillar: Volumes, ...external: Volumes[]];
  private readonly minions: MinionsFile | undefined;
  private readonly gitfs: readonly GitRemote<GitfsRemote>[];
  private readonly extPillar: readonly {
    config: ExtPillarConfig;
    remotes: readonly GitRemote<GitPillarRemote>[];
    volumes: readonly Volumes[];
  }[];
  private readonly remotes: readonly (GitRemote<GitfsRemote> | GitRemote<GitPillarRemote>)[];
  private readonly scans = new SingleFlight(() => this.scan());
  private readonly closing = new AbortController();
  private readonly logged = new Map<string, string | undefined>();
  /** The volumes as they were when a scan last ended. */
  private volumeSources?: readonly BackendRoots[];
  private unpublished = true;
  /** Why the last scan failed. */
  private scanProblem?: string;
  private knownLosses = 0;
  private timer?: NodeJS.Timeout;
  private lastUsed = -Infinity;
  private lastCollected = -Infinity;
  private lastCacheCheck = -Infinity;

  /** Reads every root. A root that cannot be read is reported by `status()` and in the log. */
  static async open(config: RootsConfig, options: RootsOptions): Promise<Roots> {
    const cache = new Cache(options.cacheDir, options.packSlack ?? 32 * 1024 * 1024);
    let roots: Roots | undefined;
    const giveUp = (): void => roots?.closing.abort();
    options.signal?.addEventListener('abort', giveUp);
    try {
      roots = new Roots(config, options, cache);
      if (options.signal?.aborted) giveUp();
      await roots.start();
      return roots;
    } catch (error) {
      await roots?.close();
      cache.close();
      throw cacheFault(error);
    } finally {
      options.signal?.removeEventListener('abort', giveUp);
    }
  }

  private constructor(
    private readonly config: RootsConfig,
    private readonly options: RootsOptions,
    cache: Cache,
  ) {
    const { maxFileSize, skipsLargeFiles, ownFiles, log } = options;
    const guards = ownFiles && new Guards(ownFiles, config, (note) => log?.warn({}, note));
    this.cache = cache;
    this.manifests = cache.writer();
    this.history = new History(options.keepFor ?? 60 * 60_000);
    this.minions = config.minions && new MinionsFile(config.minions);
    setMaxListeners(0, this.closing.signal);
    const context = {
      cache,
      maxFileSize,
      guards,
      timeout: options.gitTimeout ?? 120_000,
      signal: this.closing.signal,
      onUpdate: (changed: boolean) => {
        this.unpublished ||= changed;
        this.inBackground(async () => {
          this.publish();
          this.reportMounts();
        });
      },
    };
    this.gitfs = config.gitfsRemotes.map((remote) => new GitRemote('gitfs', remote, planGitfs, context));
    const volumesOf = (set: VolumeSet): Volumes =>
      new Volumes(set, config, cache, { maxFileSize, skipsLargeFiles }, guards);
    this.extPillar = config.extPillar.map((entry) => ({
      config: entry,
      remotes: entry.remotes.map((remote) => new GitRemote('git_pillar', remote, planGitPillar, context)),
      volumes: entry.folders.map(volumesOf),
    }));
    this.volumes = [
      volumesOf({ kind: 'file_roots', roots: config.fileRoots }),
      volumesOf({ kind: 'pillar_roots', roots: config.pillarRoots }),
      ...this.extPillar.flatMap(({ volumes }) => volumes),
      ...(config.extensions?.size
        ? [volumesOf({ kind: 'extension_modules', roots: config.extensions })]
        : []),
    ];
    this.remotes = [...this.gitfs, ...this.extPillar.flatMap(({ remotes }) => remotes)];
  }

  /**
   * The snapshot for one request: the latest, or the `revision` given. Commit ids among `saltenvs` resolve in it.
   * Fails with `not_found` for a revision that is not kept, and with `overloaded` until the roots are ready.
   */
  async current(want: { revision?: string; saltenvs?: readonly string[] } = {}): Promise<SnapshotRef> {
    const now = performance.now();
    this.lastUsed = now;
    try {
      if (now - this.lastCacheCheck > CACHE_CHECK_INTERVAL) {
        this.lastCacheCheck = now;
        this.checkCache();
      }
      if (!this.history.latest && this.isReady()) await this.scans.since(now);
      if (this.scans.freshAsOf < now - OLDEST_SCAN) await this.scans.since(now - OLDEST_SCAN);
      if (want.revision !== undefined && !this.history.find(want.revision)) await this.catchUp(now);
      const revision = this.find(want.revision);
      revision.lastUsed = now;
      const ids = this.gitfs.length > 0 ? want.saltenvs?.filter(isCommitId) : undefined;
      return ids?.length ? await this.withCommits(revision, ids) : revision.ref;
    } catch (error) {
      if (error instanceof GitError)
        throw new Fault('overloaded', `the commit cannot be read: ${error.message}`);
      throw cacheFault(error);
    }
  }

  /** Keeps a snapshot for work that may outlast a request, such as a batch, until the result is called. */
  hold(ref: SnapshotRef): () => void {
    let revision: Revision | undefined = this.find(ref.revision);
    revision.holds++;
    return () => {
      if (revision) revision.holds--;
      revision = undefined;
    };
  }

  /** Reads every root again, and resolves once the result serves. A remote that is down shows in `status()`. */
  async refresh(): Promise<void> {
    const now = performance.now();
    try {
      await Promise.all([this.scans.since(now), ...this.remotes.map((remote) => remote.updates.since(now))]);
      this.publish();
      this.collect();
    } catch (error) {
      throw cacheFault(error);
    }
  }

  status(): RootsStatus {
    const age = Math.round(performance.now() - this.scans.freshAsOf) / 1000;
    const problem = this.cache.problem ?? this.scanProblem;
    const mounts = [
      ...this.volumes.flatMap((volumes) => volumes.mounts).map((mount) => ({ ...mount, age })),
      ...this.remotes.map((remote) => remote.status()),
      ...(this.minions ? [this.minions.status()] : []),
    ];
    return {
      revision: this.history.latest?.ref.revision ?? '',
      ready: this.isReady() && this.history.latest !== undefined && problem === undefined,
      problem,
      losses: this.cache.losses,
      mounts: mounts.map((mount) => ({ ...mount, error: problem ?? mount.error })),
    };
  }

  /** Stops git, and deletes this process's packs. The mirrors stay for the next start. */
  async close(): Promise<void> {
    clearInterval(this.timer);
    this.closing.abort();
    await Promise.all([this.scans.idle(), ...this.remotes.map((remote) => remote.updates.idle())]);
    this.cache.close();
  }

  private async start(): Promise<void> {
    for (const setting of this.config.unhonoured)
      this.options.log?.warn({ setting }, 'a setting is not honoured');
    await Promise.all(
      this.remotes.map(async (remote) => {
        await remote.resume();
        const patience = remote.loaded ? [delay(PATIENCE, undefined, { ref: false })] : [];
        await Promise.race([remote.updates.run(), ...patience]);
      }),
    );
    await this.scans.run();
    if (!this.options.once) this.timer = setInterval(() => this.tick(), TICK).unref();
  }

  /** Another replica may have seen a revision first. */
  private async catchUp(now: number): Promise<void> {
    const fetches = this.remotes.map((remote) => remote.updates.since(now - CATCH_UP_INTERVAL));
    await Promise.race([Promise.all(fetches), delay(PATIENCE, undefined, { ref: false })]);
  }

  private tick(): void {
    const now = performance.now();
    const inUse = now - this.lastUsed < SCAN_WHILE_USED_WITHIN;
    const interval =
      inUse || this.scanProblem || !this.history.latest ? SCAN_INTERVAL : SCAN_WHILE_USED_WITHIN;
    if (now - this.scans.freshAsOf >= interval) this.inBackground(() => this.scans.run());
    for (const remote of this.remotes) if (remote.isDue()) this.inBackground(() => remote.updates.run());
    this.inBackground(async () =>
      now - this.lastCollected > COLLECT_INTERVAL ? this.collect() : this.checkCache(),
    );
  }

  private inBackground(work: () => Promise<void>): void {
    work().catch((error) => this.report('cache', cacheFault(error).message));
  }

  /** What a damaged pack held is forgotten here, and the next scan reads it again from the roots and the mirrors. */
  private checkCache(): void {
    try {
      this.cache.restore();
    } finally {
      if (this.cache.losses > this.knownLosses) {
        this.knownLosses = this.cache.losses;
        this.options.log?.warn({ root: 'cache' }, 'cache: a pack is damaged, and is rebuilt');
        this.history.keepWhole((pack) => this.cache.has(pack));
        this.unpublished = true;
      }
    }
  }

  private async scan(): Promise<void> {
    if (this.closing.signal.aborted) throw new Fault('overloaded', 'the server is stopping');
    try {
      this.checkCache();
      for (const remote of this.remotes) await remote.mend();
      await this.walk();
      this.scanProblem = undefined;
    } catch (error) {
      this.scanProblem = cacheFault(error).message;
      throw error;
    }
    this.reportMounts();
  }

  private async walk(): Promise<void> {
    for (let walk = 0, changed = true; changed && walk < (this.volumeSources ? MOST_WALKS : 1); walk++) {
      changed = false;
      for (const volumes of this.volumes) {
        if (await volumes.scan()) this.unpublished = changed = true;
      }
    }
    if (this.minions?.scan()) this.unpublished = true;
    this.volumeSources = this.volumes.map((volumes) => volumes.source);
    this.publish();
  }

  /** Makes the sources' present state the latest revision. */
  private publish(): void {
    if (!this.volumeSources || this.closing.signal.aborted) return;
    if (this.unpublished && this.isReady()) {
      const [files, pillar, ...external] = this.volumeSources;
      const backends = { roots: files, gitfs: gitfsSource(this.gitfs) };
      const pack = this.manifests.begin();
      const manifest: Manifest = {
        fileRoots: combine(this.config.backends.map((backend) => backends[backend])),
        pillarRoots: combine([pillar]),
        extPillar: this.extPillar.map(({ config, remotes, volumes }) => ({
          name: config.name,
          arguments: config.arguments,
          paths: config.folders.map(({ written }) => written),
          roots: [
            ...gitPillarSources(remotes, this.config.gitPillarIncludes),
            ...external.splice(0, volumes.length),
          ].map((source) => combine([source])),
        })),
        // They are the last, and all that is left.
        extensions: external.length > 0 ? combine(external) : undefined,
        minions: this.minions?.storeIn(pack),
      };
      const revision = revisionOf(manifest);
      const text = JSON.stringify(manifest);
      const isNew = revision !== this.history.latest?.ref.revision;
      this.history.add({ revision, pack: pack.path, span: pack.add(sha256(text), text) }, manifest);
      // A pack may have been lost since a source wrote to it.
      if (this.cache.losses > 0) this.history.keepWhole((path) => this.cache.has(path));
      this.unpublished = this.history.latest === undefined;
      if (isNew && !this.unpublished) this.options.log?.info({ revision }, 'serving a new revision');
    }
  }

  private reportMounts(): void {
    if (this.closing.signal.aborted) return;
    for (const { name, error, warning } of this.status().mounts) this.report(name, error ?? warning);
  }

  private isReady(): boolean {
    return this.remotes.every((remote) => remote.loaded);
  }

  private collect(): void {
    this.lastCollected = performance.now();
    this.checkCache();
    this.cache.collect(this.history.prune());
    this.report('cache', this.scanProblem);
  }

  /** Logs a problem when it appears, changes or ends. */
  private report(root: string, problem: string | undefined): void {
    if (this.logged.get(root) === problem) return;
    this.logged.set(root, problem);
    if (problem) this.options.log?.warn({ root }, `${root}: ${problem}`);
    else this.options.log?.info({ root }, `${root} is sound again`);
  }

  private find(name?: string): Revision {
    const unread = this.remotes.find((remote) => !remote.loaded)?.status();
    if (unread)
      throw new Fault('overloaded', `the git remote ${unread.name} ${unread.error ?? 'is being fetched'}`);
    const revision = name === undefined ? this.history.latest : this.history.find(name);
    if (revision) return revision;
    if (name === undefined) throw packGone();
    throw new Fault(
      'not_found',
      `the revision "${name?.slice(0, 64)}" is not one that this server still has`,
    );
  }

  private async withCommits(revision: Revision, ids: readonly string[]): Promise<SnapshotRef> {
    const { ref, manifest } = revision;
    const commits: [string, readonly Layer[]][] = [];
    for (const id of new Set(ids)) {
      if (manifest.fileRoots.trees.some(([name]) => name === id)) continue;
      const pending = revision.commits.get(id) ?? commitLayers(this.gitfs, id);
      revision.commits.set(id, pending);
      const fromGit = await pending.catch((error) => {
        revision.commits.delete(id);
        throw error;
      });
      if (!fromGit) continue;
      revision.need(fromGit);
      // Of the layers for unlisted saltenvs, git's carry an exposure and a volume's do not.
      const backends = {
        roots: manifest.fileRoots.others.filter((layer) => !layer.exposure),
        gitfs: fromGit,
      };
      commits.push([id, this.config.backends.flatMap((backend) => backends[backend])]);
    }
    return commits.length > 0 ? { ...ref, commits } : ref;
  }
}
