import { say } from '../../base/message.js';
import { toList } from '../operations/iterate.js';
import { keyError } from '../operations/subscript.js';
import { doubtOfMembers } from '../operations/undecided.js';
import { type Builtin, type Builtins, builtin } from '../values/builtin.js';
import { pyError } from '../values/exceptions.js';
import { unhashable } from '../values/hash.js';
import type { Value } from '../values/object.js';
import { PySet, SetLike } from '../values/set.js';
import type { Traits } from '../values/traits.js';

function setOf(iterable: Value): PySet {
  return new PySet(toList(iterable));
}

const COMPARES_MEMBERS: Traits = { doubt: doubtOfMembers };

type Combine = (set: PySet, other: PySet) => PySet;

const union: Combine = (set, other) => new PySet(set.items().concat(other.items()));
const intersection: Combine = (set, other) => other.filter((item) => set.has(item));
const difference: Combine = (set, other) => set.filter((item) => !other.has(item));
const symmetricDifference: Combine = (set, other) => union(difference(other, set), difference(set, other));

/** A method that returns the combined set, and its twin that stores it. */
function combining(signature: string, combine: Combine, traits?: Traits): [Builtin<PySet>, Builtin<PySet>] {
  const run = (set: PySet, given: Value): PySet => {
    const others = signature.startsWith('*') ? (given as Value[]) : [given];
    return others.map(setOf).reduce(combine, setOf(set));
  };
  const store = (set: PySet, given: Value): Value => {
    const items = run(set, given).items();
    set.clear();
    for (const item of items) set.add(item);
    return null;
  };
  return [builtin(signature, run, traits), builtin(signature, store)];
}

const [unionOf] = combining('*others', union);
const [intersectionOf, intersectionUpdate] = combining('*others', intersection, COMPARES_MEMBERS);
const [differenceOf, differenceUpdate] = combining('*others', difference, COMPARES_MEMBERS);
const [symmetricOf, symmetricUpdate] = combining('other, /', symmetricDifference, COMPARES_MEMBERS);

/** Unlike `in`, `isdisjoint` does not look a set up as a frozenset. */
function hashable(item: Value): Value {
  if (item instanceof PySet) throw unhashable(item);
  return item;
}

function isDisjoint(set: SetLike, other: Value): boolean {
  return !toList(other).some((item) => set.contains(item));
}

/** The one method of a dict's keys and items. It walks the shorter side, so the longer need not be hashable. */
export const SET_LIKE_METHODS: Builtins<SetLike> = {
  isdisjoint: builtin(
    'other, /',
    (view, other) =>
      other instanceof SetLike && other.len() > view.len()
        ? isDisjoint(other, view)
        : isDisjoint(view, other),
    COMPARES_MEMBERS,
  ),
};

export const SET_METHODS: Builtins<PySet> = {
  isdisjoint: builtin(
    'other, /',
    (set, other) => !toList(other).some((item) => set.has(hashable(item))),
    COMPARES_MEMBERS,
  ),
  union: unionOf,
  // In place, so that filling a set in a loop does not copy it each round.
  update: builtin('*others', (set, others: Value[]) => {
    for (const other of others) for (const item of toList(other)) set.add(item);
    return null;
  }),
  intersection: intersectionOf,
  intersection_update: intersectionUpdate,
  difference: differenceOf,
  difference_update: differenceUpdate,
  symmetric_difference: symmetricOf,
  symmetric_difference_update: symmetricUpdate,
  issubset: builtin('other, /', (set, other) => set.isSubsetOf(setOf(other)), COMPARES_MEMBERS),
  issuperset: builtin('other, /', (set, other) => setOf(other).isSubsetOf(set), COMPARES_MEMBERS),
  copy: builtin('', setOf),
  add: builtin('item, /', (set, item) => {
    set.add(item);
    return null;
  }),
  clear: builtin('', (set) => {
    set.clear();
    return null;
  }),
  discard: builtin('item, /', (set, item) => {
    set.delete(item);
    return null;
  }),
  remove: builtin('item, /', (set, item) => {
    if (!set.delete(item)) throw keyError(item);
    return null;
  }),
  pop: builtin('', (set) => {
    const [first] = set.items();
    if (first === undefined) throw pyError('KeyError', say`'pop from an empty set'`);
    set.delete(first);
    return first;
  }),
};
