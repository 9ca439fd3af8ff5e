/**
 * Reading: what the text of a tree shows with no minion, in every arm.
 *
 *   outline.ts   one file's syntax tree, kept by content: its scopes.ts, and its lines as a skeleton.ts
 *   files.ts     the files that Salt would render, each with its role (roles.ts) and its variables (given.ts)
 *   uses.ts      what each file declares and refers to: states.ts, and keys.ts, lookups.ts and flow.ts for the data
 *   cast.ts      who may call a macro or import a name, from which spellings.ts tells what a computed name can be
 *
 * names.ts, imports.ts, builtins.ts, calls.ts and macros.ts give the findings. Each has the code and the line that
 * a run would give it. reactor.ts, winrepo.ts and listed.ts check the declarations.ts of the files that hold no states.
 */
import { truthy } from '../../../semantics/operations/truth.js';
import type { RenderContext } from '../../context/render-context.js';
import { pillarTrees } from '../../files/pillar-files.js';
import type { SourceFile, Tree } from '../../files/site.js';
import { type Finding, findingFrom } from '../check/findings.js';
import { brokenBuiltins, treeBuiltins } from './builtins.js';
import { Calls } from './calls.js';
import { Cast } from './cast.js';
import { checkDeclarations, type DeclarationCheck } from './declarations.js';
import { Files, isSample, ReadFile } from './files.js';
import { Names } from './given.js';
import { brokenImports } from './imports.js';
import { checkIncludes, checkTargets } from './listed.js';
import { brokenMacroCalls } from './macros.js';
import { unboundNames } from './names.js';
import { checkReactions } from './reactor.js';
import { type Role, type Root, roleOf } from './roles.js';
import { loadingOf } from './syntax.js';
import type { Use } from './use.js';
import { keyUsesOf, usesOf } from './uses.js';
import { checkPackage } from './winrepo.js';

export type { ReadFile } from './files.js';
export { type Role, type Root, roleOf } from './roles.js';
export type { Use, UseKind } from './use.js';

const BY_ROLE = new Map<Role, DeclarationCheck>([
  ['reactor', checkReactions],
  ['winrepo', checkPackage],
  ['top', checkTargets],
  ['pillar', checkIncludes],
]);

export interface Reading {
  /** Every SLS, pillar file and top file, and all that they import or template. */
  readonly files: readonly ReadFile[];
  /** They are neither masked nor silenced. The context must be traced. `hasRunWhole` spares a pillar file its forced runs. */
  findingsOf(file: ReadFile, hasRunWhole?: boolean): Finding[];
  usesOf(file: ReadFile): Use[];
  keyUsesOf(file: ReadFile): Use[];
}

/** Reads the saltenv of `context`, and the pillar roots if the caller may. It looks at nothing of the minion. */
export function readTree(context: RenderContext): Reading {
  const { site } = context;
  const states = context.tree(context.saltenv);
  const pillars = site.mayReadPillar ? [...new Set(pillarTrees(site.snapshot))] : [];
  const roots = pillars.map((tree) => Files.of(context, tree, 'pillar', filesOf(tree)));
  const own = filesOf(states).filter((file) => !pillars.some((tree) => isIn(tree, file)));
  return readingOf(context, states ? [Files.of(context, states, 'states', own), ...roots] : roots);
}

/** As `readTree`, with every saltenv and every text that may refer to anything. The saltenv of `context` comes first. */
export function readEverything(context: RenderContext): Reading {
  const { site } = context;
  const pillars = site.mayReadPillar ? [...new Set(pillarTrees(site.snapshot))] : [];
  const trees = [context.saltenv, ...context.saltenvs()].flatMap((name) => context.tree(name) ?? []);
  const states = [...new Set(trees)].map((tree) => {
    const own = filesOf(tree).filter(
      (file) =>
        !(site.samplePillar && isSample(file, 'pillar')) && !pillars.some((pillar) => isIn(pillar, file)),
    );
    return Files.of(context, tree, 'states', own, true);
  });
  const ofPillar = pillars.map((tree) => Files.of(context, tree, 'pillar', filesOf(tree), true));
  return readingOf(context, [...states, ...ofPillar]);
}

/** One text of any role, with no regard to any other file. */
export function readBare(context: RenderContext, tree: Tree, root: Root, file: SourceFile): ReadFile {
  const own = isSample(file, root) ? 'pillar' : roleOf(context, file, root);
  const role = own === 'data' ? 'import' : own;
  const loading = loadingOf(context, file, own === 'data' ? 'template' : own);
  return new ReadFile(file, tree, root, role, loading, new Names());
}

/** The same with what it leads to. It knows none of the files that load it. */
export function readLinked(context: RenderContext, tree: Tree, root: Root, file: SourceFile): ReadFile {
  return Files.from(context, readBare(context, tree, root, file));
}

/** The findings of a reactor's file or a Windows package's, and of what it imports. No minion applies such a file. */
export function checkByRole(context: RenderContext, tree: Tree, file: SourceFile): Finding[] {
  const { files, findingsOf } = readingOf(context, [Files.of(context, tree, 'states', [file])]);
  return files.flatMap((read) => findingsOf(read));
}

/**
 * The findings that one file has by itself, without the cost of reading the tree. Nothing if Salt would not render it.
 * `isRendered` says that a minion's run has loaded it.
 */
export function readAlone(
  context: RenderContext,
  root: Root,
  path: string,
  isRendered: boolean,
): { role: Role; findings: Finding[] } | undefined {
  const found = findIn(context, root, path);
  if (!found) return undefined;
  const { tree, file } = found;
  const isTemplate = isRendered && root === 'states' && roleOf(context, file, root) === 'data';
  const files = isTemplate ? Files.ofTemplates(context, tree, [file]) : Files.of(context, tree, root, [file]);
  const read = files.all.find((one) => one.file.path === path);
  if (!read) return undefined;
  read.isCertain ||= isRendered;
  // Only the files that load it tell which variables it gets.
  read.given.isOpen ||= isTemplate;
  return { role: read.role, findings: readingOf(context, [files]).findingsOf(read, isRendered) };
}

/** A file that a minion's run has loaded, with no link to those that it imports. */
export function readUnlinked(context: RenderContext, root: Root, path: string): ReadFile | undefined {
  const found = findIn(context, root, path);
  if (!found) return undefined;
  const { tree, file } = found;
  const own = roleOf(context, file, root);
  const role = own === 'data' ? 'template' : own;
  return new ReadFile(file, tree, root, role, loadingOf(context, file, role), new Names());
}

function findIn(
  context: RenderContext,
  root: Root,
  path: string,
): { tree: Tree; file: SourceFile } | undefined {
  const trees = root === 'pillar' ? pillarTrees(context.site.snapshot) : [context.tree(context.saltenv)];
  const tree = trees.find((one) => one?.file(path));
  const file = tree?.file(path);
  return tree && file && { tree, file };
}

export function holdsNoStates(role: Role): boolean {
  return role === 'reactor' || role === 'winrepo';
}

function filesOf(tree: Tree | undefined): SourceFile[] {
  return tree?.paths().flatMap((path) => tree.file(path) ?? []) ?? [];
}

function readingOf(context: RenderContext, roots: readonly Files[]): Reading {
  const own = treeBuiltins(context);
  const globals = [...own].flatMap((entry) => /^global (.*)/.exec(entry)?.[1] ?? []);
  for (const { loose } of roots) loose.add(globals);
  const files = roots.flatMap(({ all }) => all);
  const calls = new Calls(context, files);
  const isStrict = !truthy(context.opts.get('allow_undefined') ?? false);

  const findingsOf = (read: ReadFile, hasRunWhole = false): Finding[] => {
    // What does not parse, and is not surely a template, is most likely none.
    if (!read.parses && !read.isCertain) return [];
    // A pillar file that another loads through Jinja need not be YAML by itself.
    const isSpared = read.role === 'pillar' && (hasRunWhole || read.importers.size > 0);
    const check = isSpared ? undefined : BY_ROLE.get(read.role);
    const findings = [
      ...compileFindings(read, own),
      ...unboundNames(read, isStrict),
      ...brokenImports(context, read),
      ...calls.brokenIn(read),
      ...brokenMacroCalls(read),
      ...(check ? checkDeclarations(context, read, check) : []),
    ];
    return read.isCertain ? findings : findings.map((finding) => ({ ...finding, severity: 'warning' }));
  };
  const cast = new Cast(files);
  return {
    files,
    findingsOf,
    usesOf: (read) => usesOf(read, cast),
    keyUsesOf: (read) => keyUsesOf(read, cast),
  };
}

/** The compiler stops at the first filter that it lacks, also at one of the tree's own. */
function compileFindings(read: ReadFile, own: ReadonlySet<string>): Finding[] {
  const { fault } = read;
  const builtins = brokenBuiltins(read, own);
  if (!fault) return builtins;
  const isAtFault = (place: Finding['place']): boolean =>
    place?.line === fault.place?.line && place?.column === fault.place?.column;
  const others = builtins.filter(({ place }) => !isAtFault(place));
  const isOwn = [...read.outline.scopes.expressions.keys()].some(
    (node) =>
      (node.kind === 'Filter' || node.kind === 'Test') &&
      own.has(`${node.kind.toLowerCase()} ${node.name}`) &&
      node.at === fault.offset,
  );
  return isOwn ? others : [findingFrom(fault), ...others];
}

/** Whether a file of the states belongs to a pillar root that lies inside them, such as `t/pillar`. */
export function isIn(pillar: Tree, { path, hash }: SourceFile): boolean {
  const steps = path.split('/');
  return steps.some((_, start) => start > 0 && pillar.file(steps.slice(start).join('/'))?.hash === hash);
}
