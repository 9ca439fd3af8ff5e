import { type Cache, cacheFault, type PackWriter } from '../cache.js';
import type { Guards } from '../guards.js';
import { ANY_ENV, type Layer, revisionOf } from '../manifest.js';
import type { Pack } from '../pack.js';
import { SingleFlight } from '../single-flight.js';
import type { MountStatus } from '../source.js';
import type { Remote } from './config.js';
import { Importer } from './import.js';
import { Mirror, type Refs } from './mirror.js';
import { type Choice, isCommitId, type Plan, refPrefix } from './plan.js';
import { GitError } from './run.js';

/** Until a remote has been read once, nothing can be served, so it is tried this often at least. */
const FIRST_RETRY = 2000;

/** A commit, and its layer unless it lacks the `root` folder. */
export interface Checkout {
  readonly commit: string;
  readonly layers: readonly Layer[];
}

/** All of one fetch, ready to serve. */
interface Loaded {
  readonly refs: Refs;
  readonly pack: Pack;
  readonly names: readonly string[];
  /** An environment of the plan whose ref is missing maps to nothing. */
  readonly checkouts: ReadonlyMap<string, Checkout | undefined>;
  readonly other?: Checkout;
  readonly status: Pick<MountStatus, 'revision' | 'commits' | 'error'>;
}

export interface RemoteContext {
  readonly cache: Cache;
  readonly maxFileSize: number;
  readonly guards?: Guards;
  readonly timeout: number;
  readonly signal: AbortSignal;
  /** Called after each attempt to read the remote. */
  readonly onUpdate: (changed: boolean) => void;
}

/** One configured remote, with the last state of it that was read in full. */
export class GitRemote<Config extends Remote = Remote> {
  loaded?: Loaded;
  readonly updates = new SingleFlight(() => this.update());
  private readonly mirror: Mirror;
  private readonly writer: PackWriter;
  private importer?: Importer;
  private seen?: number;
  private failure?: string;

  constructor(
    private readonly kind: 'gitfs' | 'git_pillar',
    readonly config: Config,
    private readonly plan: (config: Config, refs: Refs) => Plan,
    private readonly context: RemoteContext,
  ) {
    this.mirror = new Mirror(config.address, context.cache, {
      timeout: context.timeout,
      signal: context.signal,
    });
    this.writer = context.cache.writer();
  }

  /** Loads what an earlier process fetched, if the mirror has it. */
  async resume(): Promise<void> {
    try {
      const refs = this.mirror.lastGood();
      if (refs) await this.load(refs);
    } catch {
      // The fetch that follows mends the mirror, or reports why it cannot.
    }
  }

  /** Copies the files out of the mirror again if their pack was lost. It does not wait for the remote. */
  async mend(): Promise<void> {
    const { loaded } = this;
    if (!loaded?.pack.isRemoved) return;
    await this.load(loaded.refs).catch((error) => {
      if (this.loaded !== loaded) return;
      this.loaded = undefined;
      this.fail(error);
    });
  }

  isDue(): boolean {
    const interval = Math.min(this.config.updateInterval * 1000, this.loaded ? Infinity : FIRST_RETRY);
    return performance.now() - this.updates.freshAsOf >= interval;
  }

  /** Finds each choice's commit, and copies its files out of the mirror. */
  async checkOut(refs: Refs, choices: readonly Choice[]): Promise<(Checkout | undefined)[]> {
    if (this.importer?.pack !== this.writer.pack) {
      this.importer = new Importer(this.writer.pack, this.mirror, this.context.maxFileSize);
    }
    const { importer } = this;
    const found: { choice: Choice; commit: string }[] = [];
    for (const choice of choices) {
      const commit = await this.commitOf(refs, choice);
      if (commit) found.push({ choice, commit });
    }
    const folders = await importer.folders(found.map(({ choice, commit }) => `${commit}:${choice.root}`));
    const checkouts = new Map<Choice, Checkout>();
    for (const [index, { choice, commit }] of found.entries()) {
      const folder = folders[index];
      const guards = this.kind === 'gitfs' ? this.context.guards?.inRemote(this.config, choice) : undefined;
      const layers = folder
        ? [{ pack: importer.pack.path, folder, mountpoint: choice.mountpoint, guards }]
        : [];
      checkouts.set(choice, { commit, layers });
    }
    return choices.map((choice) => checkouts.get(choice));
  }

  status(): MountStatus {
    return {
      name: this.config.name,
      kind: this.kind,
      url: this.config.address.shown,
      saltenvs: this.loaded?.names ?? [],
      revision: '',
      ...this.loaded?.status,
      age: this.seen === undefined ? undefined : Math.max(0, Math.round(Date.now() - this.seen)) / 1000,
      error: this.failure ?? this.loaded?.status.error,
    };
  }

  private async update(): Promise<void> {
    const before = this.loaded;
    const attempt = async () => this.load(await this.mirror.fetch());
    try {
      await attempt().catch(async (error) => {
        if (!(await this.mirror.dropIfDamaged())) throw error;
        await attempt();
      });
      this.failure = undefined;
    } catch (error) {
      this.fail(error);
    }
    this.context.onUpdate(this.loaded !== before);
  }

  private fail(error: unknown): void {
    this.failure = `cannot be fetched: ${(error instanceof GitError ? error : cacheFault(error)).message}`;
  }

  private async load(refs: Refs): Promise<void> {
    if (!this.loaded || this.loaded.pack.isRemoved || !sameRefs(refs, this.loaded.refs)) {
      // A commit that git cannot find would look like one that lacks the root folder.
      const commits = await this.mirror.describe(
        [...new Set(refs.commits.values())].map((id) => `${id}^{tree}`),
      );
      if (commits.includes(undefined)) throw new GitError('the mirror lacks a commit');
      const pack = this.writer.begin();
      const plan = this.plan(this.config, refs);
      const found = await this.checkOut(refs, [
        ...plan.choices.values(),
        ...(plan.other ? [plan.other] : []),
      ]);
      const checkouts = new Map([...plan.choices.keys()].map((name, index) => [name, found[index]]));
      const other = found[checkouts.size];
      this.loaded = {
        refs,
        pack,
        names: plan.names.toSorted(),
        checkouts,
        other,
        status: summarize(plan, checkouts),
      };
    }
    this.seen = Math.max(this.seen ?? 0, refs.time);
  }

  /** `GitProvider.get_tree`: each ref is tried as each of the `ref_types`, in order. */
  private async commitOf(refs: Refs, choice: Choice): Promise<string | undefined> {
    for (const ref of choice.refs) {
      for (const type of choice.refTypes) {
        if (type === 'sha' && !isCommitId(ref)) continue;
        const commit =
          type === 'sha' ? await this.mirror.commit(ref) : refs.commits.get(refPrefix(type) + ref);
        if (commit) return commit;
      }
    }
    return undefined;
  }
}

function sameRefs(a: Refs, b: Refs): boolean {
  if (a.head !== b.head || a.commits.size !== b.commits.size) return false;
  return [...a.commits].every(([ref, commit]) => b.commits.get(ref) === commit);
}

function summarize(plan: Plan, checkouts: Loaded['checkouts']): Loaded['status'] {
  const problems = [...new Set(plan.expected)].flatMap((name) => {
    const choice = plan.choices.get(name);
    const checkout = checkouts.get(name);
    if (!checkout) return [`has no ref "${choice?.refs[0]}" for the environment ${name}`];
    return checkout.layers.length > 0 ? [] : [`has no folder "${choice?.root}" in the environment ${name}`];
  });
  const listed = new Set(plan.names);
  const served = [...checkouts].filter(([name]) => listed.has(name) || listed.has(ANY_ENV));
  return {
    revision: revisionOf(served.map(([name, checkout]) => [name, checkout?.layers ?? []])),
    commits: Object.fromEntries(
      served.flatMap(([name, checkout]) => (checkout ? [[name, checkout.commit]] : [])),
    ),
    error: problems.join('; ') || undefined,
  };
}
