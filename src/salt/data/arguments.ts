/** How Salt's filters and functions fail on an argument of the wrong type. */

import type { Fault } from '../../base/fault.js';
import { type Message, say, term } from '../../base/message.js';
import { requireText } from '../../jinja/arguments.js';
import { Undefined } from '../../jinja/undefined.js';
import { decode, encode } from '../../semantics/text/strings.js';
import { Dict } from '../../semantics/values/dict.js';
import { typeError } from '../../semantics/values/exceptions.js';
import { typeName, type Value } from '../../semantics/values/object.js';
import { Bytes } from '../../semantics/values/types.js';

/** The error for a `value` that is not what is `wanted`. An undefined value names its own lookup instead. */
export function wrongType(value: Value, what: Message, wanted: Message): Fault {
  if (value instanceof Undefined) value.fail();
  return typeError(say`${what} must be ${wanted}, not ${term(typeName(value))}`);
}

export function requireDict(value: Value, what: Message): Dict {
  if (value instanceof Dict) return value;
  throw wrongType(value, what, say`a dict`);
}

/** `salt.utils.stringutils.to_bytes`, in UTF-8. */
export function requireBytes(value: Value): Buffer {
  return value instanceof Bytes ? value.data : encode(requireText(value, say`the value`));
}

/** `salt.utils.stringutils.to_str`. */
export function requireDecoded(value: Value, what: Message): string {
  return value instanceof Bytes ? decode(value.data) : requireText(value, what);
}
