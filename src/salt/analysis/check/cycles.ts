import { spend } from '../../../base/limits.js';
import { type Message, say, series, term } from '../../../base/message.js';
import { fnmatch } from '../../../semantics/library/fnmatch.js';
import { str } from '../../../semantics/operations/print.js';
import type { Dict } from '../../../semantics/values/dict.js';
import type { Release } from '../../releases/release.js';
import { labelOf } from '../../states/sources.js';
import type { Finding } from './findings.js';
import type { Requisite } from './requisites.js';

/** These make no state wait. */
const NOT_WAITING = new Set(['listen', 'listen_in']);

/** A state's run, or the trial run that a `prereq` on it asks for. A trial waits for the state's other requisites. */
interface Turn {
  readonly waits: Requisite[];
}

interface Frame {
  readonly turn: Turn;
  readonly steps: Iterator<readonly [Requisite, Turn]>;
  /** The requisite that the walk is following. */
  through?: Requisite;
}

/**
 * Rings of requisites by which each state waits for the next. No turn is in more than one.
 * With `triesChains`, a trial asks for the trials of its own `prereq`.
 */
export function findCycles(requisites: readonly Requisite[], triesChains = false): Requisite[][] {
  const [runs, trials] = [new Map<Dict, Turn>(), new Map<Dict, Turn>()];
  const add = (turns: Map<Dict, Turn>, requisite: Requisite): void => {
    if (!turns.get(requisite.chunk)?.waits.push(requisite))
      turns.set(requisite.chunk, { waits: [requisite] });
  };
  for (const requisite of requisites) {
    if (NOT_WAITING.has(requisite.keyword)) continue;
    add(runs, requisite);
    const isChained = triesChains && requisite.keyword === 'prereq';
    if (isChained || !requisite.keyword.startsWith('prereq')) add(trials, requisite);
  }
  // Many states may require one large SLS, whose list needs walking only once.
  const walked = new Set<readonly Dict[]>();
  const prereqsOn = (chunk: Dict): readonly Dict[] =>
    runs.get(chunk)?.waits.flatMap(({ keyword, found }) => (keyword === 'prerequired' ? found : [])) ?? [];
  function* stepsFrom(turn: Turn): Generator<readonly [Requisite, Turn]> {
    for (const requisite of turn.waits) {
      const askers = turn === trials.get(requisite.chunk) ? prereqsOn(requisite.chunk) : [];
      const isPlain = requisite.keyword !== 'prereq' && askers.length === 0;
      if (isPlain && walked.has(requisite.found)) continue;
      for (const chunk of requisite.found) {
        // `call_chunk` marks all the targets of one prereq at once, so among them a trial waits only for a trial.
        const isTried =
          requisite.keyword === 'prereq' || askers.some((one) => prereqsOn(chunk).includes(one));
        const next = (isTried ? trials : runs).get(chunk);
        if (next) yield [requisite, next];
      }
      if (isPlain) walked.add(requisite.found);
    }
  }

  const cycles: Requisite[][] = [];
  const visited = new Set<Turn>();
  const depthOf = new Map<Turn, number>();
  // A stack of our own, since a chain of requisites can be as long as the run.
  const path: Frame[] = [];
  const enter = (turn: Turn): void => {
    visited.add(turn);
    depthOf.set(turn, path.length);
    path.push({ turn, steps: stepsFrom(turn) });
  };
  for (const start of runs.values()) {
    if (!visited.has(start)) enter(start);
    for (let frame = path.at(-1); frame; frame = path.at(-1)) {
      spend(1);
      const step = frame.steps.next();
      if (step.done) {
        depthOf.delete(frame.turn);
        path.pop();
        continue;
      }
      const [requisite, next] = step.value;
      const depth = depthOf.get(next);
      frame.through = requisite;
      if (!visited.has(next)) enter(next);
      else if (depth !== undefined) {
        const ring = path.splice(depth);
        for (const { turn } of ring) depthOf.delete(turn);
        cycles.push(ring.flatMap(({ through }) => through ?? []));
      }
    }
  }
  return cycles;
}

/** The rings that only a chain of prereqs closes. Before 3008, it depends on the order of the states if Salt fails on one. */
export function chainedCycles(requisites: readonly Requisite[], release: Release): Finding[] {
  if (release.ordersByRequisites || !requisites.some(({ keyword }) => keyword === 'prereq')) return [];
  return findCycles(requisites, true).map((cycle) => ({
    code: 'requisite_cycle',
    severity: 'warning',
    detail: say`${describeCycle(cycle, release)}. Salt fails on that unless the state in the middle of the prereqs comes first`,
    place: cycle[0].place,
  }));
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
