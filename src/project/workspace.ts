import { existsSync } from 'node:fs';
import { basename, join, relative, resolve, sep } from 'node:path';
import { limitMemory, withDeadline } from '../cli/deadline.js';
import { isPillarSls, misuse, readText } from '../cli/inputs.js';
import type { Options } from '../cli/options.js';
import { note } from '../cli/terminal.js';
import type { Config } from '../config/load.js';
import type { SnapshotRef } from '../roots/manifest.js';
import { Roots } from '../roots/roots.js';
import { Inventory } from '../salt/files/inventory.js';
import { inlineFile, overlaid } from '../salt/files/overlay.js';
import type { Site, Tree } from '../salt/files/site.js';
import { findSls } from '../salt/files/sls.js';
import { type Outcome, perform } from '../salt/operations/perform.js';
import type { Route } from '../salt/operations/registry.js';
import type { Session } from '../salt/session/session.js';
import { withoutTags, withTags } from '../semantics/json/index.js';
import { deepCopy } from '../semantics/values/copy.js';
import type { Dict } from '../semantics/values/dict.js';
import { type Answered, answer } from '../service/answer.js';
import { Host } from '../service/host.js';
import { localKeyring } from '../service/keyring/gpg.js';
import { type Packed, pack, unpack } from '../service/pack.js';
import { checkRequest } from '../service/request.js';
import { type Setup, setupOf } from '../service/setup.js';
import { findPillarExample } from './discover/layout.js';

/** The path under which a `pillarFile` is mounted. */
export const GIVEN_PILLAR = 'given.sls';

type Fleet = [common: Dict, entries: Dict[], silent: string[]];

/** All that another process needs to open the same workspace. */
export interface Recipe {
  readonly config: Pick<Config, 'settings' | 'roots'>;
  readonly setup: Setup;
  readonly ref: SnapshotRef;
  readonly saltenv: string;
  readonly pillarFile?: string;
  readonly fleet?: Packed;
}

/** One snapshot of the roots, and the way between its paths and those on this machine. */
export class Workspace {
  /**
   * Gives `work` the roots as they are now. A root that cannot be read is a `bad_request` Fault, unless
   * `onProblem` takes it.
   */
  static async use<T>(
    config: Config,
    { pillar, saltenv = 'base' }: Options,
    work: (workspace: Workspace) => T | Promise<T>,
    onProblem?: (problem: string) => void,
  ): Promise<T> {
    for (const setting of config.roots.unhonoured) note(`the setting ${setting} is not honoured`);
    const { cache_dir: cacheDir, 'limits.file': maxFileSize } = config.settings;
    const roots = await Roots.open(config.roots, { cacheDir, maxFileSize });
    try {
      for (const { name, error, warning } of roots.status().mounts) {
        if (warning) note(`${name}: ${warning}`);
        if (error && !onProblem) throw misuse(`${name}: ${error}`);
        if (error) onProblem?.(`${name}: ${error}`);
      }
      const ref = await roots.current({ saltenvs: [saltenv] });
      roots.hold(ref);
      const pillarFile = pillar === undefined ? findPillarExample(config) : pillar;
      const workspace = await Workspace.from({
        config: { settings: config.settings, roots: config.roots },
        setup: setupOf(config),
        ref,
        saltenv,
        pillarFile: isPillarSls(pillarFile) ? pillarFile : undefined,
      });
      return await work(workspace);
    } finally {
      await roots.close();
    }
  }

  /** It holds for as long as the `use` that made the recipe. */
  static async from(recipe: Recipe): Promise<Workspace> {
    const { config, setup, ref, pillarFile, fleet } = recipe;
    limitMemory(config.settings['limits.memory']);
    const python = setup.python && (await import('../salt/custom/index.js'));
    const site = new Host(setup, python?.treePython, localKeyring(config)).site(ref, true);
    const workspace = new Workspace(recipe, pillarFile ? withPillarFile(site, pillarFile) : site);
    if (!fleet) return workspace;
    const [common, entries, silent] = withoutTags(unpack(fleet)) as Fleet;
    return workspace.withInventory(common, entries, silent);
  }

  readonly config: Recipe['config'];
  /** The one SLS that stands for the pillar roots. */
  readonly pillarFile: string | undefined;
  private readonly saltenv: string;

  private constructor(
    private readonly origin: Recipe,
    readonly site: Site,
    private readonly fleet?: Fleet,
  ) {
    ({ config: this.config, pillarFile: this.pillarFile, saltenv: this.saltenv } = origin);
  }

  /** Each of the `entries` is laid over `common`. */
  withInventory(common: Dict, entries: Dict[], silent: readonly string[]): Workspace {
    const inventory = new Inventory(
      entries.map((entry) => common.copy().update(entry)),
      silent,
    );
    const snapshot = { ...this.site.snapshot, inventory: () => inventory };
    return new Workspace(this.origin, { ...this.site, snapshot }, [common, entries, [...silent]]);
  }

  recipe(): Recipe {
    return { ...this.origin, fleet: this.fleet && pack(withTags(this.fleet)) };
  }

  get tree(): Tree | undefined {
    return this.site.snapshot.fileRoots.tree(this.saltenv);
  }

  /** Checks `request` as the server does, and fails with a Fault if it does not fit. */
  ask(route: Route, request: Dict): Answered {
    checkRequest(route, request);
    return withDeadline(this.site, 1, () => answer(route, () => deepCopy(request) as Dict, this.site));
  }

  /** What `run` finds out for the minion of `request`, which must fit `route`. It may be run twice, as any work. */
  inspect<T>(route: Route, request: Dict, run: (session: Session) => T): Outcome<T> {
    checkRequest(route, request);
    return withDeadline(this.site, 1, () =>
      perform({ read: () => undefined, run }, () => deepCopy(request) as Dict, this.site),
    );
  }

  /** The path in the roots of a file that is named from the current folder. Any other text stays as it is. */
  pathOf(given: string): string {
    const folders = existsSync(given) ? (this.config.roots.fileRoots.get(this.saltenv) ?? []) : [];
    const paths = folders.map((folder) => relative(folder, resolve(given)).replaceAll(sep, '/'));
    return paths.find((path) => this.tree?.file(path)) ?? given;
  }

  /** The name of an SLS that is given by its file. */
  slsOf(given: string): string {
    const path = this.pathOf(given);
    if (!path.endsWith('.sls') || !this.tree?.file(path)) return given;
    const full = path.slice(0, -'.sls'.length);
    const short = full.replace(/\/init$/, '');
    return (findSls(this.tree, short)?.path === path ? short : full).replaceAll('/', '.');
  }

  /** Where a file of the roots lies on this machine. Nothing for one from git. */
  locate(file: string, inPillar: boolean): string | undefined {
    if (inPillar && this.pillarFile) return resolve(this.pillarFile);
    const { fileRoots, pillarRoots, extPillar } = this.config.roots;
    const roots = inPillar ? pillarRoots : fileRoots;
    const external = inPillar
      ? extPillar.flatMap(({ folders }) => folders.map((folder) => folder.roots))
      : [];
    const folders = [
      ...(roots.get(this.saltenv) ?? []),
      ...[roots, ...external].flatMap((set) => [...set.values()].flat()),
    ];
    return folders.map((folder) => join(folder, file)).find((path) => existsSync(path));
  }
}

/** The file becomes every minion's one pillar SLS, so that it may hold Jinja. */
function withPillarFile(site: Site, path: string): Site {
  const files = new Map([
    ['top.sls', inlineFile('top.sls', "{{ saltenv }}:\n  '*':\n    - given\n")],
    [GIVEN_PILLAR, inlineFile(basename(path), readText(path))],
  ]);
  const tree = overlaid(undefined, files);
  const pillarRoots = { names: () => ['base'], tree: () => tree };
  return {
    ...site,
    samplePillar: /\.example$/i.test(path),
    snapshot: { ...site.snapshot, pillarRoots, extPillar: [] },
  };
}
