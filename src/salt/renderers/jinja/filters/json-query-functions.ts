import { say, term } from '../../../../base/message.js';
import { dumpJson } from '../../../../semantics/json/index.js';
import { negate } from '../../../../semantics/operations/arithmetic.js';
import { less, type Ordering, sorted } from '../../../../semantics/operations/compare.js';
import { toInt } from '../../../../semantics/operations/convert.js';
import { contains, len, toList } from '../../../../semantics/operations/iterate.js';
import { getSlice } from '../../../../semantics/operations/subscript.js';
import { join } from '../../../../semantics/text/strings.js';
import { Dict } from '../../../../semantics/values/dict.js';
import { typeError, valueError } from '../../../../semantics/values/exceptions.js';
import { PyObject, typeName, type Value } from '../../../../semantics/values/object.js';
import { Float, textOf } from '../../../../semantics/values/types.js';
import { requireDict } from '../../../data/arguments.js';
import { toNumber } from '../../../data/text.js';
import { average, extreme, sum } from './sets.js';

/** An argument written `&expression`. */
export class QueryExpression extends PyObject {
  constructor(readonly apply: (item: Value) => Value) {
    super();
  }

  get typeName(): string {
    return '_Expression';
  }
}

/** JMESPath's names for Python's types. Subclasses, such as Markup, have none. */
const KINDS = new Map([
  ['NoneType', 'null'],
  ['bool', 'boolean'],
  ['int', 'number'],
  ['float', 'number'],
  ['str', 'string'],
  ['list', 'array'],
  ['dict', 'object'],
  ['OrderedDict', 'object'],
  ['_Expression', 'expression'],
]);

function isOfKind(value: Value, kinds: string): boolean {
  return kinds.split('|').some((kind) => {
    if (!kind.endsWith('[]')) return kind === 'any' || KINDS.get(typeName(value)) === kind;
    return Array.isArray(value) && value.every((item) => isOfKind(item, kind.slice(0, -2)));
  });
}

function sortKey(expression: QueryExpression): (item: Value) => Value {
  return (item) => {
    const key = expression.apply(item);
    if (!isOfKind(key, 'number|string'))
      throw typeError(say`json_query can order by numbers or strings only`);
    return key;
  };
}

function best(operator: Ordering, items: Value[], expression?: QueryExpression): Value {
  return items.length === 0 ? null : extreme(operator, items, expression && sortKey(expression));
}

function rounded(number: Value, round: (value: number) => number): Value {
  return number instanceof Float ? toInt(new Float(round(number.value))) : number;
}

function asNumber(value: Value): Value {
  if (isOfKind(value, 'null|boolean|array|object')) return null;
  const number = isOfKind(value, 'number') ? value : toNumber(value);
  return isOfKind(number, 'number') ? number : null;
}

// Method syntax lets each function declare the types that its parameters' kinds guarantee.
type Run = { run(...args: Value[]): Value }['run'];

const SORTABLE = 'number[]|string[]';

/** The kinds of each function's parameters, with `...` where the last may repeat. */
const FUNCTIONS: Readonly<Record<string, readonly [kinds: string, run: Run]>> = {
  abs: [
    'number',
    (n) => (n instanceof Float ? new Float(Math.abs(n.value)) : less('<', n, 0) ? negate(n) : n),
  ],
  avg: ['number[]', (items: Value[]) => (items.length === 0 ? null : average(items))],
  ceil: ['number', (number) => rounded(number, Math.ceil)],
  contains: ['array|string any', contains],
  ends_with: ['string string', (text: string, suffix: string) => text.endsWith(suffix)],
  floor: ['number', (number) => rounded(number, Math.floor)],
  join: ['string string[]', (separator: string, parts: string[]) => join(separator, parts)],
  keys: ['object', toList],
  length: ['string|array|object', len],
  map: ['expression array', ({ apply }: QueryExpression, items: Value[]) => items.map(apply)],
  max: [SORTABLE, (items: Value[]) => best('>', items)],
  max_by: ['array expression', (items: Value[], key: QueryExpression) => best('>', items, key)],
  merge: [
    'object...',
    (...dicts) =>
      dicts.reduce<Dict>((all, dict) => all.update(requireDict(dict, say`merge()'s argument`)), new Dict()),
  ],
  min: [SORTABLE, (items: Value[]) => best('<', items)],
  min_by: ['array expression', (items: Value[], key: QueryExpression) => best('<', items, key)],
  not_null: ['any...', (...values) => values.find((value) => value !== null) ?? null],
  reverse: ['array|string', (items) => getSlice(items, null, null, -1)],
  sort: [SORTABLE, (items: Value[]) => sorted(items)],
  sort_by: ['array expression', (items: Value[], key: QueryExpression) => sorted(items, sortKey(key))],
  starts_with: ['string string', (text: string, prefix: string) => text.startsWith(prefix)],
  sum: ['number[]', (items: Value[]) => sum(items)],
  to_array: ['any', (value) => (Array.isArray(value) ? value : [value])],
  to_number: ['any', asNumber],
  to_string: [
    'any',
    (value) => (textOf(value) === undefined ? dumpJson(value, { separators: [',', ':'] }) : value),
  ],
  type: [
    'any',
    (value) =>
      value instanceof QueryExpression ? null : (KINDS.get(typeName(textOf(value) ?? value)) ?? null),
  ],
  values: ['object', (dict: Dict) => dict.values()],
};

/** Fails with a ValueError for an unknown name, and a TypeError for arguments that do not fit. */
export function callQueryFunction(name: string, args: Value[]): Value {
  if (!Object.hasOwn(FUNCTIONS, name)) throw valueError(say`JMESPath has no function ${name}()`);
  const [signature, run] = FUNCTIONS[name];
  const kinds = signature.replace('...', '').split(' ');
  const countFits = signature.endsWith('...') ? args.length >= kinds.length : args.length === kinds.length;
  if (!countFits || !kinds.every((kind, index) => isOfKind(args[index], kind))) {
    throw typeError(say`JMESPath's ${name}() takes (${term(signature.replaceAll(' ', ', '))})`);
  }
  return run(...args);
}
