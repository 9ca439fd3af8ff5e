/** What the operators do, once their operands have the right type. */
import { say, term } from '../../base/message.js';
import type { Operator } from '../syntax/nodes.js';
import { equals } from '../values/compare.js';
import { invalid } from '../values/faults.js';
import type { Num } from '../values/number.js';
import { BOOL, DYNAMIC, describeType, NUMBER, type Type } from '../values/types.js';
import { unify } from '../values/unify.js';
import { Computed, type HclValue, Null, typeOf } from '../values/value.js';

interface Operation {
  readonly takes: Type;
  readonly gives: Type;
  apply(left: HclValue, right: HclValue): HclValue;
}

function strict<T extends HclValue>(
  takes: Type,
  gives: Type,
  apply: (left: T, right: T) => HclValue,
): Operation {
  return {
    takes,
    gives,
    apply(left, right) {
      if (left instanceof Null || right instanceof Null) throw invalid(say`this operator cannot take null`);
      return left instanceof Computed || right instanceof Computed
        ? new Computed(gives)
        : apply(left as T, right as T);
    },
  };
}

function differs(left: HclValue, right: HclValue): HclValue {
  const same = equals(left, right);
  return typeof same === 'boolean' ? !same : same;
}

export const OPERATIONS: Record<Operator, Operation> = {
  '||': strict<boolean>(BOOL, BOOL, (a, b) => a || b),
  '&&': strict<boolean>(BOOL, BOOL, (a, b) => a && b),
  '==': { takes: DYNAMIC, gives: BOOL, apply: equals },
  '!=': { takes: DYNAMIC, gives: BOOL, apply: differs },
  '<': strict<Num>(NUMBER, BOOL, (a, b) => a.compare(b) < 0),
  '>': strict<Num>(NUMBER, BOOL, (a, b) => a.compare(b) > 0),
  '<=': strict<Num>(NUMBER, BOOL, (a, b) => a.compare(b) < 0 || equals(a, b)),
  '>=': strict<Num>(NUMBER, BOOL, (a, b) => a.compare(b) > 0 || equals(a, b)),
  '+': strict<Num>(NUMBER, NUMBER, (a, b) => a.add(b)),
  '-': strict<Num>(NUMBER, NUMBER, (a, b) => a.add(b.negate())),
  '*': strict<Num>(NUMBER, NUMBER, (a, b) => a.multiply(b)),
  '/': strict<Num>(NUMBER, NUMBER, (a, b) => a.divide(b)),
  '%': strict<Num>(NUMBER, NUMBER, (a, b) => a.modulo(b)),
};

/** Whether this operand alone settles `&&` or `||`. Null counts as false here. */
export function settles(operator: Operator, operand: HclValue): boolean {
  if (operator === '||') return operand === true;
  return operator === '&&' && (operand === false || operand instanceof Null);
}

/** The type of `test ? yes : no`. */
export function commonType(yes: HclValue, no: HclValue): Type {
  const types = [typeOf(yes), typeOf(no)];
  if (isBareNull(yes) || isBareNull(no)) return types[isBareNull(yes) ? 1 : 0];
  const type = types.includes(DYNAMIC) ? DYNAMIC : unify(types);
  if (type) return type;
  const [first, second] = types.map(describeType);
  const problem = first === second ? 'what they hold differs' : `one is ${first} and the other ${second}`;
  throw invalid(say`the two results of a conditional must have a type in common, but ${term(problem)}`);
}

function isBareNull(value: HclValue): boolean {
  return value instanceof Null && value.type === DYNAMIC;
}
