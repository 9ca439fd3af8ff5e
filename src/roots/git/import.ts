import { type Entry, type Listing, type Stored, withMode } from '../manifest.js';
import type { Pack } from '../pack.js';
import type { Mirror } from './mirror.js';

const BYTES_PER_READ = 16 * 1024 * 1024;
const LONGEST_LINK = 4096;

interface TreeItem {
  readonly kind: 'folder' | 'link' | 'file';
  readonly name: string;
  readonly id: string;
  readonly mode: number;
}

/** Git's modes by their first two digits. Submodules are left out, as they are by gitfs. */
const KINDS = new Map<string, TreeItem['kind']>([
  ['40', 'folder'],
  ['04', 'folder'],
  ['12', 'link'],
  ['10', 'file'],
]);

/** Copies git trees into a pack. Each object is read once, however many refs share it. */
export class Importer {
  private readonly entries = new Map<string, Entry>();

  constructor(
    readonly pack: Pack,
    private readonly mirror: Mirror,
    private readonly maxFileSize: number,
  ) {}

  /** The folders that names such as `COMMIT:PATH` stand for, where they exist. */
  async folders(names: readonly string[]): Promise<(Stored<'folder'> | undefined)[]> {
    const ids = (await this.mirror.describe(names)).map((found) =>
      found?.type === 'tree' ? found.id : undefined,
    );
    const trees = await this.readTrees(ids.filter((id) => id !== undefined));
    await this.copyBlobs([...trees.values()].flat().filter((item) => item.kind !== 'folder'));
    return ids.map((id) => (id === undefined ? undefined : this.folder(id, trees)));
  }

  /** Reads the trees that are new to the pack, with one call of git for each depth. */
  private async readTrees(roots: readonly string[]): Promise<Map<string, TreeItem[]>> {
    const trees = new Map<string, TreeItem[]>();
    const isNew = (id: string) => !trees.has(id) && !this.entries.has(keyOf('folder', id));
    let level = [...new Set(roots)].filter(isNew);
    while (level.length > 0) {
      const contents = await this.mirror.read(level);
      const below = new Set<string>();
      for (const [index, id] of level.entries()) {
        const items = parseTree(contents[index], id.length / 2);
        trees.set(id, items);
        for (const item of items) if (item.kind === 'folder') below.add(item.id);
      }
      level = [...below].filter(isNew);
    }
    return trees;
  }

  private async copyBlobs(items: readonly TreeItem[]): Promise<void> {
    const distinct = new Map(items.map((item) => [keyOf(item.kind, item.id), item]));
    const wanted = [...distinct].filter(([key]) => !this.entries.has(key)).map(([, item]) => item);
    const blobs = await this.mirror.describe(wanted.map((item) => item.id));
    let batch: TreeItem[] = [];
    let bytes = 0;
    for (const [index, item] of wanted.entries()) {
      const size = blobs[index]?.size ?? 0;
      if (size > (item.kind === 'link' ? LONGEST_LINK : this.maxFileSize)) {
        this.entries.set(keyOf(item.kind, item.id), {
          kind: 'large',
          hash: item.id,
          limit: this.maxFileSize,
        });
        continue;
      }
      batch.push(item);
      bytes += size;
      if (bytes < BYTES_PER_READ) continue;
      await this.copy(batch);
      batch = [];
      bytes = 0;
    }
    if (batch.length > 0) await this.copy(batch);
  }

  private async copy(items: readonly TreeItem[]): Promise<void> {
    const contents = await this.mirror.read(items.map((item) => item.id));
    for (const [index, { kind, id }] of items.entries()) {
      const content = contents[index];
      const entry =
        kind === 'link' ? { kind, hash: id, target: content.toString() } : this.pack.addFile(content);
      this.entries.set(keyOf(kind, id), entry);
    }
  }

  private folder(id: string, trees: ReadonlyMap<string, readonly TreeItem[]>): Stored<'folder'> {
    const known = this.entries.get(keyOf('folder', id));
    if (known?.kind === 'folder') return known;
    const listing: Listing = (trees.get(id) ?? []).flatMap((item) => {
      const entry =
        item.kind === 'folder' ? this.folder(item.id, trees) : this.entries.get(keyOf(item.kind, item.id));
      return entry ? [[item.name, withMode(entry, item.mode)] as const] : [];
    });
    const folder = this.pack.addFolder(listing);
    this.entries.set(keyOf('folder', id), folder);
    return folder;
  }
}

/** One blob can be both a file and a link. */
function keyOf(kind: TreeItem['kind'], id: string): string {
  return kind + id;
}

/** A tree object is a run of `MODE NAME`, a zero byte, and the id in binary. */
function parseTree(content: Buffer, idLength: number): TreeItem[] {
  const items: TreeItem[] = [];
  for (let start = 0; start < content.length; ) {
    const nameEnd = content.indexOf(0, start);
    if (nameEnd < 0) break;
    const kind = KINDS.get(content.toString('latin1', start, start + 2));
    const modeEnd = content.indexOf(' ', start);
    const mode = Number.parseInt(content.toString('latin1', start, modeEnd), 8);
    const name = content.toString('utf8', modeEnd + 1, nameEnd);
    start = nameEnd + 1 + idLength;
    if (kind && !/^\.{0,2}$|\//.test(name))
      items.push({ kind, name, mode, id: content.toString('hex', nameEnd + 1, start) });
  }
  return items;
}
