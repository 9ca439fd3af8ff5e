/**
 * The index: who declares and who uses what. It joins the uses that reading finds in every arm with those that runs
 * resolved. A use that neither can resolve stands for all that it could mean.
 *
 *   model.ts        a Subject, and whether a use means it
 *   tree.ts         the uses of the whole tree, in a render process; symbols.ts has the declarations alone
 *   sightings.ts    what one minion's run resolved, and fleet.ts what all of them did
 *   subject.ts      what stands at a position, for definition.ts, references.ts and rename/
 *   unused/         what nothing can use
 *
 * No answer holds a value: only names and spans.
 */
import type { Place } from '../../base/fault.js';
import { fits, GAP } from '../../salt/analysis/reading/patterns.js';
import { isComputedPattern, STEP, type Use } from '../../salt/analysis/reading/use.js';
import { isGlob } from '../../salt/files/globs.js';
import { remembered } from '../../salt/files/remembered.js';
import { slsNameOf } from '../../salt/files/sls.js';
import { fnmatch } from '../../semantics/library/fnmatch.js';
import { normpath } from '../../semantics/library/posixpath.js';
import { escapeRegex } from '../../semantics/regex/index.js';
import type { Position, Range, RootFile, Span } from '../editor/question.js';
import { compare, rangeOfPlace } from '../editor/ranges.js';

export type Root = RootFile['root'];

/** An SLS is its `file`. The calls are of the tree's own modules. An `entry` is a key that a file other than the pillar's sets, such as a map's defaults. */
export type Subject =
  | { readonly kind: 'pillar' | 'grain' | 'state' | 'call' | 'state_call'; readonly name: string }
  | { readonly kind: 'file'; readonly name: string; readonly root: Root }
  | { readonly kind: 'macro'; readonly name: string; readonly home?: RootFile }
  | { readonly kind: 'entry'; readonly name: string; readonly at: Span };

/** A Use, or what a run made of one. */
export interface Fact extends Pick<Use, 'patterns' | 'place' | 'module' | 'id' | 'isDumped'> {
  readonly kind: Use['kind'] | 'entry';
  readonly files?: Use['files'];
  /** For a lookup: as in a `Lookup`. For a pillar's key: whether a later file replaced it. */
  readonly origins?: readonly Place[];
  readonly isOverridden?: boolean;
}

/** The kinds that lead to a file. */
export const LEADING: readonly Fact['kind'][] = ['import', 'include', 'sls', 'url'];

export function rootOf({ inPillar }: Place): Root {
  return inPillar ? 'pillar' : 'states';
}

export function spanOf(place: Place, saltenv?: string): Span {
  return { root: rootOf(place), file: place.file, saltenv, ...rangeOfPlace(place) };
}

export function startOfFile({ root, file, saltenv }: RootFile): Span {
  const start = { line: 1, column: 1 };
  return { root, file, saltenv, start, end: start };
}

/** A cursor just past a word is still on it. */
export function holds({ start, end }: Range, position: Position): boolean {
  return compare(start, position) <= 0 && compare(position, end) <= 0;
}

export function lineKey({ root, file, start }: Span): string {
  return `${root} ${file}:${start.line}`;
}

export function spotKey(span: Span): string {
  return `${lineKey(span)}:${span.start.column}`;
}

export function isComputed({ patterns }: Fact): boolean {
  return patterns.some(isComputedPattern);
}

/** Whether it has one name, with no gap in it. */
export function isSure(fact: Fact): boolean {
  return fact.patterns.length === 1 && !isComputed(fact) && !isOpen(fact);
}

/** Whether so little of a name is spelled out that it could be nearly any. */
export function isOpenPattern(pattern: string): boolean {
  const spelled = pattern.replace(/^salt:\/\/|(?<=.)\.\w+$/g, '');
  return spelled === '' || (isComputedPattern(pattern) && !/[\p{L}\p{N}]/u.test(spelled));
}

export function isOpen({ patterns }: Fact): boolean {
  return patterns.some(isOpenPattern);
}

const regexOf = remembered((pattern) => {
  const parts = pattern.split(/\0+/).map((part) => part.split(STEP).map(escapeRegex).join('[^:]*'));
  return new RegExp(`^${parts.join('.*')}$`, 's');
});

export function fitsKey(pattern: string, key: string): boolean {
  return isComputedPattern(pattern) ? regexOf(pattern).test(key) : pattern === key;
}

/** The keys that `key` lies under, from the store's root, which is ''. */
export function keysAbove(key: string): string[] {
  return key.split(':').map((_, count, steps) => steps.slice(0, count).join(':'));
}

export function lastStepOf(key: string): string {
  return key.slice(key.lastIndexOf(':') + 1);
}

export function readsStore({ kind }: Fact, store: 'pillar' | 'grain'): boolean {
  return kind === store || kind === 'config';
}

/** The path in a URL, whatever its saltenv. */
export function pathInUrl(url: string): string {
  return normpath(url.replace(/^salt:\/\/[|/]*|\?.*/gs, ''));
}

/** Whether an import, an SLS's name or a URL can lead to a file, or to a folder that holds it. */
export function meansFile(fact: Fact, root: Root, path: string): boolean {
  const { kind, patterns, place, files } = fact;
  if (root !== (kind === 'import' || kind === 'include' ? rootOf(place) : 'states')) return false;
  switch (kind) {
    case 'import':
      return (
        !!files?.includes(path) || (!files?.length && patterns.some((pattern) => fitsImport(pattern, path)))
      );
    case 'url':
      return patterns
        .map(pathInUrl)
        .some((own) => own === '.' || fits(own, path) || fits(`${own}/${GAP}`, path));
    case 'include':
    case 'sls': {
      const names = path.endsWith('.sls') ? [slsNameOf(path), path.slice(0, -4).replaceAll('/', '.')] : [];
      return !!files?.includes(path) || patterns.some((pattern) => names.some((name) => fits(pattern, name)));
    }
    default:
      return false;
  }
}

/** Salt starts a relative name from the folder of the latest import, which may be any. */
function fitsImport(pattern: string, path: string): boolean {
  return fits(pattern.replace(/^(\.\.?\/)+/, `${GAP}/`), /^\.\.?\//.test(pattern) ? `/${path}` : path);
}

/** A state under one module, by its ID or by one of its names. */
export interface Label {
  readonly module?: string;
  readonly name: string;
}

/** Whether two state modules can be the same. */
export function haveOneModule(...modules: [string | undefined, string | undefined]): boolean {
  return modules[0] === modules[1] || modules.some((one) => one === undefined || one === 'id' || one === GAP);
}

/** Whether a requisite or an extension can mean the state that has this label. */
export function meansState({ kind, module, patterns }: Fact, label: Label): boolean {
  const fitsName = (pattern: string): boolean =>
    fits(pattern, label.name) || (isGlob(pattern) && fnmatch(label.name, pattern));
  return (
    (kind === 'requisite' || kind === 'extend') &&
    haveOneModule(module, label.module) &&
    patterns.some(fitsName)
  );
}
