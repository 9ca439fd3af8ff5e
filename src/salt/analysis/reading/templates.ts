/** The files that a file names by `salt://` URLs, and the variables that it gives to those that it renders. */
import type { Extent } from '../../../base/lines.js';
import { valueSite } from '../../../jinja/compiler/sites.js';
import { findAll } from '../../../jinja/compiler/walk.js';
import type { Call } from '../../../jinja/syntax/nodes.js';
import { functionOf } from './calls.js';
import type { ReadFile } from './files.js';
import { Names } from './given.js';
import { GAP, stringOf } from './patterns.js';
import { descendants, type Entry, headOf, type Word } from './skeleton.js';

const SCHEME = 'salt://';
const URL = /salt:\/\/[^\s'",\]}]*/g;
/** These render their source with Jinja unless they are told otherwise. */
const INSERTING = /^file\.(append|prepend|blockreplace)$/;
const SOURCES = /^sources?$/;
const WORD_AND_COLON = /(\w+)['"]?\s*:/g;
/** The functions that render a file with their keywords as its variables. */
const RENDERING = ['slsutil.renderer', 'cp.get_template'];

export interface Shipped {
  /** Its path in the roots. */
  readonly pattern: string;
  readonly where: Extent;
  readonly isFolder?: boolean;
  /** Absent unless Jinja renders it. */
  readonly names?: Names;
}

/** A function with its arguments under it. */
type Declared = Pick<Entry, 'key' | 'children'>;

export function shippedBy(read: ReadFile): Shipped[] {
  const rendered = read.outline.scopes.calls().flatMap((call) => renderedBy(read, call));
  if (read.root === 'pillar' || read.role === 'template') return rendered;
  const { entries } = read.outline.skeleton;
  // A macro may write only the arguments of a state.
  const states = [{ children: entries }, ...descendants(entries)].flatMap((state) => [
    state,
    ...namedBy(state),
  ]);
  return [...rendered, ...states.flatMap((state) => sourcesOf(read, state))];
}

/** The paths that a file names outside a state's `source`, as in Python or in a macro's argument. */
export function namedAside({ outline, role }: ReadFile, shipped: readonly Shipped[]): string[] {
  if (role === 'template') return [];
  const starts = new Set(shipped.map(({ where }) => where.start));
  const urls = urlWords({ text: outline.source, start: 0, end: outline.source.length });
  return urls.filter(({ start }) => !starts.has(start)).map(({ text }) => pathOf(text));
}

/** A state for each entry of `names` that has arguments, which are laid over the shared ones. */
function namedBy({ key, children }: Declared): Declared[] {
  const shared = children.filter((entry) => entry.key?.text !== 'names');
  const named = children.filter((entry) => !shared.includes(entry)).flatMap((entry) => entry.children);
  return named.map(({ children: own }) => {
    const kept = shared.filter((entry) => !own.some((other) => other.key?.text === entry.key?.text));
    return { key, children: [...kept, ...own] };
  });
}

function renderedBy(read: ReadFile, call: Call): Shipped[] {
  if (!RENDERING.includes(functionOf(call.node, read.outline.scopes)?.name ?? '')) return [];
  const path = call.args[0] ?? call.kwargs.find(({ key }) => key === 'path')?.value;
  // Which renderer it takes is often computed, so the file is never a certain template.
  const pattern = path && `${pathOf(read.patternOf(path))}${GAP}`;
  return pattern
    ? [{ pattern, where: valueSite(path), names: Object.assign(new Names(), { isOpen: true }) }]
    : [];
}

function sourcesOf(read: ReadFile, state: Declared): Shipped[] {
  const call = state.key?.text ?? '';
  const { children } = state;
  if (!children.some(({ isItem, key }) => isItem && SOURCES.test(key?.text ?? ''))) return [];
  const engines = children.filter(({ key }) => key?.text === 'template').map(({ value }) => value.text);
  const isTemplate = engines.length > 0 ? engines.includes('jinja') : INSERTING.test(call);
  const names = isTemplate ? variablesOf(children) : undefined;
  const isFolder = call === 'file.recurse' || children.some(({ value }) => value.text === 'recurse');
  // Arms may give one state several sources and engines, and a folder may be copied in part.
  const isDoubtful =
    new Set(engines).size > 1 ||
    children.some(({ key }) => /^(in|ex)clude_pat$|^maxdepth$/.test(key?.text ?? ''));
  const sources = descendants(children.filter(({ key }) => SOURCES.test(key?.text ?? '')));
  return sources
    .flatMap(({ value }) => urlsIn(read, value))
    .map(({ pattern, where }) => ({ pattern: isDoubtful ? pattern + GAP : pattern, where, isFolder, names }));
}

/** A source that is computed whole, as by TOFS's `files_switch`, may be any file that ends in one of its strings. */
function urlsIn(read: ReadFile, word: Word): Pick<Shipped, 'pattern' | 'where'>[] {
  const { skeleton } = read.outline;
  const spelled = (part: Word): string => pathOf(skeleton.spell(part, (node) => read.patternOf(node)));
  const urls = urlWords(word).map((where) => ({ pattern: spelled(where), where }));
  if (urls.length > 0 || !word.text.startsWith(GAP)) return urls;
  const lists = findAll(
    skeleton.expressionsIn(word).map(({ node }) => node),
    'List',
  );
  const folder = `${read.file.path.split('/')[0]}/`;
  const endings = lists
    .flatMap(({ items }) => items)
    .flatMap((node) => {
      const ending = stringOf(node)?.replace(/^\/*/, '/');
      return ending ? [{ pattern: `${folder}${GAP}${ending}`, where: valueSite(node) }] : [];
    });
  return endings.length > 0 ? endings : [{ pattern: spelled(word), where: word }];
}

export function urlWords({ text, start }: Word): Word[] {
  return [...text.matchAll(URL)].map(({ 0: url, index }) => ({
    text: url,
    start: start + index,
    end: start + index + url.length,
  }));
}

/** A URL that leads to another saltenv or to no root at all stands for no file that we know. */
export function pathOf(url: string): string {
  return url.startsWith(SCHEME) && !url.includes('?') ? url.slice(SCHEME.length) : GAP;
}

/** Each of a state's arguments may be a variable, and so may each key at any depth under them. */
function variablesOf(args: readonly Entry[]): Names {
  const names = new Names();
  for (const { key, value } of descendants(args)) {
    names.add([key?.text ?? '', ...[...value.text.matchAll(WORD_AND_COLON)].map(([, word]) => word)]);
  }
  const contexts = args.filter(({ key }) => /^(context|defaults)$/.test(key?.text ?? ''));
  const keys = [...args, ...contexts.flatMap(({ children }) => children)].map((entry) => headOf(entry).text);
  names.isOpen =
    keys.some((key) => key.includes(GAP) || ['<<', 'use', 'names'].includes(key)) ||
    contexts.some(({ value }) => value.text.includes(GAP) || value.text.startsWith('*'));
  return names;
}

/** The keys under every `context` and `defaults` of a file. An `extend` or an include may hand them to any file. */
export function contextKeysOf({ outline }: ReadFile): string[] {
  const isContext = ({ key }: Entry): boolean => /^(context|defaults)$/.test(key?.text ?? '');
  const all = descendants(outline.skeleton.entries);
  const handed = all.filter(({ key }) => /^(extend|include)$/.test(key?.text ?? ''));
  return descendants(handed)
    .filter(isContext)
    .flatMap((entry) => [...variablesOf([entry]).known]);
}
