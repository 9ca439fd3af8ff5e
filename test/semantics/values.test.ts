import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { DEFAULT_LIMITS, withLimits } from '../../src/base/limits.js';
import { itemOrigins } from '../../src/base/origin.js';
import { Random } from '../../src/semantics/library/random.js';
import {
  add,
  floorDivide,
  modulo,
  multiply,
  negate,
  power,
  subtract,
} from '../../src/semantics/operations/arithmetic.js';
import { getAttribute, isDictAttribute } from '../../src/semantics/operations/attributes.js';
import { equals, less } from '../../src/semantics/operations/compare.js';
import { toFloat, toInt } from '../../src/semantics/operations/convert.js';
import { contains, iterate, len } from '../../src/semantics/operations/iterate.js';
import { floatRepr, printable, repr } from '../../src/semantics/operations/print.js';
import { getItem, getSlice } from '../../src/semantics/operations/subscript.js';
import { escapeRegex } from '../../src/semantics/regex/index.js';
import { formatValue } from '../../src/semantics/text/format.js';
import { deepCopy } from '../../src/semantics/values/copy.js';
import { Dict } from '../../src/semantics/values/dict.js';
import { PySet } from '../../src/semantics/values/set.js';
import { Bytes, Float, int, Tuple, Unknown } from '../../src/semantics/values/types.js';

const call = (obj, name, ...args) => getAttribute(obj, name).call(args);
const failsWith = (code) => expect.objectContaining({ code });

describe('numbers', () => {
  it('keeps a == (a // b) * b + a % b, across the edge of the safe integers', () => {
    const ints = fc
      .bigInt({ min: -(2n ** 70n), max: 2n ** 70n })
      .chain((big) => fc.nat(70).map((shift) => int(big >> BigInt(shift))));
    const holds = (a, b) => b === 0 || Object.is(add(multiply(floorDivide(a, b), b), modulo(a, b)), a);
    fc.assert(fc.property(ints, ints, holds), { seed: 1, numRuns: 1000 });
  });

  it('reads back every float from its repr and from 17 digits', () => {
    const holds = (number) =>
      [floatRepr(number), formatValue(new Float(number), '.17g')].every((text) =>
        Object.is(toFloat(text).value, number),
      );
    fc.assert(fc.property(fc.double(), holds), { seed: 1, numRuns: 500 });
  });

  it('refuses a complex power', () => {
    expect(() => power(-8, new Float(0.5))).toThrow(failsWith('unsupported'));
  });
});

describe('limits', () => {
  const limited = (work) => withLimits({ ...DEFAULT_LIMITS, output: 1000, steps: 100_000 }, work);
  const doubled = (pair) => Array.from({ length: 60 }).reduce((inner) => pair([inner, inner]), 0);
  const list = (items) => items;

  it.each([
    ['repetition', (size) => multiply('a', size)],
    ['list repetition', (size) => multiply(size, [0])],
    ['concatenation', (size) => add('a'.repeat(size - 1), 'a')],
    ['a power', (size) => power(2, size)],
    ['a % width', (size) => modulo('%*d', new Tuple([size, 1]))],
    ['a format width', (size) => call('{:{}}', 'format', 1, size)],
    ['padding', (size) => call('a', 'ljust', size)],
    ['replace', (size) => call('a'.repeat(size - 1), 'replace', 'a', 'bb', 1)],
    ['extend', (size) => call([0], 'extend', Array(size - 1).fill(0))],
    ['encoding', (size) => call(`${'a'.repeat(size - 2)}é`, 'encode')],
    ['hex', (size) => call(new Bytes(Buffer.alloc(Math.ceil(size / 2))), 'hex')],
    ['from_bytes', (size) => call(0, 'from_bytes', Array(Math.ceil(size / 8)).fill(1), 'big')],
    ['escaping for a regex', (size) => escapeRegex(`${'a'.repeat(size - 2)}.`)],
  ])('allows %s up to the size limit and no further', (_, make) => {
    expect(() => limited(() => make(1000))).not.toThrow();
    expect(() => limited(() => make(1001))).toThrow(failsWith('limit'));
  });

  it('counts the digits of a long numeral as steps', () => {
    expect(() => limited(() => toInt('f'.repeat(90_000), 16))).not.toThrow();
    expect(() => limited(() => toInt('f'.repeat(110_000), 16))).toThrow(failsWith('limit'));
  });

  it.each([
    ['repr', () => repr(doubled(list))],
    ['printing', () => printable(doubled(list))],
    ['equality', () => equals(doubled(list), doubled(list))],
    ['ordering', () => less('<', doubled(list), doubled(list))],
    ['hashing', () => new Dict().has(doubled((items) => new Tuple(items)))],
  ])('stops %s of a list that holds one list twice, sixty deep', (_, work) => {
    expect(() => limited(work)).toThrow(failsWith('limit'));
  });

  it('copies such a list once for each level', () => {
    const original = doubled(list);
    const copy = limited(() => deepCopy(original));
    // A matcher would walk the whole list to word its message.
    expect([copy[0] === copy[1], copy[0] === original[0]]).toEqual([true, false]);
  });
});

describe('origins', () => {
  const from = (key) => ({ source: 'pillar', key });

  it('survive update, copy and deepCopy', () => {
    const source = Dict.of({ port: 1 });
    source.setOrigin('port', from('app:port'));
    const target = new Dict();
    call(target, 'update', source);
    expect(deepCopy([call(target, 'copy')])[0].originOf('port')).toEqual(from('app:port'));
  });

  it('stay beside the items of a list that changes', () => {
    const items = ['c', 'x', 'a'];
    itemOrigins.set(items, items.map(from));
    call(items, 'remove', 'x');
    call(items, 'insert', 0, 'b');
    call(items, 'sort');
    expect(itemOrigins.get(deepCopy(items))).toEqual([from('a'), undefined, from('c')]);
  });
});

describe('an unknown value', () => {
  const unknown = new Unknown('cmd.run');

  it('spreads through operators, from either side', () => {
    const results = [
      add('a', unknown),
      subtract(unknown, 1),
      multiply([1], unknown),
      negate(unknown),
      getItem([1], unknown),
      getSlice('ab', unknown, null, null),
    ];
    for (const result of results) expect(result).toBe(unknown);
  });

  it('makes comparisons false and prints as its text in any format', () => {
    expect([less('<', 1, unknown), less('>=', unknown, 1), contains('abc', unknown)]).toEqual([
      false,
      false,
      false,
    ]);
    expect([modulo('%d', unknown), call('{:.2f}', 'format', unknown)]).toEqual(['<computed>', '<computed>']);
  });
});

describe('attributes', () => {
  it.each(['constructor', '__proto__', '__class__', 'length', 'toString', 'map', 'text'])(
    'has no %s',
    (name) => {
      for (const value of ['a', [], new Dict(), 1, null, new Tuple([])])
        expect(getAttribute(value, name)).toBeUndefined();
      expect(isDictAttribute(name)).toBe(false);
    },
  );

  it('prints a method in the shape that Python gives it', () => {
    expect(repr(getAttribute(new Dict(), 'items'))).toMatch(
      /^<built-in method items of dict object at 0x[\da-f]+>$/,
    );
  });

  it('refuses an encoding that it does not have', () => {
    expect(() => call('a', 'encode', 'cp1252')).toThrow(failsWith('unsupported'));
  });
});

it('refuses to go on over a dict whose keys were replaced meanwhile', () => {
  const dict = Dict.of({ a: 1 });
  const rename = () => {
    for (const key of iterate(dict)) dict.set(`${key}2`, call(dict, 'pop', key));
  };
  expect(rename).toThrow(failsWith('unsupported'));
});

it('orders a set of ints as CPython does', () => {
  expect(repr(new PySet([443, 80, 8080, 22, -1, 25]))).toBe('{80, 8080, 22, 25, 443, -1}');
});

it("prints a set as Salt's finalizer rebuilds it", () => {
  expect(printable(new PySet([0, -1, 4, 4000]))).toBe('{0, 4, 4000, -1}');
});

it('does not look for a set among the members of another', () => {
  expect(() => call(new PySet([1]), 'isdisjoint', [new PySet()])).toThrow("unhashable type: 'set'");
});

it("draws what CPython's Random draws", () => {
  expect(new Random(42).random()).toBe(0.6394267984578837);
  expect(new Random('web1').randint(0, 2 ** 40)).toBe(720783362290);
  expect(new Random(2n ** 70n).sample([...Array(50).keys()], 3)).toEqual([14, 26, 31]);
});

it('indexes, slices and measures a text by code points, whether it is short or long enough to be remembered', () => {
  const characters = fc.array(fc.constantFrom('a', 'é', '日', '😀', '𝒳', '\ud800'), {
    maxLength: 300,
    size: 'max',
  });
  const index = fc.integer({ min: -310, max: 310 });
  const holds = (list, a, b, step) => {
    const text = list.join('');
    expect(len(text)).toBe(list.length);
    expect(getItem(text, a)).toBe(list.at(a));
    expect(getSlice(text, a, b, step)).toBe(getSlice(list, a, b, step).join(''));
    expect(call(text, 'find', '😀', a)).toBe(list.indexOf('😀', a));
  };
  const step = fc.constantFrom(null, 1, -1, 3);
  fc.assert(fc.property(characters, index, fc.option(index), step, holds), { seed: 1, numRuns: 400 });
});
