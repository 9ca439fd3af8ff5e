/** How Salt's filters and functions fail on an argument of the wrong type. */
import { Undefined } from '../jinja/undefined.js';
import { getAttribute } from '../python/attributes.js';
import { Dict } from '../python/dict.js';
import { type Fault, isPyError, pyError, typeError } from '../python/fault.js';
import { PyObject, typeName, type Value } from '../python/object.js';
import { decode, encode } from '../python/text.js';
import { Bytes, textOf } from '../python/values.js';

/** The error for a `value` that is not what is `wanted`. An undefined value names its own lookup instead. */
export function wrongType(value: Value, what: string, wanted: string): Fault {
  if (value instanceof Undefined) value.fail();
  return typeError(`${what} must be ${wanted}, not ${typeName(value)}`);
}

export function expectText(value: Value, what: string): string {
  const text = textOf(value);
  if (text === undefined) throw wrongType(value, what, 'a string');
  return text;
}

export function expectDict(value: Value, what: string): Dict {
  if (value instanceof Dict) return value;
  throw wrongType(value, what, 'a dict');
}

/** `object.name(*args)`, for where Salt takes any type that has the method. */
export function callMethod(object: Value, name: string, ...args: Value[]): Value {
  const method = getAttribute(object, name);
  if (method instanceof PyObject && method.call) return method.call(args);
  throw pyError('AttributeError', `'${typeName(object)}' object has no attribute '${name}'`);
}

/** `salt.utils.stringutils.to_bytes`, in UTF-8. */
export function expectBytes(value: Value): Buffer {
  return value instanceof Bytes ? value.data : encode(expectText(value, 'the value'));
}

/** `salt.utils.stringutils.to_str`. */
export function expectDecoded(value: Value, what: string): string {
  return value instanceof Bytes ? decode(value.data) : expectText(value, what);
}

/** The result of `work`, or `undefined` if it raises one of these Python exceptions (with none named, any). */
export function attempt<T>(work: () => T, ...exceptions: string[]): T | undefined {
  try {
    return work();
  } catch (error) {
    if (isPyError(error, ...exceptions)) return undefined;
    throw error;
  }
}
