/** The forced runs of one file: as many as it takes to enter its arms, and those of the files that it loads. */
import type { Place } from '../../../base/fault.js';
import type { Plan } from '../../../jinja/forcing/plan.js';
import type { ArmOf } from '../../../jinja/forcing/steering.js';
import type { RenderContext } from '../../context/render-context.js';
import type { Job, Text } from '../../context/renderer.js';
import { ForcedEnvironment } from './environment.js';

/** What one run wrote, and the way that it took. */
export class Path {
  /** `fragments` are what the macros wrote that the run had to call itself. */
  constructor(
    readonly environment: ForcedEnvironment,
    readonly output: Text,
    readonly fragments: readonly Text[],
  ) {}

  /** Whether the run got to `place` only against the values, so that no minion may ever get there. */
  isOverruled(place: Place): boolean {
    return this.environment.steering.overruled.some((arm) => contains(spanOf(arm), place));
  }

  /** Whether a render that writes one of the two always writes the other, or the other way round. */
  areNested(first: Place, second: Place): boolean {
    const hasOwnArm = (own: Place, other: Place): boolean =>
      this.armsAround(own).some((arm) => !contains(spanOf(arm), other));
    return !hasOwnArm(first, second) || !hasOwnArm(second, first);
  }

  /** The tests that decide whether a render gets to `place`, as written. */
  conditionsAround(place: Place): string[] {
    return this.armsAround(place).flatMap(({ template, arm }) => {
      const { arms } = template.program;
      const tests: string[] = [];
      for (let at: number | undefined = arm; at !== undefined; at = arms[at].previous)
        tests.push(arms[at].condition);
      return tests;
    });
  }

  private armsAround(place: Place): ArmOf[] {
    return [...this.environment.steering.entered]
      .filter(([{ file }]) => file === place.file)
      .flatMap(([template, marks]) =>
        [...marks.keys()].flatMap((arm) => (marks[arm] ? [{ template, arm }] : [])),
      )
      .filter((arm) => contains(spanOf(arm), place));
  }
}

function spanOf({ template, arm }: ArmOf): Place {
  return template.placeOfArm(arm);
}

function contains(span: Place, { file, line, column = 1 }: Place): boolean {
  const afterStart = line - span.line || column - (span.column ?? 1);
  const beforeEnd = (span.endLine ?? span.line) - line || (span.endColumn ?? 1) - column;
  return span.file === file && afterStart >= 0 && beforeEnd > 0;
}

/**
 * Each run but the last two enters a new arm, so the arms bound their number. The values are overruled only once
 * they lead nowhere new. Fails with a Fault if the file does not compile.
 */
export function* pathsThrough(
  context: RenderContext,
  job: Job,
  plan: Plan,
  callsMacros: boolean,
): Generator<Path> {
  let overrules = false;
  for (let isFirst = true; ; isFirst = false) {
    const before = plan.progress;
    const environment = new ForcedEnvironment(context, job, plan, overrules);
    const output = environment.output();
    const { steering } = environment;
    // A macro of another file waits, since a later SLS may call it with the lines around it that it needs.
    const macros = [...steering.macros].filter(([, { template }]) => template.file === job.file.path);
    const isStuck = plan.progress === before;
    const fragments = macros.flatMap(([macro, { template, arm }]) =>
      (isStuck || callsMacros) && plan.gain(template, arm) > 0 ? (environment.outputOf(macro) ?? []) : [],
    );
    const hasGained = plan.progress > before;
    if (hasGained || isFirst) yield new Path(environment, output, fragments);
    const called = [...steering.macros.values()].filter(
      ({ template, arm }) => steering.entered.get(template)?.[arm],
    );
    const starts = [...steering.entered.keys()].map((template) => ({ template, arm: 0 }));
    const goals = [...starts, ...called, ...macros.map(([, arm]) => arm)];
    if (!goals.some(({ template, arm }) => plan.gain(template, arm) > 0) || (overrules && !hasGained)) return;
    overrules ||= !hasGained;
  }
}
