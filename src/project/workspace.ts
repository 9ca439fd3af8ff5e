import { LRUCache } from 'lru-cache';
import { readInventory } from '../config/inventory.js';
import { Inventory } from '../salt/files/inventory.js';
import type { Site } from '../salt/files/site.js';
import { type Outcome, perform, type Work } from '../salt/operations/perform.js';
import type { Route } from '../salt/operations/registry.js';
import type { Session } from '../salt/session/session.js';
import { deepCopy } from '../semantics/values/copy.js';
import { Dict } from '../semantics/values/dict.js';
import type { Value } from '../semantics/values/object.js';
import type { Host } from '../service/host.js';
import { type Packed, unpack } from '../service/pack.js';
import { checkRequest } from '../service/request.js';
import { Sources } from './sources.js';
import type { View } from './view.js';

/** The fields that hold for every minion, and so for the mine too. */
const FOR_ALL: readonly Value[] = [
  'pillarenv',
  'pillar',
  'pillar_override',
  'opts',
  'answers',
  'now',
  'seed',
];

/** Two diffs' worth. What is kept of a render is bound to its Site's snapshot, so a View must keep the same one. */
const opened = new LRUCache<string, Workspace>({ max: 4 });
/** The sides of a diff have the same file. */
const inventories = new WeakMap<Uint8Array, Inventory>();

/** A View in a render process. A task starts with `Workspace.of(view, host)`. */
export class Workspace extends Sources {
  static of(view: View, host: Host): Workspace {
    const workspace = opened.get(view.key) ?? new Workspace(view, host);
    opened.set(view.key, workspace);
    return workspace;
  }

  readonly site: Site;
  private readonly fields: Dict;

  private constructor(view: View, host: Host) {
    super(view);
    const dictOf = (packed: Packed | undefined): Dict | undefined =>
      packed ? (unpack(packed) as Dict) : undefined;
    const unsaved = Dict.of({ files: dictOf(view.files), pillar_files: dictOf(view.pillarFiles) });
    this.fields = (dictOf(view.fields) ?? new Dict()).update(unsaved);
    const inventory = this.seenInventory();
    this.site = {
      ...host.site(view.ref, view.mayReadPillar),
      ...(view.options && { opts: dictOf(view.options.opts), masterOpts: dictOf(view.options.masterOpts) }),
      snapshot: inventory ? { ...this.snapshot, inventory } : this.snapshot,
      limits: { ...host.limits, steps: Math.min(host.limits.steps, view.steps ?? Infinity) },
      saltSsh: view.signs?.saltSsh,
      samplePillar: /\.example$/i.test(view.pillarFile?.path ?? ''),
    };
  }

  /** As its file has it. Nothing if there is none, or if the caller may not read it. */
  get inventory(): Inventory | undefined {
    const { minionsFile, mayReadPillar } = this.view;
    // A roster that was only found becomes the inventory when a target needs one.
    const found = (): Inventory | undefined => (this.view.target === undefined ? undefined : this.roster);
    if (!minionsFile) return mayReadPillar ? (this.snapshot.inventory?.() ?? found()) : undefined;
    const { path, bytes } = minionsFile;
    const inventory =
      inventories.get(bytes) ?? readInventory(bytes, path, path === '-' ? 'standard input' : path);
    inventories.set(bytes, inventory);
    return inventory;
  }

  /** The roster that was found in the project's folder. */
  get roster(): Inventory | undefined {
    const found = this.view.signs?.roster;
    return found && new Inventory(unpack(found.value) as Dict[], [], true);
  }

  /** Names the minions that the inventory lacks. */
  inventoryNotes(): string[] {
    const what = this.view.minionsFile?.path ?? 'the inventory';
    return (this.inventory?.silent ?? []).map(
      (id) => `${id} is left out: ${what} says that it did not return`,
    );
  }

  /** The fields that all minions share, with `own` laid over them. */
  request(own = new Dict()): Dict {
    return this.fields.copy().update(own);
  }

  /** That of a minion which `planCheck` gave. Its own fields win over `more`. Change it only at the top, since it shares the rest. */
  requestOf(minion: { readonly fields: Packed | number } | undefined, more?: Dict): Dict {
    const request = this.request(more);
    if (!minion) return request;
    const { fields } = minion;
    const own = typeof fields === 'number' ? this.inventory?.minions[fields].fields : unpack(fields);
    return request.update(own as Dict);
  }

  /** Carries out `work` for the minion of `request`. Fails with a Fault if that does not fit `route`. */
  perform<I, O>(route: Route, request: Dict, work: Work<I, O>): Outcome<O> {
    checkRequest(route, request);
    return perform(work, () => deepCopy(request) as Dict, this.site);
  }

  /** As `perform`, for work with no fields of its own. It may be run twice, as any work. */
  inspect<T>(route: Route, request: Dict, run: (session: Session) => T): Outcome<T> {
    return this.perform(route, request, { read: () => undefined, run });
  }

  /**
   * Gives the inventory in which minions see one another with the shared fields. Nothing if the mounted one will do.
   * A large minions file is slow to read, and a process may never ask for it.
   */
  private seenInventory(): (() => Inventory) | undefined {
    const shared = Dict.from(this.fields.entries().filter(([field]) => FOR_ALL.includes(field)));
    const common = Dict.of({ platform: this.view.platforms?.[0] }).update(shared);
    const isNeeded =
      this.view.minionsFile || ((common.size > 0 || !this.snapshot.inventory) && this.inventory);
    if (!isNeeded) return undefined;
    const withCommon = (listed: Inventory): Inventory => {
      if (common.size === 0) return listed;
      const entries = listed.minions.map(({ entry }) => common.copy().update(entry));
      return new Inventory(entries, listed.silent, listed.isRoster);
    };
    let seen: Inventory | undefined;
    return () => (seen ??= withCommon(this.inventory as Inventory));
  }
}
