/** The renderer `py`, and those of the tree's `_renderers`. */

import { Fault } from '../../base/fault.js';
import { type Message, say } from '../../base/message.js';
import { pairsOf } from '../../bridge/foreign.js';
import { str } from '../../semantics/operations/print.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import { Tuple, textOf, Unknown } from '../../semantics/values/types.js';
import type { RenderContext } from '../context/render-context.js';
import { Data, type Job, type Renderer, type Text } from '../context/renderer.js';
import { loadsAs } from '../files/custom-modules.js';
import { inlineFile } from '../files/overlay.js';
import { isSent } from '../files/pillar-files.js';
import type { SourceFile } from '../files/site.js';
import { cachePath } from '../releases/path-variables.js';
import { PATH_VARIABLE_NAMES } from '../releases/variables.js';
import { rendererNamed } from '../renderers/registry.js';
import { headOf } from '../renderers/stage.js';
import { mountedVersion } from './folders.js';
import { asReceived } from './master.js';
import { type Question, type Side, tuple } from './side.js';

export function rendererOf(side: Side, context: RenderContext, name: string): Renderer | undefined {
  const modules = side.folders.modulesOf('renderers');
  const isSalts = name === 'py' || rendererNamed(name) !== undefined;
  const mayHave = modules.some((file) => !isSalts || file.stem === name || loadsAs(file, name));
  const found = mayHave && side.find(context, 'renderers', `${name}.render`, isSalts ? 'same name' : 'all');
  if (found === true)
    return {
      name,
      run: (input, job, caller, argline) => runRenderer(side, name, input, job, caller, argline),
    };
  // Of two files with one name the loader sees only the tree's, so Salt's own does not stand in for a broken one.
  const hidesSalts = modules.some(({ stem }) => stem === name);
  if (found && (hidesSalts || !isSalts)) return unavailable(name, found);
  return name === 'py' ? { name, run: (_, job, caller) => runFile(side, job, caller) } : undefined;
}

function unavailable(name: string, reason: Message): Renderer {
  return {
    name,
    run(_, job) {
      throw new Fault('runtime', say`the renderer '${name}' ${reason}`, { place: headOf(job) });
    },
  };
}

/** As in Salt it runs the file itself, whatever the stages before it have made of the text. */
function runFile(side: Side, job: Job, context: RenderContext): Text | Data {
  const file = fileInRoots(job, context);
  if (!file) {
    const detail = say`Python that comes with a request, or that a template has made, never runs here`;
    throw new Fault('unsupported', detail, { place: headOf(job) });
  }
  const path = pathOf(job, context);
  side.folders.files.set(path, { file, label: file.path, secret: job.secret });
  const variables = keywordsOf(job).update(Dict.of({ saltenv: job.saltenv, __env__: job.saltenv }));
  const sls = job.variables.get('sls');
  if (sls !== undefined) variables.set('sls', sls).set('__sls__', sls);
  return stage('py', job, context, (question) =>
    side.call(context, question, 'run_file', [path, file.hash, pairsOf(variables)]),
  );
}

function runRenderer(
  side: Side,
  name: string,
  input: Text | Data,
  job: Job,
  context: RenderContext,
  argline: string,
): Text | Data {
  const keywords = keywordsOf(job).set('tmplpath', pathOf(job, context));
  if (argline) keywords.set('argline', argline);
  const args = tuple(job.saltenv, job.variables.get('sls') ?? '');
  const render = (other: Value, value: Value, line: Value): Value => {
    const renderer = context.site.python?.renderer(context, str(other)) ?? rendererNamed(str(other));
    if (!renderer) throw new Fault('unsupported', say`the renderer '${str(other)}' is not supported`);
    const given = fromPython(value);
    const staged = given instanceof Data ? job : { ...job, file: inlineFile(job.file.path, given.text) };
    return toPython(renderer.run(given, staged, context, str(line)));
  };
  const mounted = fileInRoots(job, context) !== undefined;
  return stage(name, job, context, (question) =>
    side.call(context, question, 'render', [name, toPython(input), args, pairsOf(keywords), mounted], {
      render,
    }),
  );
}

/** A stage that cannot run here is the call `renderer.NAME`, with the file's path, and its answer is the stage's result. */
function stage(
  name: string,
  job: Job,
  context: RenderContext,
  run: (question: Question) => Value,
): Text | Data {
  const written = job.variables.get('name');
  const question = { fun: `renderer.${name}`, args: [job.file.path], kwargs: Dict.of({ name: written }) };
  try {
    const answer = context.answers.find(question.fun, question.args, question.kwargs);
    const { release, journal, secretFiles } = context;
    // Salt lifts its mask only inside a template, and while the pillar compiles.
    const masks = journal.masksPillar || (release.masksPillar && !secretFiles && !journal.running);
    const result = answer === undefined ? journal.masking(masks, () => run(question)) : tuple(true, answer);
    const [isStream, value] = result instanceof Tuple ? result.items : [false, result];
    if (!(value instanceof Unknown)) return fromPython(secretFiles ? asReceived(value) : value, !isStream);
    context.warn(
      'unknown_branch',
      say`this file depends on ${value.fun}, and was taken as empty`,
      headOf(job),
    );
    return new Data(value);
  } catch (error) {
    if (error instanceof Fault) error.place ??= headOf(job);
    throw error;
  }
}

function toPython(input: Text | Data): Tuple {
  return input instanceof Data ? tuple(false, input.value) : tuple(!input.isString, input.text);
}

function fromPython(value: Value, isString = false): Text | Data {
  const text = textOf(value);
  return text === undefined ? new Data(value) : { text, map: undefined, isString };
}

/** Only the template engines make the path variables. Python gets what `compile_template` was given. */
function keywordsOf({ variables, context }: Job): Dict {
  const keywords = variables.copy();
  for (const name of ['saltenv', 'sls', ...PATH_VARIABLE_NAMES]) keywords.delete(name);
  return context ? keywords.set('context', context) : keywords;
}

function pathOf({ secret, saltenv, file }: Job, { opts }: RenderContext): string {
  return secret ? `/srv/pillar/${file.path}` : cachePath(opts, saltenv, file.path);
}

/** The job's file, unless its text is the request's or a template's. */
function fileInRoots({ tree, file, saltenv }: Job, context: RenderContext): SourceFile | undefined {
  // The command line mounts one pillar file under another name.
  const own =
    tree.file(file.path) ?? (tree.paths().some((path) => tree.file(path) === file) ? file : undefined);
  if (own && isSent(own)) return undefined;
  return own && !context.secretFiles ? mountedVersion(context, saltenv, own) : own;
}
