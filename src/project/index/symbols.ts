/** What each file declares by itself. It is kept in the store by content, so a whole tree's symbols cost little. */
import { groupBy } from '../../base/groups.js';
import { spannedText } from '../../base/spans.js';
import type { ReadFile } from '../../salt/analysis/reading/index.js';
import { readBare } from '../../salt/analysis/reading/index.js';
import { descendants, extentOf } from '../../salt/analysis/reading/skeleton.js';
import { usesOf } from '../../salt/analysis/reading/uses.js';
import { bare } from '../../salt/context/lookups.js';
import { textOrNothing } from '../../salt/files/faults.js';
import { detached } from '../../salt/files/reuse/detached.js';
import type { SourceFile, Tree } from '../../salt/files/site.js';
import { slsNameOf } from '../../salt/files/sls.js';
import type { Session } from '../../salt/session/session.js';
import type { Host } from '../../service/host.js';
import type { FileQuestion, ProjectQuestion, Range, Span } from '../editor/question.js';
import { type Fact, holds, type Root, spanOf, startOfFile } from './model.js';
import { filesOf, findIn, reading, treesOf } from './tree.js';

/** A state's ID or name, a macro, or a key of the pillar. */
export interface Declaration extends Fact {
  readonly name: string;
  /** As the file has it, with its Jinja. */
  readonly written: string;
  readonly whole: Range;
}

export interface NamedSpan extends Span {
  readonly kind: 'sls' | 'state' | 'macro' | 'key' | 'variable';
  readonly name: string;
  /** A state's functions. */
  readonly detail?: string;
}

export interface FileSymbol extends NamedSpan {
  readonly whole: Range;
  readonly children: FileSymbol[];
}

const DECLARING = ['state', 'name', 'state_call', 'macro', 'key'];
const DECLARES = /\.(sls|jinja2?|j2|example)$/;
/** Bytes, roughly. */
const DECLARATION_SIZE = 500;
const MOST_FOUND = 500;

function declarationsOf(session: Session, tree: Tree, root: Root, file: SourceFile): readonly Declaration[] {
  const { store } = session.site;
  const key = `declarations ${root} ${file.hash} ${file.path}`;
  const known = store?.get<readonly Declaration[]>(key);
  if (known) return known;
  const uses = textOrNothing(file) === '' ? [] : usesOf(readBare(session, tree, root, file));
  const found = uses
    .filter(({ kind }) => DECLARING.includes(kind))
    .map(({ kind, name, patterns, place, whole, module, id }) => {
      const { start, end } = spanOf(whole ?? place);
      return {
        kind,
        name: detached(name),
        written: detached(spannedText(place) ?? name),
        patterns: patterns.map((pattern) => detached(pattern)),
        place: bare(place),
        whole: { start, end },
        module: detached(module),
        id: detached(id),
      };
    });
  store?.set(key, found, (found.length + 1) * DECLARATION_SIZE);
  return found;
}

/** In every arm of every file of a root. A state has a `state`, a `state_call` and a `name` for each of its names. */
export function declaredIn(session: Session, root: Root): Declaration[] {
  return treesOf(session, root).flatMap((tree) =>
    filesOf(tree).flatMap((file) =>
      DECLARES.test(file.path) ? declarationsOf(session, tree, root, file) : [],
    ),
  );
}

/** Nested by their extents. */
export function listFileSymbols(question: FileQuestion, host: Host): FileSymbol[] {
  const { view, minions, root } = question;
  return reading({ view, minion: minions[0] }, host, (session) => {
    const [tree, file] = findIn(session, question) ?? [];
    if (!tree || !file || textOrNothing(file) === '') return [];
    const read = readBare(session, tree, root, file);
    const all = [
      ...symbolsOf(declarationsOf(session, tree, root, file), false),
      ...variablesOf(read),
      ...keysOf(read),
    ];
    const top: FileSymbol[] = [];
    for (const symbol of all.sort((a, b) => a.whole.start.line - b.whole.start.line)) {
      let siblings = top;
      const isAround = (outer?: FileSymbol): outer is FileSymbol =>
        !!outer && holds(outer.whole, symbol.whole.start) && holds(outer.whole, symbol.whole.end);
      for (let outer = siblings.at(-1); isAround(outer); outer = siblings.at(-1)) siblings = outer.children;
      siblings.push(symbol);
    }
    return top;
  });
}

/** A pillar's key is named by its whole path if it `standsAlone`. */
function symbolsOf(declarations: readonly Declaration[], standsAlone: boolean): FileSymbol[] {
  const functions = declarations.filter(({ kind }) => kind === 'state_call');
  const named = declarations.filter(({ kind }) => kind !== 'name' && kind !== 'state_call');
  // An ID with several functions is one symbol.
  return [...groupBy(named, ({ place }) => `${place.line}:${place.column}`).values()].map(([one]) => {
    const { kind, name, written, place, whole } = one;
    const own = functions.filter((call) => holds(whole, spanOf(call.place).start));
    return {
      ...spanOf(place),
      kind: kind as FileSymbol['kind'],
      name: (kind === 'key' && standsAlone ? name : written).trim() || '(empty)',
      detail: kind === 'state' ? own.map((call) => call.written).join(', ') : undefined,
      whole,
      children: [],
    };
  });
}

function variablesOf(read: ReadFile): FileSymbol[] {
  return [...read.outline.scopes.exports()].flatMap(([name, bindings]) => {
    const set = bindings.find(({ by }) => by.kind === 'Assign' || by.kind === 'AssignBlock');
    if (!set) return [];
    const { at, by } = set;
    const whole = spanOf(read.place({ start: by.start, end: by.end }));
    const span = spanOf(read.place({ start: at, end: at + name.length }));
    return [{ ...span, kind: 'variable', name, whole, children: [] }];
  });
}

/** Those of a top file or of a map's data. */
function keysOf(read: ReadFile): FileSymbol[] {
  if (read.role !== 'top' && !/\.ya?ml$/.test(read.file.path)) return [];
  return descendants(read.outline.skeleton.entries).flatMap((entry) => {
    const place = entry.key && !entry.isItem ? read.place(entry.key) : undefined;
    const name = place && spannedText(place);
    const whole = spanOf(read.place(extentOf(entry)));
    return name ? [{ ...spanOf(place), kind: 'key', name, whole, children: [] }] : [];
  });
}

/** Those that have the letters of `query` in order. The ones that have it whole come first. */
export function findSymbols(
  { view, minions, query }: ProjectQuestion & { query: string },
  host: Host,
): NamedSpan[] {
  const wanted = query.toLowerCase();
  const hasLetters = (name: string): boolean => {
    let at = 0;
    for (const letter of name) if (wanted.startsWith(letter, at)) at += letter.length;
    return at >= wanted.length;
  };
  return reading({ view, minion: minions[0] }, host, (session) => {
    const all = (['states', 'pillar'] as const).flatMap((root) => {
      const paths = treesOf(session, root).flatMap((tree) => filesOf(tree).map(({ path }) => path));
      const files = paths
        .filter((path) => path.endsWith('.sls'))
        .map((file): NamedSpan => ({ ...startOfFile({ root, file }), kind: 'sls', name: slsNameOf(file) }));
      const byFile = groupBy(declaredIn(session, root), ({ place }) => place.file);
      return [...files, ...[...byFile.values()].flatMap((own) => symbolsOf(own, true))];
    });
    const rank = ({ name }: NamedSpan): number =>
      name.toLowerCase().includes(wanted) ? name.length : Infinity;
    const found = all.filter(({ name }) => hasLetters(name.toLowerCase()));
    return found.sort((a, b) => rank(a) - rank(b) || 0).slice(0, MOST_FOUND);
  });
}
