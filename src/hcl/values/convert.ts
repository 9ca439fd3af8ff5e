/** HCL's conversions between types. */
import { say, term } from '../../base/message.js';
import { setOf } from './compare.js';
import { invalid } from './faults.js';
import { Num } from './number.js';
import { numberText } from './number-text.js';
import {
  collectionType,
  DYNAMIC,
  describeType,
  innerTypes,
  STRING,
  sameShape,
  structureType,
  type Type,
} from './types.js';
import { convertible, elementFor, unify } from './unify.js';
import { Computed, describe, type HclValue, Mapping, Null, Sequence, typeOf } from './value.js';

const BOOLS = new Map([
  ['true', true],
  ['1', true],
  ['false', false],
  ['0', false],
]);

/** `value` as the type `to`. Null stays null, and an unknown value unknown. */
export function convert(value: HclValue, to: Type): HclValue {
  if (to === DYNAMIC) return value;
  const from = typeOf(value);
  if (from.key === to.key) return value;
  if (!convertible(from, to)) {
    const fitsInKind =
      'element' in to && innerTypes(from).length > 0 && (to.kind === 'map') === value instanceof Mapping;
    if (fitsInKind && 'element' in to && to.element === DYNAMIC) throw mixed(to);
    throw invalid(
      say`${term(describeType(to))} is required, not ${term(describeType(from))}${fitsInKind ? say` with such items` : say``}`,
    );
  }
  if (value instanceof Null) return new Null(filled(to, from));
  if (value instanceof Computed) return new Computed(filled(to, from), value.shown);
  if (value instanceof Sequence || value instanceof Mapping) return convertItems(value, to);
  if (typeof value !== 'string') return value instanceof Num ? numberText(value) : `${value}`;
  const result = to.kind === 'number' ? Num.parse(value) : BOOLS.get(value);
  if (result === undefined)
    throw invalid(say`${term(describeType(to))} is required, and this string does not hold one`);
  return result;
}

/** `convert`, for a place where null makes no sense. */
export function required(value: HclValue, to: Type): HclValue {
  if (!(value instanceof Null)) return convert(value, to);
  throw invalid(say`${term(to === DYNAMIC ? 'a value' : describeType(to))} is required, not null`);
}

/** What a template prints for `value`. */
export function printed(value: HclValue): string {
  if (typeof value === 'string') return value;
  if (value instanceof Computed && innerTypes(value.type).length === 0) return value.shown;
  if (value instanceof Null) throw invalid(say`null cannot be put into text`);
  if (typeof value === 'boolean' || value instanceof Num) return convert(value, STRING) as string;
  throw invalid(
    say`${term(describe(value))} cannot be put into text: use join, jsonencode or a for directive`,
  );
}

function convertItems(value: Sequence | Mapping, to: Type): HclValue {
  if ('members' in to) {
    const members = to.members.map((type, at) => {
      const member = value instanceof Mapping ? value.entries.get(to.names[at]) : value.items[at];
      if (member === undefined) throw invalid(say`the map lacks an attribute that the object requires`);
      return convert(member, type);
    });
    if (to.kind === 'tuple') return new Sequence('tuple', members);
    return new Mapping(
      'object',
      members.map((member, at) => [to.names[at], member]),
    );
  }
  const wanted = elementFor(value.type, innerTypes(to)[0]) as Type;
  let items = value.items.map((item) => convert(item, wanted));
  // Where the wanted type left something open, the items may still differ.
  if (
    value.kind === 'tuple' ? to.kind === 'list' : to.kind === 'map' && /list|set|map|object/.test(wanted.kind)
  ) {
    const common = unify(items.map(typeOf));
    if (common) items = items.map((item) => convert(item, common));
  }
  const element =
    items.length === 0 ? wanted : (items.map(typeOf).find((type) => type !== DYNAMIC) ?? DYNAMIC);
  if (items.some((item) => typeOf(item) !== DYNAMIC && typeOf(item).key !== element.key)) throw mixed(to);
  items = items.map((item) => convert(item, element));
  if (value instanceof Sequence)
    return to.kind === 'set' ? setOf(items, element) : new Sequence('list', items, element);
  return new Mapping(
    'map',
    value.keys.map((key, at) => [key, items[at]]),
    element,
  );
}

function mixed(to: Type): Error {
  return invalid(say`the items of a ${term(to.kind)} must all have one type`);
}

/** `to`, with what it leaves open taken from `from`. */
function filled(to: Type, from: Type): Type {
  if (to === DYNAMIC || from === DYNAMIC) return to === DYNAMIC ? from : to;
  if ('element' in to) return collectionType(to.kind, filled(to.element, unify(innerTypes(from)) ?? DYNAMIC));
  if (!('members' in to) || !sameShape(to, from)) return to;
  return structureType(
    to.kind,
    to.members.map((member, at) => filled(member, innerTypes(from)[at])),
    to.names,
  );
}
