/**
 * What the server writes and the render processes read.
 *
 * A pack is a file in the cache folder that only grows. It holds file contents, folders and manifests, each
 * found by its span. A folder lists entries, and unchanged folders are shared between revisions and between
 * git refs. A manifest gives each environment its layers, of which the first that has a file wins.
 */
import { createHash } from 'node:crypto';
import type { Elsewhere, ExtPillar } from '../salt/files/site.js';

/** `check` is the start of the bytes' SHA-256, so that a damaged pack is never taken for content. */
export type Span = readonly [start: number, length: number, check: string];

export interface Stored<Kind = 'file' | 'folder'> {
  readonly kind: Kind;
  readonly hash: string;
  readonly span: Span;
  /** Only in a `file_tree`: a folder that stands for a symlink to it. */
  readonly linked?: true;
  /** A file that git-crypt has not unlocked. */
  readonly encrypted?: true;
}

/** A file that no caller may read, or only one that may read the pillar. guards.ts says which. */
export type Guard = 'secret' | 'pillar';

/** All that git keeps of a file's mode. */
interface Mode {
  readonly executable?: true;
}

export type Entry =
  | (Stored<'file'> & Mode & { readonly guard?: 'pillar' })
  | Stored<'folder'>
  | (Mode & { readonly kind: 'large'; readonly hash: string; readonly limit: number })
  /** Only from git. A volume's links are followed as it is walked. */
  | { readonly kind: 'link'; readonly hash: string; readonly target: string }
  /** Something that Salt might serve and we cannot. Asking for it fails, since a later root must not win. */
  | { readonly kind: 'refused'; readonly hash: Refusal };

export function withMode(entry: Entry, mode: number): Entry {
  const isFile = entry.kind === 'file' || entry.kind === 'large';
  return isFile && mode & 0o100 ? { ...entry, executable: true } : entry;
}

export const REFUSALS = {
  outside: 'is a symlink that leads out of the roots',
  unfollowed:
    'is a symlink, which is not supported under fileserver_followsymlinks: false or fileserver_ignoresymlinks',
  unreadable: 'cannot be read by the user that saltern runs as',
  tangled: 'is behind too many symlinks to folders',
  secret: "is among the server's own settings and keys, which it never serves",
  pillar: 'is pillar data, and needs the scope "pillar"',
} as const;

export type Refusal = keyof typeof REFUSALS;

/** Followed in one root. It bounds the paths that a few links to each other's folders can make. */
export const MOST_FOLDER_LINKS = 1000;

export type Listing = readonly (readonly [name: string, entry: Entry])[];

/** Salt's `saltenv_whitelist` and `saltenv_blacklist`. */
export interface Exposure {
  readonly whitelist: readonly string[];
  readonly blacklist: readonly string[];
}

/** What a checkout says of the files that a root in it lacks. */
export interface Gaps {
  /** The files and folders that are not here, by their path in the root. The empty path is the root itself. */
  readonly paths: readonly (readonly [path: string, reason: Elsewhere])[];
  /** The `.gitignore` files above the root, by their folder, and the root's own path in the checkout. */
  readonly above?: {
    readonly prefix: string;
    readonly ignores: readonly (readonly [folder: string, text: string])[];
  };
}

export interface Layer {
  /** The pack's path. */
  readonly pack: string;
  readonly folder: Stored<'folder'>;
  readonly mountpoint: string;
  /** Which names get this layer, where it stands in `others`. */
  readonly exposure?: Exposure;
  /** Only from git, whose folders all commits share. A volume's guards are in its entries. */
  readonly guards?: readonly (readonly [path: string, guard: Guard])[];
  /** Only from the volumes of the states and the pillar. */
  readonly gaps?: Gaps;
}

export type Layered = readonly (readonly [environment: string, layers: readonly Layer[]])[];

export interface EnvironmentsManifest {
  readonly names: readonly string[];
  /** It may hold more than `names`, since `__env__` serves environments without listing them. */
  readonly trees: Layered;
  /** For any name that `trees` lacks. */
  readonly others: readonly Layer[];
}

export interface Manifest {
  readonly fileRoots: EnvironmentsManifest;
  readonly pillarRoots: EnvironmentsManifest;
  readonly extensions?: EnvironmentsManifest;
  readonly extPillar: readonly (Omit<ExtPillar, 'roots'> & {
    readonly roots: readonly EnvironmentsManifest[];
  })[];
  /** The inventory, which lies in the manifest's own pack. Its extension tells its syntax. */
  readonly minions?: { readonly extension: string; readonly file: Stored<'file'> };
}

/** Names a snapshot to a render process. It holds paths on the server, so only `revision` may be shown. */
export interface SnapshotRef {
  readonly revision: string;
  readonly pack: string;
  readonly span: Span;
  /** The commit ids that the request uses as saltenvs. */
  readonly commits?: Layered;
}

/** The name that Salt replaces by the environment asked for. */
export const ANY_ENV = '__env__';

export function sha256(content: string | Uint8Array): string {
  return createHash('sha256').update(content).digest('hex');
}

/** A hash of what `value` holds and not of where it is kept, so that replicas agree on it. */
export function contentHash(value: Listing | Manifest | Layered): string {
  return sha256(JSON.stringify(value, (key, item) => (key === 'span' || key === 'pack' ? undefined : item)));
}

export function revisionOf(value: Manifest | Layered): string {
  return contentHash(value).slice(0, 20);
}
