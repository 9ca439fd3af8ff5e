import { WHY_ELSEWHERE } from '../../salt/files/site.js';
import type { Cache, PackWriter } from '../cache.js';
import type { RootsConfig, VolumeRoots } from '../config.js';
import type { Guards } from '../guards.js';
import { ANY_ENV, type Layer, revisionOf } from '../manifest.js';
import type { Pack } from '../pack.js';
import type { BackendRoots, MountStatus } from '../source.js';
import { type Folder, findFolders, realPath } from './folders.js';
import { findGaps } from './gaps.js';
import { type IgnoreRule, ignoreRule } from './ignore-rule.js';
import { environmentsOf } from './patterns.js';
import { type Memory, Walk, type WalkRules } from './walk.js';

const MOST_PROBLEMS_SHOWN = 5;

/** Some folders, and how they are read. */
export interface VolumeSet {
  readonly kind: 'file_roots' | 'pillar_roots' | 'stack' | 'file_tree' | 'extension_modules';
  readonly roots: VolumeRoots;
  /** What `GET /roots` calls them, if not by their kind. */
  readonly name?: string;
  /** Whether it is usual for some of them not to exist. */
  readonly optional?: boolean;
}

/** One line of the config, with the folders that it stands for now. */
interface Mount {
  readonly name: string;
  readonly environment: string;
  readonly folders: readonly Folder[];
}

interface Reading {
  readonly layers: readonly Layer[];
  readonly problems: readonly string[];
  readonly warnings: readonly string[];
}

/** A set of folders, as last read. */
export class Volumes {
  source: BackendRoots = { names: [], known: [], layers: () => [], others: [] };
  mounts: readonly MountStatus[] = [];
  private readonly roots: VolumeRoots;
  private readonly ignored?: IgnoreRule;
  private readonly writer: PackWriter;
  private last?: { readonly pack: Pack; readonly memory: Memory };

  constructor(
    private readonly set: VolumeSet,
    private readonly config: RootsConfig,
    private readonly cache: Cache,
    private readonly sizes: Pick<WalkRules, 'maxFileSize' | 'skipsLargeFiles'>,
    private readonly guards?: Guards,
  ) {
    this.roots = set.roots;
    this.ignored = set.kind === 'file_roots' ? ignoreRule(config) : undefined;
    this.writer = cache.writer();
  }

  /** Reads what has changed, and says whether anything has. */
  async scan(): Promise<boolean> {
    const pack = this.writer.begin();
    const renewed = this.last?.pack !== pack;
    const mounts = this.findMounts();
    const readings = await this.read(mounts, pack);
    const statuses = mounts.map((mount) => this.statusOf(mount, readings));
    const changed = renewed || JSON.stringify(statuses) !== JSON.stringify(this.mounts);
    this.mounts = statuses;
    this.source = this.sourceOf(mounts, readings);
    return changed;
  }

  /** The master's modules are often links to the minions' own, in the file roots. */
  private linkedRoots(): (string | undefined)[] {
    const roots = this.set.kind === 'extension_modules' ? [...this.config.fileRoots.values()].flat() : [];
    return roots.flatMap((pattern) => findFolders(pattern)).map(({ real }) => real);
  }

  private findMounts(): Mount[] {
    const { name, kind } = this.set;
    return [...this.roots].flatMap(([environment, patterns]) =>
      patterns.map((pattern, index) => ({
        name: (environment === ANY_ENV && index === 0 && name) || `${name ?? kind}:${environment}[${index}]`,
        environment,
        folders:
          environment === ANY_ENV && pattern.includes(ANY_ENV)
            ? environmentsOf(pattern)
                .flatMap((name) => findFolders(pattern.split(ANY_ENV).join(name), name))
                .filter((folder) => folder.real)
            : findFolders(pattern),
      })),
    );
  }

  /** Walks each folder once, however many environments share it. */
  private async read(mounts: readonly Mount[], pack: Pack): Promise<Map<string, Reading>> {
    const folders = new Map(mounts.flatMap((mount) => mount.folders).map(({ path, real }) => [path, real]));
    const memory: Memory = new Map();
    const isServed = ['file_roots', 'pillar_roots'].includes(this.set.kind);
    const rules = {
      pack,
      memory,
      previous: this.last?.pack === pack ? this.last.memory : new Map(),
      ...this.sizes,
      inside: [...folders.values(), ...this.linkedRoots()].filter((real) => real !== undefined),
      guardOf: this.guards?.inFolders(folders, this.set.kind === 'file_roots'),
      hidden: realPath(this.cache.folder) ?? this.cache.folder,
      keys: this.config.keyFolder && realPath(this.config.keyFolder),
      symlinks: isServed ? this.config.symlinks : undefined,
      marksFolders: this.set.kind === 'file_tree',
    };
    const readings = new Map<string, Reading>();
    for (const [root, real] of folders) {
      const walk = new Walk({ ...rules, ignored: this.ignored?.bind(undefined, root) });
      const found = real === undefined ? undefined : await walk.folder(real, '');
      const { gaps, whole } = isServed
        ? findGaps(real ?? root, walk.dangling)
        : { gaps: undefined, whole: undefined };
      if (whole) walk.warnings.push(`the folder is not here, since ${WHY_ELSEWHERE[whole]}`);
      const entry = found ?? (whole && pack.addFolder([]));
      const folder = entry?.kind === 'folder' ? entry : entry && pack.addFolder([['', entry]]);
      readings.set(root, {
        layers: folder ? [{ pack: pack.path, folder, mountpoint: '', gaps }] : [],
        problems: entry || this.set.optional ? walk.problems : ['the folder does not exist'],
        warnings: walk.warnings,
      });
    }
    this.last = { pack, memory };
    return readings;
  }

  private sourceOf(mounts: readonly Mount[], readings: ReadonlyMap<string, Reading>): BackendRoots {
    const layersOf = (configured: string, asked?: string) =>
      mounts
        .filter((mount) => mount.environment === configured)
        .flatMap((mount) => mount.folders)
        .filter((folder) => folder.only === undefined || folder.only === asked)
        .flatMap((folder) => readings.get(folder.path)?.layers ?? []);
    const names = [...this.roots.keys()];
    return {
      names,
      known: [...names, ...mounts.flatMap((mount) => mount.folders).flatMap((folder) => folder.only ?? [])],
      layers: (environment) => layersOf(this.roots.has(environment) ? environment : ANY_ENV, environment),
      others: layersOf(ANY_ENV),
    };
  }

  private statusOf(mount: Mount, readings: ReadonlyMap<string, Reading>): MountStatus {
    const problems = mount.folders.flatMap((folder) => readings.get(folder.path)?.problems ?? []);
    if (mount.folders.length === 0 && !this.set.optional) problems.push('no folder matches the pattern');
    return {
      name: mount.name,
      kind: this.set.kind,
      saltenvs: [mount.environment],
      revision: revisionOf(
        mount.folders.map(({ path, only }) => [only ?? '', readings.get(path)?.layers ?? []]),
      ),
      error: firstFew(problems),
      warning: firstFew(mount.folders.flatMap((folder) => readings.get(folder.path)?.warnings ?? [])),
    };
  }
}

function firstFew(problems: readonly string[]): string | undefined {
  const more = problems.length - MOST_PROBLEMS_SHOWN;
  return (
    [...problems.slice(0, MOST_PROBLEMS_SHOWN), ...(more > 0 ? [`and ${more} more`] : [])].join('; ') ||
    undefined
  );
}
