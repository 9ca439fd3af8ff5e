import type { EnvironmentsManifest, Layer } from './manifest.js';

/** What one backend gives to a set of environments. */
export interface BackendRoots {
  /** The environments that it lists. */
  readonly names: readonly string[];
  /** Every environment that it treats in a way of its own, `names` included. */
  readonly known: readonly string[];
  layers(environment: string): readonly Layer[];
  /** For an environment that no source knows. */
  readonly others: readonly Layer[];
}

/** A root as `GET /roots` shows it. Nothing in it is a path on the server or a credential. */
export interface MountStatus {
  readonly name: string;
  readonly kind:
    | 'file_roots'
    | 'pillar_roots'
    | 'gitfs'
    | 'git_pillar'
    | 'stack'
    | 'file_tree'
    | 'extension_modules'
    | 'minions';
  readonly url?: string;
  readonly saltenvs: readonly string[];
  /** Of this root's content. */
  readonly revision: string;
  /** For git: the commit of each environment. */
  readonly commits?: Readonly<Record<string, string>>;
  /** Seconds since it was last read with success. Absent if it never was. */
  readonly age?: number;
  /** What is wrong, if anything. */
  readonly error?: string;
  /** What may hide states: symlinks that lead out of the roots, or a root that lives elsewhere. */
  readonly warning?: string;
}

/** The part of pino that the roots use. */
export interface Log {
  info(fields: object, message: string): void;
  warn(fields: object, message: string): void;
}

/** Lays `sources` over one another, the first on top. */
export function combine(sources: readonly BackendRoots[]): EnvironmentsManifest {
  const names = new Set(sources.flatMap((source) => source.names));
  const others = sources.flatMap((source) => source.others);
  const trees = [...new Set(sources.flatMap((source) => source.known))]
    .map((name) => [name, sources.flatMap((source) => source.layers(name))] as const)
    .filter(([name, layers]) => names.has(name) || layers.length > 0 || others.length > 0);
  return { names: [...names], trees, others };
}
