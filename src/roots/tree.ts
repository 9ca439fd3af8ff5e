import { LRUCache } from 'lru-cache';
import { Fault, unsupported } from '../base/fault.js';
import { say, term } from '../base/message.js';
import { noteRead } from '../salt/files/reads.js';
import type { Elsewhere, Folder, Kind, SourceFile, Tree } from '../salt/files/site.js';
import { ignoredPart } from './ignored.js';
import {
  type Entry,
  type Guard,
  type Layer,
  type Listing,
  MOST_FOLDER_LINKS,
  REFUSALS,
  type Refusal,
  type Stored,
} from './manifest.js';
import { readSpan } from './pack.js';

const MEGABYTE = 1024 * 1024;
/** The kernel's own bound on the links in one path. */
const MOST_LINKS_IN_PATH = 40;

const MOST_ABSENT_PATHS = 2000;
const LONGEST_ABSENT_PATH = 200;

/** What keeps a folder in git while its real files stay out. */
const PLACEHOLDER = /^\.|^readme|\.(example|sample|dist)\b/i;

const utf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

// Shared by all snapshots in the process, so that a new revision costs only what changed.
const texts = new LRUCache<string, string>({ maxSize: 48 * MEGABYTE });
/** Each step of a render asks for the text again. */
let latest: { entry: Stored<'file'>; text: string } | undefined;
const folders = new LRUCache<string, ReadonlyMap<string, Entry>>({ maxSize: 8 * MEGABYTE });
const listings = new WeakMap<ReadonlyMap<string, Entry>, ReadonlyMap<string, Kind>>();
const pathLists = new LRUCache<Tree, readonly string[]>({ maxSize: 200_000 });

/** The files of some layers. It reads only the folders that are asked for. */
export class LayeredTree implements Tree {
  private readonly files = new Map<string, SourceFile>();
  /** Formulas try the same optional files at every render, and each try would search every layer. */
  private readonly absent = new Set<string>();
  /** What `elsewhere` gave for them. */
  private readonly gaps = new Map<string, Elsewhere | undefined>();

  constructor(
    private readonly layers: readonly Layer[],
    private readonly mayReadPillar = true,
  ) {}

  get digest(): string {
    return JSON.stringify(
      this.layers.map(({ folder, mountpoint, guards, gaps }) => [folder.hash, mountpoint, guards, gaps]),
    );
  }

  paths(): readonly string[] {
    let paths = pathLists.get(this);
    if (!paths) {
      paths = [...new Set(this.layers.flatMap(listLayer))].sort();
      pathLists.set(this, paths, { size: paths.length + 1 });
    }
    return paths;
  }

  file(path: string): SourceFile | undefined {
    const known = this.files.get(path);
    if (known || this.absent.has(path)) return noteRead(known);
    for (const layer of this.layers) {
      const prefix = prefixOf(layer);
      if (!path.startsWith(prefix)) continue;
      const { entry: found, links, real } = follow(layer, path.slice(prefix.length));
      if (!found || found.kind === 'folder') continue;
      const guard = found.kind === 'file' ? (found.guard ?? guardIn(layer, real)) : undefined;
      // The hash goes too, since what was made of a file is cached by it.
      const isRefused = guard === 'secret' || (guard && !this.mayReadPillar);
      const entry: Target = isRefused ? { kind: 'refused', hash: guard } : found;
      // A master reads a git remote as it is, but unlocks a checkout.
      const isEncrypted = layer.gaps && entry.kind === 'file' && entry.encrypted;
      const text = (): string => textOf(layer.pack, path, entry);
      const file = { path, hash: entry.hash, isEncrypted, isExecutable: 'executable' in entry, text };
      // Links and refusals answer to endless paths, which callers choose.
      if (links === 0 && entry.kind === 'file') this.files.set(path, file);
      return noteRead(file);
    }
    if (this.absent.size >= MOST_ABSENT_PATHS) this.absent.clear();
    // A slice would keep the whole request that it came from alive, so the path is copied.
    if (path.length <= LONGEST_ABSENT_PATH) this.absent.add(structuredClone(path));
    return undefined;
  }

  elsewhere(path: string): Elsewhere | undefined {
    if (this.gaps.has(path)) return this.gaps.get(path);
    const gap = this.layers.map((layer) => gapAt(layer, path)).find(Boolean);
    if (this.gaps.size >= MOST_ABSENT_PATHS) this.gaps.clear();
    if (path.length <= LONGEST_ABSENT_PATH) this.gaps.set(structuredClone(path), gap);
    return gap;
  }
}

function gapAt(layer: Layer, path: string): Elsewhere | undefined {
  if (!layer.gaps) return undefined;
  const { paths, above: { prefix = '', ignores = [] } = {} } = layer.gaps;
  const gap = paths.find(([listed]) => listed === '' || `${path}/`.startsWith(`${listed}/`));
  if (gap) return gap[1];
  const ignored = ignoredPart(prefix + path, (folder) => {
    if (!folder.startsWith(prefix)) return ignores.find(([listed]) => listed === folder)?.[1];
    const { entry } = follow(layer, `${folder.slice(prefix.length)}.gitignore`);
    return entry?.kind === 'file' ? readSpan(layer.pack, entry.span).toString() : undefined;
  });
  if (ignored === undefined || ignored.length <= prefix.length) return undefined;
  // An ignored folder that has files is here, and what it lacks is really missing.
  const { entry } = follow(layer, ignored.slice(prefix.length).replace(/\/$/, ''));
  const names = entry?.kind === 'folder' ? [...entriesOf(layer.pack, entry).keys()] : [];
  return names.every((name) => PLACEHOLDER.test(name)) ? 'ignored' : undefined;
}

/** One layer of a volume, which can also be listed a folder at a time. */
export class LayerFolder extends LayeredTree implements Folder {
  constructor(private readonly layer: Layer) {
    super([layer]);
  }

  list(path: string): ReadonlyMap<string, Kind> | undefined {
    const entry = path === '' ? this.layer.folder : follow(this.layer, path).entry;
    if (entry?.kind === 'refused') throw refusal(path, entry.hash);
    if (entry?.kind !== 'folder') return undefined;
    const entries = entriesOf(this.layer.pack, entry);
    if (entries.has('')) throw refusal('the root', 'unreadable');
    let kinds = listings.get(entries);
    if (!kinds) {
      kinds = new Map([...entries].map(([name, found]) => [name, kindOf(found)]));
      listings.set(entries, kinds);
    }
    return kinds;
  }

  bytes(path: string): Buffer {
    const { entry } = follow(this.layer, path);
    if (!entry || entry.kind === 'folder') throw new Fault('not_found', `${path} is no file`);
    noteRead({ path, hash: entry.hash });
    return readSpan(this.layer.pack, readable(path, entry).span);
  }
}

function kindOf(entry: Entry): Kind {
  if (entry.kind !== 'folder') return 'file';
  return entry.linked ? 'linked folder' : 'folder';
}

function guardIn({ guards }: Layer, real: readonly string[] = []): Guard | undefined {
  return guards?.find(([path]) => path === '' || `${real.join('/')}/`.startsWith(`${path}/`))?.[1];
}

function prefixOf(layer: Layer): string {
  return layer.mountpoint && `${layer.mountpoint}/`;
}

function entriesOf(pack: string, { span }: Stored<'folder'>): ReadonlyMap<string, Entry> {
  const key = `${span[0]} ${pack}`;
  let entries = folders.get(key);
  if (!entries) {
    entries = new Map(JSON.parse(readSpan(pack, span).toString()) as Listing);
    folders.set(key, entries, { size: span[1] });
  }
  return entries;
}

type Target = Exclude<Entry, { kind: 'link' }>;

const OUTSIDE: Target = { kind: 'refused', hash: 'outside' };

/** Finds what `path` leads to inside the layer, by which `real` names, and counts the links on the way. */
function follow(layer: Layer, path: string): { entry?: Target; real?: string[]; links: number } {
  const real: string[] = [];
  const trail: Target[] = [layer.folder];
  const ahead = path.split('/').reverse();
  let links = 0;
  for (let name = ahead.pop(); name !== undefined; name = ahead.pop()) {
    const here = trail[trail.length - 1];
    if (here.kind !== 'folder') return { entry: here.kind === 'refused' ? here : undefined, links };
    if (links > 0 && (name === '.' || name === '')) continue;
    if (links > 0 && name === '..') {
      trail.pop();
      real.pop();
      if (trail.length === 0) return { entry: OUTSIDE, links };
      continue;
    }
    const entries = entriesOf(layer.pack, here);
    // A root that cannot be read has one nameless entry, which says so.
    const entry = entries.get(name) ?? entries.get('');
    if (!entry) return { links };
    if (entry.kind !== 'link') {
      trail.push(entry);
      real.push(name);
    } else if (entry.target.startsWith('/')) return { entry: OUTSIDE, links };
    else if (++links > MOST_LINKS_IN_PATH) return { links };
    else ahead.push(...entry.target.split('/').reverse());
  }
  return { entry: trail.pop(), real, links };
}

function listLayer(layer: Layer): string[] {
  const paths: string[] = [];
  const ancestors = new Set<number>();
  const prefix = prefixOf(layer);
  let folderLinks = 0;
  const list = (folder: Stored<'folder'>, above: string) => {
    ancestors.add(folder.span[0]);
    for (const [name, listed] of entriesOf(layer.pack, folder)) {
      const entry = listed.kind === 'link' ? follow(layer, above + name).entry : listed;
      if (entry?.kind === 'file' || entry?.kind === 'large') paths.push(prefix + above + name);
      if (entry?.kind === 'refused' && entry.hash === 'unreadable' && name) paths.push(prefix + above + name);
      if (entry?.kind !== 'folder' || ancestors.has(entry.span[0])) continue;
      if (listed.kind !== 'link' || ++folderLinks <= MOST_FOLDER_LINKS) list(entry, `${above}${name}/`);
    }
    ancestors.delete(folder.span[0]);
  };
  list(layer.folder, '');
  return paths;
}

function readable(path: string, entry: Exclude<Target, { kind: 'folder' }>): Stored<'file'> {
  if (entry.kind === 'large') {
    throw new Fault('limit', say`${path} is too large to render (the limit is ${term(entry.limit)} bytes)`);
  }
  if (entry.kind === 'refused') throw refusal(path, entry.hash);
  return entry;
}

function refusal(path: string, reason: Refusal): Fault {
  const detail = say`${path}, or a folder above it, ${term(REFUSALS[reason])}`;
  if (reason === 'secret' || reason === 'pillar') return new Fault('forbidden', detail);
  return reason === 'outside' ? new Fault('not_found', detail) : unsupported(detail);
}

function textOf(pack: string, path: string, found: Exclude<Target, { kind: 'folder' }>): string {
  const entry = readable(path, found);
  if (latest?.entry === entry) return latest.text;
  let text = texts.get(entry.hash);
  if (text === undefined) {
    const bytes = readSpan(pack, entry.span);
    try {
      text = utf8.decode(bytes);
    } catch {
      throw new Fault('runtime', say`${path} is not UTF-8 text`, { exception: 'UnicodeDecodeError' });
    }
    texts.set(entry.hash, text, { size: bytes.length + 100 });
  }
  latest = { entry, text };
  return text;
}
