/** Python's `format(value, spec)`: the format specification mini-language. */

import { checkSize } from '../../base/limits.js';
import { say, term } from '../../base/message.js';
import { character, floatDigits, intDigits, radixPrefix } from '../numbers/digits.js';
import { isNegative } from '../numbers/ratio.js';
import { intOf, widen } from '../operations/convert.js';
import { str } from '../operations/print.js';
import { typeError, valueError } from '../values/exceptions.js';
import { PyObject, typeName, type Value } from '../values/object.js';
import { Float, textOf, Unknown } from '../values/types.js';
import { repeat, sliceText, textLength } from './strings.js';

interface Spec {
  readonly fill: string;
  readonly align: string | undefined;
  readonly sign: string | undefined;
  readonly alternate: boolean;
  readonly zero: boolean;
  readonly width: number;
  readonly grouping: string | undefined;
  readonly precision: number | undefined;
  readonly type: string;
}

const SPEC = /^(?:(.)?([<>=^]))?([-+ ])?(#)?(0)?(\d*)([,_])?(?:\.(\d+))?(.?)$/su;

function parseSpec(text: string): Spec {
  const found = SPEC.exec(text);
  if (!found) throw valueError(say`Invalid format specifier`);
  const [, fill, align, sign, alternate, zero, width, grouping, precision, type] = found;
  if (grouping && !(grouping === '_' ? 'deEfFgG%boxX' : 'deEfFgG%').includes(type)) {
    throw valueError(say`Cannot specify '${grouping}' with '${type}'.`);
  }
  checkSize(Number(width));
  return {
    fill: fill ?? (zero ? '0' : ' '),
    align,
    sign,
    alternate: alternate !== undefined,
    zero: zero !== undefined,
    width: Number(width),
    grouping,
    precision: precision === undefined ? undefined : Number(precision),
    type,
  };
}

/** Fails with a ValueError for a `spec` that does not suit the value, and a TypeError for a type that takes none. */
export function formatValue(value: Value, spec: string): string {
  if (spec === '' || value instanceof Unknown) return str(value);
  const text = textOf(value);
  if (text !== undefined) return formatStr(text, parseSpec(spec));
  if (value instanceof Float) return formatFloat(value.value, parseSpec(spec));
  const number = intOf(value);
  if (number !== undefined) return formatInt(number, parseSpec(spec));
  if (value instanceof PyObject && value.format) return value.format(spec);
  // A date takes the specification as its `strftime` format.
  const strftime = value instanceof PyObject ? value.getattr?.('strftime') : undefined;
  if (strftime instanceof PyObject && strftime.call) return str(strftime.call([spec]));
  throw typeError(say`unsupported format string passed to ${term(typeName(value))}.__format__`);
}

function unknownType(type: string, name: string): Error {
  return valueError(say`Unknown format code '${type}' for object of type '${name}'`);
}

function formatStr(text: string, spec: Spec): string {
  if (spec.type !== '' && spec.type !== 's') throw unknownType(spec.type, 'str');
  if (spec.sign || spec.alternate || spec.grouping || spec.align === '=') {
    throw valueError(say`a sign, '#', '=' or grouping is not allowed in string format specifier`);
  }
  return pad('', sliceText(text, 0, spec.precision), spec, spec.align ?? '<');
}

function formatInt(number: number | bigint, spec: Spec): string {
  const { type } = spec;
  if (type !== '' && 'eEfFgG%'.includes(type)) return formatFloat(widen(number), spec);
  if (!'bcdoxXn'.includes(type)) throw unknownType(type, 'int');
  if (spec.precision !== undefined) throw valueError(say`Precision not allowed in integer format specifier`);
  if (type !== 'c')
    return layOut(number, spec.alternate ? radixPrefix(type) : '', intDigits(number, type), '', spec);
  if (spec.sign || spec.alternate)
    throw valueError(say`a sign or '#' is not allowed with integer format specifier 'c'`);
  return layOut(0, '', '', character(number), spec);
}

function formatFloat(number: number, spec: Spec): string {
  const { type, precision, alternate } = spec;
  if (!'eEfFgGn%'.includes(type)) throw unknownType(type, 'float');
  const text =
    type === '%'
      ? `${floatDigits(number * 100, 'f', precision, alternate)}%`
      : floatDigits(number, type === 'n' ? 'g' : type, precision, alternate);
  const end = text.search(/\D|$/);
  return layOut(number, '', text.slice(0, end), text.slice(end), spec);
}

/** Puts a number together. Only `whole`, the digits before any point, is grouped. */
function layOut(number: number | bigint, prefix: string, whole: string, rest: string, spec: Spec): string {
  const head = (isNegative(number) ? '-' : (spec.sign?.replace('-', '') ?? '')) + prefix;
  const align = spec.align ?? (spec.zero ? '=' : '>');
  if (!spec.grouping || whole === '') return pad(head, whole + rest, spec, align);
  const size = radixPrefix(spec.type) ? 4 : 3;
  // Zeros that pad are grouped too.
  const room = align === '=' && spec.fill === '0' ? spec.width - head.length - rest.length : 0;
  const digits = whole.padStart(room - Math.floor((room - 1) / (size + 1)), '0');
  const first = digits.length % size || size;
  const grouped =
    digits.slice(0, first) + digits.slice(first).replace(size === 3 ? /.../g : /..../g, `${spec.grouping}$&`);
  return pad(head, grouped + rest, spec, align);
}

function pad(head: string, body: string, { fill, width }: Spec, align: string): string {
  const margin = Math.max(width - head.length - textLength(body), 0);
  if (align === '=') return head + repeat(fill, margin) + body;
  const left = align === '>' ? margin : align === '^' ? margin >> 1 : 0;
  return repeat(fill, left) + head + body + repeat(fill, margin - left);
}
