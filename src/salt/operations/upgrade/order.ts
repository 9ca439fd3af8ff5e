/** Which states change their place in a run. */

import { str } from '../../../semantics/operations/print.js';
import { Dict } from '../../../semantics/values/dict.js';
import { placeFields } from '../../context/places.js';
import { type Whereabouts, whereaboutsOf } from '../../data/masking/origins.js';
import { placeOf } from '../../files/faults.js';
import { IN_A_TAG, tagOf } from '../../states/dependencies.js';
import { labelOf } from '../../states/sources.js';
import type { Side } from '../diff/side.js';
import { type Shared, sharedBy, type Touched, touchedBy } from './touched.js';

/** A chunk in its run. Few steps ever move, so all is worked out on demand. Nothing here is masked. */
export class Step {
  private knownTag: string | undefined = undefined;
  private known: Touched | undefined = undefined;

  /** `placed` gives the same chunk with its places. */
  constructor(
    private readonly chunk: Dict,
    private readonly placed: (chunk: Dict) => Dict,
  ) {}

  get tag(): string {
    this.knownTag ??= tagOf(this.chunk);
    return this.knownTag;
  }

  /** True only if both have one `tag`. That is slow to spell out. */
  isSameAs({ chunk }: Step): boolean {
    return IN_A_TAG.every((key) => this.chunk.get(key) === chunk.get(key));
  }

  get id(): string {
    return str(this.chunk.get('__id__') ?? null);
  }

  get module(): string {
    return str(this.chunk.get('state') ?? null);
  }

  get label(): string {
    return labelOf(this.chunk);
  }

  get touched(): Touched {
    this.known ??= touchedBy(this.chunk);
    return this.known;
  }

  get where(): Whereabouts {
    return whereaboutsOf(this.chunk);
  }

  /** The `file` and `line` of one of its arguments, or else of the state. */
  place(argument = 'state'): Dict {
    const traced = this.placed(this.chunk);
    return Dict.of(placeFields(placeOf(traced, argument) ?? placeOf(traced, 'state')));
  }
}

export interface Run {
  readonly steps: readonly Step[];
  /** The requisites for which the release would run nothing, each as the code and the place of its finding. */
  readonly refusals: readonly Dict[];
}

/** As much of a run as `side` has. If that was not traced, `retrace` compiles it again once a place is asked for. */
export function runOf(side: Side, retrace?: () => Side): Run {
  const { chunks = [], refusals = [] } = side.run?.() ?? {};
  let traced: Map<string, Dict> | undefined;
  const placed = (chunk: Dict): Dict => {
    if (!retrace || side.mode !== 'plain') return chunk;
    traced ??= new Map(
      retrace()
        .run?.()
        .chunks.map((one) => [tagOf(one), one]),
    );
    return traced.get(tagOf(chunk)) ?? chunk;
  };
  return { steps: chunks.map((chunk) => new Step(chunk, placed)), refusals };
}

export interface Move {
  readonly step: Step;
  /** It now runs before, or after, this state. */
  readonly now: 'before' | 'after';
  readonly other: Step;
  /** What both touch. Not masked. */
  readonly shared?: Shared;
}

/** The fewest states whose moving turns one order into the other. States that only one run has do not count. */
export function movesBetween(from: Run, to: Run): Move[] {
  const isInPlace = (step: Step, at: number): boolean => step.isSameAs(from.steps[at]);
  if (from.steps.length === to.steps.length && to.steps.every(isInPlace)) return [];
  const positions = new Map(from.steps.map(({ tag }, index) => [tag, index]));
  const shared = [...new Map(to.steps.map((step) => [step.tag, step])).values()].filter(({ tag }) =>
    positions.has(tag),
  );
  const old = shared.map(({ tag }) => positions.get(tag) as number);
  const kept = longestRise(old);
  let next = 0;
  return shared.flatMap((step, index): Move[] => {
    if (index === kept[next]) {
      next++;
      return [];
    }
    // Of the states that it passed, one that touches the same thing matters most.
    for (const [at, other] of shared.entries()) {
      const both = at > index !== old[at] > old[index] && sharedBy(step.touched, other.touched);
      if (both) return [{ step, now: at > index ? 'before' : 'after', other, shared: both }];
    }
    const isEarlier = next < kept.length && old[kept[next]] < old[index];
    return [{ step, now: isEarlier ? 'before' : 'after', other: shared[kept[isEarlier ? next : next - 1]] }];
  });
}

/** The indexes of a longest rising subsequence. */
function longestRise(numbers: readonly number[]): number[] {
  const ends: number[] = [];
  const previous = numbers.map((number, index) => {
    const length = ends.findLastIndex((end) => numbers[end] < number) + 1;
    ends[length] = index;
    return ends[length - 1];
  });
  const indexes: number[] = [];
  for (let index = ends.at(-1); index !== undefined; index = previous[index]) indexes.push(index);
  return indexes.reverse();
}
