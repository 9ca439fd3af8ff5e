import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Fault } from '../../src/base/fault.js';
import { DEFAULT_LIMITS, withLimits } from '../../src/base/limits.js';
import { dumpJson, encodeReply, loadJson } from '../../src/semantics/json/index.js';
import { loadAlikeJson } from '../../src/semantics/json/load.js';
import { repr } from '../../src/semantics/operations/print.js';
import { Dict } from '../../src/semantics/values/dict.js';
import { fromPlain, toPlain } from '../../src/semantics/values/plain.js';
import { PySet } from '../../src/semantics/values/set.js';
import { Bytes, Float, Markup, Tuple, Unknown } from '../../src/semantics/values/types.js';

const SEEDED = { seed: 1, numRuns: 500 };

test('keeps key order, floats and large integers', () => {
  const text = '{"b":1.0,"2":12345678901234567890,"1":[1e+22,-0.0,"é\\n"],"__proto__":null}';
  expect(encodeReply(loadJson(text))).toBe(text);
});

test("reads Python's extras, and the last of a repeated key", () => {
  expect(repr(loadJson('[NaN, -Infinity, -0, {"a": 1, "a": 2}]'))).toBe("[nan, -inf, 0, {'a': 2}]");
});

test.each([
  ['', 0, 'expected a value'],
  ['\ufeff{}', 0, 'BOM'],
  ['{"a": 1,}', 8, 'expected a key'],
  ['{"a" 1}', 5, "expected ':'"],
  ['[1 2]', 3, "expected ','"],
  ['[01]', 2, "expected ','"],
  ['["a\nb"]', 3, 'line break'],
  ['["\\q"]', 2, 'unknown escape'],
  ['["a', 1, 'never closed'],
  ['{} x', 3, 'more text'],
  ['9'.repeat(4301), 0, '4300 digits'],
])('rejects bad text (%#)', (text, offset, words) => {
  const fault = { exception: 'ValueError', offset, message: expect.stringContaining(words) };
  expect(() => loadJson(text)).toThrow(expect.objectContaining(fault));
});

test('limits nesting', () => {
  const nested = (depth) => '['.repeat(depth) + ']'.repeat(depth);
  expect(encodeReply(loadJson(nested(200)))).toBe(nested(200));
  expect(() => loadJson(nested(201))).toThrow('"nesting"');
});

test('a reply is valid JSON for whatever a template can make', () => {
  const bytes = [Buffer.from('é'), Buffer.from([255])].map((data) => new Bytes(data));
  const odd = [new PySet([1]), new Markup('m'), ...bytes, new Float(Number.NaN), new Unknown('f'), '\ud800'];
  const reply = encodeReply(
    Dict.from([
      [new Tuple([1]), new Tuple(odd)],
      [null, 1],
      [true, 2],
      [new Float(2), 3],
    ]),
  );
  expect(JSON.parse(Buffer.from(reply).toString())).toEqual({
    '(1,)': [[1], 'm', 'é', "b'\\xff'", 'NaN', '<computed>', '\ud800'],
    null: 1,
    true: 2,
    '2.0': 3,
  });
});

test.each([encodeReply, dumpJson])(
  'a value that contains itself, or doubles without end, is a fault',
  (write) => {
    const cycle = [];
    cycle.push(cycle);
    expect(() => write(cycle)).toThrow('contains itself');
    const doubled = Array.from({ length: 60 }).reduce((half) => [half, half], 'x');
    expect(() => withLimits({ ...DEFAULT_LIMITS, output: 1000 }, () => write(doubled))).toThrow('"output"');
  },
);

test('a key named __proto__ stays a key in plain data', () => {
  const plain = toPlain(loadJson('{"__proto__": {"a": 1}}'));
  expect(Object.keys(plain)).toEqual(['__proto__']);
  expect(repr(fromPlain({ a: 1.5, b: undefined, c: [2n, null] }))).toBe("{'a': 1.5, 'c': [2, None]}");
});

test('agrees with JSON.parse on what it reads and writes', () => {
  const agrees = (text) => {
    const value = loadJson(text);
    expect(toPlain(value)).toEqual(JSON.parse(text));
    expect(JSON.parse(encodeReply(value))).toEqual(JSON.parse(text));
    expect(JSON.parse(dumpJson(value, { indent: 1 }))).toEqual(JSON.parse(text));
  };
  fc.assert(fc.property(fc.json({ stringUnit: 'binary' }), agrees), SEEDED);
});

test('rejects with a Fault just what JSON.parse rejects', () => {
  const failure = (work) => {
    try {
      work();
    } catch (error) {
      return error;
    }
  };
  const soup = fc.string({ unit: fc.constantFrom(...'[]{}",:\\-.e01 \n', 'null', '"a"'), maxLength: 6 });
  const agrees = (text) =>
    failure(() => loadJson(text)) instanceof Fault === Boolean(failure(() => JSON.parse(text)));
  fc.assert(fc.property(soup, agrees), { ...SEEDED, numRuns: 5000 });
});

test('a reply quotes text of any length as JSON.stringify does, also where it comes again', () => {
  const piece = fc.constantFrom('word ', 'word ', '"', '\\', '\n', '\t', 'é', '😀', '\ud800');
  const text = fc
    .tuple(fc.constantFrom(0, 40, 500, 70_000, 300_000), fc.array(piece, { maxLength: 4 }))
    .map(([length, pieces]) => 'x'.repeat(length) + pieces.join(''));
  const property = fc.property(fc.array(text, { maxLength: 3 }), (texts) => {
    const twice = [...texts, ...texts];
    expect(encodeReply(twice) === JSON.stringify(twice)).toBe(true);
  });
  fc.assert(property, { seed: 1, numRuns: 150 });
});

test.each([
  [encodeReply, 4000],
  [(value) => dumpJson(value, { ensureAscii: false }), 1000],
])('the size limit counts characters, not bytes', (write, most) => {
  const within = (length) =>
    withLimits({ ...DEFAULT_LIMITS, output: 1000 }, () => write(['日'.repeat(length)]));
  expect(within(most - 4)).toHaveLength(most);
  expect(() => within(most)).toThrow('"output"');
});

test('lazy copies of one dict are each written as they are now', () => {
  const sources = ['{"a": [{"b": 1}]}', '{"é": "😀"}'].map((text) => loadJson(text));
  const list = [0, 1, 2].flatMap(() => sources.map((source) => source.lazyCopy()));
  list[2].get('a')[0].set('b', 2);
  const [one, two, wide] = ['{"a":[{"b":1}]}', '{"a":[{"b":2}]}', '{"é":"😀"}'];
  expect(encodeReply(list)).toBe(`[${[one, wide, two, wide, one, wide]}]`);
});

test('records that are alike read as any others, and share nothing that can be changed', () => {
  const part = fc.constantFrom(
    [],
    [1],
    [1, 2],
    [[1]],
    { a: [1] },
    { a: [1], b: {} },
    { b: { a: [1] } },
    1,
    '[1]',
  );
  const records = fc.array(fc.dictionary(fc.constantFrom('a', 'b', 'c'), part));
  const marked = (value) => {
    if (Array.isArray(value)) value.map(marked).length && value.push('seen');
    if (value instanceof Dict) value.set('seen', value.has('seen')).values().forEach(marked);
    return value;
  };
  const property = fc.property(records, (plain) => {
    const text = JSON.stringify(plain);
    expect(repr(marked(loadAlikeJson(text)))).toBe(repr(marked(loadJson(text))));
  });
  fc.assert(property, SEEDED);
});

test('a repeated part counts for the nesting where it stands', () => {
  const load = (text) => withLimits({ ...DEFAULT_LIMITS, nesting: 4 }, () => loadAlikeJson(text));
  expect(repr(load('[{"a": [[]]}, {"a": [[]]}]'))).toBe("[{'a': [[]]}, {'a': [[]]}]");
  expect(() => load('[{"a": [[]]}, [{"a": [[]]}]]')).toThrow('nests too deeply');
});
