/** Which states change their place in a run. */

import { str } from '../../../semantics/operations/print.js';
import { Dict } from '../../../semantics/values/dict.js';
import { runningOrder } from '../../analysis/running-order.js';
import { placeFields } from '../../context/places.js';
import { type Whereabouts, whereaboutsOf } from '../../data/masking/origins.js';
import { Faults, placeOf } from '../../files/faults.js';
import type { Site } from '../../files/site.js';
import { tagOf } from '../../states/dependencies.js';
import { labelOf } from '../../states/sources.js';
import { compileLeniently } from '../diff/failures.js';
import { perform } from '../perform.js';
import { findingOf } from '../problem.js';
import { states } from '../states.js';
import { type Shared, sharedBy, type Touched, touchedBy } from './touched.js';

export interface Step {
  readonly tag: string;
  /** Not masked. */
  readonly id: string;
  readonly module: string;
  readonly label: string;
  readonly touched: Touched;
  readonly where: Whereabouts;
  /** The `file` and `line` of one of its arguments, or else of the state. */
  place(argument?: string): Dict;
}

export interface Run {
  readonly steps: readonly Step[];
  /** The requisites for which the release would run nothing, as findings. */
  readonly refusals: readonly Dict[];
}

/** As much of a run as compiles. The diff and the check report the rest. */
export function runOf(readRequest: () => Dict, site: Site): Run {
  const outcome = perform(
    {
      read: states.read,
      mode: () => 'check',
      maskLevel: () => site.mask,
      run(session, { sls }): Run {
        const faults = new Faults();
        session.compilePillar(faults);
        const { chunks, refusals } = compileLeniently(session, sls, faults);
        return {
          steps: runningOrder(session, chunks).map(stepOf),
          refusals: refusals.map(({ finding, detail, place }) =>
            findingOf({ code: finding, detail, place }, session.mask),
          ),
        };
      },
    },
    readRequest,
    site,
  );
  if (outcome.fault?.code === 'limit') throw outcome.fault;
  return outcome.fault ? { steps: [], refusals: [] } : outcome.value;
}

function stepOf(chunk: Dict): Step {
  return {
    tag: tagOf(chunk),
    id: str(chunk.get('__id__') ?? null),
    module: str(chunk.get('state') ?? null),
    label: labelOf(chunk),
    touched: touchedBy(chunk),
    where: whereaboutsOf(chunk),
    place: (argument = 'state') => Dict.of(placeFields(placeOf(chunk, argument) ?? placeOf(chunk, 'state'))),
  };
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
