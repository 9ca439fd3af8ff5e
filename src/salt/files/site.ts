import type { Limits } from '../../base/limits.js';
import type { MaskLevel } from '../../base/mask-level.js';
import type { Dict } from '../../semantics/values/dict.js';
import type { Inventory } from './inventory.js';
import type { SharedStore } from './reuse/store.js';

export interface SourceFile {
  readonly path: string;
  /** Of the content, so that equal files share a compiled template. */
  readonly hash: string;
  /** Whether the checkout has it only as git-crypt's ciphertext. The master has the plain text. */
  readonly isEncrypted?: boolean;
  /** No part of its `hash`. Absent for a request's file, which has no mode. */
  readonly isExecutable?: boolean;
  /** The content as UTF-8, BOM and line endings kept. Fails with a Fault if it is too large or not UTF-8. */
  text(): string;
}

/** Why the master may have a file whose text the roots lack, as the end of a sentence. */
export const WHY_ELSEWHERE = {
  private: 'the config lists it as private',
  submodule: 'it is in a submodule that is not checked out',
  ignored: 'git ignores it',
  encrypted: 'git-crypt has not unlocked it',
} as const;

export type Elsewhere = keyof typeof WHY_ELSEWHERE;

/** The files of one saltenv or pillarenv, by their path in the roots. */
export interface Tree {
  /** Where it is known: the same for trees with the same files. */
  readonly digest?: string;
  /** Sorted. */
  paths(): readonly string[];
  /** Takes a normalized path. */
  file(path: string): SourceFile | undefined;
  /** What the checkout says of a path that the tree lacks. Ask `RenderContext.elsewhere`, which adds the settings. */
  elsewhere?(path: string): Elsewhere | undefined;
}

export type Kind = 'file' | 'folder' | 'linked folder';

/** One folder on the server's disk, as `stack` and `file_tree` read it. */
export interface Folder extends Tree {
  /** The sorted entries of the folder at `path`, which is empty for the top. Fails if it could not be read. */
  list(path: string): ReadonlyMap<string, Kind> | undefined;
  /** Fails with a Fault unless `path` is a file that could be read. */
  bytes(path: string): Buffer;
}

/**
 * Trees by environment name, in the order of the configuration. As in Salt, `names()` may hold `__env__`, and
 * `tree` then answers to names that are not listed, as it does to commit ids.
 */
export interface Environments {
  names(): readonly string[];
  tree(name: string): Tree | undefined;
  /** For volumes: each of the folders that `tree` lays over one another. */
  folders?(name: string): readonly Folder[];
}

/** One entry of the master's `ext_pillar`. */
export interface ExtPillar {
  /** Its kind, such as `git`. */
  readonly name: string;
  /** The files that it reads. For `git`, one for each remote, with its own top file. */
  readonly roots: readonly Environments[];
  /** For `stack` and `file_tree`: the path in the config of each of `roots`. */
  readonly paths?: readonly string[];
  /** For those too: the entry's value, as the one item of a YAML list. */
  readonly arguments?: string;
}

/** A `failure` is the ciphertext's own, and `trouble` the server's, in words that are safe to show. */
export type Decryption =
  | { readonly plaintext: Buffer }
  | { readonly failure: 'other key' | 'broken' }
  | { readonly trouble: string };

/** Decrypts one PGP message with the master's keys. */
export type Keyring = (ciphertext: string) => Decryption;

/** The roots at one moment. It never changes. */
export interface Snapshot {
  readonly revision: string;
  readonly fileRoots: Environments;
  readonly pillarRoots: Environments;
  /** The folders of Python outside the roots, by names such as `extension_modules` and `module_dirs[0]`. */
  readonly extensions?: Environments;
  /** In the order of the master's `ext_pillar`. */
  readonly extPillar: readonly ExtPillar[];
  /** The fleet, if one is mounted. It is parsed at its first use, and needs the same right as the pillar. */
  readonly inventory?: () => Inventory;
}

/** All that a render may read besides its request. */
export interface Site {
  readonly snapshot: Snapshot;
  /** The master keys that we honour, such as `renderer` and `nodegroups`. Never changed. */
  readonly opts: Dict;
  /** If the config is read as a master's: all its options. `opts` then has only those that it sends to minions. */
  readonly masterOpts?: Dict;
  /** Absent if there is no secret key. */
  readonly keyring?: Keyring;
  readonly limits: Limits;
  /** The results of files, kept across requests. Only sites with the same settings may share one. */
  readonly store?: SharedStore;
  /** Answers that hold for every request. Never changed. */
  readonly answers?: readonly Dict[];
  /** The profile of a request that names none. */
  readonly profile?: string;
  /** Globs of the pillar SLS names that live outside the roots. */
  readonly privatePillar?: readonly string[];
  /** Globs of the paths in the state roots that live outside them. */
  readonly privateFiles?: readonly string[];
  /** Whether the caller may use the mounted pillar. If not, needing it is `forbidden`. */
  readonly mayReadPillar: boolean;
  /** Whether the mounted pillar is a formula's `pillar.example`, whose values need no masking. */
  readonly samplePillar?: boolean;
  /** Present if the checkout shows that salt-ssh deploys it. */
  readonly saltSsh?: { readonly extraFilerefs: readonly string[] };
  /** How much a check, a diff or a graph hides, unless its request says otherwise. */
  readonly mask?: MaskLevel;
  /** Globs of the pillar keys and the files that are secret, whatever they look like. */
  readonly secrets?: readonly string[];
}
