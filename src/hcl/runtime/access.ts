/** Attributes, indexes, and the items that a loop walks. */

import { Fault } from '../../base/fault.js';
import { type Message, say, term } from '../../base/message.js';
import { nearMatches } from '../../base/near.js';
import { required } from '../values/convert.js';
import { invalid } from '../values/faults.js';
import { Num } from '../values/number.js';
import { DYNAMIC, NUMBER, STRING } from '../values/types.js';
import { Computed, describe, type HclValue, Mapping, Null, Sequence, typeOf } from '../values/value.js';

/** An `undefined` Fault that suggests the closest of `known`. */
export function missing(detail: Message, name: string, known: Iterable<string>): Fault {
  const suggestions = nearMatches(name, known);
  return new Fault('undefined', detail, { suggestions });
}

/** `value.name` */
export function attribute(value: HclValue, name: string): HclValue {
  const { kind } = typeOf(value);
  if (value instanceof Null || !['object', 'map', 'dynamic'].includes(kind)) {
    const hint = value instanceof Sequence ? say`. For that of each item, write [*].${name}` : '';
    throw invalid(say`${term(describe(value))} has no attribute '${name}'${hint}`);
  }
  return index(value, name, true);
}

/** `value[key]`. A message names the key only if it is `written` in the template, since a value may be a secret. */
export function index(given: HclValue, key: HclValue, written = false): HclValue {
  const value = given instanceof Computed ? outline(given) : given;
  const type = typeOf(value);
  if (value instanceof Null) throw invalid(say`null cannot be indexed`);
  if (key instanceof Null) throw invalid(say`null cannot be an index`);
  if (type === DYNAMIC || typeOf(key) === DYNAMIC) return new Computed();
  if (type.kind === 'set') throw invalid(say`a set has no order to index by: use tolist or a for expression`);
  if (!('element' in type || 'members' in type))
    throw invalid(say`${term(describe(value))} cannot be indexed`);
  const place = required(key, type.kind === 'list' || type.kind === 'tuple' ? NUMBER : STRING);
  if (value instanceof Sequence && place instanceof Num) return itemAt(value, place);
  if (value instanceof Mapping && typeof place === 'string') {
    const found = value.get(place);
    if (found !== undefined) return found;
    throw missing(
      say`this ${term(value.kind)} has no ${written ? say`key '${place}'` : say`such key`}`,
      written ? place : '',
      value.keys,
    );
  }
  return new Computed('element' in type ? type.element : DYNAMIC);
}

function itemAt({ kind, items }: Sequence, { integer }: Num): HclValue {
  if (integer === undefined || integer < 0) throw invalid(say`an index must be a whole number, 0 or more`);
  if (integer >= items.length)
    throw new Fault('undefined', say`the index is past the end of a ${term(kind)} of ${items.length}`);
  return items[Number(integer)];
}

/** An unknown tuple or object has a known shape. */
function outline(value: Computed): HclValue {
  const { type } = value;
  if (!('members' in type)) return value;
  const members = type.members.map((member) => new Computed(member));
  if (type.kind === 'tuple') return new Sequence('tuple', members);
  return new Mapping(
    'object',
    members.map((member, at) => [type.names[at], member]),
  );
}

/** The keys and items that `for` walks, or nothing if they are not known. In a set, each item is its own key. */
export function entriesOf(value: HclValue): (readonly [HclValue, HclValue])[] | undefined {
  if (value instanceof Mapping) return [...value.entries];
  if (value instanceof Sequence)
    return value.items.map((item, at) => [value.kind === 'set' ? item : Num.whole(at), item]);
  if (value instanceof Computed && !['string', 'number', 'bool'].includes(value.type.kind)) return undefined;
  throw invalid(say`'for' cannot walk ${term(describe(value))}`);
}

/** `value[*]`, with `each` applied to every item. A single value counts as one item, and null as none. */
export function splat(value: HclValue, each: (item: HclValue) => HclValue): HclValue {
  if (value instanceof Computed) return new Computed();
  if (value instanceof Null) {
    if (['list', 'set', 'tuple'].includes(value.type.kind))
      throw invalid(say`a splat cannot walk a list that is null`);
    return new Sequence('tuple', []);
  }
  if (!(value instanceof Sequence)) return new Sequence('tuple', [each(value)]);
  const items = value.items.map(each);
  if (value.kind === 'tuple') return new Sequence('tuple', items);
  const element = typeOf(items[0] ?? each(new Computed(value.element)));
  if (items.every((item) => typeOf(item).key === element.key)) return new Sequence('list', items, element);
  if (items.some((item) => item instanceof Computed)) return new Computed();
  throw invalid(say`the items of this splat differ in type: use a for expression`);
}
