/** The builtins `index`, `slice` and `len`. */
import { say, term } from '../../base/message.js';
import { Dict } from '../../semantics/values/dict.js';
import { Unknown } from '../../semantics/values/types.js';
import { decoded } from '../bytes.js';
import {
  Byte,
  concrete,
  execError,
  type GoValue,
  Item,
  integerOf,
  lengthOf,
  type Operand,
  Slice,
  typeOf,
} from '../values.js';

/** Reads a key of a map. Nothing, if it has none such. */
export type Lookup = (dict: Dict, key: string) => Item | undefined;

export function index([subject, ...keys]: readonly GoValue[], lookUp: Lookup): GoValue {
  if (subject === undefined) throw execError(say`nil cannot be indexed`);
  return keys.reduce((item, key) => itemOf(item, key, lookUp), subject);
}

function itemOf(subject: GoValue, key: GoValue, lookUp: Lookup): GoValue {
  if (subject instanceof Unknown) return subject;
  if (subject instanceof Slice) return subject.at(position(key, subject.length - 1));
  if (typeof subject === 'string')
    return new Byte(BigInt(subject.charCodeAt(position(key, subject.length - 1))));
  if (!(subject instanceof Dict)) throw execError(say`${term(typeOf(subject))} cannot be indexed`);
  if (typeof key !== 'string')
    throw execError(say`the key of a map is a string, and this is ${term(typeOf(key))}`);
  const name = decoded(key);
  return name === undefined ? undefined : lookUp(subject, name)?.value;
}

export function slice([first, ...bounds]: readonly Operand[]): GoValue {
  const subject = concrete(first);
  const isText = typeof subject === 'string';
  if (!isText && !(subject instanceof Slice)) throw execError(say`${term(typeOf(subject))} cannot be sliced`);
  if (bounds.length > (isText ? 2 : 3)) throw execError(say`too many indexes for ${term(typeOf(subject))}`);
  if (bounds.some((bound) => bound instanceof Item)) {
    throw execError(say`Go takes no item of a map or list as an index here, unless it is in parentheses`);
  }
  const capacity = isText ? subject.length : subject.capacity;
  const [from = 0, to = subject.length, most = capacity] = bounds.map((bound) => position(bound, capacity));
  if (from > to || to > most) throw execError(say`the indexes are not in rising order`);
  return isText
    ? subject.slice(from, to)
    : new Slice(subject.list, subject.start + from, to - from, most - from);
}

export function len(subject: GoValue): bigint {
  const length = lengthOf(subject);
  if (length === undefined) throw execError(say`${term(typeOf(subject))} has no length`);
  return BigInt(length);
}

function position(given: Operand, last: number): number {
  const number = integerOf(given);
  if (number === undefined) throw execError(say`an index is an int, and this is ${term(typeOf(given))}`);
  if (number < 0 || number > last) throw execError(say`the index is out of range`);
  return Number(number);
}
