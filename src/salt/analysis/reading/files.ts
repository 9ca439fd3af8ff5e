/** The files of one root that Salt would render, and how they lead to one another. */

import { Fault, type Place } from '../../../base/fault.js';
import type { Extent } from '../../../base/lines.js';
import { valueSite } from '../../../jinja/compiler/sites.js';
import type { Expr } from '../../../jinja/syntax/nodes.js';
import { dirname, normpath } from '../../../semantics/library/posixpath.js';
import type { Dict } from '../../../semantics/values/dict.js';
import type { RenderContext } from '../../context/render-context.js';
import { textOrNothing } from '../../files/faults.js';
import type { SourceFile, Tree } from '../../files/site.js';
import { findFile } from '../../files/sls.js';
import { folderVariables, tplrootOf, tplVariables } from '../../releases/path-variables.js';
import { isRelative } from '../../renderers/jinja/environment.js';
import { forImports } from '../../renderers/jinja/loading.js';
import type { Loading } from '../../renderers/jinja/programs.js';
import { givenTo, Names } from './given.js';
import { type Outline, outlineOf } from './outline.js';
import { fits, GAP, isBlank, patternOf } from './patterns.js';
import { type Role, type Root, roleOf } from './roles.js';
import type { Load } from './scopes.js';
import { compileFault, loadingOf } from './syntax.js';
import { contextKeysOf, namedAside, shippedBy } from './templates.js';

export class ReadFile {
  readonly outline: Outline;
  /** What the render that it is part of was given. Even an import without context sees that. */
  readonly given = new Names();
  /** What the files that load it with their context have bound. */
  readonly inherited = new Names();
  readonly importers = new Set<ReadFile>();
  readonly links = new Map<Load, Link[]>();
  /** False if Salt may never render it from here, as when only a computed name leads to it. */
  isCertain = false;
  readonly paths: Dict;

  constructor(
    readonly file: SourceFile,
    readonly tree: Tree,
    readonly root: Root,
    readonly role: Role,
    /** Absent if it is no Jinja. */
    readonly loading: Loading | undefined,
    /** The names that go to a file of its root which could be any. */
    readonly loose: Names,
  ) {
    this.outline = outlineOf(file, loading);
    const { path } = file;
    this.paths = folderVariables(path).update(tplVariables(path)).set('tplroot', tplrootOf(tree, path));
    this.paths.set('sls', path.replace(/(\/init)?\.sls$/, '').replaceAll('/', '.'));
  }

  get parses(): boolean {
    return this.outline.parses;
  }

  /** Why Jinja cannot compile it. */
  get fault(): Fault | undefined {
    return this.loading && compileFault(this.file, this.loading, this.root === 'pillar');
  }

  place(where: Extent): Place {
    return this.outline.place(this.file.path, where, this.root === 'pillar');
  }

  /** The place of a string's inside, or else of the whole expression. */
  placeOfValue(node: Expr): Place {
    return this.place(valueSite(node));
  }

  patternOf(node: Expr): string {
    return patternOf(node, this.outline.scopes, this.paths);
  }

  /** The one file that `load` surely loads. */
  targetOf(load: Load): ReadFile | undefined {
    const links = this.links.get(load) ?? [];
    const targets = links.flatMap(({ targets }) => targets);
    return links.every(({ pattern }) => !pattern.includes(GAP)) && targets.length === 1
      ? targets[0]
      : undefined;
  }
}

/** One name in an import or an include. */
export interface Link {
  readonly node: Expr;
  readonly pattern: string;
  /** Every file that it may stand for. */
  readonly targets: readonly ReadFile[];
}

/** An SLS here is often a sample, a test's pillar, or a file that a state only copies to another Salt. */
const ASIDE = /^(pillars?|tests?|docs?|examples?|node_modules)\/|(^|\/)(files|templates|\.[^/]+)\//;

const MAY_REFER = /\{[{%]|salt:\/\/|pillar|config\.(get|option|merge)|[IJ]@|state\.(sls|apply|orch)/;
/** Characters. What is larger is most often a bundled script or a dashboard. */
const LARGEST_OTHER = 100_000;

export class Files {
  private readonly byPath = new Map<string, ReadFile>();
  /** Those whose imports and templates are still to be added. */
  private readonly waiting = new Set<ReadFile>();
  /** The paths that may be templates of states that we cannot read, and so may be given anything. */
  private readonly namedAside = new Set<string>();
  readonly loose = new Names();

  private constructor(
    private readonly context: RenderContext,
    private readonly tree: Tree,
    private readonly root: Root,
  ) {}

  /**
   * Those of `files` that Salt may be asked to render by themselves, and all that they lead to. With `takesAll`, the
   * other texts count as templates, since a computed name may lead to them.
   */
  static of(
    context: RenderContext,
    tree: Tree,
    root: Root,
    files: readonly SourceFile[],
    takesAll = false,
  ): Files {
    const found = new Files(context, tree, root);
    const isAside = ({ path }: SourceFile): boolean => root === 'states' && ASIDE.test(path);
    // Those aside come last, so that one which a state templates has that role.
    for (const file of files) if (!isAside(file)) found.addEntry(file, true);
    found.follow();
    for (const file of files.filter(isAside)) found.addEntry(file, false);
    found.follow();
    for (const file of takesAll ? files : []) found.addOther(file);
    found.follow();
    found.handOn();
    return found;
  }

  /** `templates` and all that they import. Their variables are not worked out. */
  static ofTemplates(context: RenderContext, tree: Tree, templates: readonly SourceFile[]): Files {
    const found = new Files(context, tree, 'states');
    for (const file of templates) found.add(file, 'template', () => loadingOf(context, file, 'template'));
    found.follow();
    return found;
  }

  /** Gives `read`, linked to all that it imports. */
  static from(context: RenderContext, read: ReadFile): ReadFile {
    const found = new Files(context, read.tree, read.root);
    found.byPath.set(read.file.path, read);
    const linked = new Set([read]);
    for (const one of linked) {
      for (const load of one.outline.scopes.loads.keys()) found.link(one, load);
      for (const target of found.waiting) linked.add(target);
    }
    return read;
  }

  get all(): ReadFile[] {
    return [...this.byPath.values()];
  }

  /** Adds a file that Salt may be asked to render by itself. */
  private addEntry(file: SourceFile, isCertain: boolean): void {
    const { context } = this;
    const role = roleOf(context, file, this.root);
    const read = role === 'data' ? undefined : this.add(file, role, () => loadingOf(context, file, role));
    if (!read) return;
    read.given.add(givenTo(context, role));
    read.isCertain ||= isCertain || role === 'reactor';
  }

  private addOther(file: SourceFile): void {
    const text = textOrNothing(file);
    if (isSample(file, this.root)) this.add(file, 'pillar', () => loadingOf(this.context, file, 'pillar'));
    if (!MAY_REFER.test(text) || (text.length > LARGEST_OTHER && !text.includes('pillar'))) return;
    const isJinja = /\{[{%]/.test(text) && !file.path.endsWith('.py');
    this.add(file, 'template', () => (isJinja ? loadingOf(this.context, file, 'template') : undefined));
  }

  private follow(): void {
    // A Set's iterator also visits what is added on the way.
    for (const read of this.waiting) {
      this.waiting.delete(read);
      for (const load of read.outline.scopes.loads.keys()) this.link(read, load);
      this.addShipped(read);
      if (read.role !== 'template') this.loose.add(contextKeysOf(read));
    }
  }

  /** Nothing for a file that is not text. */
  private add(file: SourceFile, role: Role, loading: () => Loading | undefined): ReadFile | undefined {
    const known = this.byPath.get(file.path);
    if (known || !isText(file)) return known;
    const read = new ReadFile(file, this.tree, this.root, role, loading(), this.loose);
    this.byPath.set(file.path, read);
    this.waiting.add(read);
    return read;
  }

  private link(from: ReadFile, load: Load): void {
    const { template } = load;
    const nodes = template.kind === 'List' || template.kind === 'Tuple' ? template.items : [template];
    // The header of the file that Salt renders counts for its imports too.
    const loading = (): Loading | undefined => from.loading && forImports(from.loading);
    const links = nodes.map((node): Link => {
      const pattern = from.patternOf(node);
      const path = isRelative(pattern) ? normpath(`./${dirname(from.file.path)}/${pattern}`) : pattern;
      const targets = matching(this.tree, path).flatMap((file) => this.add(file, 'import', loading) ?? []);
      for (const target of targets) target.importers.add(from);
      if (isBlank(pattern) && hasContext(load)) this.loose.add(from.outline.scopes.loads.get(load) ?? []);
      return { node, pattern, targets };
    });
    from.links.set(load, links);
  }

  /** Adds the templates that `from` renders. */
  private addShipped(from: ReadFile): void {
    const { context } = this;
    const shipped = shippedBy(from);
    for (const path of namedAside(from, shipped)) this.namedAside.add(path);
    for (const { pattern, isFolder, names } of shipped) {
      if (names && isBlank(pattern)) this.loose.add(names.known);
      const isCertain = from.isCertain && !pattern.includes(GAP);
      for (const file of matching(this.tree, isFolder ? `${pattern.replace(/\/$/, '')}/${GAP}` : pattern)) {
        const read = names && this.add(file, 'template', () => loadingOf(context, file, 'template'));
        if (!read) continue;
        read.given.add(givenTo(context, 'template'));
        read.given.absorb(names);
        read.isCertain ||= isCertain;
      }
    }
  }

  /** Hands names down the imports, until no file gains one. */
  private handOn(): void {
    const waiting = new Set(this.byPath.values());
    for (const { file, role, given } of waiting)
      given.isOpen ||= role === 'template' && this.namedAside.has(file.path);
    for (const from of waiting) {
      waiting.delete(from);
      for (const [load, links] of from.links) {
        for (const { pattern, targets } of links) {
          for (const target of targets) {
            const gains = [target.given.absorb(from.given)];
            if (hasContext(load)) {
              const visible = from.outline.scopes.loads.get(load) ?? [];
              gains.push(target.inherited.absorb(from.inherited), target.inherited.add(visible));
            }
            if (from.isCertain && !target.isCertain && !pattern.includes(GAP)) {
              target.isCertain = true;
              gains.push(true);
            }
            if (gains.includes(true)) waiting.add(target);
          }
        }
      }
    }
  }
}

/** The files that a pattern may stand for. None if it could be nearly any. */
export function matching(tree: Tree, pattern: string): SourceFile[] {
  if (isBlank(pattern)) return [];
  const paths = pattern.includes(GAP) ? tree.paths().filter((path) => fits(pattern, path)) : [pattern];
  return paths.flatMap((path) => findFile(tree, path) ?? []);
}

/** A formula's `pillar.example`, where it stands for the pillar. */
export function isSample({ path }: SourceFile, root: Root): boolean {
  return root === 'pillar' && path === 'pillar.example';
}

function hasContext(load: Load): boolean {
  return load.kind === 'Extends' || load.withContext;
}

function isText(file: SourceFile): boolean {
  try {
    return !file.text().includes('\0');
  } catch (error) {
    if (error instanceof Fault && error.code !== 'overloaded') return false;
    throw error;
  }
}
