/** Render pipes such as `jinja|yaml`, as `salt.template.compile_template` runs them. */

import { Fault } from '../../base/fault.js';
import { say, series, term } from '../../base/message.js';
import { SourceMap } from '../../jinja/runtime/source-map.js';
import { contains } from '../../semantics/operations/iterate.js';
import { str } from '../../semantics/operations/print.js';
import { truthy } from '../../semantics/operations/truth.js';
import { deepCopy } from '../../semantics/values/copy.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import { unwatched } from '../../semantics/values/watch.js';
import { refuseTaken } from '../context/keywords.js';
import type { RenderContext } from '../context/render-context.js';
import { Data, type Job, type Render, type Rendered, type Renderer, type Text } from '../context/renderer.js';
import { HOW_TO_RUN_PYTHON } from '../context/tree-python.js';
import type { Ledger } from '../data/masking/ledger.js';
import { textOrNothing } from '../files/faults.js';
import { inlineFile } from '../files/overlay.js';
import { remembered } from '../files/remembered.js';
import type { SourceFile } from '../files/site.js';
import { jinja } from './jinja/index.js';
import { rendererNamed, rendererNames } from './registry.js';
import { reusedRender } from './reused.js';
import { headOf } from './stage.js';

/** A renderer's name in a pipe, and what follows that name. */
interface Step {
  readonly name: string;
  readonly argline: string;
}

export const USUAL_PIPE = 'jinja|yaml';
const stepsOf = remembered(parsePipe);

/** Runs a file through its shebang's pipe, or else through `fallback`. */
export function compileTemplate(context: RenderContext, job: Job, fallback?: string): Rendered {
  const source = job.file.text();
  if (!/\S/.test(source)) return { data: new Dict() };
  const written = pipeOf(context, source, fallback);
  const pipe = withoutBarred(context, job, written);
  if (pipe === undefined) return { data: new Dict() };
  if (truthy(context.opts.get('use_yamlloader_old') ?? false) && /\byaml(?!ex)/.test(pipe))
    throw new Fault('unsupported', say`use_yamlloader_old is not supported`, { place: headOf(job) });
  return runPipe(context, job, pipe);
}

/** Whether a `renderer_whitelist` and a `renderer_blacklist` let a renderer run. */
export function isAllowed(name: string, only: Value, never: Value): boolean {
  return (!truthy(only) || contains(only, name)) && !(truthy(never) && contains(never, name));
}

/** Salt skips the renderers that its options bar, and runs the rest. Nothing if none is left. */
function withoutBarred(context: RenderContext, job: Job, pipe: string): string | undefined {
  const only = context.opts.get('renderer_whitelist') ?? null;
  const never = context.opts.get('renderer_blacklist') ?? null;
  if (only === null && never === null) return pipe;
  const kept: string[] = [];
  for (const { name, argline } of stepsOf(pipe)) {
    if (isAllowed(name, only, never)) kept.push(`${name} ${argline}`.trim());
    else
      context.warn(
        'renderer_skipped',
        say`the config bars the renderer '${name}', so Salt skips it`,
        headOf(job),
      );
  }
  return kept.length > 0 ? kept.join('|') : undefined;
}

/** The names of the renderers that an SLS goes through. */
export function renderersFor(context: RenderContext, file: SourceFile): string[] {
  return parsePipe(pipeOf(context, textOrNothing(file))).map(({ name }) => name);
}

export function pipeOf({ opts }: RenderContext, source: string, fallback?: string): string {
  return shebangOf(source) ?? fallback ?? str(opts.get('renderer') ?? USUAL_PIPE);
}

export function shebangOf(source: string): string | undefined {
  return /^#!(?!\/)([^\r\n]*)/.exec(source)?.[1];
}

export function runPipe(context: RenderContext, job: Job, pipe: string): Rendered {
  const steps = stepsOf(pipe);
  const renderers = renderersOf(context, steps, job);
  // Keeping a result takes the pillar, which only Jinja compiles in any case. A render inside another is part of that one.
  const keeps = renderers[0] === jinja && renderers.every(isBuiltIn) && !context.journal.running;
  const render: Render = { path: job.file.path, chunk: job.chunk, job, pipe };
  const isListed = !job.secret && !context.journal.running;
  if (isListed) context.journal.renders.push(render);
  const run = (given: Job): Rendered => {
    context.trace?.catchUp();
    if (isListed && context.trace) render.job = asGiven(job);
    return context.journal.rendering(() => runSteps(context, given, steps, renderers));
  };
  const rendered = keeps && context.store ? reusedRender(context, context.store, job, pipe, run) : run(job);
  render.output = rendered.text;
  return rendered;
}

/** A template may change what its state or the request gave it, and masking must repeat it from the same start. */
function asGiven(job: Job): Job {
  if (!job.chunk && !job.context) return job;
  const [variables, context] = unwatched(() => deepCopy([job.variables, job.context ?? null]));
  return { ...job, variables: variables as Dict, context: context ?? undefined };
}

function isBuiltIn(renderer: Renderer): boolean {
  return rendererNamed(renderer.name) === renderer;
}

function runSteps(
  context: RenderContext,
  job: Job,
  steps: readonly Step[],
  renderers: readonly Renderer[],
): Rendered {
  const source = unrendered(context, job);
  let current: Text | Data = source;
  let output: Text | undefined;
  for (let i = 0; i < steps.length; i++) {
    const isOwnText = current === source || current instanceof Data;
    const staged: Job = isOwnText ? job : { ...job, file: inlineFile(job.file.path, (current as Text).text) };
    if (job.keywords) refuseTaken(job.keywords, renderers[i].takes ?? []);
    const input: Text | Data = current;
    const run = (): Text | Data =>
      renderers[i].run(input, staged, context, steps[i].argline || passedArgline(job));
    current = context.ledger ? followed(context.ledger, input, staged, run) : run();
    if (!(current instanceof Data)) output = current;
  }
  return { data: current instanceof Data ? current.value : undefined, text: output?.text, map: output?.map };
}

/** To a Ledger a stage is one operation, whatever it tells of its own steps. */
function followed(ledger: Ledger, input: Text | Data, job: Job, run: () => Text | Data): Text | Data {
  const contentOf = (stage: Text | Data): Value => (stage instanceof Data ? stage.value : stage.text);
  let output = input;
  ledger.stage([contentOf(input), job.variables], () => {
    const { file, tree } = job;
    const text = file.text();
    // A template that was made from other values is as hidden as they are.
    ledger.file(text, tree.file(file.path)?.hash === file.hash ? [] : ledger.marksOf(text));
    output = run();
    return output instanceof Data
      ? { content: output.value }
      : { content: output.text, spelled: output.spelled };
  });
  return output;
}

function passedArgline({ keywords }: Job): string {
  const argline = keywords?.get('argline') ?? null;
  return truthy(argline) ? str(argline) : '';
}

export function parsePipe(pipe: string): Step[] {
  // Old releases spelled `jinja|yaml` as `yaml_jinja`, and `saltern` is the renderer in integrations/salt.
  return pipe
    .trim()
    .replace(/^saltern +(?=jinja)/, '')
    .replace(/^saltern\b/, 'jinja|yaml')
    .replace(/^(yaml|json|yamlex)_(jinja|mako|wempy)$/, '$2|$1')
    .split('|')
    .map((step) => {
      const [name, ...args] = step.trim().split(' ');
      return { name, argline: args.join(' ').trim() };
    });
}

function renderersOf(context: RenderContext, steps: readonly Step[], job: Job): Renderer[] {
  const { python } = context.site;
  const renderers = steps.map(({ name }) => python?.renderer(context, name) ?? rendererNamed(name));
  if (renderers.every((renderer) => renderer !== undefined)) return renderers;
  const lacking = steps.filter((_, i) => !renderers[i]).map(({ name }) => say`'${name}'`);
  const detail = say`the renderer ${series(lacking, ' and ')} is not supported; ${term(rendererNames().join(', '))} are`;
  const isOwn = ({ name }: Step): boolean =>
    name === 'py' || !!context.tree('base')?.file(`_renderers/${name}.py`);
  const advice = !python && steps.some(isOwn) ? say`; ${HOW_TO_RUN_PYTHON}` : say``;
  throw new Fault('unsupported', say`${detail}${advice}`, { place: headOf(job) });
}

function unrendered({ trace }: RenderContext, job: Job): Text {
  const text = job.file.text();
  return { text, map: trace && new SourceMap(text, [{ start: 0, end: text.length, place: headOf(job) }]) };
}
