/** The paths, packages and services that a state acts on. Between two states that share one, the order matters. */
import { str } from '../../../semantics/operations/print.js';
import { Dict } from '../../../semantics/values/dict.js';
import { itemsOf, textOf } from '../../../semantics/values/types.js';

export interface Touched {
  readonly paths: readonly string[];
  readonly packages: readonly string[];
  readonly services: readonly string[];
}

export interface Shared {
  readonly kind: 'path' | 'package' | 'service';
  readonly name: string;
}

const PATH_ARGUMENTS = ['name', 'target', 'source', 'cwd', 'creates'];

export function touchedBy(chunk: Dict): Touched {
  const [module, name] = ['state', 'name'].map((key) => str(chunk.get(key) ?? null));
  // A command's name is its text.
  const texts = PATH_ARGUMENTS.flatMap((key) =>
    module === 'cmd' && key === 'name' ? [] : (textOf(chunk.get(key)) ?? []),
  );
  const listed = itemsOf(chunk.get('pkgs'))?.map((item) =>
    str(item instanceof Dict ? (item.firstKey() ?? null) : item),
  );
  return {
    paths: texts.filter((text) => /^\/./.test(text)).map((path) => path.replace(/\/+$/, '')),
    packages: module === 'pkg' ? (listed ?? [name]) : [],
    services: module === 'service' ? [name] : [],
  };
}

/** A folder is shared with what lies in it, and a package with the service of its name. */
export function sharedBy(a: Touched, b: Touched): Shared | undefined {
  const isIn = (folder: string, path: string): boolean => `${path}/`.startsWith(`${folder}/`);
  const holding = (one: Touched, other: Touched): string | undefined =>
    one.paths.find((folder) => other.paths.some((path) => isIn(folder, path)));
  const path = holding(a, b) ?? holding(b, a);
  if (path !== undefined) return { kind: 'path', name: path };
  const name = [...a.packages, ...a.services].find(
    (one) => b.packages.includes(one) || b.services.includes(one),
  );
  if (name === undefined) return undefined;
  return { kind: a.packages.includes(name) && b.packages.includes(name) ? 'package' : 'service', name };
}
