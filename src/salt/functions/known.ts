/** Which functions a minion has: those of its release, the tree's own, and those that `saltern.modules` lists. */
import { fact, type Message, type Suggestion, say, term } from '../../base/message.js';
import { isOneSlip, nearMatches } from '../../base/near.js';
import { str } from '../../semantics/operations/print.js';
import { itemsOf, textOf } from '../../semantics/values/types.js';
import type { RenderContext } from '../context/render-context.js';
import { customModules, loadsAs, type ModuleFile, outlineOf } from '../files/custom-modules.js';
import type { PythonFile } from '../files/python-source.js';
import { detached } from '../files/reuse/detached.js';
import { identityOf } from '../files/reuse/identity.js';
import type { Tree } from '../files/site.js';
import { functionName } from '../releases/names.js';
import { parseSignature, type Signature } from '../releases/signature.js';
import { inOtherReleases, type ModuleKind, splitName, type Tables } from '../releases/tables.js';
import { ships } from '../releases/watched.js';

/** Why a function does not exist, as the end of a sentence that starts with its name, and what may have been meant. */
export interface Absence {
  readonly reason: Message;
  readonly suggestions: readonly Suggestion[];
}

/** Bytes, roughly. */
const ABSENCE_SIZE = 1000;

export class KnownModules {
  private files: ModuleFile[] | undefined = undefined;
  private listed: readonly string[] | undefined = undefined;

  constructor(
    private readonly context: RenderContext,
    private readonly kind: ModuleKind,
  ) {}

  get tables(): Tables {
    return this.context.release.tables;
  }

  private get declared(): readonly string[] {
    this.listed ??= (itemsOf(this.context.site.opts.get('saltern_modules')) ?? []).map((name) => str(name));
    return this.listed;
  }

  /** Whether `module.function` exists. */
  has(name: string): boolean {
    const isShipped =
      this.kind === 'modules' ? ships(this.context.release, name) : this.tables.has(this.kind, name);
    return isShipped || this.isReplaced(name) || this.isElsewhere(splitName(name)[0]);
  }

  /** Whether a module that we do not know may be in a file that lives elsewhere, and is no slip of a known one. */
  private isElsewhere(module: string): boolean {
    const { context, kind } = this;
    return (
      !this.hasModule(module) &&
      context.elsewhere(context.tree('base'), `_${kind}/${module}.py`) !== undefined &&
      ![...this.tables[kind].keys()].some((known) => isOneSlip(module, known))
    );
  }

  hasModule(module: string): boolean {
    return (
      this.tables[this.kind].has(module) ||
      this.declared.some((name) => splitName(name)[0] === module) ||
      this.custom(module).length > 0
    );
  }

  /** Whether `saltern.modules` lists the function or its module, which may then differ from Salt's own. */
  isDeclared(name: string): boolean {
    return this.declared.includes(name) || this.declared.includes(splitName(name)[0]);
  }

  /** The tree's files that load as `module`. */
  custom(module: string): PythonFile[] {
    return this.customFiles()
      .filter((file) => loadsAs(file, module))
      .map(outlineOf);
  }

  /**
   * Each signature that the function may have, or none if it may take anything. The tree's function wins only where
   * its `__virtual__` lets it load, so Salt's own stays a possibility.
   */
  signatures(name: string): Signature[] {
    const [module, fun] = splitName(name);
    const own = this.custom(module)
      .filter(({ functions, open }) => open || functions.has(fun))
      .map(({ functions }) => functions.get(fun) ?? []);
    if (this.isDeclared(name) || own.some((texts) => texts.length === 0)) return [];
    return [...own.flat().map(parseSignature), ...this.tables.parsedSignaturesOf(this.kind, name)];
  }

  /** Whether the tree or `saltern.modules` may put another function in the place of Salt's own. */
  isReplaced(name: string): boolean {
    const [module, fun] = splitName(name);
    return (
      this.isDeclared(name) || this.custom(module).some(({ functions, open }) => open || functions.has(fun))
    );
  }

  /** For a name that `has` denies. That takes a look at every module, so it is worked out once for a fleet. */
  absence(name: string): Absence {
    const { store, site } = this.context;
    const own = detached(name);
    // Numbers, so that no old revision's files are kept alive.
    const sources = [this.tables, site.opts, ...this.customFiles()].map(identityOf);
    const explain = (): Absence => this.explain(own);
    return store?.derived(`absence ${this.kind} ${own}`, sources, explain, () => ABSENCE_SIZE) ?? explain();
  }

  private explain(name: string): Absence {
    const [module, fun] = splitName(name);
    const elsewhere = inOtherReleases(this.tables, this.kind, name);
    const advice = say`if the minions have it, list it in saltern.modules`;
    if (elsewhere) {
      const own = fact('module', term(module));
      return {
        reason: say`${term(elsewhere)}; if the minions have it, list ${own} in saltern.modules`,
        suggestions: [],
      };
    }
    const siblings = this.functionsOf(module).map((other) => `${module}.${other}`);
    const namesakes = this.modules()
      .map((other) => `${other}.${fun}`)
      .filter((other) => this.has(other));
    const candidates = [...new Set([...siblings, ...namesakes])];
    const slips = candidates.filter((other) => isOneSlip(name, other));
    const near = slips.length > 0 ? slips : nearMatches(name, candidates, fun.length > 6 ? 3 : 2);
    // A module may have been split, as `docker` was into `docker_container` and `docker_image`.
    const split = namesakes.filter((other) => other.startsWith(`${module}_`));
    const suggestions = (near.length > 0 ? near : split)
      .slice(0, 2)
      .map((other) => functionName(this.tables, other, this.kind));
    const where = say`Salt ${term(this.tables.release)} or the tree's _${term(this.kind)}`;
    if (this.hasModule(module)) return { reason: say`is not in ${where}`, suggestions };
    return {
      reason: say`has no module in ${where}${suggestions.length > 0 ? '' : say`; ${advice}`}`,
      suggestions,
    };
  }

  /** The names of Salt's modules and of the tree's. */
  modules(): string[] {
    return [...this.tables[this.kind].keys(), ...this.customFiles().flatMap((file) => outlineOf(file).names)];
  }

  /** Every function that we know by name, as `module.function`. */
  names(): string[] {
    const own = this.customFiles().map(outlineOf);
    const inFull = (module: string, functions: Iterable<string> = []): string[] =>
      Array.from(functions, (fun) => `${module}.${fun}`);
    return [
      ...own.flatMap(({ names, functions }) => names.flatMap((module) => inFull(module, functions.keys()))),
      ...[...this.tables[this.kind].keys()].flatMap((module) =>
        inFull(module, this.tables.functionsOf(this.kind, module)),
      ),
    ];
  }

  functionsOf(module: string): string[] {
    const own = this.custom(module).flatMap(({ functions }) => [...functions.keys()]);
    return [...(this.tables.functionsOf(this.kind, module) ?? []), ...own];
  }

  /**
   * A highstate syncs the modules of every saltenv in its top files, and a minion keeps those of `base`.
   * Each caller gets a KnownModules of its own, so that a kept render notes that it depends on the trees.
   */
  private customFiles(): ModuleFile[] {
    this.files ??= this.findCustomFiles();
    return this.files;
  }

  private findCustomFiles(): ModuleFile[] {
    const { context, kind } = this;
    const requested = textOf(context.opts.get('saltenv'));
    const files: ModuleFile[] = [];
    const add = (tree: Tree | undefined, folder: string): void => {
      for (const file of tree ? customModules(tree, folder) : []) files.push(file);
    };
    for (const saltenv of new Set(['base', ...(requested ? [requested] : context.saltenvs())]))
      add(context.tree(saltenv), `_${kind}/`);
    const { extensions } = context.site.snapshot;
    for (const option of extensions?.names() ?? [])
      for (const folder of foldersUnder(option, kind)) add(extensions?.tree(option), folder);
    return files;
  }
}

/** Where `_module_dirs` looks inside the folder of an option such as `module_dirs[0]`. */
function foldersUnder(option: string, kind: ModuleKind): string[] {
  if (option === 'extension_modules') return [`${kind}/`];
  return option.startsWith('module_dirs')
    ? [`${kind}/`, `_${kind}/`, ...(kind === 'modules' ? [''] : [])]
    : [];
}

export const knownFunctions = (context: RenderContext): KnownModules => new KnownModules(context, 'modules');
export const knownStates = (context: RenderContext): KnownModules => new KnownModules(context, 'states');
