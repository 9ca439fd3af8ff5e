/** A side that fails in part. Its errors are told from the other side's, and what does compile is still compared. */
import { Dict } from '../../../semantics/values/dict.js';
import type { Value } from '../../../semantics/values/object.js';
import { storeForMany } from '../../context/reuse.js';
import { firstEntry } from '../../data/traverse.js';
import type { Faults } from '../../files/faults.js';
import type { Session } from '../../session/session.js';
import { type Patterns, refuse, renderPieces, requestedMatches } from '../../states/compile.js';
import { MissingTarget } from '../../states/extend.js';
import { REQUISITE_KEYWORDS } from '../../states/high.js';
import { type LowState, lowState } from '../../states/stencil.js';
import type { Visit } from '../../states/visits.js';
import { highstateMatches } from '../../top/kept.js';
import { problemOf } from '../problem.js';
import type { Likeness } from './likeness.js';
import type { PlannedState } from './planned.js';
import type { Side } from './side.js';

export interface Compiled {
  readonly low: LowState;
  readonly visits: readonly Visit[];
  readonly problem?: Dict;
}

/** Compiles as much as it can, after the pillar's `faults`. Fails only if the top file does, or a whole request would. */
export function compileLeniently(session: Session, sls: Patterns, faults: Faults): Compiled {
  const requested = requestedMatches(session, sls);
  let matches = requested;
  try {
    matches ??= highstateMatches(session);
  } catch (error) {
    faults.add(error);
    faults.throwIfAny();
  }
  const store = storeForMany(session);
  const { pieces, highState } = renderPieces(session, matches ?? new Map(), faults, store);
  const low = lowState(session, pieces, store);
  const { malformed, unlowered, refusals } = low.stencil;
  for (const fault of malformed) faults.add(fault);
  const isWhole = faults.all.length === 0;
  // What an `extend` or a requisite misses may stand in a file that failed.
  for (const fault of unlowered) if (isWhole || !(fault instanceof MissingTarget)) faults.add(fault);
  if (faults.all.length === 0) refuse(session, refusals, faults);
  const failure = faults.joined();
  return {
    low,
    visits: highState.visits,
    problem: failure && problemOf(failure, session.mask),
  };
}

export function errorsOf(problem: Dict | undefined): Dict[] {
  return problem ? ((problem.get('errors') as Dict[] | undefined) ?? [problem]) : [];
}

/** Those of `errors` that `known` lacks, on whichever line. Nobody knows what a limit hides, so it is always new. */
export function errorsBeyond(errors: readonly Dict[], known: readonly Dict[], likeness: Likeness): Dict[] {
  const keyOf = (error: Dict): string =>
    likeness.key(
      ['code', 'root', 'file', error.has('gist') ? 'gist' : 'detail']
        .map((field) => error.get(field))
        .join('\n'),
    );
  const left = new Map<string, number>();
  for (const key of known.map(keyOf)) left.set(key, (left.get(key) ?? 0) + 1);
  return errors.filter((error) => {
    const count = left.get(keyOf(error)) ?? 0;
    left.set(keyOf(error), count - 1);
    return count <= 0 || error.get('code') === 'limit';
  });
}

/** The problem of `to`, cut down to the errors that `from` does not have. Nothing if there are none. */
export function newProblem(from: Side, { problem }: Side, likeness: Likeness): Dict | undefined {
  const all = errorsOf(problem);
  const errors = errorsBeyond(all, errorsOf(from.problem), likeness);
  if (!problem || errors.length === 0) return undefined;
  if (errors.length === all.length) return problem;
  const [status, title, needs] = ['status', 'title', 'needs'].map((field) => problem.get(field));
  return Dict.of({ status, title }).update(errors[0]).update(Dict.of({ errors, needs }));
}

/** Each side's states, without those that a failure hides on the other. They would pass for added or removed. */
export function comparableStates(from: Side, to: Side, likeness: Likeness): (readonly PlannedState[])[] {
  if (!from.problem && !to.problem) return [from.states, to.states];
  const [old, now] = [from, to].map(({ problem }) =>
    errorsOf(problem).filter((error) => error.get('root') === 'pillar'),
  );
  // Under a pillar that fails on one side alone, any value could differ.
  const samePillar = old.length === now.length && errorsBeyond(now, old, likeness).length === 0;
  if (!from.visits || !to.visits || !samePillar) return [[], []];
  const hidden = [hiddenBy(to.visits, from.visits), hiddenBy(from.visits, to.visits)];
  // They stay the same objects, of which a comparison remembers many.
  if (hidden.every(({ size }) => size === 0)) return [from.states, to.states];
  const sides = [from, to].map(({ states }, index) => ({
    states,
    isHidden: ({ sls }: PlannedState) => hidden[index].has(sls),
  }));
  const lost = new Set(
    sides
      .flatMap(({ states, isHidden }) => states.filter(isHidden))
      .map(({ module, id }) => `${module} ${id}`),
  );
  return sides.map(({ states, isHidden }) =>
    states
      .filter((state) => !isHidden(state))
      .map((state) => ({ ...state, args: withoutRequisitesOn(lost, state.args) })),
  );
}

/** The SLS names of `visits` that failed on the `other` side, or that only such a file would have included there. */
function hiddenBy(other: readonly Visit[], visits: readonly Visit[]): Set<string> {
  const names = (some: readonly Visit[]): Set<string> => new Set(some.map(({ sls }) => sls));
  const failed = names(other.filter(({ file, rendered }) => file && !rendered));
  const seen = names(other.filter(({ rendered }) => rendered));
  const isBehindFailure = (visit?: Visit): boolean =>
    visit !== undefined && (failed.has(visit.sls) || isBehindFailure(visit.includer));
  return names(visits.filter((visit) => !seen.has(visit.sls) && isBehindFailure(visit)));
}

/** `args`, without the requisites on `lost` states. On one side only, their `_in` requisites have added such items. */
function withoutRequisitesOn(lost: ReadonlySet<string>, args: Dict): Dict {
  const copy = args.copy();
  args.each((items, key) => {
    if (!REQUISITE_KEYWORDS.has(key) || !Array.isArray(items)) return;
    const kept = items.filter((item: Value) => !lost.has(firstEntry(item)?.join(' ') ?? ''));
    if (kept.length > 0) copy.set(key, kept);
    else copy.delete(key);
  });
  return copy;
}
