import { checkSize, spend } from '../../../../base/limits.js';
import { say } from '../../../../base/message.js';
import { toIndex } from '../../../../semantics/operations/convert.js';
import { iterate, toList } from '../../../../semantics/operations/iterate.js';
import { truthy } from '../../../../semantics/operations/truth.js';
import { type Builtin, type Builtins, builtin } from '../../../../semantics/values/builtin.js';
import { valueError } from '../../../../semantics/values/exceptions.js';
import type { Value } from '../../../../semantics/values/object.js';
import { PyIterator, Tuple } from '../../../../semantics/values/types.js';
import type { SaltContext } from '../../../context/minion.js';

/** The first index, from `from` on, that may follow the indexes `chosen`. */
type NextIndex = (chosen: readonly number[], from: number) => number;

/** Every tuple with one item of each pool that `next` allows, in the order of their indexes. */
function* selections(pools: readonly Value[][], next: NextIndex): Generator<Tuple> {
  const chosen: number[] = [];
  for (let from: number | undefined = 0; from !== undefined; ) {
    spend(chosen.length + 1);
    const index = next(chosen, from);
    if (chosen.length === pools.length) yield new Tuple(chosen.map((at, place) => pools[place][at]));
    else if (index < pools[chosen.length].length) {
      chosen.push(index);
      from = 0;
      continue;
    }
    const last = chosen.pop();
    from = last === undefined ? undefined : last + 1;
  }
}

function repeated(pools: Value[][], times: Value): Value[][] {
  const count = toIndex(times);
  if (count < 0) throw valueError(say`the length of the tuples cannot be negative`);
  checkSize(count * pools.length);
  spend(count * pools.length);
  return Array.from({ length: count * pools.length }, (_, i) => pools[i % pools.length]);
}

function combinations(name: string, gap: number): Builtin<SaltContext> {
  return builtin('iterable, r', (_, values, length) => {
    const items = toList(values);
    const pools = repeated([items], length);
    const next: NextIndex = (chosen, from) => {
      const index = Math.max(from, (chosen.at(-1) ?? -gap) + gap);
      const roomNeeded = gap * (pools.length - chosen.length - 1);
      return index + roomNeeded < items.length ? index : items.length;
    };
    return new PyIterator(selections(pools, next), name);
  });
}

function permutations(values: Value, length: Value): PyIterator {
  const items = toList(values);
  const pools = repeated([items], length ?? items.length);
  const next: NextIndex = (chosen, from) => {
    let index = pools.length > items.length ? items.length : from;
    for (; chosen.includes(index); index++) spend(chosen.length);
    return index;
  };
  return new PyIterator(selections(pools, next), 'itertools.permutations');
}

function iteratorsOf(iterables: readonly Value[]): Iterator<Value>[] {
  return iterables.map((values) => iterate(values)[Symbol.iterator]());
}

function* zip(sources: Iterator<Value>[], strict: boolean): Generator<Tuple> {
  for (;;) {
    spend(sources.length);
    const row: Value[] = [];
    for (const source of sources) {
      const { done, value } = source.next();
      if (!done) row.push(value);
      else if (strict && (row.length > 0 || sources.some((other) => !other.next().done))) {
        throw valueError(say`the arguments of zip() differ in length`);
      } else return;
    }
    yield new Tuple(row);
  }
}

function* zipLongest(sources: Iterator<Value>[], filler: Value): Generator<Tuple> {
  for (;;) {
    spend(sources.length);
    const row = sources.map((source) => source.next());
    if (row.every(({ done }) => done)) return;
    yield new Tuple(row.map(({ done, value }) => (done ? filler : value)));
  }
}

function* compress(sources: Iterator<Value>[]): Generator<Value> {
  for (const { items } of zip(sources, false)) if (truthy(items[1])) yield items[0];
}

export const ITERTOOLS_FILTERS: Builtins<SaltContext> = {
  // 'abc' | combinations(2) | map('join') | list -> ['ab', 'ac', 'bc']
  combinations: combinations('itertools.combinations', 1),
  // 'ab' | combinations_with_replacement(2) | map('join') | list -> ['aa', 'ab', 'bb']
  combinations_with_replacement: combinations('itertools.combinations_with_replacement', 0),
  // 'ab' | permutations | map('join') | list -> ['ab', 'ba']
  permutations: builtin('iterable, r?', (_, values, length = null) => permutations(values, length)),
  // [1, 2] | product('a') | list -> [(1, 'a'), (2, 'a')]
  product: builtin('*iterables, repeat?', (_, iterables: Value[], times = 1) => {
    const pools = repeated(toIndex(times) === 0 ? [] : iterables.map(toList), times);
    return new PyIterator(
      selections(pools, (_chosen, from) => from),
      'itertools.product',
    );
  }),
  // 'abc' | compress([1, 0, 1]) | list -> ['a', 'c']
  compress: builtin(
    'data, selectors',
    (_, data, selectors) => new PyIterator(compress(iteratorsOf([data, selectors])), 'itertools.compress'),
  ),
  // [1, 2] | zip('a') | list -> [(1, 'a')]
  zip: builtin(
    '*iterables, strict?',
    (_, iterables: Value[], strict = false) =>
      new PyIterator(zip(iteratorsOf(iterables), truthy(strict)), 'zip'),
  ),
  // [1, 2] | zip_longest('a') | list -> [(1, 'a'), (2, None)]
  zip_longest: builtin(
    '*iterables, fillvalue?',
    (_, iterables: Value[], filler = null) =>
      new PyIterator(zipLongest(iteratorsOf(iterables), filler), 'itertools.zip_longest'),
  ),
};
