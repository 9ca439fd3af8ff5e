/** Where Salt's loaders would find the tree's Python, under the paths that a stock minion has. */
import { Fault } from '../../base/fault.js';
import type { RenderContext } from '../context/render-context.js';
import { stateEnvironments } from '../context/saltenvs.js';
import { type ModuleFile, stemIn } from '../files/custom-modules.js';
import type { Environments, SourceFile, Tree } from '../files/site.js';
import { loadTop, topMatches } from '../top/matches.js';

/** Each kind of module, with the option that lists more folders of it. */
const OPTIONS = {
  modules: 'module_dirs',
  utils: 'utils_dirs',
  renderers: 'render_dirs',
  pillar: 'pillar_dirs',
  tops: 'top_dirs',
  // Loaded only for the Jinja filters that they register.
  grains: 'grains_dirs',
} as const;

export type Kind = keyof typeof OPTIONS;

const KINDS = Object.keys(OPTIONS) as Kind[];
const SYNCED = new RegExp(`^_(${KINDS.join('|')})/.*\\.py$`);
const CACHE = '/var/cache/salt/minion';

export interface CodeFile {
  readonly file: SourceFile;
  /** What an error calls it. */
  readonly label: string;
  /** Its text came with the request, so it must not run. */
  readonly withheld?: boolean;
  readonly secret?: boolean;
}

/** A file or a package that a loader tries. */
export type Module = CodeFile & ModuleFile;

export class Folders {
  /** By the path that Python knows them by. */
  readonly files = new Map<string, CodeFile>();
  /** For each kind, in the order of `_module_dirs`. */
  readonly byKind = new Map<Kind, string[]>();
  private readonly modules = new Map<Kind, Module[]>();

  /** `saltenvs` are synced in turn, so a later one's file wins. */
  constructor(context: RenderContext, saltenvs: readonly string[]) {
    const { snapshot, masterOpts } = context.site;
    // A master's own folders never reach its minions.
    const extensions = masterOpts && !context.secretFiles ? undefined : snapshot.extensions;
    const named = (option: string): string[] =>
      extensions?.names().filter((name) => name.startsWith(option)) ?? [];
    for (const name of extensions?.names() ?? []) this.addMounted(extensions as Environments, name);
    for (const saltenv of saltenvs) this.addSynced(context, saltenv);
    for (const kind of KINDS) {
      const given = named('module_dirs').flatMap((name) => [`${name}/${kind}`, `${name}/_${kind}`]);
      const folders = [
        ...given.reverse(),
        `extmods/${kind}`,
        `extension_modules/${kind}`,
        ...named(OPTIONS[kind]),
      ];
      this.byKind.set(
        kind,
        folders.map((folder) => `${CACHE}/${folder}`),
      );
    }
  }

  modulesOf(kind: Kind): readonly Module[] {
    let modules = this.modules.get(kind);
    if (!modules) {
      const folders = this.byKind.get(kind) ?? [];
      modules = [...this.files].flatMap(([path, file]) => {
        const stem = folders.map((folder) => stemIn(`${folder}/`, path)).find(Boolean);
        return stem ? [{ ...file, stem }] : [];
      });
      this.modules.set(kind, modules);
    }
    return modules;
  }

  private addMounted(extensions: Environments, name: string): void {
    const tree = extensions.tree(name);
    for (const path of tree?.paths() ?? []) {
      const file = path.endsWith('.py') && tree?.file(path);
      if (file) this.files.set(`${CACHE}/${name}/${path}`, { file, label: `${name}/${path}` });
    }
  }

  private addSynced(context: RenderContext, saltenv: string): void {
    for (const file of syncedFiles(context.tree(saltenv))) {
      const mounted = mountedVersion(context, saltenv, file);
      const code = { file: mounted ?? file, label: file.path, withheld: !mounted };
      this.files.set(`${CACHE}/extmods/${file.path.slice(1)}`, code);
    }
  }
}

const syncedOfTrees = new WeakMap<Tree, SourceFile[]>();

function syncedFiles(tree: Tree | undefined): readonly SourceFile[] {
  if (!tree) return [];
  const files =
    syncedOfTrees.get(tree) ?? tree.paths().flatMap((path) => (SYNCED.test(path) && tree.file(path)) || []);
  syncedOfTrees.set(tree, files);
  return files;
}

/** The file as the roots have it. Nothing if the request's `files` have added or changed it. */
export function mountedVersion(
  context: RenderContext,
  saltenv: string,
  file: SourceFile,
): SourceFile | undefined {
  if (!context.request.files) return file;
  const mounted = context.site.snapshot.fileRoots.tree(saltenv)?.file(file.path);
  return mounted && (mounted.hash === file.hash || mounted.text() === file.text()) ? mounted : undefined;
}

/** A minion keeps the modules of `base`, and a highstate syncs those of each saltenv that its top files give it. */
export function syncedSaltenvs(context: RenderContext): string[] {
  const { saltenv } = context.request;
  if (saltenv) return ['base', saltenv];
  const base = context.tree('base');
  const differs = (name: string): boolean =>
    syncedFiles(context.tree(name)).some(({ path, hash }) => base?.file(path)?.hash !== hash);
  if (!stateEnvironments(context).some((name) => name !== 'base' && differs(name))) return ['base'];
  try {
    return ['base', ...topMatches(context, loadTop(context)).keys()];
  } catch (error) {
    // A minion whose top files fail syncs nothing more. A highstate reports the fault itself.
    if (error instanceof Fault && !['limit', 'forbidden', 'overloaded'].includes(error.code)) return ['base'];
    throw error;
  }
}
