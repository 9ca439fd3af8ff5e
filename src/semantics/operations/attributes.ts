/** The public methods and attributes of Python's built-in types. None starts with `_`, as in Jinja's sandbox. */

import { BYTES_METHODS } from '../methods/bytes.js';
import { DICT_METHODS, ORDERED_DICT_METHODS } from '../methods/dict.js';
import { FLOAT_METHODS, INT_METHODS, numberAttribute } from '../methods/number.js';
import { LIST_METHODS, SEQUENCE_METHODS } from '../methods/sequence.js';
import { SET_LIKE_METHODS, SET_METHODS } from '../methods/set.js';
import { MARKUP_METHODS, STR_METHODS } from '../methods/str.js';
import { Bound, type Builtin, type Builtins } from '../values/builtin.js';
import { Dict } from '../values/dict.js';
import { PyObject, type Value } from '../values/object.js';
import { Range } from '../values/range.js';
import { PySet, SetLike } from '../values/set.js';
import { Bytes, Float, Markup, Tuple } from '../values/types.js';

type Methods = ReadonlyMap<string, Builtin<Value>>;

function table<Receiver extends Value>(methods: Builtins<Receiver>): Methods {
  return new Map(Object.entries(methods));
}

const STR = table(STR_METHODS);
const MARKUP = table(MARKUP_METHODS);
const BYTES = table(BYTES_METHODS);
const DICT = table(DICT_METHODS);
const ORDERED_DICT = table(ORDERED_DICT_METHODS);
const LIST = table(LIST_METHODS);
const SEQUENCE = table(SEQUENCE_METHODS);
const SET = table(SET_METHODS);
const SET_LIKE = table(SET_LIKE_METHODS);
const INT = table(INT_METHODS);
const FLOAT = table(FLOAT_METHODS);

export function methodsOf(obj: Value): Methods | undefined {
  if (obj instanceof Dict) return obj.ordered ? ORDERED_DICT : DICT;
  if (typeof obj === 'string') return STR;
  if (Array.isArray(obj)) return LIST;
  if (typeof obj !== 'object') return INT;
  if (obj instanceof Markup) return MARKUP;
  if (obj instanceof Tuple || obj instanceof Range) return SEQUENCE;
  if (obj instanceof Float) return FLOAT;
  if (obj instanceof Bytes) return BYTES;
  if (obj instanceof SetLike) return obj instanceof PySet ? SET : SET_LIKE;
  return undefined;
}

/** The method `name` of a built-in type. Run it with `obj` as its context. */
export function findMethod(obj: Value, name: string): Builtin<Value> | undefined {
  return methodsOf(obj)?.get(name);
}

/** Python's `getattr(obj, name)`, or `undefined` where that raises an AttributeError. */
export function getAttribute(obj: Value, name: string): Value | undefined {
  const method = findMethod(obj, name);
  if (method) return new Bound(name, method, obj);
  // The function `dict` is a class in Python, and this is its one class method.
  if (name === 'fromkeys' && obj instanceof Bound && obj.name === 'dict')
    return getAttribute(new Dict(), name);
  return obj instanceof PyObject && obj.getattr ? obj.getattr(name) : numberAttribute(obj, name);
}

/** Whether `dict.name` may be a method, which hides the item of that name. */
export function isDictAttribute(name: string): boolean {
  return ORDERED_DICT.has(name);
}
