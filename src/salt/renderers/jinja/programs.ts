import { LRUCache } from 'lru-cache';
import { Fault } from '../../../base/fault.js';
import { compileTree } from '../../../jinja/compiler/compile.js';
import {
  type Dialect,
  type Program,
  type Span,
  Template,
  TemplateText,
} from '../../../jinja/runtime/template.js';
import type { Template as Parsed } from '../../../jinja/syntax/nodes.js';
import { normalizeNewlines, parse } from '../../../jinja/syntax/parse.js';
import { noteConstantText } from '../../context/loading/load.js';
import type { RenderContext } from '../../context/render-context.js';
import { isInline } from '../../files/overlay.js';
import type { SourceFile } from '../../files/site.js';
import { FILTERS_OF_SOME } from '../../releases/release.js';
import { addedBuiltin } from './added.js';
import type { Syntax } from './dialect.js';

/** Characters of template text. The compiled code takes several times as much. */
const CACHE_SIZE = 8 * 1024 * 1024;
const OVERHEAD = 2048;

type Added = readonly [kind: 'filter' | 'test', name: string];

interface Compiled {
  readonly source: TemplateText;
  readonly program: Program;
  /** The tree's own filters and tests, without which it would not have compiled. */
  readonly added: readonly Added[];
  /** The filters that it may need, and that another release lacks. */
  readonly rare: readonly string[];
}

/** By content, lexer options and tracing, so that every path, revision, release and request shares them. */
const ofRoots = new LRUCache<string, Compiled>({ maxSize: CACHE_SIZE });
/** Most texts that requests bring come only once. They would fill a server's memory, and push out the others. */
const ofRequests = new LRUCache<string, Compiled>({ maxSize: CACHE_SIZE / 4, max: 512 });

function programsFor(file: SourceFile): LRUCache<string, Compiled> {
  return isInline(file) ? ofRequests : ofRoots;
}

/** A file that is read is most often compiled next, so its tree waits for that. */
const waitingTrees = new WeakMap<SourceFile, { readonly key: string; readonly tree: Parsed }>();

export interface Loading {
  readonly syntax: Syntax;
  /** Each needs a `syntax.key` of its own, unless only its release differs. */
  readonly dialect: Dialect;
  /** What is left out of the text. That too needs a `syntax.key` of its own. */
  readonly omitted?: Span;
  readonly traced: boolean;
  /** For a Spy. It must be traced too. */
  readonly isWatched?: boolean;
  /** Whether the text is secret, as a pillar file's is. */
  readonly secret: boolean;
  /** With it, the tree's own filters and tests exist too. */
  readonly minion?: RenderContext;
}

export function templateOf(name: string | null, file: SourceFile, loading: Loading): Template {
  const { syntax, traced, secret } = loading;
  const key =
    syntax.key === '' && !traced
      ? file.hash
      : `${file.hash}:${loading.isWatched ? 'watched' : traced}:${syntax.key}`;
  const kept = programsFor(file).get(key);
  const fits =
    kept?.added.every((added) => treeHas(loading, added)) &&
    kept.rare.every((name) => loading.dialect.filters.has(name));
  const { program, source } = kept && fits ? kept : compileFile(key, file, loading);
  return new Template(name, file.path, program, source, secret);
}

/** The text that Jinja gets. */
export function textToCompile(file: SourceFile, omitted: Span | undefined): string {
  if (!omitted) return file.text();
  const text = normalizeNewlines(file.text());
  return text.slice(0, omitted[0]) + text.slice(omitted[1]);
}

/** For the reading. Fails as `parse` does. */
export function syntaxTreeOf(file: SourceFile, loading: Loading): Parsed {
  const tree = takeTree(file, loading);
  waitingTrees.set(file, { key: loading.syntax.key, tree });
  return tree;
}

function takeTree(file: SourceFile, { syntax, dialect, omitted }: Loading): Parsed {
  const waiting = waitingTrees.get(file);
  waitingTrees.delete(file);
  if (waiting?.key === syntax.key) return waiting.tree;
  return parse(textToCompile(file, omitted), syntax.options, dialect.tags);
}

function treeHas({ minion }: Loading, [kind, name]: Added): boolean {
  return minion !== undefined && addedBuiltin(minion, kind, name) !== undefined;
}

function compileFile(key: string, file: SourceFile, loading: Loading): Compiled {
  const { dialect, omitted, traced, secret } = loading;
  const source = new TemplateText(file.text(), omitted);
  const added: Added[] = [];
  const isAdded = (...wanted: Added): boolean => {
    added.push(wanted);
    return treeHas(loading, wanted);
  };
  try {
    const compiled = {
      source,
      added,
      rare: [...FILTERS_OF_SOME].filter((name) => file.text().includes(name) && dialect.filters.has(name)),
      program: compileTree(takeTree(file, loading), { ...dialect, isAdded }, traced, loading.isWatched),
    };
    if (compiled.program.constant !== undefined) noteConstantText(compiled.program.constant);
    programsFor(file).set(key, compiled, { size: file.text().length + OVERHEAD });
    return compiled;
  } catch (error) {
    if (error instanceof Fault)
      error.place ??= source.place(file.path, source.siteAt(error.offset ?? 0, error.end), secret);
    throw error;
  }
}
