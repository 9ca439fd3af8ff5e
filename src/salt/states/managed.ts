import { isUtf8 } from 'node:buffer';
import { Fault, type Place } from '../../base/fault.js';
import { fact, say, term } from '../../base/message.js';
import { join } from '../../semantics/library/posixpath.js';
import { str } from '../../semantics/operations/print.js';
import { truthy } from '../../semantics/operations/truth.js';
import { rstrip, splitlines } from '../../semantics/text/strings.js';
import { Dict } from '../../semantics/values/dict.js';
import { isPyError } from '../../semantics/values/exceptions.js';
import { typeName, type Value } from '../../semantics/values/object.js';
import { Bytes, isComputed, itemsOf, Unknown } from '../../semantics/values/types.js';
import { templateJob } from '../context/jobs.js';
import { checkContext, checkExtraArguments } from '../context/keywords.js';
import { textWithNames } from '../context/placeholders.js';
import type { RenderContext } from '../context/render-context.js';
import { Data, type Job } from '../context/renderer.js';
import { HOW_TO_RUN_PYTHON } from '../context/tree-python.js';
import { traverse } from '../data/traverse.js';
import { placeOf, StateFault, startOf, valuePlaceOf } from '../files/faults.js';
import { inlineFile } from '../files/overlay.js';
import type { SourceFile } from '../files/site.js';
import { jinja } from '../renderers/jinja/index.js';
import { unseenVariables } from './computed.js';
import { isSlot, slotsIn, withSlotsFilled } from './slots.js';
import { type FoundSource, findFolder, findSource, labelOf, saltenvOf } from './sources.js';
import { contextOf, forTemplate, managedVariables, scriptVariables } from './template-variables.js';

/** A file that a state writes, a text that it puts into one, or a script that it runs. */
export interface ManagedFile {
  /** The path on the minion. For a script, the state's name. */
  readonly name: string;
  /** The source in the roots. Its hash tells files apart that have no `contents`. None for inline contents. */
  readonly file?: SourceFile;
  readonly templated: boolean;
  /** The text, rendered if `templated`. None if it is binary, too large or computed. Fails as its render does. */
  contents(): string | undefined;
  /** `contents`, perhaps with placeholders for the host's names. The file cache then takes no note of those names. */
  draft(): string | undefined;
  /** The job by which `contents` runs Jinja. None if the state's context or engine is computed. */
  job(): Job | undefined;
  /** The template's line that wrote a character of the last `contents`. Only a traced render knows. */
  placeAt(offset: number): Place | undefined;
}

const INSERTING = ['file.append', 'file.prepend', 'file.blockreplace'];
const ANYWHERE = (): boolean => true;
const OTHER_ENGINES = new Set(['cheetah', 'genshi', 'mako', 'py', 'wempy']);

/**
 * The files of a `file` state and the script of a `cmd` state, where they come from the roots or the state itself.
 * `chunks` is the whole run, for `file.accumulated`. Fails with a StateFault if the source is missing.
 */
export function managedFiles(context: RenderContext, chunk: Dict, chunks: readonly Dict[]): ManagedFile[] {
  const name = str(chunk.get('name') ?? null);
  const template = chunk.get('template') ?? null;
  const fromSource = (path: string, { url, file }: FoundSource): ManagedFile => {
    const variables = (filled: Dict): Dict => managedVariables(filled, chunks, path, url);
    return { name: path, file, ...contentsOf(context, chunk, file, template, variables) };
  };
  switch (callOf(chunk)) {
    case 'file.managed': {
      const given = chunk.get('source') ?? null;
      if (!truthy(given)) return inlineFiles(context, chunk, name, template);
      const source = findSource(context, chunk, 'source', given);
      return source ? [fromSource(name, source)] : [];
    }
    case 'file.recurse':
      return [...findFolder(context, chunk)].map(([path, source]) => fromSource(join(name, path), source));
    case 'cmd.script':
    case 'cmd.wait_script':
      return scripts(context, chunk, name, template);
    default:
      return INSERTING.includes(callOf(chunk)) ? insertedTexts(context, chunk, name) : [];
  }
}

/** Whether any of the state's files may be a template. A text that is inserted is one unless the state says otherwise. */
export function mayRender(chunk: Dict): boolean {
  return chunk.has('template') || INSERTING.includes(callOf(chunk));
}

function inlineFiles(context: RenderContext, chunk: Dict, name: string, template: Value): ManagedFile[] {
  const text = inlineContents(context, chunk);
  return text === undefined
    ? []
    : [{ name, ...contentsOf(context, chunk, inlineFile(INLINE, text), template) }];
}

/** `_get_template_texts` runs every source through an engine, and fails if it is given none. */
function insertedTexts(context: RenderContext, chunk: Dict, name: string): ManagedFile[] {
  const given = chunk.get('source') ?? null;
  const key = truthy(given) ? 'source' : 'sources';
  const urls = truthy(given) ? [given] : (itemsOf(chunk.get(key)) ?? []);
  const template = chunk.has('template') ? (chunk.get('template') ?? null) : 'jinja';
  if (urls.length > 0 && !truthy(template)) {
    const detail = say`${labelOf(chunk)}: Salt cannot load this state's source without a template engine`;
    throw new StateFault(detail, valuePlaceOf(chunk, 'template'));
  }
  return urls.flatMap((url) => {
    const file = findSource(context, chunk, key, url)?.file;
    return file ? [{ name, file, ...contentsOf(context, chunk, file, template) }] : [];
  });
}

function scripts(context: RenderContext, chunk: Dict, name: string, template: Value): ManagedFile[] {
  const key = (chunk.get('source') ?? null) === null ? 'name' : 'source';
  const url = chunk.get(key) ?? null;
  if (itemsOf(url)) {
    throw new StateFault(say`${labelOf(chunk)}: a script's source cannot be a list`, placeOf(chunk, key));
  }
  const file = findSource(context, chunk, key, url)?.file;
  return file ? [{ name, file, ...contentsOf(context, chunk, file, template, scriptVariables) }] : [];
}

/** The file name in the faults of a templated `contents`. */
export const INLINE = '<contents>';

/** The state's function, such as `file.managed`. */
export function callOf(chunk: Dict): string {
  return `${str(chunk.get('state') ?? null)}.${str(chunk.get('fun') ?? null)}`;
}

function contentsOf(
  context: RenderContext,
  chunk: Dict,
  file: SourceFile,
  template: Value,
  variables: (filled: Dict) => Dict = () => new Dict(),
): Omit<ManagedFile, 'name' | 'file'> {
  const templated = truthy(template);
  const givenContext = (): { filled: Dict; given: Dict } | undefined => {
    const { unknown } = context.journal;
    const filled = withSlotsFilled(context, chunk);
    const given = contextOf(filled, unknown);
    if (!given || isComputed(template, unknown) || isSlot(template)) return undefined;
    if (unknown) given.unseen ??= unseenVariables(context.journal, chunk);
    return { filled, given };
  };
  const newJob = (): Job | undefined => {
    const { unknown } = context.journal;
    const found = givenContext();
    if (!found) return undefined;
    requireJinja(chunk, str(template));
    const all = forTemplate(
      checkExtraArguments(variables(found.filled)).update(checkContext(found.given)),
      unknown,
    );
    return {
      ...templateJob(context, { saltenv: saltenvOf(chunk), file, context: all }),
      chunk,
      takesPlaceholder: ANYWHERE,
    };
  };
  let job: Job | undefined;
  const draft = (): string | undefined => {
    const text = textOf(file, templated);
    if (!templated || text === undefined) return text;
    if (template === 'py' && context.site.python) {
      const found = givenContext();
      return found && ranAsPython(context, chunk, file, variables(found.filled), found.given);
    }
    job = newJob();
    return job && (context.render(job, 'jinja').text ?? '');
  };
  const contents = (): string | undefined => {
    const text = draft();
    return templated && text ? textWithNames(context, text) : text;
  };
  // A kept result has no source map, so the template runs once more.
  const placeAt = (offset: number): Place | undefined => {
    const output = job && jinja.run({ text: file.text(), map: undefined }, job, context, '');
    return output instanceof Data ? undefined : output?.map?.placeAt(offset);
  };
  return { templated, contents, draft, job: newJob, placeAt };
}

/** `template: py` gets the state's context as one variable, and writes the text that its `run()` returns. */
function ranAsPython(
  context: RenderContext,
  chunk: Dict,
  file: SourceFile,
  variables: Dict,
  given: Dict,
): string {
  const all = forTemplate(variables.set('context', given), context.journal.unknown);
  const { text, data = null } = context.render(
    { ...templateJob(context, { saltenv: saltenvOf(chunk), file, context: all }), chunk },
    'py',
  );
  if (text !== undefined) return text;
  if (data instanceof Bytes || data instanceof Unknown) return partText(data);
  throw new Fault('runtime', say`a template's run() must return text, not ${term(typeName(data))}`, {
    place: startOf(file),
  });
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
    throw new StateFault(say`${labelOf(chunk)}: Salt has no template engine '${engine}'`, place);
  const advice = engine === 'py' ? say`; ${HOW_TO_RUN_PYTHON}` : '';
  throw new Fault('unsupported', say`${labelOf(chunk)}: templates in ${engine} are not rendered${advice}`, {
    place,
  });
}

/** The text of `contents`, `contents_pillar` or `contents_grains`, with its lines ended as Salt ends them. */
function inlineContents(context: RenderContext, chunk: Dict): string | undefined {
  const given =
    lookUp(context, chunk, 'pillar') ?? lookUp(context, chunk, 'grains') ?? chunk.get('contents') ?? null;
  if (given === null || slotsIn(given).length > 0) return undefined;
  const lines = (itemsOf(given) ?? [given]).flatMap((part) => splitlines(partText(part)));
  const text = lines.map((line) => `${line}\n`).join('');
  return truthy(chunk.get('contents_newline') ?? true) ? text : rstrip(text, '\n');
}

/** `_validate_str_list` decodes bytes. Those that are no UTF-8 stay in their printed form, which tells them apart. */
function partText(part: Value): string {
  return part instanceof Bytes && isUtf8(part.data) ? part.data.toString() : str(part);
}

function lookUp(context: RenderContext, chunk: Dict, source: 'pillar' | 'grains'): Value | undefined {
  const argument = `contents_${source}`;
  const given = chunk.get(argument) ?? null;
  if (given === null) return undefined;
  if (slotsIn(given).length > 0) return given;
  const read = (key: Value): Value => {
    const value = isComputed(key, context.journal.unknown)
      ? key
      : traverse(context[source], key, undefined, chunk.get('contents_delimiter'));
    if (value !== undefined) return value;
    const named = source === 'pillar' ? fact('pillar_key', str(key)) : str(key);
    const detail = say`${labelOf(chunk)}: ${term(argument)} names '${named}', which is not set`;
    throw new StateFault(detail, valuePlaceOf(chunk, argument), 'missing_source');
  };
  return Array.isArray(given) ? given.map((key) => str(read(key))).join('\n') : read(given);
}
