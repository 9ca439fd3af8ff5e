/** Python values written as JSON, so that both sides can build them. terms.py is the other side. */

import { toFloat, toInt } from '../../dist/semantics/operations/convert.js';
import { latin1Bytes } from '../../dist/semantics/text/codec.js';
import { Dict } from '../../dist/semantics/values/dict.js';
import type { Value } from '../../dist/semantics/values/object.js';
import { Range } from '../../dist/semantics/values/range.js';
import { PySet } from '../../dist/semantics/values/set.js';
import { Markup, Tuple } from '../../dist/semantics/values/types.js';
import { DictItems, DictKeys, DictValues } from '../../dist/semantics/values/views.js';
import type { Chance } from './chance.js';

/** A JSON scalar stands for itself. A list is a type and its parts: for a dict, keys and values in turn. */
export type Term = null | boolean | number | string | Term[];

function dictOf(parts: Value[], ordered = false): Dict {
  const dict = new Dict();
  dict.ordered = ordered;
  for (let i = 0; i < parts.length; i += 2) dict.set(parts[i], parts[i + 1]);
  return dict;
}

const BUILDERS: Readonly<Record<string, (parts: Value[]) => Value>> = {
  int: ([text]) => toInt(text),
  float: ([text]) => toFloat(text),
  Markup: ([text]) => new Markup(text as string),
  bytes: ([text]) => latin1Bytes(text as string),
  list: (parts) => parts,
  tuple: (parts) => new Tuple(parts),
  set: (parts) => new PySet(parts),
  range: (parts) => new Range(...(parts as [number, number, number])),
  dict: (parts) => dictOf(parts),
  OrderedDict: (parts) => dictOf(parts, true),
  keys: ([dict]) => new DictKeys(dict as Dict),
  items: ([dict]) => new DictItems(dict as Dict),
  values: ([dict]) => new DictValues(dict as Dict),
};

export function build(term: Term): Value {
  if (!Array.isArray(term)) return term;
  const [type, ...parts] = term;
  return BUILDERS[type as string](parts.map(build));
}

const PLAIN = [...'aab  AB,.-_01', 'ab', '\n', '\t'];
const ODD = [
  ...'\'"\\<>&%{}+\r\v\0\x1c\x7f\x85\xa0\xadéÉßİıǅǆΣσςŉﬁᾳ²½٣一€\u0301\u2028\u200b\ufffd😀𐐀',
  '&lt;',
  '&#65;',
];
const BYTES = [...PLAIN, ...'\'"\\\r\v\0\x1c\x85\xa0\xe9\xff', '\xc3\xa9'];
const NUMERALS = [...'0011279__.-+ eExXbof٣\xa0\x1c', '0x', '0b', 'inf', 'nan'];
const FLOATS =
  '0.0 -0.0 1.0 -1.0 0.5 2.5 1e16 1e15 1e-4 1e-5 1e22 1e23 5e-324 1.7e308 inf -inf nan 2.675 9.995 999999.5';

/** Generators of terms, by type. */
export class Terms {
  constructor(private readonly chance: Chance) {}

  small = (): number => this.chance.randint(-4, 9);

  int = (): Term =>
    this.chance.oneOf<Term>(
      this.small,
      this.small,
      () => this.chance.maybe(),
      () => this.chance.randint(-100_000, 10_000_000),
      () => [
        'int',
        String(
          this.chance.choice([1n, -1n]) * 2n ** this.chance.choice([31n, 53n, 64n]) + BigInt(this.small()),
        ),
      ],
      () => ['int', `${this.chance.choice(['', '-'])}1${this.chance.text('0123456789', 40)}`],
    );

  float = (): Term => [
    'float',
    this.chance.oneOf(
      () => this.chance.choice(FLOATS.split(' ')),
      () => String(this.chance.randint(-4000, 4000) / this.chance.choice([1, 8, 10, 1000])),
      () => `${this.chance.random() * 20 - 10}e${this.chance.randint(-20, 20)}`,
    ),
  ];

  number = (): Term => this.chance.oneOf(this.int, this.float);

  str = (most = 8): string => this.chance.text(this.chance.maybe() ? PLAIN : [...PLAIN, ...ODD], most);

  numeral = (): string => this.chance.text(NUMERALS, 5);

  markup = (most = 8): Term => ['Markup', this.str(most)];

  bytes = (most = 8): Term => ['bytes', this.chance.text(BYTES, most)];

  key = (): Term =>
    this.chance.oneOf<Term>(
      this.small,
      () => this.chance.choice(['a', 'b', 'c']),
      () =>
        this.chance.choice<Term>([
          null,
          true,
          ['float', '1'],
          ['Markup', 'a'],
          ['tuple', 1, 'a'],
          ['bytes', 'a'],
        ]),
    );

  private items = (): Term[] => {
    const item = this.chance.choice([this.small, this.key, () => this.str(2), () => this.any(0.2)]);
    return this.chance.some(0, 4, item);
  };

  list = (): Term => ['list', ...this.items()];

  tuple = (): Term => ['tuple', ...this.items()];

  dict = (): Term => [
    this.chance.choice(['dict', 'OrderedDict']),
    ...this.items().flatMap((item) => [this.key(), item]),
  ];

  view = (): Term => [this.chance.choice(['keys', 'items', 'values']), this.dict()];

  /** Only ints have an order that Python keeps from run to run. */
  set = (): Term => [
    'set',
    ...this.chance.some(0, 7, () => this.small() * this.chance.choice([1, 1, 8, 1000])),
  ];

  range = (): Term => ['range', this.small(), this.small(), this.chance.choice([1, 1, 2, -1, -3])];

  /** `nesting` is the chance of a container. */
  any = (nesting = 0.4): Term =>
    this.chance.maybe(nesting)
      ? this.chance.oneOf(this.list, this.list, this.tuple, this.dict, this.dict, this.set, this.range)
      : this.chance.oneOf(this.int, this.float, this.str, this.str, this.markup, this.bytes, this.key);
}
