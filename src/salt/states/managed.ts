import { Dict } from '../../python/dict.js';
import { Fault, isPyError, unsupported } from '../../python/fault.js';
import type { Value } from '../../python/object.js';
import { join } from '../../python/posixpath.js';
import { str } from '../../python/print.js';
import { rstrip, splitlines } from '../../python/text.js';
import { truthy } from '../../python/truth.js';
import { isComputed, itemsOf } from '../../python/values.js';
import { inlineFile } from '../overlay.js';
import { renderTemplate } from '../renderers.js';
import type { Session } from '../session.js';
import type { SourceFile } from '../site.js';
import { traverse } from '../traverse.js';
import { placeOf, StateFault } from './faults.js';
import { findFolder, findSource, labelOf, type Source, saltenvOf } from './sources.js';
import { contextOf, forTemplate, managedVariables } from './template-variables.js';

/** A file that a state writes, or a text that it puts into one. */
export interface ManagedFile {
  /** The path on the minion. */
  readonly name: string;
  /** The source in the roots. Its hash tells files apart that have no `contents`. None for inline contents. */
  readonly file?: SourceFile;
  readonly templated: boolean;
  /** The text, rendered if `templated`. None if it is binary, too large or computed. Fails as its render does. */
  contents(): string | undefined;
}

const OTHER_ENGINES = new Set(['cheetah', 'genshi', 'mako', 'py', 'wempy']);
const TEXT_STATES = new Set(['file.append', 'file.prepend', 'file.blockreplace']);

/**
 * The files of `file.managed`, `file.recurse`, `file.append`, `file.prepend` and `file.blockreplace`, where
 * they come from the roots or the state itself. `chunks` is the whole run, for `file.accumulated`.
 * Fails with a StateFault if the source is missing.
 */
export function managedFiles(session: Session, chunk: Dict, chunks: readonly Dict[]): ManagedFile[] {
  const call = callOf(chunk);
  const name = str(chunk.get('name') ?? null);
  const template = chunk.get('template');
  const fromSource = (path: string, { url, file }: Source): ManagedFile => {
    const variables = (): Dict => managedVariables(chunk, chunks, path, url);
    return { name: path, file, ...contentsOf(session, chunk, file, template, variables) };
  };
  if (call === 'file.recurse') {
    return [...findFolder(session, chunk)].map(([path, source]) => fromSource(join(name, path), source));
  }
  const given = chunk.get('source') ?? null;
  if (TEXT_STATES.has(call)) {
    const key = truthy(given) ? 'source' : 'sources';
    const urls = truthy(given) ? [given] : (itemsOf(chunk.get(key)) ?? []);
    return urls.flatMap((url) => {
      const file = findSource(session, chunk, key, url)?.file;
      return file
        ? [{ name, file, ...contentsOf(session, chunk, file, template === undefined ? 'jinja' : template) }]
        : [];
    });
  }
  if (call !== 'file.managed') return [];
  if (truthy(given)) {
    const source = findSource(session, chunk, 'source', given);
    return source ? [fromSource(name, source)] : [];
  }
  const text = inlineContents(session, chunk);
  return text === undefined
    ? []
    : [{ name, ...contentsOf(session, chunk, inlineFile(INLINE, text), template) }];
}

/** The file name in the faults of a templated `contents`. */
export const INLINE = '<contents>';

export function callOf(chunk: Dict): string {
  return `${str(chunk.get('state') ?? null)}.${str(chunk.get('fun') ?? null)}`;
}

function contentsOf(
  session: Session,
  chunk: Dict,
  file: SourceFile,
  template: Value = null,
  variables = (): Dict => new Dict(),
): Pick<ManagedFile, 'templated' | 'contents'> {
  const templated = truthy(template);
  const contents = (): string | undefined => {
    const text = textOf(file, templated);
    if (!templated || text === undefined) return text;
    const context = contextOf(chunk);
    if (!context || isComputed(template)) return undefined;
    requireJinja(chunk, str(template));
    const all = forTemplate(variables().update(context));
    return renderTemplate(session, { saltenv: saltenvOf(chunk), file, context: all, renderer: 'jinja' });
  };
  return { templated, contents };
}

/** Salt copies a binary file as it is, even if it is named as a template. */
function textOf(file: SourceFile, templated: boolean): string | undefined {
  try {
    return file.text();
  } catch (error) {
    if (!(error instanceof Fault) || (templated && !isPyError(error, 'UnicodeDecodeError'))) throw error;
    return undefined;
  }
}

function requireJinja(chunk: Dict, engine: string): void {
  if (engine === 'jinja') return;
  const place = placeOf(chunk, 'template');
  if (!OTHER_ENGINES.has(engine))
    throw new StateFault(`${labelOf(chunk)}: Salt has no template engine '${engine}'`, place);
  throw Object.assign(unsupported(`${labelOf(chunk)}: templates in ${engine} are not rendered`), { place });
}

/** The text of `contents`, `contents_pillar` or `contents_grains`, with its lines ended as Salt ends them. */
function inlineContents(session: Session, chunk: Dict): string | undefined {
  const given =
    lookUp(session, chunk, 'pillar') ?? lookUp(session, chunk, 'grains') ?? chunk.get('contents') ?? null;
  if (given === null) return undefined;
  const lines = (itemsOf(given) ?? [given]).flatMap((part) => splitlines(str(part)));
  const text = lines.map((line) => `${line}\n`).join('');
  return truthy(chunk.get('contents_newline') ?? true) ? text : rstrip(text, '\n');
}

function lookUp(session: Session, chunk: Dict, source: 'pillar' | 'grains'): Value | undefined {
  const argument = `contents_${source}`;
  const given = chunk.get(argument) ?? null;
  if (given === null) return undefined;
  const read = (key: Value): Value => {
    const value = isComputed(key)
      ? key
      : traverse(session[source], key, undefined, chunk.get('contents_delimiter'));
    if (value !== undefined) return value;
    const detail = `${labelOf(chunk)}: ${argument} names '${str(key)}', which is not set`;
    throw new StateFault(detail, placeOf(chunk, argument), 'missing_source');
  };
  return Array.isArray(given) ? given.map((key) => str(read(key))).join('\n') : read(given);
}
