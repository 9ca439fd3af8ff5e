/** `render`, `map`, `context` and `states`: one request each, printed. */

import { pathOf, sampleNotes, slsOf } from '../project/paths.js';
import { misuse, type Project, run, tell } from '../project/project.js';
import type { Route } from '../project/show.js';
import { Sources } from '../project/sources.js';
import { scopeOf, useView } from '../project/view.js';
import { Dict } from '../semantics/values/dict.js';
import type { Value } from '../semantics/values/object.js';
import { pack, unpack } from '../service/pack.js';
import { listed, placeIn, visible } from '../service/wording.js';
import { dumpReply } from '../yaml/dump.js';
import { EXIT } from './exit.js';
import { choicesForOne, readMapping, readText, sharedFields } from './inputs.js';
import type { ShowOptions } from './options.js';
import { printJson, printWarnings, reportProblem, warningsIn } from './problems.js';
import { stderr, stdout } from './terminal.js';

type Fields = Record<string, Value | undefined>;

const ABOUT_THE_RENDER: readonly Value[] = ['warnings', 'logs', 'revision'];

export function render(project: Project, target: string | undefined, options: ShowOptions): Promise<number> {
  const { source } = options;
  if ((target === undefined) === (source === undefined)) throw misuse('give an SLS, a path or --source');
  return show(project, 'render', options, (sources) => ({
    ...templateFields(project, sources, target, options),
    source: source === undefined ? undefined : readText(source),
  }));
}

export function map(
  project: Project,
  first: string | undefined,
  second: string | undefined,
  options: ShowOptions,
): Promise<number> {
  const { path, value, explain } = mapArguments(first, second, options.explain);
  if (path === undefined) throw misuse('give the path of a map file');
  return show(project, 'map', options, (sources) => ({
    path: pathOf(project, sources, path),
    value,
    from_sls: options.fromSls,
    with_context: !options.withoutContext,
    explain,
  }));
}

/** `--explain` takes the next word as its key, which in `map --explain PATH` and `map PATH --explain VALUE` it is not. */
function mapArguments(
  first: string | undefined,
  second: string | undefined,
  explain: ShowOptions['explain'],
): { path?: string; value?: string; explain?: boolean | string } {
  if (typeof explain !== 'string') return { path: first, value: second, explain };
  const at = process.argv.indexOf('--explain');
  const leads = first === undefined || (at >= 0 && process.argv.slice(at + 2).includes(first));
  if (leads && second === undefined) return { path: explain, value: first, explain: true };
  if (second !== undefined) return { path: first, value: second, explain };
  const [value, ...steps] = explain.split(':');
  return { path: first, value, explain: steps.join(':') || true };
}

export function pillar(project: Project, options: ShowOptions): Promise<number> {
  return show(project, 'pillar', options, () => ({ explain: options.explain }));
}

export function top(project: Project, options: ShowOptions): Promise<number> {
  return show(project, 'top', options, () => ({ explain: options.explain }));
}

export function context(project: Project, target: string, options: ShowOptions): Promise<number> {
  const compare = options.compare?.flatMap((list) => list.split(','));
  return show(project, 'context', options, (sources) => ({
    ...templateFields(project, sources, target, options),
    compare,
  }));
}

export function states(project: Project, names: readonly string[], options: ShowOptions): Promise<number> {
  return show(project, 'states', options, (sources) => ({
    sls: names.length > 0 ? names.map((name) => slsOf(project, sources, name)) : undefined,
    format: options.low ? 'low' : 'high',
  }));
}

export function graph(
  project: Project,
  names: readonly string[],
  format: string,
  options: ShowOptions,
): Promise<number> {
  return show(project, 'graph', { ...options, text: true }, (sources) => ({
    sls: names.length > 0 ? names.map((name) => slsOf(project, sources, name)) : undefined,
    format,
    mask: options.mask,
  }));
}

function templateFields(
  project: Project,
  sources: Sources,
  target: string | undefined,
  options: ShowOptions,
): Fields {
  const fields = {
    from_sls: options.fromSls,
    context: readMapping(options.context),
    unknown: options.unknown && [...options.unknown],
    renderer: options.renderer,
  };
  if (target === undefined) return fields;
  const path = pathOf(project, sources, target);
  const isFile = sources.tree?.file(path) !== undefined || /\/.*\./.test(path);
  return isFile && !path.endsWith('.sls')
    ? { ...fields, path }
    : { ...fields, sls: slsOf(project, sources, target) };
}

function show(
  project: Project,
  route: Route,
  options: ShowOptions,
  own: (sources: Sources) => Fields,
): Promise<number> {
  return useView(project, scopeOf(sharedFields(options), choicesForOne(options)), async (view) => {
    tell(project, sampleNotes(project, view));
    const shown = await run(project, 'showMinion', {
      view,
      route,
      own: pack(Dict.of(own(new Sources(view)))),
    });
    tell(project, shown.notes);
    const body = unpack(shown.body) as Dict;
    if (shown.failed) {
      // What `/context` reached before the failure is what one came for.
      if (body.has('imports') && !options.json)
        stdout.data(dumpReply(only(body, ['variables', 'imports', 'reads'])));
      return reportProblem(body, options);
    }
    if (options.json) printJson(body);
    else print(body, options);
    return EXIT.ok;
  });
}

function only(body: Dict, fields: readonly Value[]): Dict {
  return Dict.from(body.entries().filter(([field]) => fields.includes(field)));
}

function print(body: Dict, options: ShowOptions): void {
  const logLine = (log: Dict): string => `${placeIn(log)}: log.${log.get('level')}: ${log.get('message')}`;
  stderr.lines(listed(body, 'logs').map((log) => stderr.colors.dim(visible(logLine(log)))));
  printWarnings(warningsIn(body));
  const [data, text] = [body.get('data'), body.get('text')];
  const fields = body.keys().filter((field) => field !== 'text' && !ABOUT_THE_RENDER.includes(field));
  if (typeof text === 'string' && (options.text || data === undefined)) stdout.data(text);
  else stdout.data(dumpReply(fields.length > 1 ? only(body, fields) : (data ?? null)));
}
