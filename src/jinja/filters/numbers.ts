/** Filters that make, round and print numbers. */

import { say, term } from '../../base/message.js';
import { isNegative } from '../../semantics/numbers/ratio.js';
import { add, divide, multiply, negate, positive, power } from '../../semantics/operations/arithmetic.js';
import { round, toFloat, toInt, toUnboundedIndex } from '../../semantics/operations/convert.js';
import { toList } from '../../semantics/operations/iterate.js';
import { truthy } from '../../semantics/operations/truth.js';
import { percentFormat } from '../../semantics/text/percent.js';
import { type Builtins, builtin } from '../../semantics/values/builtin.js';
import { attempt, typeError } from '../../semantics/values/exceptions.js';
import { hashKey } from '../../semantics/values/hash.js';
import { typeName } from '../../semantics/values/object.js';
import { Bytes, Float, numberOf, textOf } from '../../semantics/values/types.js';
import type { EvalContext } from '../eval-context.js';
import { argumentError, attributeGetter } from './arguments.js';

const DECIMAL_UNITS = ['kB', 'MB', 'GB', 'TB', 'PB', 'EB', 'ZB', 'YB'];
const BINARY_UNITS = ['KiB', 'MiB', 'GiB', 'TiB', 'PiB', 'EiB', 'ZiB', 'YiB'];
const CONVERSION_ERRORS = ['TypeError', 'ValueError'];

export const NUMBER_FILTERS: Builtins<EvalContext> = {
  // -3 | abs -> 3
  abs: builtin('x, /', (_, value) => {
    const number = numberOf(value);
    if (number === undefined) throw typeError(say`bad operand type for abs(): '${term(typeName(value))}'`);
    return isNegative(number) ? negate(value) : positive(value);
  }),

  // '4.7' | int -> 4
  int: builtin(
    'value, default?, base?',
    (_, value, fallback = 0, base = 10) =>
      attempt(
        () => toInt(value, textOf(value) === undefined ? undefined : toUnboundedIndex(base)),
        ...CONVERSION_ERRORS,
      ) ??
      attempt(() => toInt(toFloat(value)), ...CONVERSION_ERRORS, 'OverflowError') ??
      fallback,
  ),

  // 'x' | float -> 0.0
  float: builtin(
    'value, default?',
    (_, value, fallback = new Float(0)) => attempt(() => toFloat(value), ...CONVERSION_ERRORS) ?? fallback,
  ),

  // 2.55 | round(1, 'floor') -> 2.5
  round: builtin('value, precision?, method?', (_, value, precision = 0, method = 'common') => {
    const name = hashKey(method);
    if (name === 'common') return round(value, precision);
    if (name !== 'ceil' && name !== 'floor') throw argumentError(say`method must be common, ceil or floor`);
    const scale = power(10, precision);
    const scaled = multiply(value, scale);
    if (numberOf(scaled) === undefined) throw typeError(say`cannot round a '${term(typeName(value))}'`);
    return divide(scaled instanceof Float ? toInt(new Float(Math[name](scaled.value))) : scaled, scale);
  }),

  // [1, 2] | sum -> 3
  sum: builtin('iterable, attribute?, start?', (context, items, attribute = null, start = 0) => {
    if (textOf(start) !== undefined || start instanceof Bytes)
      throw typeError(say`sum cannot add text; use join`);
    const get = attributeGetter(context, attribute);
    return toList(items).reduce((total, item) => add(total, get(item)), start);
  }),

  // 1500 | filesizeformat -> '1.5 kB'
  filesizeformat: builtin('value, binary?', (_, value, binary = false) => {
    const size = toFloat(value);
    const [base, units] = truthy(binary) ? [1024, BINARY_UNITS] : [1000, DECIMAL_UNITS];
    if (size.value === 1) return '1 Byte';
    if (size.value < base) return `${toInt(size)} Bytes`;
    const bound = (index: number): bigint => BigInt(base) ** BigInt(index + 2);
    const index = units.findIndex((_unit, i) => size.value < bound(i) || i === units.length - 1);
    return percentFormat(`%.1f ${units[index]}`, new Float((base * size.value) / Number(bound(index))));
  }),
};
