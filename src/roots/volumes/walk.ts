import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { dirname, resolve, sep } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { errorCode } from '../cache.js';
import type { RootsConfig } from '../config.js';
import {
  type Entry,
  type Guard,
  type Listing,
  MOST_FOLDER_LINKS,
  REFUSALS,
  type Refusal,
  withMode,
} from '../manifest.js';
import type { Pack } from '../pack.js';
import { holdsFile, isWithin } from './folders.js';
import type { DanglingLink } from './gaps.js';

/** The coarsest file times in use. A file read sooner after a change may change again with the same times. */
const TIME_GRAIN = 2100;
/** Synchronous calls cost a fraction of asynchronous ones, so the walk makes them in slices far shorter than a request. */
const SLICE = 0.2;
const PLAIN_READ = fs.constants.O_RDONLY | fs.constants.O_NOFOLLOW | fs.constants.O_NONBLOCK;
/** Bytes of a large file that are hashed at a time. */
const PIECE = 1024 * 1024;
const GONE = new Set(['ENOENT', 'ENOTDIR', 'ELOOP']);

/** What a walk learnt of each real path, so that the next need not read it again. */
export type Memory = Map<string, { readonly signature: string; readonly entry: Entry }>;

export interface WalkRules {
  readonly pack: Pack;
  readonly maxFileSize: number;
  /** Whether a larger file is known by its size alone. */
  readonly skipsLargeFiles?: boolean;
  /** Real paths of the folders that a symlink may lead into. */
  readonly inside: readonly string[];
  /** The cache folder's real path. It holds pillar data, and may lie inside a root. */
  readonly hidden: string;
  /** The real path of gpg's key folder, which may lie inside a root too. */
  readonly keys?: string;
  /** Whether an empty folder is kept, and a symlink to a folder told from a folder. */
  readonly marksFolders?: boolean;
  /** Those of a folder's paths that are left out, unless they are folders. */
  readonly ignored?: (paths: readonly string[]) => ReadonlySet<string>;
  readonly symlinks?: RootsConfig['symlinks'];
  readonly guardOf?: (real: string) => Guard | undefined;
  readonly previous: Memory;
  readonly memory: Memory;
}

/** One reading of one root into a pack. */
export class Walk {
  readonly problems: string[] = [];
  readonly warnings: string[] = [];
  readonly dangling: DanglingLink[] = [];
  private readonly ancestors = new Set<string>();
  private folderLinks = 0;
  private sliceEnd = performance.now() + SLICE;

  constructor(private readonly rules: WalkRules) {}

  /** `path` is the folder's path in the root, ending in a slash, or empty for the root itself. */
  async folder(real: string, path: string): Promise<Entry | undefined> {
    let names: string[];
    try {
      names = fs.readdirSync(real).sort();
    } catch (error) {
      return this.failed(path, error);
    }
    const ignored = this.rules.ignored?.(names.map((name) => path + name));
    this.ancestors.add(real);
    const listing: Listing[number][] = [];
    let signature = '';
    for (const name of names) {
      // Kubernetes keeps a volume's versions in `..data` and `..DATE`, whose names differ between replicas.
      if (name === '.git' || name.startsWith('..')) continue;
      if (performance.now() > this.sliceEnd) {
        await nextTurn();
        this.sliceEnd = performance.now() + SLICE;
      }
      const found = this.entry(real + sep + name, path + name, ignored?.has(path + name));
      const entry = found instanceof Promise ? await found : found;
      if (!entry) continue;
      listing.push([name, entry]);
      signature += `${name}/${entry.kind}${entry.hash}${'linked' in entry}${'guard' in entry}${'executable' in entry}/`;
    }
    this.ancestors.delete(real);
    if (listing.length === 0 && path !== '' && !this.rules.marksFolders) return undefined;
    return this.remember(real, signature, this.recall(real, signature) ?? this.rules.pack.addFolder(listing));
  }

  private entry(
    location: string,
    path: string,
    isIgnored = false,
  ): Entry | undefined | Promise<Entry | undefined> {
    let real = location;
    let stats: fs.Stats;
    try {
      stats = fs.lstatSync(location);
      if (stats.isSymbolicLink()) {
        if (!fs.existsSync(location))
          this.dangling.push([path, resolve(dirname(location), fs.readlinkSync(location))]);
        real = fs.realpathSync.native(location);
        stats = fs.statSync(real);
      }
    } catch (error) {
      return this.failed(path, error);
    }
    const guard = this.rules.guardOf?.(real);
    if (guard === 'secret') return { kind: 'refused', hash: guard };
    if (this.rules.keys && isWithin(this.rules.keys, real)) return undefined;
    if (!stats.isDirectory() && isIgnored) return undefined;
    if (real !== location) {
      const { inside, hidden } = this.rules;
      // A root may itself be a copy in the cache folder.
      const leadsTo = (root: string) =>
        holdsFile(root, real) && isWithin(hidden, root) === isWithin(hidden, real);
      if (!inside.some(leadsTo)) return this.refuseLink(path, stats, 'outside');
      if (!this.isFollowed(real, stats)) return this.refuseLink(path, stats, 'unfollowed');
    }
    if (stats.isFile()) {
      if (stats.size > this.rules.maxFileSize) return this.largeFile(real, path, stats);
      const file = this.file(real, path, stats);
      return guard && file?.kind === 'file' ? { ...file, guard } : file;
    }
    if (!stats.isDirectory() || this.ancestors.has(real) || real === this.rules.hidden) return undefined;
    if (real !== location && ++this.folderLinks > MOST_FOLDER_LINKS) return this.refuse(path, 'tangled');
    const folder = this.folder(real, `${path}/`);
    if (real === location || !this.rules.marksFolders) return folder;
    return folder.then((entry) => (entry?.kind === 'folder' ? { ...entry, linked: true } : entry));
  }

  private file(real: string, path: string, stats: fs.Stats): Entry | undefined {
    const signature = signatureOf(stats);
    const known = this.recall(real, signature);
    if (known) return this.remember(real, signature, known);
    const settled = isSettled(stats);
    let content: Buffer | undefined;
    try {
      content = readPlainFile(real);
    } catch (error) {
      return this.failed(path, error);
    }
    if (!content) return undefined;
    const entry = withMode(this.rules.pack.addFile(content), stats.mode);
    return settled ? this.remember(real, signature, entry) : entry;
  }

  /** It is never rendered, but a preview must tell whether it changed. */
  private async largeFile(real: string, path: string, stats: fs.Stats): Promise<Entry | undefined> {
    const { maxFileSize: limit, skipsLargeFiles } = this.rules;
    if (skipsLargeFiles) return { kind: 'large', hash: `${stats.size} bytes`, limit };
    const signature = signatureOf(stats);
    const known = this.recall(real, signature);
    if (known) return this.remember(real, signature, known);
    const settled = isSettled(stats);
    const hash = createHash('sha256');
    try {
      const file = await fs.promises.open(real, PLAIN_READ);
      for await (const piece of file.createReadStream({ end: stats.size, highWaterMark: PIECE }))
        hash.update(piece);
    } catch (error) {
      return this.failed(path, error);
    }
    const entry = withMode({ kind: 'large', hash: hash.digest('hex'), limit }, stats.mode);
    return settled ? this.remember(real, signature, entry) : entry;
  }

  private recall(real: string, signature: string): Entry | undefined {
    const known = this.rules.previous.get(real);
    return known?.signature === signature ? known.entry : undefined;
  }

  private remember(real: string, signature: string, entry: Entry): Entry {
    this.rules.memory.set(real, { signature, entry });
    return entry;
  }

  private failed(path: string, error: unknown): Entry | undefined {
    return GONE.has(errorCode(error) ?? '') ? undefined : this.refuse(path, 'unreadable');
  }

  private isFollowed(target: string, stats: fs.Stats): boolean {
    const { symlinks = 'all' } = this.rules;
    const [root] = this.ancestors;
    return symlinks === 'all' || (symlinks !== 'none' && stats.isFile() && isWithin(root, target));
  }

  /** Such a link fails when it is asked for. But what lists the states would pass over these in silence. */
  private refuseLink(path: string, stats: fs.Stats, refusal: Refusal): Entry {
    if (stats.isDirectory() || path.endsWith('.sls')) this.warnings.push(`${path} ${REFUSALS[refusal]}`);
    return { kind: 'refused', hash: refusal };
  }

  private refuse(path: string, refusal: Refusal): Entry {
    this.problems.push(`${path || 'the folder'} ${REFUSALS[refusal]}`);
    return { kind: 'refused', hash: refusal };
  }
}

function signatureOf(stats: fs.Stats): string {
  return `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`;
}

function isSettled(stats: fs.Stats): boolean {
  return Date.now() - stats.ctimeMs > TIME_GRAIN;
}

/** Gives nothing if the file has just been replaced by something else, such as a symlink or a pipe. */
function readPlainFile(path: string): Buffer | undefined {
  const descriptor = fs.openSync(path, PLAIN_READ);
  try {
    return fs.fstatSync(descriptor).isFile() ? fs.readFileSync(descriptor) : undefined;
  } finally {
    fs.closeSync(descriptor);
  }
}
