/** What ships with each release of Salt. scripts/salt-tables.py writes the files in tables/. */
import { createRequire } from 'node:module';
import { parseSignature, type Signature } from './signature.js';

/** The modules whose functions can be called with arguments, by the names of their folders in Salt. */
export type CallableKind = 'modules' | 'runners' | 'wheel';

export type ModuleKind = CallableKind | 'states';

/** All that loads under one name, on any platform. */
export interface ShippedModule<Functions> {
  readonly functions: Functions;
  /** It makes more functions as it loads, from a library on the minion. */
  readonly open?: boolean;
  /** No file has its name, as with `pkg`, so a tree's file of that name hides nothing. */
  readonly virtual?: boolean;
  /** The one file that loads under its name, if that has another, as `cmdmod` for `cmd`. */
  readonly file?: string;
  /** The extension that its deprecation notice names, such as `saltext-vault`. */
  readonly extension?: string;
}

/** Each function has a signature for each platform that differs, such as `name,mode=,replace=True,**`. */
export interface ShippedState extends ShippedModule<Readonly<Record<string, readonly string[]>>> {
  /** The arguments that the module reads from `**kwargs`, or hands on to a function that takes them. */
  readonly extras?: readonly string[];
  /** By function, those of them that it reads in its own body. */
  readonly reads?: Readonly<Record<string, readonly string[]>>;
  /** By function, the arguments that are read further on or documented, and that look like a slip of another. */
  readonly lookalikes?: Readonly<Record<string, readonly string[]>>;
  /** The functions that still work but are deprecated, each with the release that said so. */
  readonly deprecated?: Readonly<Record<string, string>>;
}

type Callables = ReadonlyMap<string, ShippedModule<readonly string[]>>;

interface File<Module> {
  readonly modules: Record<string, Module>;
  readonly keywords?: readonly string[];
}

/** The tables of one release. Each is read when it is first asked for. */
export class Tables {
  private readonly files = new Map<string, File<unknown>>();
  private readonly parsed = new Map<string, Signature>();
  private readonly callable = new Map<CallableKind, Callables>();
  private stateModules: Map<string, ShippedState> | undefined;

  constructor(readonly release: string) {}

  get modules(): Callables {
    return this.callables('modules');
  }

  get runners(): Callables {
    return this.callables('runners');
  }

  get wheel(): Callables {
    return this.callables('wheel');
  }

  get states(): ReadonlyMap<string, ShippedState> {
    this.stateModules ??= new Map(Object.entries(this.read<ShippedState>('states').modules));
    return this.stateModules;
  }

  /** `STATE_INTERNAL_KEYWORDS`: the requisites and other arguments that every state takes. */
  get keywords(): readonly string[] {
    return this.read('states').keywords ?? [];
  }

  /** The names of a module's functions, or nothing if this release has no such module. */
  functionsOf(kind: ModuleKind, module: string): readonly string[] | undefined {
    if (kind !== 'states') return this[kind].get(module)?.functions;
    const state = this.states.get(module);
    return state && Object.keys(state.functions);
  }

  /** Whether `module.function` ships with this release. A minion loads only what its host can run. */
  has(kind: ModuleKind, name: string): boolean {
    const [module, fun] = splitName(name);
    return Boolean(this[kind].get(module)?.open) || this.lists(kind, module, fun);
  }

  private lists(kind: ModuleKind, module: string, fun: string): boolean {
    if (kind !== 'states') return this[kind].get(module)?.functions.includes(fun) ?? false;
    return Object.hasOwn(this.states.get(module)?.functions ?? {}, fun);
  }

  /** A function's signature on each platform that differs. None if the release lacks it, or makes it as it loads. */
  signaturesOf(kind: ModuleKind, name: string): readonly string[] {
    const [module, fun] = splitName(name);
    if (!this.lists(kind, module, fun)) return [];
    if (kind === 'states') return this.states.get(module)?.functions[fun] ?? [];
    return this.read<Record<string, string>>('signatures').modules[`${kind}/${module}`][fun].split('|');
  }

  /** `signaturesOf`, each parsed once. */
  parsedSignaturesOf(kind: ModuleKind, name: string): readonly Signature[] {
    return this.signaturesOf(kind, name).map((text) => {
      if (!this.parsed.has(text)) this.parsed.set(text, parseSignature(text));
      return this.parsed.get(text) as Signature;
    });
  }

  private callables(kind: CallableKind): Callables {
    let modules = this.callable.get(kind);
    if (!modules) {
      modules = new Map(Object.entries(this.read<ShippedModule<string[]>>(kind).modules));
      this.callable.set(kind, modules);
    }
    return modules;
  }

  /** Through `imports` in package.json, since the bundled render process runs this code from another folder. */
  private read<Module>(kind: ModuleKind | 'signatures'): File<Module> {
    if (!this.files.has(kind))
      this.files.set(kind, createRequire(import.meta.url)(`#tables/${this.release}-${kind}.json`));
    return this.files.get(kind) as File<Module>;
  }
}

/** By release, oldest first. */
export const TABLES = {
  3006: new Tables('3006'),
  3007: new Tables('3007'),
  3008: new Tables('3008'),
} as const;

/** `module.function` in its two parts. Like Salt's loader, it splits at the first dot. */
export function splitName(name: string): [module: string, fun: string] {
  const dot = name.indexOf('.');
  return dot < 0 ? [name, ''] : [name.slice(0, dot), name.slice(dot + 1)];
}

/** What other releases say of a function that `tables` lacks: that it has left Salt's core, or is yet to come. */
export function inOtherReleases(tables: Tables, kind: ModuleKind, name: string): string | undefined {
  const all = Object.values(TABLES);
  const having = all.filter((other) => other.has(kind, name));
  const last = having.findLast(({ release }) => release < tables.release);
  if (!last) return having[0] && `came with Salt ${having[0].release}, after ${tables.release}`;
  const [module] = splitName(name);
  const { release } = all[all.indexOf(last) + 1];
  if (tables[kind].has(module)) return `was removed in Salt ${release}`;
  const extension = having.map((other) => other[kind].get(module)?.extension).findLast(Boolean);
  return `left Salt's core in ${release}${extension ? `, for the extension ${extension}` : ''}`;
}

/** The extension that Salt's own deprecation notice names for a state or execution module. */
export function extensionOf(module: string): string | undefined {
  const shipped = Object.values(TABLES).flatMap(({ states, modules }) => [
    states.get(module),
    modules.get(module),
  ]);
  return shipped.findLast((one) => one?.extension)?.extension;
}
