import { createRequire } from 'node:module';
import type { Emitter, FS, Liquid, Template } from 'liquidjs';
import { Fault } from '../../base/fault.js';
import { checkSize, limits, overLimit, spend } from '../../base/limits.js';
import { type Message, say } from '../../base/message.js';
import { dirname, normpath } from '../../semantics/library/posixpath.js';
import type { Value } from '../../semantics/values/object.js';
import { fromPlain, toPlain } from '../../semantics/values/plain.js';
import { isComputed, Unknown } from '../../semantics/values/types.js';
import type { Renderer } from '../context/renderer.js';
import type { Span } from '../data/masking/needles.js';
import { EngineHost } from './engine-host.js';
import { type Library, LiquidUnknowns } from './liquid-unknowns.js';
import { textInput } from './stage.js';

const DATE_FILTERS = ['date', 'date_to_xmlschema', 'date_to_rfc822', 'date_to_string', 'date_to_long_string'];

export const liquid: Renderer = {
  name: 'liquid',
  extensions: ['.liquid'],
  run(input, job, context) {
    const { text: source } = textInput(input, job, 'liquid');
    const host = new EngineHost(context, job);
    // Loaded on first use, since most services never need it.
    const library: Library = createRequire(import.meta.url)('liquidjs');
    const engine = engineFor(library, host);
    const unknowns = new LiquidUnknowns(library, host);
    if (context.trace) unknowns.install(engine);
    const spelled = context.ledger && ownTextOf(library, engine);
    try {
      const template = engine.parse(source, job.file.path);
      const text: string = context.journal.within(unknowns, () =>
        engine.renderSync(template, {}, { globals: variablesOf(host) }),
      );
      checkSize(text.length);
      return { text, map: undefined, spelled };
    } catch (error) {
      throw faultOf(library, error, host);
    }
  },
};

function engineFor(library: Library, host: EngineHost): Liquid {
  const { time, output } = limits();
  const engine = new library.Liquid({
    fs: filesOf(host),
    root: '',
    cache: true,
    strictVariables: true,
    strictFilters: true,
    lenientIf: true,
    ownPropertyOnly: true,
    timezoneOffset: 0,
    locale: 'en-US',
    renderLimit: time,
    memoryLimit: output,
  });
  // Liquid counts no steps and no depth, but every block, round and include passes through here.
  const renderTemplates = engine.renderer.renderTemplates.bind(engine.renderer);
  let depth = 0;
  engine.renderer.renderTemplates = function* (templates, context, emitter) {
    spend(templates.length + 1);
    checkSize(emitter?.buffer?.length ?? 0);
    if (++depth > limits().recursion) throw overLimit('recursion', say`blocks or includes nest too deeply`);
    const result = yield renderTemplates(templates, context, emitter);
    depth--;
    return result;
  };
  addFilters(library, engine, host);
  return engine;
}

/** Fills with the stretches of the output that are the templates' own text. What a block captures counts as printed. */
function ownTextOf(library: Library, engine: Liquid): Span[] {
  const spans: Span[] = [];
  const renderTemplates = engine.renderer.renderTemplates.bind(engine.renderer);
  let output: Emitter | undefined;
  const noted = (template: Template): Template => ({
    token: template.token,
    render(context, emitter) {
      output ??= emitter;
      if (emitter === output && library.TypeGuards.isHTMLToken(template.token)) {
        const start = emitter.buffer.length;
        spans.push([start, start + template.token.getContent().length]);
      }
      return template.render(context, emitter);
    },
  });
  engine.renderer.renderTemplates = (templates, ...rest) => renderTemplates(templates.map(noted), ...rest);
  return spans;
}

/** The clock and chance come from the request, and `salt` calls an execution function. */
function addFilters(library: Library, engine: Liquid, host: EngineHost): void {
  for (const name of DATE_FILTERS) {
    const original = library.filters[name] as (this: unknown, ...args: unknown[]) => unknown;
    engine.registerFilter(name, function (value: unknown, ...args: unknown[]) {
      return original.call(this, value === 'now' || value === 'today' ? host.context.now() : value, ...args);
    });
  }
  engine.registerFilter('sample', (value: unknown, count = 1) => {
    const items = typeof value === 'string' || Array.isArray(value) ? [...value] : [value];
    host.context.random().shuffle(items);
    return count === 1 ? items[0] : items.slice(0, count);
  });
  // {{ 'pillar.get' | salt: 'app:port', 80 }}
  engine.registerFilter('salt', (name: unknown, ...args: unknown[]) => {
    // Liquid hands `nil`, `empty` and `blank` over as objects of its own.
    const { unknown } = host.context.journal;
    const given = args.map((arg) =>
      unknown && arg === Unknown.text ? unknown : fromPlain(library.toValue(arg)),
    );
    return isComputed(String(name), unknown) ? Unknown.text : toPlain(host.call(String(name), given));
  });
}

/** Each value is converted when it is first read, so a large pillar costs nothing unless it is used. */
function variablesOf(host: EngineHost): object {
  const variables = {};
  const define = (name: string, read: () => Value | undefined): void => {
    let plain: unknown;
    const get = (): unknown => {
      const value = plain === undefined ? read() : undefined;
      if (value !== undefined) plain = toPlain(value);
      return plain;
    };
    Object.defineProperty(variables, name, { get, enumerable: true, configurable: true });
  };
  for (const name of host.names()) define(name, () => host.variable(name));
  return variables;
}

function filesOf(host: EngineHost): FS {
  const isUnknown = (path: string): boolean => isComputed(path, host.context.journal.unknown);
  const existsSync = (path: string): boolean => isUnknown(path) || host.file(path) !== undefined;
  const readFileSync = (path: string): string =>
    isUnknown(path) ? Unknown.text : (host.file(path)?.text() ?? '');
  return {
    existsSync,
    readFileSync,
    exists: async (path) => existsSync(path),
    readFile: async (path) => readFileSync(path),
    resolve: (folder, name) => normpath(`./${folder}/${name}`),
    dirname,
    sep: '/',
  };
}

function faultOf(library: Library, error: unknown, host: EngineHost): unknown {
  if (!(error instanceof Error)) return error;
  const located = library.LiquidError.is(error) ? error : undefined;
  let cause: Error = error;
  while (library.LiquidError.is(cause) && cause.originalError) cause = cause.originalError;
  const fault = cause instanceof Fault ? cause : new Fault(codeOf(error, cause), detailOf(cause));
  if (located && !fault.place) {
    const { input, begin, file } = located.token;
    fault.place = host.place(file ?? host.job.file.path, input, begin);
  }
  return fault;
}

/** Liquid words a missing template as Node does a missing file, and puts the place into its messages. */
function detailOf({ message }: Error): Message {
  const reason = message.replace(/, (file:.*, )?line:\d+, col:\d+$/s, '');
  const [, missing] = /^ENOENT: Failed to lookup "(.*)" in ".*"$/s.exec(reason) ?? [];
  return missing === undefined ? say`${reason}` : say`there is no template '${missing}'`;
}

function codeOf(error: Error, cause: Error): Fault['code'] {
  if (cause instanceof RangeError || /limit exceeded/.test(cause.message)) return 'limit';
  if (cause.message.startsWith('ENOENT')) return 'template_not_found';
  if (error.name === 'UndefinedVariableError') return 'undefined';
  return error.name === 'RenderError' ? 'runtime' : 'syntax';
}
