import { say, term } from '../../base/message.js';
import { checkBits } from '../../semantics/numbers/power.js';
import { bitLength } from '../../semantics/numbers/ratio.js';
import { equals } from '../values/compare.js';
import { required } from '../values/convert.js';
import { invalid } from '../values/faults.js';
import { COUNTED, Num } from '../values/number.js';
import { collectionType, NUMBER } from '../values/types.js';
import { describe, type HclValue, Sequence } from '../values/value.js';
import { ANY, type Functions, fixed, type HclFunction, INT, NUM, SEQUENCE, variadic } from './define.js';
import { goLog, goPow } from './float-math.js';

const DIGITS = '0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ';
const LONGEST_RANGE = 1024;

function extreme(sign: number): HclFunction {
  return variadic([NUM], NUM, NUMBER, (others, first) =>
    others.reduce((best, other) => (other.compare(best) * sign > 0 ? other : best), first),
  );
}

function onFloats(compute: (a: number, b: number) => number): HclFunction {
  const float = (number: Num): number => {
    const value = number.toFloat();
    if (!Number.isFinite(value) && !number.infinite)
      throw invalid(say`the number is too large for a 64-bit float`);
    return value;
  };
  return fixed([NUM, NUM], NUMBER, (a, b) => Num.fromFloat(compute(float(a), float(b))));
}

function parseWhole(text: HclValue, base: number): Num {
  if (typeof text !== 'string') throw invalid(say`a string is required, not ${term(describe(text))}`);
  if (base < 2 || base > DIGITS.length) throw invalid(say`the base must be from 2 to ${term(DIGITS.length)}`);
  // Capitals are digits of their own only where the small letters do not suffice.
  const digits = [...text.replace(/^[-+]/, '')].map((digit) => {
    const worth = DIGITS.indexOf(digit);
    return worth >= 36 && base <= 36 ? worth - 26 : worth;
  });
  if (digits.length === 0 || digits.some((digit) => digit < 0 || digit >= base))
    throw invalid(say`the string is not a whole number in that base`);
  const size = digits.reduce((sum, digit, at) => {
    checkBits(at >> 4);
    return sum * BigInt(base) + BigInt(digit);
  }, 0n);
  return Num.whole(text.startsWith('-') ? -size : size, Math.max(COUNTED, bitLength(size)));
}

function range(args: Num[]): Sequence {
  if (args.length === 0 || args.length > 3) throw invalid(say`it takes 1, 2 or 3 arguments`);
  const zero = Num.fromFloat(0);
  const [start, end, step = Num.whole(end.compare(start) < 0 ? -1 : 1)] =
    args.length === 1 ? [zero, ...args] : args;
  const direction = step.compare(zero) < 0 ? -1 : 1;
  if (end.compare(start) * direction < 0) throw invalid(say`the step leads away from the end`);
  const items: Num[] = [];
  for (let item = start; item.compare(end) * direction < 0 && !equals(item, end); item = item.add(step)) {
    if (items.push(item) > LONGEST_RANGE) throw invalid(say`it gives at most ${term(LONGEST_RANGE)} numbers`);
  }
  return new Sequence('list', items, NUMBER);
}

export const numberFunctions: Functions = {
  abs: fixed([NUM], NUMBER, (number) => (number.negative ? number.negate() : number)),
  ceil: fixed([NUM], NUMBER, (number) => number.toWhole(true)),
  floor: fixed([NUM], NUMBER, (number) => number.toWhole(false)),
  /** log(8, 2) is 3 */
  log: onFloats((number, base) => goLog(number) / goLog(base)),
  max: extreme(1),
  min: extreme(-1),
  /** parseint("ff", 16) is 255 */
  parseint: fixed([ANY, INT], NUMBER, parseWhole),
  pow: onFloats(goPow),
  /** range(1, 6, 2) is [1, 3, 5] */
  range: variadic([], NUM, collectionType('list', NUMBER), range),
  signum: fixed([INT], NUMBER, (number) => Num.whole(Math.sign(number))),
  sum: fixed([SEQUENCE], NUMBER, ({ items }) => {
    if (items.length === 0) throw invalid(say`the list is empty`);
    return items.map((item) => required(item, NUMBER) as Num).reduce((sum, item) => sum.add(item));
  }),
};
