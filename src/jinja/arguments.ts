/** How any builtin, Jinja's or a dialect's, uses an argument that must be text or have a method. */
import { type Message, say, term } from '../base/message.js';
import { getAttribute } from '../semantics/operations/attributes.js';
import { pyError, typeError } from '../semantics/values/exceptions.js';
import { PyObject, typeName, type Value } from '../semantics/values/object.js';
import { textOf } from '../semantics/values/types.js';
import { Undefined } from './undefined.js';

/** For an argument that Jinja does not convert. `what` names it in the error. */
export function requireText(value: Value, what: Message): string {
  if (value instanceof Undefined) value.fail();
  const text = textOf(value);
  if (text === undefined) throw typeError(say`${what} must be a string, not '${term(typeName(value))}'`);
  return text;
}

/** Python's `value.name(*args)`, for filters that take any object with that method. */
export function callMethod(value: Value, name: string, ...args: Value[]): Value {
  const method = getAttribute(value, name);
  if (method instanceof PyObject && method.call) return method.call(args);
  throw pyError('AttributeError', say`'${term(typeName(value))}' object has no attribute '${name}'`);
}
