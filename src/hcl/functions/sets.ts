import { checkSize, spend } from '../../base/limits.js';
import { say } from '../../base/message.js';
import { identity, setOf } from '../values/compare.js';
import { convert } from '../values/convert.js';
import { invalid } from '../values/faults.js';
import { collectionType, DYNAMIC, structureType } from '../values/types.js';
import { unify } from '../values/unify.js';
import { type HclValue, Sequence, typeOf } from '../values/value.js';
import { type Functions, fixed, SEQUENCE, typed, variadic } from './define.js';

type Items = readonly HclValue[];

const SET = typed<Sequence>(collectionType('set', DYNAMIC));

function combine(sets: Sequence[], operation: (a: Items, b: Items) => Items): HclValue {
  // An empty set that has no type yet takes that of the others.
  const types = sets
    .filter(({ items, element }) => items.length > 0 || element !== DYNAMIC)
    .map(({ element }) => element);
  const element = types.length > 0 ? unify(types) : DYNAMIC;
  if (!element) throw invalid(say`the items of the sets must have a type in common`);
  const converted = sets.map((set) => convert(set, collectionType('set', element)) as Sequence);
  if (converted.some((set) => set.element.key !== converted[0].element.key))
    throw invalid(say`the items of the sets must have a type in common`);
  return setOf(converted.map(({ items }) => items).reduce(operation), converted[0].element);
}

function keeping(shared: boolean): (a: Items, b: Items) => Items {
  return (a, b) => {
    const inB = new Set(b.map(identity));
    return a.filter((item) => inB.has(identity(item)) === shared);
  };
}

/** A list where all arguments have an order, and a set otherwise. */
function setproduct(sequences: Sequence[]): HclValue {
  const types = sequences.map(({ kind, items, element }) => {
    const type = kind === 'tuple' && items.length > 0 ? unify(items.map(typeOf)) : element;
    if (!type) throw invalid(say`the items of each list must have a type in common`);
    return type;
  });
  const count = sequences.reduce((product, { items }) => product * items.length, 1);
  checkSize(count);
  spend(count * sequences.length);
  let rows: HclValue[][] = count > 0 ? [[]] : [];
  for (const [at, { items }] of sequences.entries())
    rows = rows.flatMap((row) => items.map((item) => [...row, convert(item, types[at])]));
  const tuples = rows.map((row) => new Sequence('tuple', row));
  const element = tuples[0]?.type ?? structureType('tuple', types);
  if (tuples.some(({ type }) => type.key !== element.key))
    throw invalid(say`the items of each list must have one type`);
  return sequences.some(({ kind }) => kind === 'set')
    ? setOf(tuples, element)
    : new Sequence('list', tuples, element);
}

export const setFunctions: Functions = {
  setintersection: variadic([SET], SET, DYNAMIC, (others, first) =>
    combine([first, ...others], keeping(true)),
  ),
  /** setproduct(["a", "b"], [1]) is [["a", 1], ["b", 1]] */
  setproduct: variadic([SEQUENCE, SEQUENCE], SEQUENCE, DYNAMIC, (others, first, second) =>
    setproduct([first, second, ...others]),
  ),
  setsubtract: fixed([SET, SET], DYNAMIC, (first, second) => combine([first, second], keeping(false))),
  setunion: variadic([SET], SET, DYNAMIC, (others, first) =>
    combine([first, ...others], (a, b) => a.concat(b)),
  ),
};
