import { spend } from '../../../base/limits.js';
import { type Message, say, series, term } from '../../../base/message.js';
import { fnmatch } from '../../../semantics/library/fnmatch.js';
import { str } from '../../../semantics/operations/print.js';
import type { Dict } from '../../../semantics/values/dict.js';
import type { Release } from '../../releases/release.js';
import { labelOf } from '../../states/sources.js';
import type { Requisite } from './requisites.js';

/** These do not make a state wait. A `prereq` counts through the `prerequired` of its target. */
const NOT_WAITING = new Set(['prereq', 'listen', 'listen_in']);

interface Frame {
  readonly chunk: Dict;
  readonly steps: Iterator<readonly [Requisite, Dict]>;
  /** The requisite that the walk is following. */
  through?: Requisite;
}

/** Rings of requisites by which each state waits for the next. No state is in more than one. */
export function findCycles(requisites: readonly Requisite[]): Requisite[][] {
  const waits = new Map<Dict, Requisite[]>();
  for (const requisite of requisites) {
    if (NOT_WAITING.has(requisite.keyword)) continue;
    if (!waits.get(requisite.chunk)?.push(requisite)) waits.set(requisite.chunk, [requisite]);
  }
  // Many states may require one large SLS, whose list needs walking only once.
  const walked = new Set<readonly Dict[]>();
  function* stepsFrom(chunk: Dict): Generator<readonly [Requisite, Dict]> {
    for (const requisite of waits.get(chunk) ?? []) {
      if (walked.has(requisite.found)) continue;
      for (const next of requisite.found) yield [requisite, next];
      walked.add(requisite.found);
    }
  }

  const cycles: Requisite[][] = [];
  const visited = new Set<Dict>();
  const depthOf = new Map<Dict, number>();
  // A stack of our own, since a chain of requisites can be as long as the run.
  const path: Frame[] = [];
  const enter = (chunk: Dict): void => {
    visited.add(chunk);
    depthOf.set(chunk, path.length);
    path.push({ chunk, steps: stepsFrom(chunk) });
  };
  for (const start of waits.keys()) {
    if (!visited.has(start)) enter(start);
    for (let frame = path.at(-1); frame; frame = path.at(-1)) {
      spend(1);
      const step = frame.steps.next();
      if (step.done) {
        depthOf.delete(frame.chunk);
        path.pop();
        continue;
      }
      const [requisite, next] = step.value;
      const depth = depthOf.get(next);
      frame.through = requisite;
      if (!visited.has(next)) enter(next);
      else if (depth !== undefined) {
        const ring = path.splice(depth);
        for (const { chunk } of ring) depthOf.delete(chunk);
        cycles.push(ring.flatMap(({ through }) => through ?? []));
      }
    }
  }
  return cycles;
}

/** A finding's detail for one ring of `findCycles`. */
export function describeCycle(cycle: readonly Requisite[], release: Release): Message {
  const first = labelOf(cycle[0].chunk);
  const steps = cycle.map(({ chunk, keyword }) => say`'${labelOf(chunk)}' -${term(keyword)}->`);
  const problem =
    cycle.length === 1
      ? say`the ${term(cycle[0].keyword)} of '${first}' takes in that state itself`
      : say`these states wait for one another: ${series(steps, ' ')} '${first}'`;
  const byInclude = cycle.find(({ state, target }, index) => {
    const next = cycle[(index + 1) % cycle.length].chunk;
    return state === 'sls' && !fnmatch(str(next.get('__sls__') ?? null), str(target));
  });
  if (!byInclude) return problem;
  return say`${problem}. In Salt ${term(release.name)}, 'sls: ${str(byInclude.target)}' also stands for the files that it includes`;
}
