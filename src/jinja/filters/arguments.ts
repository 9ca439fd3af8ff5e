/** How filters read their arguments: as text, as a mapping, or as a path to an attribute. */
import { getAttribute } from '../../python/attributes.js';
import { toInt } from '../../python/convert.js';
import { type Fault, pyError, typeError, valueError } from '../../python/fault.js';
import { toList } from '../../python/iterate.js';
import { spend } from '../../python/limits.js';
import { PyObject, typeName, type Value } from '../../python/object.js';
import { str } from '../../python/print.js';
import { Markup, textOf } from '../../python/values.js';
import type { EvalContext } from '../eval-context.js';
import { Undefined } from '../undefined.js';

/** Python's `\w`, for use inside a character class with the `u` flag. */
export const WORD = '\\p{L}\\p{N}_';

/** Jinja's `FilterArgumentError`. */
export function argumentError(detail: string): Fault {
  return pyError('FilterArgumentError', detail);
}

/** MarkupSafe's `soft_str`: the value as text, where Markup stays Markup. */
export function softStr(value: Value): string | Markup {
  return value instanceof Markup ? value : str(value);
}

/** Counts a new text as work, so that many copies of a long one cannot fill the memory. */
export function counted(text: string): string {
  spend(text.length >> 4);
  return text;
}

/** `text`, as Markup if `model` is. */
export function textLike(model: Value, text: string): string | Markup {
  return model instanceof Markup ? new Markup(counted(text)) : counted(text);
}

/** For an argument that Jinja does not convert. `what` names it in the error. */
export function requireText(value: Value, what: string): string {
  if (value instanceof Undefined) value.fail();
  const text = textOf(value);
  if (text === undefined) throw typeError(`${what} must be a string, not '${typeName(value)}'`);
  return text;
}

/** Python's `name, value = item`. `filter` is named in the error. */
export function requirePair(item: Value, filter: string): Value[] {
  const pair = toList(item);
  if (pair.length !== 2) throw valueError(`${filter} needs pairs of a name and a value`);
  return pair;
}

/** Python's `value.name(*args)`, for filters that take any object with that method. */
export function callMethod(value: Value, name: string, ...args: Value[]): Value {
  const method = getAttribute(value, name);
  if (method instanceof PyObject && method.call) return method.call(args);
  throw pyError('AttributeError', `'${typeName(value)}' object has no attribute '${name}'`);
}

/** Looks up a path such as `'a.b.0'` in an item. None gives the item itself, and is no `fallback`. */
export function attributeGetter(
  context: EvalContext,
  attribute: Value,
  fallback: Value = null,
): (item: Value) => Value {
  const path = pathOf(attribute);
  return (item) => {
    let found = item;
    for (const key of path) {
      found = context.getitem(found, key);
      if (fallback !== null && found instanceof Undefined) found = fallback;
    }
    return found;
  };
}

function pathOf(attribute: Value): Value[] {
  const text = textOf(attribute);
  if (text === undefined) return attribute === null ? [] : [attribute];
  return text.split('.').map((part) => (/^\p{Nd}+$/u.test(part) ? toInt(part) : part));
}
