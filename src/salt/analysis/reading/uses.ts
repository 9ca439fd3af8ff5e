/** What a file declares and refers to, each with its span. Discovery and the editor's index are built on this. */
import type { Place } from '../../../base/fault.js';
import type { Extent } from '../../../base/lines.js';
import { siteOf } from '../../../jinja/compiler/sites.js';
import type { Expr } from '../../../jinja/syntax/nodes.js';
import { matchingSls } from '../../files/globs.js';
import { findSls } from '../../files/sls.js';
import { absoluteName } from '../../states/render.js';
import { functionOf, stepOf } from './calls.js';
import { matching, type ReadFile } from './files.js';
import { macroOf } from './macros.js';
import { GAP } from './patterns.js';
import { descendants, type Entry, headOf } from './skeleton.js';
import { pathOf, urlWords } from './templates.js';

/**
 * An `import` is any Jinja tag that loads a file, and an `include` is an SLS's name in an `include` list or a top file.
 * `macro` is a definition. `pillar` and `grain` are keys, with colons between their steps. A `call` is of `salt`.
 */
export type UseKind = 'import' | 'include' | 'macro' | 'macro_call' | 'url' | 'pillar' | 'grain' | 'call';

export interface Use {
  readonly kind: UseKind;
  /** With a `*` for each part that is computed. */
  readonly name: string;
  readonly place: Place;
  /** The paths of the files that it may stand for, in the same root. For a macro's call, the file that defines it. */
  readonly files: readonly string[];
}

const STORES = { pillar: 'pillar', grains: 'grain' } as const;
const LOOKUPS = new Map<string, UseKind>([
  ['pillar.get', 'pillar'],
  ['pillar.item', 'pillar'],
  ['grains.get', 'grain'],
  ['grains.item', 'grain'],
]);

/** In the order of the text. */
export function usesOf(read: ReadFile): Use[] {
  const uses = [...imports(read), ...includes(read), ...macros(read), ...urls(read), ...lookups(read)];
  return uses.sort(({ place: a }, { place: b }) => a.line - b.line || (a.column ?? 0) - (b.column ?? 0));
}

function use(kind: UseKind, pattern: string, place: Place, files: readonly string[] = []): Use {
  return { kind, name: pattern.replace(/\0+/g, '*'), place, files };
}

function imports(read: ReadFile): Use[] {
  return [...read.links.values()].flat().map(({ node, pattern, targets }) => {
    const paths = targets.map(({ file }) => file.path);
    return use('import', pattern, read.placeOfValue(node), paths);
  });
}

function includes(read: ReadFile): Use[] {
  const { tree, role, outline, file } = read;
  if (role === 'template') return [];
  const { skeleton } = outline;
  const lists =
    role === 'top'
      ? skeleton.entries.flatMap(({ children }) => children)
      : skeleton.entries.filter(({ key }) => key?.text === 'include');
  // An include in the pillar may have options, and one in the states may name a saltenv first.
  const nameOf = (entry: Entry): Entry['value'] => (read.root === 'pillar' ? headOf(entry) : entry.value);
  const items = lists.flatMap(({ children }) => children);
  return items
    .filter(({ isItem, key }) => isItem && !(role === 'top' && key))
    .map(nameOf)
    .map((word) => {
      const written = skeleton.spell(word, (node) => read.patternOf(node)).replace(/\0+/g, '*');
      const name = absoluteName(written, read.paths.get('sls') as string, file) ?? written;
      const paths = matchingSls(tree, name).flatMap((sls) => findSls(tree, sls)?.path ?? []);
      return use('include', name, placeOfWord(read, word), paths);
    });
}

function placeOfWord(read: ReadFile, { start, end, text }: Entry['value']): Place {
  return { ...read.place({ start, end }), literal: !text.includes(GAP) };
}

function macros(read: ReadFile): Use[] {
  const defined = read.outline.scopes.macros.map((macro) =>
    use('macro', macro.name, read.place(siteOf(macro))),
  );
  const called = read.outline.scopes.calls().flatMap(({ node }) => {
    const found = macroOf(read, node);
    return found
      ? [use('macro_call', found.macro.name, read.place(siteOf(node)), [found.read.file.path])]
      : [];
  });
  return [...defined, ...called];
}

function urls(read: ReadFile): Use[] {
  const { skeleton, scopes } = read.outline;
  const found = (url: string, place: Place): Use => {
    const paths = read.root === 'states' ? matching(read.tree, pathOf(url)).map(({ path }) => path) : [];
    return use('url', url, place, paths);
  };
  const inText = descendants(skeleton.entries)
    .flatMap(({ key, value }) => (key ? [key, value] : [value]))
    .flatMap(urlWords)
    .map((word) =>
      found(
        skeleton.spell(word, (node) => read.patternOf(node)),
        placeOfWord(read, word),
      ),
    );
  const inStrings: Use[] = [];
  // An expression comes before its parts, and stands for them.
  let covered: Extent | undefined;
  for (const node of scopes.expressions.keys()) {
    if (node.kind === 'Name' || isWithin(node, covered) || !read.patternOf(node).startsWith('salt://'))
      continue;
    covered = node;
    inStrings.push(found(read.patternOf(node), read.placeOfValue(node)));
  }
  return [...inText, ...inStrings];
}

function isWithin({ start, end }: Extent, outer: Extent | undefined): boolean {
  return outer !== undefined && start >= outer.start && end <= outer.end;
}

function lookups(read: ReadFile): Use[] {
  const { scopes } = read.outline;
  const calls = read.outline.scopes.calls();
  const uses = calls.flatMap(({ node, args: [key] }) => {
    const fun = functionOf(node, scopes);
    if (!fun) return [];
    const kind = LOOKUPS.get(fun.name);
    const keys = kind && key ? [use(kind, read.patternOf(key), read.placeOfValue(key))] : [];
    return [use('call', fun.name, read.place(fun)), ...keys];
  });
  // Only the longest chain counts, and a method such as `items` is no key.
  const inner = new Set<Expr>(calls.map(({ node }) => node));
  for (const node of scopes.expressions.keys()) {
    const chain = inner.has(node) ? undefined : chainOf(read, node);
    if (!chain || chain.steps.length === 0) continue;
    for (const link of chain.links) inner.add(link);
    const { start, end } = node;
    uses.push(use(chain.kind, chain.steps.join(':'), { ...read.place({ start, end }), literal: false }));
  }
  return uses;
}

/** The keys in `pillar.a['b'].get('c')`, and the expressions that lead up to it. */
function chainOf(read: ReadFile, node: Expr): { kind: UseKind; steps: string[]; links: Expr[] } | undefined {
  for (const [name, kind] of Object.entries(STORES))
    if (read.outline.scopes.isGiven(node, name)) return { kind, steps: [], links: [node] };
  const method = node.kind === 'Call' ? stepOf(node.node) : undefined;
  let owner: Expr;
  let step: string;
  if (node.kind === 'Getattr') [owner, step] = [node.node, node.attr];
  else if (node.kind === 'Getitem') [owner, step] = [node.node, read.patternOf(node.arg)];
  else if (node.kind === 'Call' && method?.key === 'get' && node.args.length > 0)
    [owner, step] = [method.owner, read.patternOf(node.args[0])];
  else return undefined;
  const chain = chainOf(read, owner);
  return chain && { kind: chain.kind, steps: [...chain.steps, step], links: [...chain.links, node] };
}
