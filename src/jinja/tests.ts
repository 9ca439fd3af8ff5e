/** Jinja's built-in tests, as in `x is defined`. */

import { modulo } from '../semantics/operations/arithmetic.js';
import { equals, less } from '../semantics/operations/compare.js';
import { contains, isIterable } from '../semantics/operations/iterate.js';
import { str } from '../semantics/operations/print.js';
import { doubtOfEquality, doubtOfMembership, doubtOfOrder } from '../semantics/operations/undecided.js';
import { isLower, isUpper } from '../semantics/text/casing.js';
import { type Builtin, type Builtins, builtin } from '../semantics/values/builtin.js';
import { Dict } from '../semantics/values/dict.js';
import { hashKey } from '../semantics/values/hash.js';
import { isSafe } from '../semantics/values/markup.js';
import { PyObject, type Value } from '../semantics/values/object.js';
import type { Doubt, Traits } from '../semantics/values/traits.js';
import { Float, numberOf, textOf } from '../semantics/values/types.js';
import type { EvalContext } from './eval-context.js';
import { isSequence } from './filters/sequences.js';
import { Undefined } from './undefined.js';

const OF_TYPE: Traits = { takesComputedText: true };
const OF_ANY_VALUE: Traits = { ...OF_TYPE, needs: 'none' };

function unary(test: (value: Value) => boolean, traits?: Traits): Builtin<EvalContext> {
  return builtin('value', (_, value) => test(value), traits);
}

function comparing(test: (a: Value, b: Value) => boolean, doubt: Doubt): Builtin<EvalContext> {
  return builtin('a, b, /', (_, a, b) => test(a, b), { doubt });
}

const eq = comparing(equals, doubtOfEquality);
const ne = comparing((a, b) => !equals(a, b), doubtOfEquality);
const lt = comparing((a, b) => less('<', a, b), doubtOfOrder);
const le = comparing((a, b) => less('<=', a, b), doubtOfOrder);
const gt = comparing((a, b) => less('>', a, b), doubtOfOrder);
const ge = comparing((a, b) => less('>=', a, b), doubtOfOrder);

export const TESTS: Builtins<EvalContext> = {
  defined: unary((value) => !(value instanceof Undefined), OF_ANY_VALUE),
  undefined: unary((value) => value instanceof Undefined, OF_ANY_VALUE),
  none: unary((value) => value === null, OF_TYPE),
  true: unary((value) => value === true),
  false: unary((value) => value === false),

  boolean: unary((value) => typeof value === 'boolean'),
  integer: unary((value) => typeof value === 'number' || typeof value === 'bigint'),
  float: unary((value) => value instanceof Float),
  number: unary((value) => numberOf(value) !== undefined, OF_TYPE),
  string: unary((value) => textOf(value) !== undefined, OF_TYPE),
  escaped: unary(isSafe),
  mapping: unary((value) => value instanceof Dict, OF_TYPE),
  sequence: unary(isSequence, OF_TYPE),
  iterable: unary(isIterable, OF_TYPE),
  callable: unary((value) => value instanceof PyObject && value.call !== undefined),

  lower: unary((value) => isLower(str(value))),
  upper: unary((value) => isUpper(str(value))),
  odd: unary((value) => equals(modulo(value, 2), 1)),
  even: unary((value) => equals(modulo(value, 2), 0)),
  divisibleby: builtin('value, num', (_, value, divisor) => equals(modulo(value, divisor), 0)),

  filter: builtin('value', (context, name) => context.hasFilter(hashKey(name))),
  test: builtin('value', (context, name) => context.hasTest(hashKey(name))),

  sameas: builtin('value, other', (_, value, other) => value === other),
  in: builtin('value, seq', (_, value, container) => contains(container, value), {
    doubt: doubtOfMembership,
  }),
  ...{ eq, '==': eq, equalto: eq, ne, '!=': ne },
  ...{ lt, '<': lt, lessthan: lt, le, '<=': le },
  ...{ gt, '>': gt, greaterthan: gt, ge, '>=': ge },
};
