/** Everything that compiled templates call. They have no other way to reach a value. */

import { checkSize, spend } from '../../base/limits.js';
import { say, term } from '../../base/message.js';
import { isNegative } from '../../semantics/numbers/ratio.js';
import * as arithmetic from '../../semantics/operations/arithmetic.js';
import { findMethod } from '../../semantics/operations/attributes.js';
import { equals, less } from '../../semantics/operations/compare.js';
import { contains, iterate, toList } from '../../semantics/operations/iterate.js';
import { printable, str } from '../../semantics/operations/print.js';
import { getSlice } from '../../semantics/operations/subscript.js';
import { truthy } from '../../semantics/operations/truth.js';
import { invoke } from '../../semantics/values/builtin.js';
import { Dict } from '../../semantics/values/dict.js';
import { pyError, typeError, valueError } from '../../semantics/values/exceptions.js';
import { escape as escapeMarkup, isSafe } from '../../semantics/values/markup.js';
import { PyObject, typeName, type Value } from '../../semantics/values/object.js';
import {
  itemsOf,
  Markup,
  numberOf,
  PyIterator,
  Tuple,
  textOf,
  Unknown,
} from '../../semantics/values/types.js';
import { Namespace } from '../globals.js';
import { spelled, Undefined } from '../undefined.js';
import { TemplateReference } from './context.js';
import type { Environment } from './environment.js';
import { LoopContext } from './loop.js';
import { Macro } from './macro.js';

// More arguments than this would overflow JavaScript's stack when spread into a call.
const MOST_ARGUMENTS = 100_000;

export function call(
  environment: Environment,
  at: number,
  callee: Value,
  args: Value[],
  kwargs?: Dict,
): Value {
  environment.moveTo(at);
  if (!(callee instanceof PyObject) || !callee.call) {
    throw typeError(say`'${term(typeName(callee))}' object is not callable`);
  }
  return callee.call(args, kwargs);
}

export function callMethod(
  environment: Environment,
  at: number,
  object: Value,
  name: string,
  args: Value[],
  kwargs?: Dict,
  spelling?: string,
): Value {
  const method = findMethod(object, name);
  if (method !== undefined) return invoke(name, method, object, args, kwargs);
  return call(environment, at, spelled(environment.getattr(object, name), spelling), args, kwargs);
}

/** `object.name`, for a name that is no attribute of dict. */
function getfield(environment: Environment, object: Value, name: string): Value {
  const value = object instanceof Dict ? object.get(name) : undefined;
  return value === undefined ? environment.getattr(object, name) : value;
}

function dict(keysAndValues: Value[]): Dict {
  const result = new Dict();
  for (let i = 0; i < keysAndValues.length; i += 2) result.set(keysAndValues[i], keysAndValues[i + 1]);
  return result;
}

function spread(value: Value): Value[] {
  const items = toList(value);
  if (items.length > MOST_ARGUMENTS)
    throw typeError(say`a call takes at most ${term(MOST_ARGUMENTS)} arguments`);
  return items;
}

function withKeywords(named: Dict | undefined, more: Value): Dict | undefined {
  if (more instanceof Unknown) return named;
  if (more instanceof Undefined) more.fail();
  if (!(more instanceof Dict))
    throw typeError(say`argument after ** must be a mapping, not ${term(typeName(more))}`);
  const kwargs = named ?? new Dict();
  more.each((value, key) => {
    const name = textOf(key);
    if (name === undefined) throw typeError(say`keywords must be strings`);
    if (kwargs.has(name)) throw typeError(say`got multiple values for keyword argument '${name}'`);
    kwargs.adopt(more, name, value);
  });
  return kwargs;
}

function unpack(value: Value, count: number): readonly Value[] {
  if (value instanceof Unknown) return new Array(count).fill(value);
  const items = itemsOf(value) ?? toList(value);
  if (items.length > count) throw valueError(say`too many values to unpack (expected ${count})`);
  if (items.length < count) {
    throw valueError(say`not enough values to unpack (expected ${count}, got ${items.length})`);
  }
  return items;
}

/** Jinja checks for a namespace only after `set a.b =`, so a `set` block can also store in a dict. */
function setAttribute(target: Value | undefined, name: string, value: Value, fromBlock: boolean): void {
  if (target instanceof Unknown) return;
  if (target instanceof Namespace) target.attributes.set(name, value);
  else if (target instanceof Dict && fromBlock) target.set(name, value);
  else throw pyError('TemplateRuntimeError', say`only a namespace() can have an attribute assigned`);
}

/** Jinja writes a folded `(-2) ** n` as `-2 ** n`, which Python reads as `-(2 ** n)`. */
function powerOfLiteral(base: Value, exponent: Value): Value {
  if (!isNegative(numberOf(base) ?? 0)) return arithmetic.power(base, exponent);
  return arithmetic.negate(arithmetic.power(arithmetic.negate(base), exponent));
}

/** What `call`, `filter` and `include` write: Jinja joins it to the output without converting it. */
function asText(value: Value): string {
  const text = value instanceof Unknown ? Unknown.text : textOf(value);
  if (text === undefined) throw typeError(say`the block must give a string, not ${term(typeName(value))}`);
  return text;
}

function escaped(value: Value, print: (value: Value) => string = printable): string {
  return isSafe(value) ? str(value) : escapeMarkup(print(value)).text;
}

function sized(text: string): string {
  checkSize(text.length);
  return text;
}

function join(...parts: Value[]): string {
  let text = '';
  for (const part of parts) text += str(part);
  return sized(text);
}

function markupJoin(...parts: Value[]): Value {
  if (!parts.some((part) => part instanceof Markup)) return join(...parts);
  return new Markup(join(...parts.map((part) => (part instanceof Markup ? part : escapeMarkup(str(part))))));
}

/** Counts a loop's round, given the length of its output so far. */
function round(outputLength: number): void {
  spend(1);
  checkSize(outputLength);
}

export const RUNTIME = {
  ...{ Dict, LoopContext, Macro, PyIterator, TemplateReference, Tuple },
  ...{ asText, call, callMethod, dict, equals, escaped, getfield, getSlice, iterate, join, less, markupJoin },
  ...{ printable, round, setAttribute, spread, truthy, unpack, withKeywords },
  add: arithmetic.add,
  subtract: arithmetic.subtract,
  multiply: arithmetic.multiply,
  divide: arithmetic.divide,
  floorDivide: arithmetic.floorDivide,
  modulo: arithmetic.modulo,
  power: arithmetic.power,
  powerOfLiteral,
  negate: arithmetic.negate,
  positive: arithmetic.positive,
  getattr: (environment: Environment, object: Value, name: string): Value =>
    environment.getattr(object, name),
  getitem: (environment: Environment, object: Value, key: Value): Value => environment.getitem(object, key),
  not: (value: Value): boolean => !truthy(value),
  differs: (left: Value, right: Value): boolean => !equals(left, right),
  isIn: (item: Value, container: Value): boolean => contains(container, item),
  joinTwo: (left: Value, right: Value): string => sized(str(left) + str(right)),
  markIf: (autoescape: boolean, value: Value): Value => (autoescape ? new Markup(str(value)) : value),
  // Jinja gives the lenient kind here even in a strict environment, so that it prints as nothing.
  noElse: (): Value => new Undefined(false, { hint: say`the inline if was false, and it has no else` }),
};
