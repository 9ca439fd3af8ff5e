/** What a file looks like for the shown minion: the text of each `{{ }}`, the arms that it does not take, and the output. */
import type { Arm } from '../../jinja/runtime/arm.js';
import type { Host } from '../../service/host.js';
import { type Project, run, runEach } from '../project.js';
import { Workspace } from '../workspace.js';
import { type FileQuestion, type Range, type Reader, readersOf } from './question.js';
import { compare, rangeOfPlace } from './ranges.js';
import { enteredIn, MOST_SLS, type Observation, observe, type Subject, subjectOf } from './watch/observe.js';
import { asPrinted, shortened } from './watch/sketch.js';

export interface Hint {
  /** The whole `{{ }}`. */
  readonly range: Range;
  /** On one line, and masked. In a loop, the first few values. */
  readonly text: string;
}

export interface Annotations {
  readonly minion: string;
  readonly hints: readonly Hint[];
  /** Those inside one that is listed are left out. */
  readonly armsNotTaken: readonly Range[];
}

export interface Preview {
  readonly minion: string;
  /** The template engine's output, masked. */
  readonly text?: string;
  /** Why there is none, or what was assumed. */
  readonly problem?: string;
}

type Input = Subject & { readonly item: Reader };

const LONGEST_HINT = 40;

export function annotationsOf(project: Project, question: FileQuestion): Promise<Annotations> {
  return run(project, 'annotateFile', { ...subjectOf(question), item: readersOf(question)[0] });
}

/** Renders the file for its other minions in short turns, so that a later hover has their values at once. */
export function prepareValues(project: Project, question: FileQuestion): Promise<void> {
  const work = {
    label: 'rendering',
    shared: subjectOf(question),
    items: readersOf(question),
    pastLimit: (): Annotations => ({ minion: '', hints: [], armsNotTaken: [] }),
  };
  return runEach(project, 'annotateFile', work, () => {});
}

export function previewOf(project: Project, question: FileQuestion): Promise<Preview> {
  return run(project, 'previewFile', { ...subjectOf(question), item: readersOf(question)[0] });
}

export function annotateFile(input: Input, host: Host): Annotations {
  const minion = input.item.minion.name;
  const observed = observe(input, input.item, host);
  if (!observed.sights) return { minion, hints: [], armsNotTaken: [] };
  return { minion, hints: hintsIn(observed), armsNotTaken: armsNotTaken(observed, input.item) };
}

function hintsIn({ sights, veils }: Observation): Hint[] {
  const outputs = sights.all.filter(({ kind }) => kind === 'output');
  return outputs
    .map(({ range, values, hasMore }) => {
      const texts = [...values.values()].map(({ sketch, scene }) => asPrinted(sketch, veils.of(scene)));
      const all = [...new Set(texts.map((text) => text.trim().replace(/\s+/g, ' ') || "''"))];
      return { range, text: shortened([...all, ...(hasMore ? ['…'] : [])].join(' | '), LONGEST_HINT) };
    })
    .sort((a, b) => compare(a.range.start, b.range.start));
}

/** Nothing is said after a failure, nor of an arm that an unknown value decided. */
function armsNotTaken(observation: Observation, { sls = [] }: Reader): Range[] {
  const { warnings, sights } = observation;
  const { template, file } = sights;
  const entered = enteredIn(observation);
  if (!template || !entered) return [];
  const { arms } = template.program;
  const doubts = warnings.flatMap(({ code, place }) =>
    code === 'unknown_branch' && place?.file === file ? rangeOfPlace(place) : [],
  );
  const rangeOf = (arm: number): Range => rangeOfPlace(template.placeOfArm(arm));
  /** A test stands between the end of the arm before it and the start of its own. */
  const isDoubted = (arm: number): boolean => {
    const { previous, condition } = arms[arm];
    const { start } = rangeOf(arm);
    const firstLine = start.line - condition.split('\n').length;
    return (
      doubts.some((doubt) => doubt.start.line >= firstLine && compare(doubt.start, start) <= 0) ||
      (previous !== undefined && isDoubted(previous))
    );
  };
  const isInMacro = ({ kind, parent }: Arm): boolean =>
    kind === 'macro' || (parent !== undefined && isInMacro(arms[parent]));
  return arms.flatMap((arm, index) => {
    const isPassedOver = entered[index] === '0' && entered[arm.parent ?? index] === '1';
    if (!isPassedOver || arm.kind === 'macro' || arm.start === arm.end || isDoubted(index)) return [];
    // A caller that was not rendered may take it.
    return sls.length > MOST_SLS && isInMacro(arm) ? [] : rangeOf(index);
  });
}

export function previewFile(input: Input, host: Host): Preview {
  const { minion, isAlone } = input.item;
  const observed = observe(input, input.item, host);
  const output = observed.sights?.output;
  if (observed.sights && output) {
    const text = observed.veils.of(output.scene)(output.text, false);
    const problem = isAlone ? 'The file is rendered on its own, and not as a part of a run.' : undefined;
    return { minion: minion.name, text, problem };
  }
  if (observed.problem) return { minion: minion.name, problem: observed.problem };
  const isThere = Workspace.of(input.view, host).fileAt(input.file, input.root === 'pillar');
  const why = observed.sights?.template
    ? 'Other files import this one, so it has no output of its own.'
    : `${isThere ? 'Jinja does not render this file' : 'This file is not in the roots'}.`;
  return { minion: minion.name, problem: why };
}
