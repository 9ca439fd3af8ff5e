import type { Place } from '../../base/fault.js';
import { spend } from '../../base/limits.js';
import { fact, say, term } from '../../base/message.js';
import { nearMatches } from '../../base/near.js';
import { fnmatch } from '../../semantics/library/fnmatch.js';
import { str } from '../../semantics/operations/print.js';
import { truthy } from '../../semantics/operations/truth.js';
import { compileRegex } from '../../semantics/regex/index.js';
import { rstrip } from '../../semantics/text/strings.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import { isComputed, itemsOf, numberOf, textOf, Unknown } from '../../semantics/values/types.js';
import { askForFile, findGap } from '../context/elsewhere.js';
import type { RenderContext } from '../context/render-context.js';
import { firstEntry } from '../data/traverse.js';
import { itemPlace, placeOf, StateFault, valuePlaceOf } from '../files/faults.js';
import type { SourceFile } from '../files/site.js';

const SCHEME = 'salt://';

/** A file of the roots, and the URL that a state names it by. */
export interface FoundSource {
  readonly url: string;
  readonly file: SourceFile;
}

/** Where a state's sources are looked for, unless their URL says otherwise. */
export function saltenvOf(chunk: Dict): string {
  // Salt still takes the older `env`, unless it is a process's environment, which is no string.
  return str(chunk.get('saltenv') ?? textOf(chunk.get('env')) ?? chunk.get('__env__') ?? 'base');
}

function parseUrl(url: string, chunk: Dict): { path: string; saltenv: string } {
  const [path, query = ''] = url.slice(SCHEME.length).split('?');
  const saltenv = query.startsWith('saltenv=') ? query.slice('saltenv='.length) : '';
  return { path, saltenv: saltenv || saltenvOf(chunk) };
}

/**
 * The first of `urls` for which `look` finds something. Gives nothing once it reaches one that only the
 * minion can look up, such as a local path, an `https://` URL or a computed name, or one that lives elsewhere.
 */
function firstFound<T>(
  context: RenderContext,
  chunk: Dict,
  key: string,
  urls: readonly Value[],
  look: (url: string, place: () => Place | undefined) => T | Unknown | undefined,
): T | undefined {
  const { unknown } = context.journal;
  const missed: string[] = [];
  const placeAt = (index: number): Place | undefined =>
    itemPlace(urls, index) ?? valuePlaceOf(chunk, key) ?? placeOf(chunk, 'state');
  for (const [index, entry] of urls.entries()) {
    const url = entry instanceof Dict ? firstEntry(entry)?.[0] : entry;
    if (typeof url !== 'string' || !url.startsWith(SCHEME) || isComputed(url, unknown)) return undefined;
    if (isComputed(parseUrl(url, chunk).saltenv, unknown)) return undefined;
    const found = look(url, () => placeAt(index));
    if (found !== undefined) return found instanceof Unknown ? undefined : found;
    missed.push(url);
  }
  const last = missed.at(-1);
  if (last === undefined) return undefined;
  const { path, saltenv } = parseUrl(last, chunk);
  const what =
    missed.length > 1
      ? say`none of its ${term(missed.length)} sources exists, the last being`
      : say`there is no`;
  const detail = say`${labelOf(chunk)}: ${what} ${fact('source', last)} in the saltenv '${saltenv}'`;
  const fault = new StateFault(detail, placeAt(urls.length - 1), 'missing_source');
  const paths = context.tree(saltenv)?.paths() ?? [];
  spend(paths.length);
  fault.suggestions = nearMatches(path, paths).map((near) => SCHEME + near);
  throw fault;
}

function isOneOfMany(given: Value): boolean {
  return (itemsOf(given)?.length ?? 1) > 1;
}

/** `module: ID`, as messages name a state. */
export function labelOf(chunk: Dict): string {
  return `${str(chunk.get('state') ?? '')}: ${str(chunk.get('__id__') ?? '')}`;
}

/** The file that `given`, a URL or a list of them, stands for. Fails with `missing_source` if none can exist. */
export function findSource(
  context: RenderContext,
  chunk: Dict,
  key: string,
  given: Value,
): FoundSource | undefined {
  const listed = itemsOf(given);
  return firstFound<FoundSource>(context, chunk, key, listed ?? [given], (url, place) => {
    const { path, saltenv } = parseUrl(url, chunk);
    const steps = path.replace(/^\|/, '').split('/');
    const clean = steps.filter((step) => step !== '' && step !== '.').join('/');
    // The file server forgives stray slashes, but `source_list` compares with the listing.
    if (steps.includes('..') || (listed && clean !== path)) return undefined;
    const tree = context.tree(saltenv);
    const own = tree?.file(clean);
    const gap = own ? undefined : findGap(context, { tree, paths: [clean], isOptional: isOneOfMany(given) });
    const file = gap ? askForFile(context, gap, place()) : own;
    return file instanceof Unknown ? file : file && { url, file };
  });
}

/** The files that a `file.recurse` copies, by their path under its source. */
export function findFolder(context: RenderContext, chunk: Dict): Map<string, FoundSource> {
  const given = chunk.get('source') ?? null;
  const files = firstFound(context, chunk, 'source', itemsOf(given) ?? [given], (url, place) => {
    const { path, saltenv } = parseUrl(rstrip(url, '/'), chunk);
    const tree = context.tree(saltenv);
    const prefix = `${path}/`;
    const all = tree?.paths() ?? [];
    spend(all.length);
    const inside = all.filter((candidate) => candidate.startsWith(prefix));
    if (inside.length === 0) {
      // No answer can stand for a folder, so an exact render finds it missing.
      const gap = context.takesUnknowns ? findGap(context, { tree, paths: [prefix] }) : undefined;
      if (gap) askForFile(context, gap, place());
      return gap && [];
    }
    return inside.flatMap((full) => {
      const relative = full.slice(prefix.length);
      const file = isCopied(chunk, relative) && tree?.file(full);
      return file ? [[relative, { url: `${SCHEME}${full}?saltenv=${saltenv}`, file }] as const] : [];
    });
  });
  return new Map(files);
}

function isCopied(chunk: Dict, path: string): boolean {
  const fits = (key: string): boolean | undefined => {
    const given = chunk.get(key) ?? null;
    if (!truthy(given)) return undefined;
    return (itemsOf(given) ?? [given])
      .map((pattern) => str(pattern))
      .some((pattern) =>
        pattern.startsWith('E@') ? compileRegex(pattern.slice(2)).search(path) : fnmatch(path, pattern),
      );
  };
  const deepest = numberOf(chunk.get('maxdepth')) ?? Number.POSITIVE_INFINITY;
  return (
    path.split('/').length - 1 <= deepest && fits('include_pat') !== false && fits('exclude_pat') !== true
  );
}
