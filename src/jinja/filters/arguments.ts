import type { Fault } from '../../base/fault.js';
import { spend } from '../../base/limits.js';
import { type Message, say, term } from '../../base/message.js';
import { toInt } from '../../semantics/operations/convert.js';
import { toList } from '../../semantics/operations/iterate.js';
import { str } from '../../semantics/operations/print.js';
import { pyError, valueError } from '../../semantics/values/exceptions.js';
import type { Value } from '../../semantics/values/object.js';
import { Markup, textOf } from '../../semantics/values/types.js';
import type { EvalContext } from '../eval-context.js';
import { Undefined } from '../undefined.js';

/** Jinja's `FilterArgumentError`. */
export function argumentError(detail: Message): Fault {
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

/** Python's `name, value = item`. `filter` is named in the error. */
export function requirePair(item: Value, filter: string): Value[] {
  const pair = toList(item);
  if (pair.length !== 2) throw valueError(say`${term(filter)} needs pairs of a name and a value`);
  return pair;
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
