/** What a state only names, and the minion fetches as the state runs: files of the roots, and values of the pillar. */
import { Fault } from '../../../base/fault.js';
import { limits, overLimit, spend } from '../../../base/limits.js';
import { say } from '../../../base/message.js';
import { normpath } from '../../../semantics/library/posixpath.js';
import { str } from '../../../semantics/operations/print.js';
import { truthy } from '../../../semantics/operations/truth.js';
import { Dict } from '../../../semantics/values/dict.js';
import type { Value } from '../../../semantics/values/object.js';
import { itemsOf, textOf, Unknown } from '../../../semantics/values/types.js';
import type { RenderContext } from '../../context/render-context.js';
import { traverse } from '../../data/traverse.js';
import type { SourceFile } from '../../files/site.js';
import { REQUISITE_KEYWORDS } from '../../states/high.js';
import { callOf } from '../../states/managed.js';
import { saltenvOf } from '../../states/sources.js';
import type { PlannedFile, PlannedState } from './planned.js';

/** Stands for the pillar among a state's arguments, and in place of an SLS. */
export const PILLAR = '<pillar>';

const SCHEME = 'salt://';
const URL_IN_TEXT = /salt:\/\/[^\s"'`;|&<>()]+/g;
/** Text that goes into a file, where a URL is most often a note on who manages it. */
const PROSE: readonly Value[] = ['contents', 'content', 'text', 'repl', 'comment', 'context', 'defaults'];
const PILLAR_ARGUMENT = /(^|_)pillar(_|$)/;
const PILLAR_SLOT = /__slot__:salt:(?:pillar|config)\.\w+\(\s*(?:key=)?['"]?([^,)'"]+)/g;
/** The minion acts on these keys of its pillar by itself. Salt's modules take their options from keys like `mysql.pass`. */
const MINIONS_OWN = /^(schedule|beacons|mine_functions|mine_interval)$|^([a-z\d_]+)\.[a-z\d_.]+$/;

/** The texts in `value`, the keys too, that have `part` in them. */
export function textsOf(value: Value, part = '', found: string[] = [], depth = 0): string[] {
  if (typeof value !== 'object' || value === null) {
    if (typeof value === 'string' && value.includes(part)) found.push(value);
    return found;
  }
  if (depth > limits().nesting) throw overLimit('nesting', say`an argument nests too deeply`);
  spend(1);
  const items = value instanceof Dict ? value.pairsForReading() : (itemsOf(value) ?? [textOf(value)]);
  for (const item of items) textsOf(item ?? null, part, found, depth + 1);
  return found;
}

/** The files and folders that any argument names by a `salt://` URL, other than the `managed` ones. */
export function namedFiles(
  context: RenderContext,
  chunk: Dict,
  args: Dict,
  managed: readonly PlannedFile[],
): PlannedFile[] {
  const hasSource = managed.some(({ source, error }) => source !== undefined || error);
  const taken = hasSource ? (truthy(args.get('source') ?? null) ? ['source'] : ['sources', 'name']) : [];
  const unrendered = managed.length === 0 && truthy(args.get('template') ?? null);
  const files = new Map<SourceFile['path'], PlannedFile>();
  args.each((value, key) => {
    if (REQUISITE_KEYWORDS.has(key) || taken.includes(key as string)) return;
    for (const text of textsOf(value, SCHEME)) {
      for (const url of urlsIn(text, key)) {
        for (const [inFolder, file] of filesAt(context, chunk, url)) {
          const { path, hash } = file;
          const about = { name: SCHEME + path, source: path, hash, namedBy: `${str(key)}/${inFolder}` };
          if (!files.has(path)) files.set(path, { ...about, copied: true, unrendered, text: readerOf(file) });
        }
      }
    }
  });
  return [...files.values()];
}

function urlsIn(text: string, argument: Value): string[] {
  // A path may have spaces, and a script's name may go on with its arguments.
  const whole = text.startsWith(SCHEME) ? [text] : [];
  return PROSE.includes(argument) ? whole : [...whole, ...(text.match(URL_IN_TEXT) ?? [])];
}

/** The file at `url`, or else those of that folder, each with its path in there. */
function filesAt(context: RenderContext, chunk: Dict, url: string): [string, SourceFile][] {
  const [given, query = ''] = url.slice(SCHEME.length).split('?');
  const tree = context.tree(/^saltenv=(.+)/.exec(query)?.[1] ?? saltenvOf(chunk));
  const path = normpath(given.replace(/^[|/]+/, ''));
  const file = tree?.file(path);
  if (file) return [['', file]];
  const all = tree?.paths() ?? [];
  spend(all.length);
  return all.flatMap((inner): [string, SourceFile][] => {
    const found = inner.startsWith(`${path}/`) && tree?.file(inner);
    return found ? [[inner.slice(path.length), found]] : [];
  });
}

/** A PlannedFile's `text`. It is made here, since a closure would keep all that its maker sees alive, and the store may hold it. */
export function readerOf(source: SourceFile | string | undefined): () => string | undefined {
  return () => (typeof source === 'object' ? readable(source) : source);
}

function readable(file: SourceFile): string | undefined {
  try {
    return file.text();
  } catch (error) {
    if (error instanceof Fault && error.code !== 'overloaded') return undefined;
    throw error;
  }
}

/** The values that arguments such as `dataset_pillar`, and slots, name. Nothing if there are none. */
export function namedPillar(context: RenderContext, chunk: Dict, args: Dict): Dict | undefined {
  let values: Dict | undefined;
  const add = (key: string, delimiter?: Value): void => {
    const value = traverse(context.pillar, key, undefined, delimiter);
    if (value === undefined || value instanceof Unknown) return;
    values ??= new Dict();
    values.set(key, asData(value));
  };
  args.each((value, key) => {
    // That one shows as the file's text.
    if (key === 'contents_pillar' && callOf(chunk) === 'file.managed') return;
    const namesKeys = typeof key === 'string' && PILLAR_ARGUMENT.test(key) && !(value instanceof Dict);
    for (const text of textsOf(value, namesKeys ? '' : '__slot__')) {
      if (namesKeys) add(text, args.get('contents_delimiter'));
      for (const [, path] of text.matchAll(PILLAR_SLOT)) add(path.trim());
    }
  });
  return values;
}

/** The parts of the pillar that the minion reads by itself, each as if it were a state. */
export function minionSettings(context: RenderContext): PlannedState[] {
  const { pillar, release } = context;
  return pillar.keys().flatMap((key) => {
    const [id, own, module] = MINIONS_OWN.exec(str(key)) ?? [];
    if (id === undefined || !(own || release.tables.modules.has(module))) return [];
    const values = Dict.single(id, asData(pillar.get(key) ?? null));
    const args = Dict.of({ fun: 'get', name: id }).set(PILLAR, values);
    return [{ id, sls: PILLAR, module: 'config', label: `config\n${id}`, name: id, args, files: [] }];
  });
}

/** A copy, with each unknown value as its text, as it is in a state. */
function asData(value: Value, depth = 0): Value {
  if (value instanceof Unknown) return Unknown.text;
  if (depth > limits().nesting) throw overLimit('nesting', say`the pillar nests too deeply`);
  if (value instanceof Dict) return value.copy((item) => asData(item, depth + 1));
  return Array.isArray(value) ? value.map((item) => asData(item, depth + 1)) : value;
}
