import { type Dirent, readdirSync, statSync } from 'node:fs';
import { join, relative, resolve, sep } from 'node:path';
import { Fault } from '../../base/fault.js';
import type { Checkout } from '../../config/checkout.js';
import { loadDocument } from '../../config/document.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Choice, Reason } from './discovery.js';

/** Roots and configs lie near the top, and a command may be run in a folder of any size. */
const DEEPEST = 4;
const MOST_FOLDERS = 300;
const LARGEST_FILE = 1024 * 1024;
const FOREIGN = /^(\.git|\.github|\.kitchen|\.tox|\.?venv|node_modules|__pycache__)$/;
const NEVER_DEPLOYED = /(^|\/)(\.[^/]+|t|(\w+[_-])?tests?([_-]\w+)?|specs?|examples?|samples?|docs?)(\/|$)/;

/** Whether a folder holds tests, samples or the like. */
export function isNeverDeployed(path: string): boolean {
  return NEVER_DEPLOYED.test(path);
}

/** Whether a folder's files only stand beside the real tree. */
export function isAside(path: string): boolean {
  return isNeverDeployed(path) || /(^|\/)bootstrap/.test(path);
}

export function depthOf(path: string): number {
  return path === '.' ? 0 : path.split('/').length;
}

/** The files of a folder that a stranger may have written. Paths start at the folder, which is `.`, and have slashes. */
export class Survey {
  readonly leftOut: Choice<string>[] = [];
  private readonly listings = new Map<string, Dirent[]>();
  private walked?: string[];

  constructor(
    readonly folder: string,
    private readonly checkout: Checkout,
  ) {}

  absolute(path: string): string {
    return resolve(this.folder, path);
  }

  relative(path: string): string {
    return relative(this.folder, this.absolute(path)).replaceAll(sep, '/') || '.';
  }

  holds(path: string): boolean {
    return this.checkout.holds(this.absolute(path));
  }

  isFile(path: string): boolean {
    return this.stat(path)?.isFile() ?? false;
  }

  /** `isFile`, but false for a link that leads out of the checkout. */
  holdsFile(path: string): boolean {
    return this.isFile(path) && this.holds(path);
  }

  /** `holdsFile` for `path` under `folder`. Most folders lack even its first step, and cost no look at the disk. */
  holdsFileUnder(folder: string, path: string): boolean {
    const [first] = path.split('/');
    return this.list(folder).some(({ name }) => name === first) && this.holdsFile(`${folder}/${path}`);
  }

  /** False for a link that leads out of the checkout. */
  isFolder(path: string): boolean {
    return (this.stat(path)?.isDirectory() ?? false) && this.holds(path);
  }

  /** The names of all but the folders in `folder`, sorted. */
  filesIn(folder: string): string[] {
    return this.list(folder).flatMap((entry) => (entry.isDirectory() ? [] : entry.name));
  }

  /** The paths of the folders in `folder`, sorted. It follows no link. */
  foldersIn(folder: string): string[] {
    const entries = this.list(folder).filter((entry) => entry.isDirectory() && !FOREIGN.test(entry.name));
    return entries.map(({ name }) => (folder === '.' ? name : `${folder}/${name}`));
  }

  /** The folders near the top, the shallow ones first. An SLS's own folder and another clone are not entered. */
  folders(): readonly string[] {
    if (this.walked) return this.walked;
    const walked = ['.'];
    for (const folder of walked) {
      const isClosed = folder !== '.' && (this.filesIn(folder).includes('init.sls') || this.isClone(folder));
      if (isClosed || depthOf(folder) === DEEPEST) continue;
      walked.push(...this.foldersIn(folder).slice(0, MOST_FOLDERS - walked.length));
    }
    this.walked = walked;
    return walked;
  }

  /** Whether it is a repository of its own. A submodule's `.git` is a file. */
  isClone(folder: string): boolean {
    return folder !== '.' && this.list(folder).some((entry) => entry.name === '.git' && entry.isDirectory());
  }

  /** Nothing if there is no such file, or if it may not or cannot be read. */
  bytes(path: string): Buffer | undefined {
    const stats = this.stat(path);
    if (!stats?.isFile() || stats.size > LARGEST_FILE || !this.holds(path)) return undefined;
    return this.attempt(path, () => this.checkout.read(this.absolute(path), 'it is left out'));
  }

  /** For a search with a pattern. Empty where `bytes` gives nothing. */
  text(path: string): string {
    return new TextDecoder().decode(this.bytes(path)).replaceAll('\r\n', '\n');
  }

  /** The mapping in a YAML file. One that is there and cannot be read is noted. */
  mapping(path: string, load?: Parameters<typeof loadDocument>[2]): Dict | undefined {
    if (this.isFile(path) && !this.holds(path))
      this.leaveOut(path, { sign: 'default', text: 'it leads out of the checkout', file: path });
    const bytes = this.bytes(path);
    const data = bytes && this.attempt(path, () => loadDocument(bytes, 'it', load));
    return data instanceof Dict ? data : undefined;
  }

  /** As `mapping`, but it fails with a Fault. A file that is not there is empty. */
  config(path: string): Dict {
    if (!this.isFile(path)) return new Dict();
    const data =
      loadDocument(this.checkout.read(this.absolute(path), 'name it with --master'), 'it') ?? new Dict();
    if (data instanceof Dict) return data;
    throw new Fault('bad_request', 'it must hold a mapping');
  }

  leaveOut(what: string, reason: Reason): void {
    if (!this.leftOut.some(({ value }) => value === what)) this.leftOut.push({ value: what, reason });
  }

  /** Nothing if `work` fails with a Fault, which is noted. */
  attempt<T>(
    what: string,
    work: () => T,
    from: Reason = { sign: 'default', text: '', file: what },
  ): T | undefined {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
      this.leaveOut(what, { ...from, text: error.message });
      return undefined;
    }
  }

  private stat(path: string): ReturnType<typeof statSync> {
    try {
      return statSync(this.absolute(path), { throwIfNoEntry: false });
    } catch {
      return undefined;
    }
  }

  private list(folder: string): Dirent[] {
    let entries = this.listings.get(folder);
    if (entries) return entries;
    try {
      entries = readdirSync(join(this.folder, folder), { withFileTypes: true });
      entries.sort((a, b) => (a.name < b.name ? -1 : 1));
    } catch {
      entries = [];
    }
    this.listings.set(folder, entries);
    return entries;
  }
}
