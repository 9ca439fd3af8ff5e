/**
 * What a change does to one minion. side.ts compiles each side, likeness.ts says what counts as the same,
 * files.ts compares the managed files, and a `Redactor` hides the pillar's values in what is shown. failures.ts deals
 * with a side that compiles only in part, and named.ts adds what a state only names. edits.ts lists the changed files,
 * gaps.ts and later.ts what a side could not see, and verdicts.ts says from these what is proved of each file.
 */

import { limits, overLimit } from '../../../base/limits.js';
import { say } from '../../../base/message.js';
import { repr, str } from '../../../semantics/operations/print.js';
import { compareText } from '../../../semantics/text/strings.js';
import { Dict } from '../../../semantics/values/dict.js';
import type { Value } from '../../../semantics/values/object.js';
import { Redactor } from '../../data/masking/redactor.js';
import { REQUISITE_KEYWORDS } from '../../states/high.js';
import { differInMode } from './edits.js';
import { comparableStates, errorsOf, newProblem } from './failures.js';
import { breaksFile, fileChanges } from './files.js';
import { Likeness, pairs } from './likeness.js';
import type { PlannedFile, PlannedState } from './planned.js';
import { addSealedChanges, unplacedChange } from './sealed.js';
import { type Showable, ShownState } from './shown.js';
import type { Side } from './side.js';

export type Outcome = 'newly_fails' | 'changes' | 'fixed' | 'still_fails';

export interface Comparison {
  readonly outcome: Outcome;
  readonly changes: Dict[];
  /** The errors of `to`, only the new ones if it has any. For `fixed`, those of `from`. */
  readonly error?: Dict;
}

/** Gives nothing if the minion would run the same on both sides. */
export function compareSides(from: Side, to: Side, showPillar: boolean): Comparison | undefined {
  const likeness = new Likeness(from.saltenv, to.saltenv);
  const redactor = new Redactor(showPillar ? [] : [from, to].flatMap(({ hidden }) => hidden ?? []));
  const [old, now] = comparableStates(from, to, likeness);
  const hasSettings = old.length + now.length > 0 || !(from.problem || to.problem);
  const [set, reset] = [from, to].map(({ settings = [] }) => (hasSettings ? settings : []));
  const paired = pairStates([...old, ...set], [...now, ...reset], likeness).filter(
    ([before, after]) => !(before && after && isSameState(before, after, likeness)),
  );
  const changes = paired.flatMap(([before, after]) => {
    const show = changeOf(
      before && new ShownState(before, from),
      after && new ShownState(after, to),
      likeness,
    );
    if (!show) return [];
    const [change, byKey] = redactor.both(show);
    return byKey ? change.set('by_key', byKey) : change;
  });
  if (from.unsealed && to.unsealed) {
    const isSound = [from, to].every(
      (side) => errorsOf(side.unsealed?.problem).length <= errorsOf(side.problem).length,
    );
    if (isSound)
      addSealedChanges(changes, compareSides(from.unsealed, to.unsealed, showPillar)?.changes ?? []);
    else changes.push(...unplacedChange(from.sealed, to.sealed));
  }
  const error = newProblem(from, to, likeness);
  if (error || paired.some(([before, after]) => after && breaksFile(before, after, likeness)))
    return { outcome: 'newly_fails', changes, error };
  if (to.problem) return { outcome: 'still_fails', changes, error: to.problem };
  if (from.problem) return { outcome: 'fixed', changes, error: from.problem };
  return changes.length > 0 ? { outcome: 'changes', changes } : undefined;
}

/** How many states `compareSides` looks at. */
export function countCompared(from: Side, to: Side): number {
  const [old, now] = comparableStates(from, to, new Likeness(from.saltenv, to.saltenv));
  return Math.max(old.length, now.length);
}

/** A state is known by its ID and module, and by its name too where `names` makes several of it. */
function pairStates(
  before: readonly PlannedState[],
  after: readonly PlannedState[],
  likeness: Likeness,
): [PlannedState | undefined, PlannedState | undefined][] {
  const idOf = ({ module, id, label }: PlannedState): string =>
    likeness.isExact ? label : `${module}\n${likeness.key(id)}`;
  const several = new Set<string>();
  for (const states of [before, after]) {
    const seen = new Set<string>();
    for (const id of states.map(idOf)) (seen.has(id) ? several : seen).add(id);
  }
  return pairs(before, after, (state) => {
    const id = idOf(state);
    return several.has(id) ? `${id}\n${likeness.key(state.name)}` : id;
  });
}

/** Minions of one kind share most of their PlannedStates, so each notes the one of the old side that it was found to equal. */
const equalled = new WeakMap<PlannedState, PlannedState>();

/** A quick test for what most states are. One that fails it may still have no change. */
function isSameState(before: PlannedState, after: PlannedState, likeness: Likeness): boolean {
  if (before === after || equalled.get(after) === before) return true;
  const isSame =
    before.files.length === after.files.length &&
    before.files.every((file, at) => isSameFile(file, after.files[at])) &&
    likeness.same(before.args, after.args);
  if (isSame && likeness.isExact) equalled.set(after, before);
  return isSame;
}

function isSameFile(old: PlannedFile, now: PlannedFile): boolean {
  if (old.name !== now.name || old.namedBy !== now.namedBy || old.hash !== now.hash) return false;
  if (differInMode(old, now)) return false;
  if (old.error || now.error) return old.error === now.error;
  return (!!old.copied && !!now.copied) || old.text?.() === now.text?.();
}

function changeOf(
  before: ShownState | undefined,
  after: ShownState | undefined,
  likeness: Likeness,
): Showable<Dict> | undefined {
  const shown = (after ?? before) as ShownState;
  const { state } = shown;
  // Salt leaves the file of a removed state where it is.
  const files = after ? fileChanges(before, after, likeness) : [];
  const [from, to] = [before, after].map((side) => comparable(side?.state.args ?? new Dict()));
  const untold = before && after ? [] : ['fun', 'name'];
  if (files.some(({ hasDiff }) => hasDiff)) untold.push('contents');
  for (const key of untold) for (const args of [from, to]) args.delete(key);
  const differences = [...differencesOf(from, to, [], likeness)];
  if (before && after && differences.length + files.length === 0) return undefined;
  return (form) =>
    Dict.of({
      id: shown.text(form, state.id, ''),
      sls: state.sls,
      kind: before ? (after ? 'changed' : 'removed') : 'added',
      state: [state.module, str(state.args.get('fun') ?? null)]
        .map((name) => shown.name(form, name))
        .join('.'),
      name: shown.text(form, state.name, 'name'),
      arguments: differences.map(({ path, values: [old, now] }) =>
        Dict.of({
          name: (now === undefined ? before : after)?.path(form, path),
          from: old === undefined ? undefined : before?.value(form, old, path),
          to: now === undefined ? undefined : after?.value(form, now, path),
        }),
      ),
      files: files.map(({ show }) => show(form)),
    });
}

/** The order of requisites shifts with that of the states whose `_in` requisites add to them. */
function comparable(args: Dict): Dict {
  const copy = args.copy();
  args.each((value, key) => {
    if (!REQUISITE_KEYWORDS.has(key) || !Array.isArray(value)) return;
    copy.set(
      key,
      value.toSorted((a, b) => compareText(repr(a), repr(b))),
    );
  });
  return copy;
}

/** Goes into a mapping that both sides have, so that one key of a large `context` is named alone. */
function* differencesOf(
  from: Dict,
  to: Dict,
  above: readonly string[],
  likeness: Likeness,
): Generator<{ path: string[]; values: (Value | undefined)[] }> {
  if (above.length > limits().nesting) throw overLimit('nesting', say`an argument nests too deeply`);
  for (const key of [...to.keys(), ...from.keys().filter((old) => !to.has(old))]) {
    const [old, now] = [from.get(key), to.get(key)];
    const path = [...above, str(key)];
    if (old instanceof Dict && now instanceof Dict) yield* differencesOf(old, now, path, likeness);
    else if (!likeness.same(old, now)) yield { path, values: [old, now] };
  }
}
