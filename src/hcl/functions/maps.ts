import { Fault } from '../../base/fault.js';
import { say, term } from '../../base/message.js';
import { convert, required } from '../values/convert.js';
import { invalid } from '../values/faults.js';
import { collectionType, DYNAMIC, STRING } from '../values/types.js';
import { Computed, type HclValue, Mapping, Null, Sequence, stringList, typeOf } from '../values/value.js';
import {
  ANY_OR_NULL,
  type Functions,
  fixed,
  MAPPING,
  ORDERED,
  orUnknown,
  partial,
  STRING_LIST,
  TEXT,
  TEXT_LIST,
  typed,
  variadic,
} from './define.js';

const LISTS_BY_NAME = collectionType('map', STRING_LIST);

function lookup(defaults: HclValue[], map: Mapping, key: string): HclValue {
  if (defaults.length > 1) throw invalid(say`it takes 2 or 3 arguments`);
  const [fallback] = defaults.map((value) => convert(value, map.element));
  const found = map.get(key) ?? fallback;
  if (found === undefined)
    throw new Fault('undefined', say`the ${term(map.kind)} has no such key, and no default is given`);
  return found;
}

/** Maps of one type give a map, and anything else an object. */
function merge(args: HclValue[]): HclValue {
  const types = args.map(typeOf);
  if (args.some((arg) => arg instanceof Null && !['dynamic', 'map', 'object'].includes(arg.type.kind)))
    throw invalid(say`every argument must be a map`);
  const entries = args.flatMap((arg) => (arg instanceof Null ? [] : [...MAPPING.read(arg).entries]));
  const [first] = types;
  const allAlike = first?.kind === 'map' && types.every(({ key }) => key === first.key);
  return allAlike ? new Mapping('map', entries, first.element) : new Mapping('object', entries);
}

function transpose({ entries }: Mapping): Mapping {
  const keysByItem = new Map<string, string[]>();
  for (const [key, list] of entries) {
    for (const item of (required(list, STRING_LIST) as Sequence).items) {
      const name = required(item, STRING) as string;
      if (!keysByItem.get(name)?.push(key)) keysByItem.set(name, [key]);
    }
  }
  return new Mapping(
    'map',
    [...keysByItem].map(([name, keys]) => [name, stringList(keys)]),
    STRING_LIST,
  );
}

function zipmap(keys: Sequence, { kind, items, element }: Sequence): HclValue {
  if (keys.items.length !== items.length) throw invalid(say`the keys and the values differ in length`);
  if (!keys.known) return new Computed();
  const entries = keys.items.map((key, at) => [required(key, STRING) as string, items[at]] as const);
  return new Mapping(kind === 'list' ? 'map' : 'object', entries, element);
}

export const mapFunctions: Functions = {
  keys: partial(
    fixed([MAPPING], DYNAMIC, ({ kind, keys }) =>
      kind === 'map' ? stringList(keys) : new Sequence('tuple', keys),
    ),
  ),
  /** lookup({a = 1}, "b", 0) is 0 */
  lookup: partial(variadic([MAPPING, TEXT], orUnknown(ANY_OR_NULL), DYNAMIC, lookup)),
  merge: partial(variadic([], ANY_OR_NULL, DYNAMIC, merge)),
  /** transpose({a = ["x"], b = ["x"]}) is {x = ["a", "b"]} */
  transpose: fixed([typed<Mapping>(LISTS_BY_NAME)], LISTS_BY_NAME, transpose),
  values: partial(
    fixed(
      [MAPPING],
      DYNAMIC,
      ({ kind, items, element }) => new Sequence(kind === 'map' ? 'list' : 'tuple', items, element),
    ),
  ),
  /** zipmap(["a"], [1]) is {a = 1} */
  zipmap: partial(fixed([TEXT_LIST, ORDERED], DYNAMIC, zipmap)),
};
