/**
 * Forced runs check the lines that no minion runs. A file is rendered with no minion at all: `pillar`, `grains`,
 * `opts` and `salt` are unknown, and jinja/forcing/ takes it down each of its arms.
 *
 *   environment.ts   one run, and paths.ts all the runs of a file
 *   blocks.ts        loads what a run wrote, and states.ts holds that to the rules of check/
 *   own-text.ts      tells what rests on the file's own text. Nothing else may be reported.
 *   harvest.ts       gathers the results, among them the links.ts that requisites.ts judges for the whole tree
 */
import type { Place } from '../../../base/fault.js';
import { didYouMean, say } from '../../../base/message.js';
import { isOneSlip } from '../../../base/near.js';
import { linesOf } from '../../../base/spans.js';
import type { Plan } from '../../../jinja/forcing/plan.js';
import { orElse } from '../../../jinja/forcing/tolerance.js';
import { str } from '../../../semantics/operations/print.js';
import { truthy } from '../../../semantics/operations/truth.js';
import { Dict } from '../../../semantics/values/dict.js';
import type { Value } from '../../../semantics/values/object.js';
import { isComputed, itemsOf } from '../../../semantics/values/types.js';
import { mapJob, slsJob, templateJob } from '../../context/jobs.js';
import type { RenderContext } from '../../context/render-context.js';
import type { Job, Text } from '../../context/renderer.js';
import { expandSls } from '../../files/globs.js';
import type { SourceFile } from '../../files/site.js';
import { findSls } from '../../files/sls.js';
import { PATH_VARIABLE_NAMES } from '../../releases/variables.js';
import { renderersFor } from '../../renderers/pipe.js';
import { findingFrom } from '../check/findings.js';
import { asksIfDefined, severityOf } from '../check/severity.js';
import { asWritten, loadBlocks, PLAIN_PIPE } from './blocks.js';
import { UNKNOWN, type Unbound } from './environment.js';
import { Harvest } from './harvest.js';
import { type Path, pathsThrough } from './paths.js';
import { StateReader } from './states.js';

/**
 * A file to force, by its path. `macros` is a file that an SLS imports, and `given` as in a TemplateUse.
 * `isIncluded`: another file loads it through Jinja.
 */
export type Subject = { readonly file: string } & (
  | { readonly kind: 'sls'; readonly sls: string; readonly isIncluded: boolean }
  | { readonly kind: 'top' | 'macros' }
  | { readonly kind: 'template'; readonly given?: readonly string[] }
);

/** What wrote some states: an SLS, one that is also part of another's text, or a macro with nothing around it. */
type Writer = 'sls' | 'included' | 'macro';

/**
 * Forces the arms of `subject` that `plan` lacks, and notes them there. `context` must be traced, and serve no other work.
 * Gives nothing if the file is not Jinja and YAML, or does not compile. Fails only with `limit`.
 */
export function force(context: RenderContext, subject: Subject, plan: Plan): Harvest | undefined {
  const { saltenv } = context;
  const tree = context.requireTree(saltenv);
  const file = tree.file(subject.file);
  if (!file) return undefined;
  context.journal.unknown = UNKNOWN;
  const forcing = new Forcing(context, file, plan, new Harvest(tree));
  const run = (): Harvest | undefined => {
    if (subject.kind === 'sls') return forcing.sls(subject.sls, subject.isIncluded);
    if (subject.kind === 'template') return forcing.template(subject.given);
    return subject.kind === 'top' ? forcing.top() : forcing.macros();
  };
  return orElse(run, () => undefined);
}

class Forcing {
  private readonly request: { saltenv: string; file: SourceFile };

  constructor(
    private readonly context: RenderContext,
    private readonly file: SourceFile,
    private readonly plan: Plan,
    private readonly harvest: Harvest,
  ) {
    this.request = { saltenv: context.saltenv, file };
  }

  sls(sls: string, isIncluded: boolean): Harvest | undefined {
    const { context, file } = this;
    const pipe = renderersFor(context, file).join('|');
    if (!PLAIN_PIPE.test(pipe)) return undefined;
    const job = slsJob(context, { ...this.request, sls });
    if (pipe.startsWith('jinja')) {
      for (const path of this.paths(job)) {
        this.readStates(sls, path.output, path, isIncluded ? 'included' : 'sls');
        for (const fragment of path.fragments) this.readStates(sls, fragment, path, 'macro');
      }
    } else {
      this.readStates(sls, asWritten(job), undefined, isIncluded ? 'included' : 'sls');
    }
    return this.harvest;
  }

  /** The macros that no SLS called, or not down every arm. */
  macros(): Harvest {
    for (const path of this.paths(mapJob(this.context, this.request), true)) {
      for (const fragment of path.fragments) this.readStates(this.file.path, fragment, path, 'macro');
    }
    return this.harvest;
  }

  /** A top file may bring in a formula that the checkout lacks, and that declares anything. */
  top(): Harvest {
    const { context, harvest } = this;
    const leaves = (value: Value, depth: number): readonly Value[] =>
      value instanceof Dict && depth > 0
        ? value.values().flatMap((inner) => leaves(inner, depth - 1))
        : (itemsOf(value) ?? []);
    const isMissing = (name: Value): boolean =>
      typeof name === 'string' &&
      !isComputed(name, UNKNOWN) &&
      !expandSls(harvest.tree, name).some((sls) => findSls(harvest.tree, sls));
    for (const { output } of this.paths(slsJob(context, { ...this.request, sls: '' }))) {
      const { parts } = loadBlocks(context, output, false);
      harvest.isOpen ||= parts.some(({ data }) => leaves(data, 2).some(isMissing));
    }
    return harvest;
  }

  template(given: readonly string[] | undefined): Harvest {
    const { context } = this;
    // Where a template lies is known to it only if its state says so.
    const variables = Dict.from((given ?? PATH_VARIABLE_NAMES).map((name) => [name, UNKNOWN]));
    const isStrict = given !== undefined && !truthy(context.opts.get('allow_undefined') ?? false);
    for (const path of this.paths(templateJob(context, { ...this.request, context: variables }))) {
      const own = path.environment.ownTemplate().program.names;
      for (const unbound of isStrict ? path.environment.unbound : []) {
        if (!own.includes(unbound.name) && !path.isOverruled(unbound.place))
          this.reportUnbound(unbound, [...variables.keys().map((name) => str(name)), ...own]);
      }
    }
    // The paths that only we give a template.
    for (const warning of isStrict ? context.journal.warnings : []) {
      if (warning.code === 'not_in_salt' && warning.place?.file === this.file.path)
        this.harvest.findings.push({ ...warning, severity: severityOf(context, warning) });
    }
    return this.harvest;
  }

  /** Under a condition the name may be meant for a state that we did not see, so there only a slip is reported. */
  private reportUnbound({ name, place, isCertain }: Unbound, known: readonly string[]): void {
    const near = known.filter((other) => isOneSlip(name, other));
    if (place.file !== this.file.path || !isPrinted(name, place) || !(isCertain || near.length > 0)) return;
    const detail = say`'${name}' is undefined: no state gives it to this template${didYouMean(near)}`;
    this.harvest.findings.push({
      code: 'undefined',
      severity: isCertain ? 'error' : 'warning',
      detail,
      place,
    });
  }

  private *paths(job: Job, callsMacros = false): Generator<Path> {
    const { harvest } = this;
    for (const path of pathsThrough(this.context, job, this.plan, callsMacros)) {
      const { missed, files } = path.environment;
      for (const [file, hasMacros] of files) harvest.loaded.set(file, hasMacros);
      for (const { name, fault, isCertain } of missed) {
        harvest.isOpen = true;
        // Where a macro's file lies is known only to the SLS that imports it.
        if (isCertain && !callsMacros && fault.code === 'template_not_found')
          harvest.lacks(name, name, findingFrom(fault));
      }
      yield path;
    }
  }

  private readStates(sls: string, output: Text, path: Path | undefined, writer: Writer): void {
    const { context, harvest } = this;
    const isFragment = writer === 'macro';
    const isCertain = !isFragment && !path?.environment.steering.hasSteered;
    const { parts, faults, isOpen } = loadBlocks(context, output, isCertain);
    if (!isFragment) {
      harvest.isOpen ||= isOpen;
      // JSON is loaded as YAML here, which refuses some of it.
      const isYaml = !renderersFor(context, this.file).includes('json');
      if (isYaml) harvest.findings.push(...faults.map((fault) => findingFrom(fault)));
    }
    harvest.isOpen ||= context.journal.gaps.length > 0;
    const reader = new StateReader(context, { ...this.request, sls }, harvest, path, isFragment);
    for (const part of parts)
      reader.read(part.data, part.isRepaired, writer !== 'sls' && part === parts.at(-1));
  }
}

/** Whether the name starts a `{{ }}`, in a file that never asks if it is set. Elsewhere an undefined value may do no harm. */
function isPrinted(name: string, { source = '', line, column = 1 }: Place): boolean {
  const before = linesOf(source)
    .line(line)
    .slice(0, column - 1);
  return /\{\{-?\s*$/.test(before) && !asksIfDefined(source, name);
}
