/** Salt's helpers for text, which filters, functions and serializers share. */
import { say } from '../../base/message.js';
import { callMethod, requireText } from '../../jinja/arguments.js';
import { join, normpath } from '../../semantics/library/posixpath.js';
import { add } from '../../semantics/operations/arithmetic.js';
import { toFloat, toInt } from '../../semantics/operations/convert.js';
import { truthy } from '../../semantics/operations/truth.js';
import { lstrip } from '../../semantics/text/strings.js';
import { attempt } from '../../semantics/values/exceptions.js';
import type { Value } from '../../semantics/values/object.js';
import { requireDecoded } from './arguments.js';

/** An int, else a float, else the value as it is. */
export function toNumber(value: Value): Value {
  return attempt(() => toInt(value), 'ValueError') ?? attempt(() => toFloat(value), 'ValueError') ?? value;
}

/** `salt.utils.path.join`, in which a later absolute part does not discard the earlier ones. */
export function joinPath(parts: readonly Value[]): string {
  const [root, ...rest] = parts.map((part) => normpath(requireDecoded(part, say`a part of the path`)));
  return root === undefined ? '' : normpath(join(root, ...rest.map((part) => lstrip(part, '/'))));
}

/** `shlex.quote`. It builds its result with `+`, so Markup, as from the `json` filter, gets escaped quotes. */
export function shellQuote(value: Value): Value {
  if (!truthy(value)) return "''";
  if (/^[\w@%+=:,./-]+$/.test(requireText(value, say`the value to quote`))) return value;
  return add(add("'", callMethod(value, 'replace', "'", `'"'"'`)), "'");
}
