/**
 * Forced runs take a template down the arms that nothing has entered yet, with unknown values.
 *
 *   plan.ts       which arms are still missing
 *   steering.ts   takes the decisions of one run
 *   tracer.ts     makes whatever fails in it unknown, so that the run goes on
 */
import type { Arm } from '../runtime/arm.js';
import type { Template } from '../runtime/template.js';

/** The arms that forced runs have entered, by file: 1 at the number of each. */
export type Entered = Map<string, Uint8Array>;

/** How a file's arms hang together. */
interface Shape {
  /** The arms directly inside each. A macro is inside none, since only a call leads there. */
  readonly inside: readonly number[][];
  /** The `elif` or `else` that follows each. */
  readonly next: readonly (number | undefined)[];
  /** Those that a constant test rules out, as authors do to switch code off. */
  readonly dead: readonly boolean[];
}

const shapes = new WeakMap<readonly Arm[], Shape>();

function shapeOf(arms: readonly Arm[]): Shape {
  const known = shapes.get(arms);
  if (known) return known;
  const inside = arms.map((): number[] => []);
  const next: (number | undefined)[] = [];
  const dead: boolean[] = [];
  const isShadowed = (previous: number | undefined): boolean =>
    previous !== undefined && (arms[previous].constant === true || isShadowed(arms[previous].previous));
  for (const [index, { kind, parent, previous, constant }] of arms.entries()) {
    if (parent !== undefined && kind !== 'macro') inside[parent].push(index);
    if (previous !== undefined) next[previous] = index;
    dead[index] = constant === false || isShadowed(previous) || (parent !== undefined && dead[parent]);
  }
  const shape = { inside, next, dead };
  shapes.set(arms, shape);
  return shape;
}

/** How much a run gains by entering an arm: nothing, a missing arm further inside, or the arm itself. */
export type Gain = 0 | 1 | 2;

export class Plan {
  /** Grows with each arm that is entered for the first time. */
  progress = 0;

  constructor(readonly entered: Entered = new Map()) {}

  enter(template: Template, arm: number): void {
    const marks = this.marksOf(template);
    if (marks[arm] === 0) this.progress++;
    marks[arm] = 1;
  }

  isMissing(template: Template, arm: number): boolean {
    return this.marksOf(template)[arm] === 0;
  }

  gain(template: Template, arm: number): Gain {
    if (this.isMissing(template, arm)) return 2;
    return shapeOf(template.program.arms).inside[arm].some((inner) => this.gain(template, inner) > 0) ? 1 : 0;
  }

  /** The best gain of the arms that are reached by passing over `arm`. */
  gainAfter(template: Template, arm: number): Gain {
    const next = shapeOf(template.program.arms).next[arm];
    return next === undefined
      ? 0
      : (Math.max(this.gain(template, next), this.gainAfter(template, next)) as Gain);
  }

  private marksOf({ file, program }: Template): Uint8Array {
    let marks = this.entered.get(file);
    if (marks?.length !== program.arms.length) {
      // An arm that is switched off counts as done.
      marks = Uint8Array.from(shapeOf(program.arms).dead, Number);
      this.entered.set(file, marks);
    }
    return marks;
  }
}
