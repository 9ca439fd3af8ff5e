/** `render`, `map`, `context` and `states`: one request each, printed. */

import { relative } from 'node:path';
import { findConfig } from '../project/discover/layout.js';
import { inventoryOf, withFleet } from '../project/discover/minions.js';
import { Workspace } from '../project/workspace.js';
import { asListed } from '../salt/fleet/listed.js';
import type { Route } from '../salt/operations/registry.js';
import { Dict } from '../semantics/values/dict.js';
import type { Value } from '../semantics/values/object.js';
import { listed, placeIn, visible } from '../service/wording.js';
import { dumpReply } from '../yaml/dump.js';
import { EXIT } from './exit.js';
import { misuse, onePlatform, readMapping, readText, sharedFields } from './inputs.js';
import type { ShowOptions } from './options.js';
import { printJson, printWarnings, reportProblem } from './problems.js';
import { note, stderr, stdout } from './terminal.js';

type Fields = Record<string, Value | undefined>;

const ABOUT_THE_RENDER: readonly Value[] = ['warnings', 'logs', 'revision'];

export function render(target: string | undefined, options: ShowOptions): Promise<number> {
  const { source } = options;
  if ((target === undefined) === (source === undefined)) throw misuse('give an SLS, a path or --source');
  return show('render', options, (workspace) => ({
    ...templateFields(workspace, target, options),
    source: source === undefined ? undefined : readText(source),
  }));
}

export function map(
  first: string | undefined,
  second: string | undefined,
  options: ShowOptions,
): Promise<number> {
  const { path, value, explain } = mapArguments(first, second, options.explain);
  if (path === undefined) throw misuse('give the path of a map file');
  return show('map', options, (workspace) => ({
    path: workspace.pathOf(path),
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

export function pillar(options: ShowOptions): Promise<number> {
  return show('pillar', options, () => ({ explain: options.explain }));
}

export function top(options: ShowOptions): Promise<number> {
  return show('top', options, () => ({ explain: options.explain }));
}

export function context(target: string, options: ShowOptions): Promise<number> {
  const compare = options.compare?.flatMap((list) => list.split(','));
  return show('context', options, (workspace) => ({
    ...templateFields(workspace, target, options),
    compare,
  }));
}

export function states(names: readonly string[], options: ShowOptions): Promise<number> {
  return show('states', options, (workspace) => ({
    sls: names.length > 0 ? names.map((name) => workspace.slsOf(name)) : undefined,
    format: options.low ? 'low' : 'high',
  }));
}

export function graph(names: readonly string[], format: string, options: ShowOptions): Promise<number> {
  return show('graph', { ...options, text: true }, (workspace) => ({
    sls: names.length > 0 ? names.map((name) => workspace.slsOf(name)) : undefined,
    format,
  }));
}

function templateFields(workspace: Workspace, target: string | undefined, options: ShowOptions): Fields {
  const fields = {
    from_sls: options.fromSls,
    context: readMapping(options.context),
    unknown: options.unknown && [...options.unknown],
    renderer: options.renderer,
  };
  if (target === undefined) return fields;
  const path = workspace.pathOf(target);
  const isFile = workspace.tree?.file(path) !== undefined || /\/.*\./.test(path);
  return isFile && !path.endsWith('.sls') ? { ...fields, path } : { ...fields, sls: workspace.slsOf(target) };
}

function show(route: Route, options: ShowOptions, own: (workspace: Workspace) => Fields): Promise<number> {
  const shared = sharedFields(options).update(Dict.of({ platform: onePlatform(options) }));
  return Workspace.use(findConfig(options), options, (mounted) => {
    const inventory = inventoryOf(options, mounted);
    const workspace = withFleet(mounted, inventory, shared, onePlatform(options));
    const isNamed = inventory && options.minions !== undefined && options.grains === undefined;
    if (isNamed && options.id === undefined && inventory.minions.length > 1)
      throw misuse(`name one of the minions with --id, such as ${inventory.minions[0].id}`);
    if (isNamed) shared.update(asListed(inventory.require(options.id ?? inventory.minions[0].id), shared));
    if (workspace.pillarFile && !options.pillar) note(`the pillar is ${relative('.', workspace.pillarFile)}`);
    const { status, body } = workspace.ask(route, shared.update(Dict.of(own(workspace))));
    if (status !== 200) {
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
  printWarnings(listed(body, 'warnings'));
  const [data, text] = [body.get('data'), body.get('text')];
  const fields = body.keys().filter((field) => field !== 'text' && !ABOUT_THE_RENDER.includes(field));
  if (typeof text === 'string' && (options.text || data === undefined)) stdout.data(text);
  else stdout.data(dumpReply(fields.length > 1 ? only(body, fields) : (data ?? null)));
}
