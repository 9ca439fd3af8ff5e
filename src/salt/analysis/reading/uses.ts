/** What a file declares and refers to, each with its span. Discovery and the index are built on this. */
import type { Place } from '../../../base/fault.js';
import type { Extent } from '../../../base/lines.js';
import { siteOf } from '../../../jinja/compiler/sites.js';
import type { Expr } from '../../../jinja/syntax/nodes.js';
import { matchingSls } from '../../files/globs.js';
import { findSls, slsNames } from '../../files/sls.js';
import { absoluteName } from '../../states/render.js';
import { functionOf, stepOf } from './calls.js';
import { Cast } from './cast.js';
import { matching, type ReadFile } from './files.js';
import { keysIn, keysNamedIn } from './keys.js';
import { lookupsFrom } from './lookups.js';
import { macroOf } from './macros.js';
import { fits, GAP, isBlank, stringOf } from './patterns.js';
import { descendants, type Entry, groupOf, headOf, itemsInLine, type Word } from './skeleton.js';
import { spellingsOf, spellingsOfWord } from './spellings.js';
import { slsArguments, stateUses } from './states.js';
import { pathOf, urlWords } from './templates.js';
import { placeOfWord, type Use, use } from './use.js';

const READING = /^(slsutil\.renderer|file\.read|cp\.get_file_str)$/;

/**
 * In the order of the text. A lookup belongs to the file that takes the pillar or the grains, and its place may be in
 * another file, to which a variable leads. `cast` has the files that may call its macros and import its variables.
 */
export function usesOf(read: ReadFile, cast = new Cast([read])): Use[] {
  const uses = [
    ...imports(read, cast),
    ...readFromDisk(read, cast),
    ...includes(read, cast),
    ...macros(read),
    ...urls(read, cast),
    ...calls(read),
    ...stateUses(read, cast),
    ...keysIn(read),
    ...keyUsesOf(read, cast),
  ];
  return uses.sort(byPlace);
}

function byPlace({ place: a }: Use, { place: b }: Use): number {
  return a.line - b.line || (a.column ?? 0) - (b.column ?? 0);
}

/** Those of its uses that read a key of the pillar, the grains or the config. */
export function keyUsesOf(read: ReadFile, cast: Cast): Use[] {
  return [...keysNamedIn(read, cast), ...lookupsFrom(read, cast)].sort(byPlace);
}

function imports(read: ReadFile, cast: Cast): Use[] {
  return [...read.links.values()].flat().map(({ node, pattern, targets }) => ({
    ...use('import', read, [pattern], read.placeOfValue(node)),
    patterns: spellingsOf(read, node, cast),
    files: targets.map(({ file }) => file.path),
  }));
}

/** A path on the master's disk may lead into the roots, at any of its steps. */
function readFromDisk(read: ReadFile, cast: Cast): Use[] {
  const { scopes } = read.outline;
  return scopes.calls().flatMap(({ node, args, kwargs }) => {
    const path = args[0] ?? kwargs.find(({ key }) => key === 'path')?.value;
    if (read.root !== 'pillar' || !path || !READING.test(functionOf(node, scopes)?.name ?? '')) return [];
    const patterns = spellingsOf(read, path, cast).flatMap((pattern) => {
      const endings = pattern.split('/').map((_, start, steps) => steps.slice(start).join('/'));
      const telling = endings.filter((ending) => !isBlank(ending));
      return telling.length > 0 ? telling : [pattern];
    });
    return [use('import', read, patterns, read.placeOfValue(path))];
  });
}

function includes(read: ReadFile, cast: Cast): Use[] {
  const { tree, file } = read;
  const named = (word: Word, isListed: boolean): Use => {
    const patterns = spellingsOfWord(read, word, cast)
      .map((written) => written.replaceAll('/', '.').replaceAll('*', GAP))
      .flatMap((written) => {
        const name = absoluteName(written, read.paths.get('sls') as string, file) ?? written;
        // The pillar looks for a relative name at its root too.
        return read.root === 'pillar' && name !== written ? [name, written.replace(/^\.+/, '')] : [name];
      });
    const names = patterns.flatMap((pattern) => {
      if (pattern.includes(GAP)) return slsNames(tree).filter((name) => fits(pattern, name));
      return /[?[]/.test(pattern) ? matchingSls(tree, pattern) : [pattern];
    });
    const files = [...new Set(names.flatMap((sls) => findSls(tree, sls)?.path ?? []))];
    const found = use(isListed ? 'include' : 'sls', read, patterns, placeOfWord(read, word));
    // What the pillar's own files name in another way is an SLS of the states.
    return { ...found, files: isListed || read.root === 'states' ? files : [] };
  };
  return [
    ...listedIn(read).map((word) => named(word, true)),
    ...slsArguments(read).map((word) => named(word, false)),
  ];
}

/** The names in a top file or under `include`. */
function listedIn({ role, root, outline }: ReadFile): Word[] {
  if (role === 'template') return [];
  const { entries } = outline.skeleton;
  const includes = entries.filter(({ key }) => key?.text === 'include');
  const saltenvs = role === 'top' ? entries.filter((entry) => !includes.includes(entry)) : [];
  const inBraces = saltenvs.flatMap(({ value }) =>
    [...value.text.matchAll(/\[[^\]]*\](?!['"])/dg)].flatMap((list) => itemsInLine(groupOf(value, list, 0))),
  );
  const namesUnder = (list: Entry): Word[] => {
    // A whole line may be computed, as by `{{ names | yaml }}`. After a blank line it is a macro's states.
    const isName = ({ isItem, key, value }: Entry): boolean => {
      if (isItem) return !(role === 'top' && key);
      const before = outline.source.slice(headOf(list).end, value.start);
      return !key && value.text.startsWith(GAP) && !/\n\s*\n/.test(before);
    };
    // An include in the pillar may have options, and one in the states may name a saltenv first.
    const items = list.children.filter(isName).map((item) => (root === 'pillar' ? headOf(item) : item.value));
    return [...(list.key ? itemsInLine(list.value) : []), ...items];
  };
  return [...inBraces, ...[...includes, ...saltenvs.flatMap(({ children }) => children)].flatMap(namesUnder)];
}

function macros(read: ReadFile): Use[] {
  const defined = read.outline.scopes.macros.map((macro) => ({
    ...use('macro', read, [macro.name], read.place(siteOf(macro))),
    whole: read.place({ start: macro.start, end: macro.end }),
  }));
  const called = read.outline.scopes.calls().flatMap(({ node }) => {
    const found = macroOf(read, node);
    if (!found) return [];
    const call = use('macro_call', read, [found.macro.name], read.place(siteOf(node)));
    return [{ ...call, files: [found.read.file.path] }];
  });
  return [...defined, ...called];
}

function urls(read: ReadFile, cast: Cast): Use[] {
  const { skeleton, scopes } = read.outline;
  const found = (patterns: readonly string[], place: Place): Use => {
    const files = read.root === 'states' ? patterns.flatMap((url) => matching(read.tree, pathOf(url))) : [];
    return { ...use('url', read, patterns, place), files: [...new Set(files.map(({ path }) => path))] };
  };
  const inText = descendants(skeleton.entries)
    .flatMap(({ key, value }) => (key ? [key, value] : [value]))
    .flatMap(urlWords)
    .map((word) => found(spellingsOfWord(read, word, cast), placeOfWord(read, word)));
  const inStrings: Use[] = [];
  // An expression comes before its parts, and stands for them.
  let covered: Extent | undefined;
  for (const node of scopes.expressions.keys()) {
    if (node.kind === 'Name' || isWithin(node, covered) || !read.patternOf(node).startsWith('salt://'))
      continue;
    covered = node;
    if (isOnlyTested(read, node)) continue;
    inStrings.push(found(spellingsOf(read, node, cast), read.placeOfValue(node)));
  }
  return [...inText, ...inStrings];
}

/** As in `source.startswith('salt://')`. */
function isOnlyTested({ outline }: ReadFile, node: Expr): boolean {
  const parent = outline.parentOf(node);
  const method = parent?.kind === 'Call' && parent.node !== node ? stepOf(parent.node)?.key : undefined;
  return stringOf(node) === 'salt://' && (parent?.kind === 'Compare' || method === 'startswith');
}

function isWithin({ start, end }: Extent, outer: Extent | undefined): boolean {
  return outer !== undefined && start >= outer.start && end <= outer.end;
}

function calls(read: ReadFile): Use[] {
  const { scopes } = read.outline;
  return scopes.calls().flatMap(({ node }) => {
    const fun = functionOf(node, scopes);
    return fun ? [use('call', read, [fun.name], read.place(fun))] : [];
  });
}
