/** Who may call a macro, and who may import a file. Where the text does not tell, the answer has all that could. */
import { groupBy } from '../../../base/groups.js';
import type { Call, Expr, Macro, Name, Stmt } from '../../../jinja/syntax/nodes.js';
import { basename } from '../../../semantics/library/posixpath.js';
import type { ReadFile } from './files.js';
import { macroOf } from './macros.js';
import { fits, stringOf } from './patterns.js';
import type { Load, Scopes } from './scopes.js';

export interface Loader {
  readonly read: ReadFile;
  readonly load: Load;
}

/** An expression that may stand for a macro. */
export interface MacroMention {
  readonly read: ReadFile;
  readonly node: Expr;
  /** Absent if it is not called there, but passed on. */
  readonly call?: Call;
}

const readsOfScopes = new WeakMap<Scopes, Map<string, Name[]>>();

/** The places where a file reads `name`. With `by`, only those that may get its value from that statement. */
export function readsOf({ outline: { scopes } }: ReadFile, name: string, by?: Stmt): Name[] {
  const byName = readsOfScopes.get(scopes) ?? groupBy([...scopes.reads.keys()], (node) => node.name);
  readsOfScopes.set(scopes, byName);
  const all = byName.get(name) ?? [];
  // A macro's parameters are bound by a copy of it.
  return by ? all.filter((node) => scopes.reads.get(node)?.bindings.some((one) => one.by.at === by.at)) : all;
}

export class Cast {
  private byName: Map<string, MacroMention[]> | undefined;
  private unresolved: (Loader & { readonly pattern: string })[] | undefined;

  constructor(private readonly files: readonly ReadFile[]) {}

  mentionsOf(home: ReadFile, macro: Pick<Macro, 'name' | 'nameAt'>): MacroMention[] {
    this.byName ??= this.macroMentions();
    return (this.byName.get(macro.name) ?? []).filter(({ read, node }) => {
      const sure = macroOf(read, node);
      return !sure || (sure.read.file.path === home.file.path && sure.macro.nameAt === macro.nameAt);
    });
  }

  loadersOf(target: ReadFile): Loader[] {
    const all = (files: Iterable<ReadFile>) =>
      [...files].flatMap((read) =>
        [...read.links].flatMap(([load, links]) => links.map((link) => ({ read, load, ...link }))),
      );
    // The path variables of a template are not its own, so a name that is made of them may lead anywhere.
    this.unresolved ??= all(this.files).filter(
      ({ targets, node }) => targets.length === 0 && !stringOf(node),
    );
    const name = basename(target.file.path);
    return [
      ...all(target.importers).filter(({ targets }) => targets.includes(target)),
      ...this.unresolved.filter(
        ({ read, pattern }) => read.root === target.root && fits(basename(pattern), name),
      ),
    ];
  }

  private macroMentions(): Map<string, MacroMention[]> {
    const names = new Set(this.files.flatMap(({ outline }) => outline.scopes.macros.map(({ name }) => name)));
    const mentions = new Map<string, MacroMention[]>([...names].map((name) => [name, []]));
    for (const read of this.files) {
      for (const node of read.outline.scopes.expressions.keys()) {
        for (const name of macroNamesOf(read, node)) {
          const parent = names.has(name) ? read.outline.parentOf(node) : undefined;
          const call = parent?.kind === 'Call' && parent.node === node ? parent : undefined;
          mentions.get(name)?.push({ read, node, call });
        }
      }
    }
    return mentions;
  }
}

/** The names of the macros that `node` could be. */
function macroNamesOf({ outline: { scopes } }: ReadFile, node: Expr): string[] {
  if (node.kind === 'Getattr' || node.kind === 'Getitem') {
    const owner = node.node.kind === 'Name' ? scopes.reads.get(node.node) : undefined;
    const mayBeModule =
      owner && (owner.bindings.length === 0 || owner.bindings.some(({ by }) => by.kind === 'Import'));
    const name = node.kind === 'Getattr' ? node.attr : stringOf(node.arg);
    return mayBeModule && name ? [name] : [];
  }
  if (node.kind !== 'Name') return [];
  const bindings = scopes.reads.get(node)?.bindings ?? [];
  if (bindings.length === 0) return [node.name];
  const names = bindings.flatMap(({ by, imported }) => imported ?? (by.kind === 'Macro' ? by.name : []));
  return [...new Set(names)];
}
