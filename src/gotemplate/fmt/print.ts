/** How Go's `fmt` prints a value. */

import { unsupported } from '../../base/fault.js';
import { checkSize, spend } from '../../base/limits.js';
import { say } from '../../base/message.js';
import { checkDepth } from '../../semantics/json/dump.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import { Unknown } from '../../semantics/values/types.js';
import { Byte, Complex, fromValue, type GoValue, Slice, sortedEntries, typeOf } from '../values.js';
import { formatComplex, formatFloat, formatInteger } from './numbers.js';
import { pad, type Spec } from './spec.js';
import { formatString } from './strings.js';

export const NO_VALUE = '<no value>';
const PLAIN: Spec = { verb: 'v' };

/** A verb that does not fit the value is no error: the text says so, as in `%!d(string=a)`. */
export function format(value: GoValue, spec = PLAIN): string {
  const { verb } = spec;
  if (value === undefined) return verb === 'v' || verb === 'T' ? pad('<nil>', spec) : `%!${verb}(<nil>)`;
  if (verb === 'T') return format(typeOf(value), { ...spec, verb: 's' });
  if (verb === 'p' && (value instanceof Slice || value instanceof Dict)) {
    throw unsupported(say`%p prints an address in memory, which differs from run to run`);
  }
  return verb === 'w' ? misfit(value, spec) : formatAt(0, value, spec);
}

function misfit(value: GoValue, spec: Spec): string {
  return `%!${spec.verb}(${typeOf(value)}=${formatAt(0, value, { ...spec, verb: 'v' })})`;
}

/** The verb of a list or a map applies to each thing in it. */
function formatAt(depth: number, value: GoValue, spec: Spec): string {
  if (value === undefined) return spec.goSyntax ? 'interface {}(nil)' : '<nil>';
  if (value instanceof Unknown) return Unknown.text;
  if (!(value instanceof Slice || value instanceof Dict))
    return formatScalar(value, spec) ?? misfit(value, spec);
  checkDepth(depth);
  const item = (member: Value): string => formatAt(depth + 1, fromValue(member), spec);
  const separator = spec.goSyntax ? ', ' : ' ';
  const inner =
    value instanceof Slice
      ? joined(value.items(), separator, item)
      : joined(
          sortedEntries(value),
          separator,
          ([key, member]) => `${formatAt(depth, key, spec)}:${item(member)}`,
        );
  if (spec.goSyntax) return `${typeOf(value)}{${inner}}`;
  return value instanceof Slice ? `[${inner}]` : `map[${inner}]`;
}

function formatScalar(
  value: boolean | bigint | number | string | Byte | Complex,
  spec: Spec,
): string | undefined {
  if (typeof value === 'string') return formatString(value, spec);
  if (typeof value === 'bigint') return formatInteger(value, spec);
  if (typeof value === 'number') return formatFloat(value, spec);
  if (value instanceof Complex) return formatComplex(value, spec);
  if (value instanceof Byte) {
    return formatInteger(
      value.value,
      spec.goSyntax && spec.verb === 'v' ? { ...spec, verb: 'x', sharp: true } : spec,
    );
  }
  return spec.verb === 'v' || spec.verb === 't' ? pad(String(value), spec) : undefined;
}

/** Stops as soon as the text is too long, since shared containers can make it far larger than the value. */
export function joined<T>(
  parts: readonly T[],
  separator: string,
  print: (part: T, index: number) => string,
): string {
  let text = '';
  for (const [index, part] of parts.entries()) {
    text += (index > 0 ? separator : '') + print(part, index);
    checkSize(text.length);
  }
  spend(parts.length);
  return text;
}

/** A space goes between two values if neither is a string. */
export function sprint(args: readonly GoValue[]): string {
  const isSpaced = (i: number): boolean =>
    i > 0 && typeof args[i] !== 'string' && typeof args[i - 1] !== 'string';
  return joined(args, '', (arg, i) => (isSpaced(i) ? ' ' : '') + format(arg));
}

export function sprintln(args: readonly GoValue[]): string {
  return `${joined(args, ' ', (arg) => format(arg))}\n`;
}
