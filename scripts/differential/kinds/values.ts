/** Operators, conversions and every method of the built-in types. */

import { say } from '../../../dist/base/message.js';
import { Random } from '../../../dist/semantics/library/random.js';
import * as arithmetic from '../../../dist/semantics/operations/arithmetic.js';
import { getAttribute } from '../../../dist/semantics/operations/attributes.js';
import { equals, less, sorted } from '../../../dist/semantics/operations/compare.js';
import { round, toFloat, toInt } from '../../../dist/semantics/operations/convert.js';
import { contains, len, toList } from '../../../dist/semantics/operations/iterate.js';
import { ascii, printable, repr, str } from '../../../dist/semantics/operations/print.js';
import { getItem, getSlice } from '../../../dist/semantics/operations/subscript.js';
import { truthy } from '../../../dist/semantics/operations/truth.js';
import type { Bound } from '../../../dist/semantics/values/builtin.js';
import { pyError } from '../../../dist/semantics/values/exceptions.js';
import type { Value } from '../../../dist/semantics/values/object.js';
import { PySet } from '../../../dist/semantics/values/set.js';
import { Float } from '../../../dist/semantics/values/types.js';
import type { Chance } from '../chance.js';
import type { Kind } from '../kind.js';
import { build, type Term, Terms } from '../terms.js';

/** An operation and its operands. One that starts with a dot is a method of the first. */
type Case = [operation: string, ...operands: Term[]];

function draws(seed: Value, size: Value): Value {
  const random = new Random(seed);
  const items = [...Array(size).keys()];
  random.shuffle(items);
  return [
    new Float(random.random()),
    random.randint(-5, 2 ** 40),
    random.sample(items, 7),
    random.choice(items),
  ];
}

const OPERATIONS: Readonly<Record<string, (...operands: Value[]) => Value>> = {
  '+': arithmetic.add,
  '-': arithmetic.subtract,
  '*': arithmetic.multiply,
  '/': arithmetic.divide,
  '//': arithmetic.floorDivide,
  '%': arithmetic.modulo,
  '**': arithmetic.power,
  '==': equals,
  '<': (a, b) => less('<', a, b),
  '>=': (a, b) => less('>=', a, b),
  in: contains,
  neg: arithmetic.negate,
  pos: arithmetic.positive,
  bool: truthy,
  len,
  str,
  printable: (value) => printable(value),
  list: toList,
  sorted: (items) => sorted(toList(items)),
  int: (value, base) => toInt(value, base as number | undefined),
  float: toFloat,
  round,
  item: (obj, key) => [getItem(obj, key)].filter((item) => item !== undefined),
  slice: getSlice,
  draws,
};

/**
 * Methods with their arguments: `t` text like the receiver, `c` one character, `n` a small int, `k` a key,
 * `v` any value, `i` an iterable, `T` a list of texts, `e` an encoding, `h` an error handler, `o` a byte order.
 */
const TEXT = `capitalize center:nc count:tnn endswith:tnn expandtabs:n find:tnn index:tnn isalnum isalpha isascii isdigit
  islower isspace istitle isupper join:T ljust:nc lower lstrip:t maketrans:cc partition:t removeprefix:t removesuffix:t
  replace:ttn rfind:tnn rindex:tnn rjust:nc rpartition:t rsplit:tn rstrip:t split:tn splitlines:n startswith:tnn strip:t
  swapcase title translate:v upper zfill:n`;
const STR = `${TEXT} casefold encode:eh isdecimal isidentifier isnumeric isprintable`;
const METHODS = {
  str: STR,
  markup: `${STR} escape:v striptags unescape`,
  bytes: `${TEXT} decode:eh decode:eh hex:cn fromhex:v`,
  list: 'append:v clear copy count:k extend:i index:knn insert:nv pop:n remove:k reverse sort',
  tuple: 'count:k index:knn',
  range: 'count:k index:k',
  dict: 'clear copy fromkeys:iv get:kv items keys values move_to_end:kn pop:kv popitem:n setdefault:kv update:i',
  view: 'isdisjoint:i',
  set: `add:k clear copy difference:ii difference_update:i discard:k intersection:ii intersection_update:i isdisjoint:i
    issubset:i issuperset:i remove:k symmetric_difference:i symmetric_difference_update:i union:ii update:ii`,
  int: 'as_integer_ratio bit_count bit_length conjugate from_bytes:io to_bytes:no',
  float: 'as_integer_ratio conjugate hex is_integer',
};

function methodCase(chance: Chance, terms: Terms): Case {
  const type = chance.choice([
    ...Object.keys(METHODS),
    'str',
    'str',
    'str',
    'markup',
    'dict',
  ] as (keyof typeof METHODS)[]);
  const [name, letters = ''] = chance.choice(METHODS[type].split(/\s+/)).split(':');
  const text = (most: number): Term =>
    type === 'bytes' ? terms.bytes(most) : chance.choice([terms.str, terms.str, terms.markup])(most);
  const makers: Record<string, () => Term> = {
    t: () => (chance.maybe(0.1) ? null : text(2)),
    c: () => text(1),
    T: () => ['list', ...chance.some(0, 3, () => text(3))],
    n: terms.small,
    k: terms.key,
    v: terms.any,
    i: () => chance.oneOf(terms.list, terms.dict, terms.view, terms.range, terms.tuple),
    e: () => chance.choice(['utf-8', 'UTF8', 'ascii', 'latin-1', 'utf-16', 'utf-16le', 'utf_16_be']),
    h: () => chance.choice(['strict', 'ignore', 'replace']),
    o: () => chance.choice(['big', 'little']),
  };
  const given = chance.maybe(0.6) ? letters : letters.slice(0, chance.randint(0, letters.length));
  const args = [...given].map((letter) => (chance.maybe(0.04) ? terms.key() : makers[letter]()));
  return [`.${name}`, terms[type](), ...args];
}

function operationCase(chance: Chance, terms: Terms): Case {
  const { any, number, small, str: text, markup, bytes, list, tuple, range, dict, view, set } = terms;
  const sequence = (): Term => chance.oneOf(text, markup, bytes, list, tuple, range);
  const bound = (): Term => (chance.maybe(0.4) ? null : small());
  const alike = chance.choice([
    any,
    number,
    sequence,
    text,
    list,
    tuple,
    dict,
    () => chance.oneOf(view, set),
  ]);
  return chance.oneOf<Case>(
    () => [chance.choice(['+', '-', '*', '/', '//', '%']), number(), number()],
    () => ['**', number(), chance.oneOf(small, terms.float)],
    () => [chance.choice(['+', '-', '==', '<', '>=']), alike(), alike()],
    () => (chance.maybe() ? ['*', any(), small()] : ['*', small(), any()]),
    () => [chance.choice(['in', 'item']), chance.oneOf(any, view, sequence), chance.oneOf(terms.key, any)],
    () => [
      chance.choice(['neg', 'pos', 'bool', 'len', 'str', 'printable', 'list', 'sorted', 'int', 'float']),
      chance.oneOf(any, any, view),
    ],
    () =>
      chance.choice<Case>([
        ['float', terms.numeral()],
        ['int', terms.numeral(), chance.choice([0, 2, 10, 10, 16])],
      ]),
    () => ['round', number(), bound()],
    () => ['slice', sequence(), bound(), bound(), bound()],
    () =>
      chance.maybe(0.1)
        ? ['draws', chance.oneOf(terms.int, text, bytes), chance.randint(7, 120)]
        : ['sorted', list()],
  );
}

/** The order of a set that an operation made is not promised. */
function shown(value: Value): unknown {
  return value instanceof PySet ? value.items().map(ascii).sort() : repr(value);
}

export const kind: Kind<Case> = {
  generate: (chance) => (chance.maybe() ? methodCase : operationCase)(chance, new Terms(chance)),
  ours([operation, ...terms]) {
    const operands = terms.map(build);
    if (!operation.startsWith('.')) return shown(OPERATIONS[operation](...operands));
    const [receiver, ...args] = operands;
    const method = getAttribute(receiver, operation.slice(1)) as Bound<Value> | undefined;
    if (!method) throw pyError('AttributeError', say`${operation}`);
    return [shown(method.call(args)), shown(receiver)];
  },
  sameException: true,
};
