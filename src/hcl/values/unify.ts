/** Which conversions exist, and the one type that several can all be converted to. The rules are cty's. */
import { spend } from '../../base/limits.js';
import { collectionType, DYNAMIC, innerTypes, sameShape, structureType, type Type } from './types.js';

/** The kinds that each kind can be made from. */
const SOURCES: Record<Type['kind'], readonly Type['kind'][]> = {
  string: ['number', 'bool'],
  number: ['string'],
  bool: ['string'],
  list: ['list', 'set', 'tuple'],
  set: ['list', 'set', 'tuple'],
  map: ['map', 'object'],
  tuple: ['tuple'],
  object: ['object', 'map'],
  dynamic: [],
};

/** The kinds that each kind is chosen over, where either would do. */
const CHOSEN_OVER: Partial<typeof SOURCES> = {
  string: ['number', 'bool'],
  list: ['tuple', 'set'],
  tuple: ['set'],
  map: ['object'],
};

/** Whether some values of the type `from` can be converted. */
export function convertible(from: Type, to: Type): boolean {
  spend(1);
  if (from === DYNAMIC || to === DYNAMIC || from.key === to.key) return true;
  if (!SOURCES[to.kind].includes(from.kind)) return false;
  if ('element' in to) {
    const element = elementFor(from, to.element);
    return element !== undefined && innerTypes(from).every((inner) => convertible(inner, element));
  }
  if (!('members' in to)) return true;
  if (from.kind === 'tuple' && !sameShape(from, to)) return false;
  return to.members.every((member, at) => {
    const source = memberOf(from, to.names[at] ?? at);
    return source !== undefined && convertible(source, member);
  });
}

function memberOf(type: Type, key: string | number): Type | undefined {
  if (!('members' in type)) return innerTypes(type)[0];
  return type.members[typeof key === 'string' ? type.names.indexOf(key) : key];
}

/** The type that the items of `from` take in a collection of `wanted`, which may leave it open. */
export function elementFor(from: Type, wanted: Type): Type | undefined {
  if (wanted !== DYNAMIC) return wanted;
  const inner = innerTypes(from);
  const element = inner.length === 0 ? DYNAMIC : unify(inner);
  const leftOpen = from.kind === 'tuple' && element === DYNAMIC && inner.some((type) => type !== DYNAMIC);
  return leftOpen ? undefined : element;
}

/** Nothing if the types have none in common, or if there are no types. */
export function unify(given: readonly Type[]): Type | undefined {
  spend(given.length);
  const types = [...new Map(given.map((type) => [type.key, type])).values()];
  if (types.length <= 1) return types[0];
  const kinds = new Set(types.map(({ kind }) => kind));
  const open = kinds.delete('dynamic');
  const [{ kind }] = types;
  const only = (...allowed: Type['kind'][]): boolean => [...kinds].every((each) => allowed.includes(each));
  if (kinds.size === 1 && !only('string', 'number', 'bool')) {
    if (open) return DYNAMIC;
    if (kind === 'list' || kind === 'set' || kind === 'map') return asCollection(kind, types);
    return memberwise(types);
  }
  if (kinds.has('object') && kinds.has('tuple')) return undefined;
  if (only('list', 'tuple')) return absorbed('list', 'tuple', types) ?? firstThatFits(types);
  if (only('map', 'object')) return absorbed('map', 'object', types) ?? firstThatFits(types);
  return firstThatFits(types);
}

function asCollection(kind: 'list' | 'set' | 'map', types: readonly Type[]): Type | undefined {
  const element = unify(types.flatMap(innerTypes));
  const result = element && collectionType(kind, element);
  return result && types.every((type) => convertible(type, result)) ? result : undefined;
}

/** Tuples, or objects. Those that differ in shape become a list, or a map. */
function memberwise(types: readonly Type[]): Type | undefined {
  const [first] = types;
  if ('members' in first && types.every((type) => sameShape(type, first))) {
    const members = first.members.map((_, at) => unify(types.map((type) => innerTypes(type)[at])));
    if (!members.every((member) => member !== undefined)) return undefined;
    const result = structureType(first.kind, members, first.names);
    if (types.every((type) => convertible(type, result))) return result;
  }
  return asCollection(first.kind === 'tuple' ? 'list' : 'map', types);
}

/** Tuples among lists, or objects among maps, are first made into one of those. */
function absorbed(kind: 'list' | 'map', structure: Type['kind'], types: readonly Type[]): Type | undefined {
  const merged = asCollection(
    kind,
    types.filter((type) => type.kind === structure),
  );
  const result = merged && unify(types.map((type) => (type.kind === structure ? merged : type)));
  return result?.kind === kind ? result : undefined;
}

function firstThatFits(types: readonly Type[]): Type | undefined {
  for (let left = types; left.length > 0; ) {
    spend(left.length ** 2);
    const best = left.filter((type) => !left.some((other) => isPreferred(other, type)));
    const fit = best.find((wanted) => types.every((type) => convertible(type, wanted)));
    if (fit || best.length === 0) return fit;
    left = left.filter((type) => !best.includes(type));
  }
  return undefined;
}

function isPreferred(a: Type, b: Type): boolean {
  if (a === DYNAMIC || b === DYNAMIC) return a !== DYNAMIC;
  if (a.kind !== b.kind) return CHOSEN_OVER[a.kind]?.includes(b.kind) ?? false;
  if ('members' in a && !sameShape(a, b)) return false;
  const [ours, theirs] = [innerTypes(a), innerTypes(b)];
  return (
    ours.some((type, at) => isPreferred(type, theirs[at])) &&
    !ours.some((type, at) => isPreferred(theirs[at], type))
  );
}
