import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Fault } from '../../src/base/fault.js';
import { DEFAULT_LIMITS, withLimits } from '../../src/base/limits.js';
import { execute, parse } from '../../src/gotemplate/index.js';
import { fromPlain } from '../../src/semantics/values/plain.js';

const WORDS =
  String.raw`if else end range with define block template break continue printf index slice len and eq
  constructor __proto__ . .a .b .constructor $ $x := = , | ( ) "a" "%[2]*.3v" "\xff" '\'' 1 0x 1e9 -2i nil`.split(
    /\s+/,
  );
const MARKS = [
  '{{',
  '}}',
  '{{- ',
  ' -}}',
  '/*',
  '*/',
  '"',
  '`',
  "'",
  '\\',
  ' ',
  '\r\n',
  'é',
  '😀',
  '\ud800',
  '\0',
];
const DATA = fromPlain({ a: [1, null, 'é'], b: { a: 1.5 } });

const word = fc.constantFrom(...WORDS);
const action = fc.array(word, { minLength: 1, maxLength: 3 }).map((words) => `{{${words.join(' ')}}}`);
const soup = fc.array(fc.oneof(word, fc.constantFrom(...MARKS), action), { maxLength: 12 });
const sources = fc
  .oneof(soup, fc.array(action, { minLength: 1, maxLength: 2 }))
  .map((parts) => parts.join(''));

test('any text gives a result, or a fault that points into it', () => {
  const outcomes = new Set();
  const property = fc.property(sources, (source) => {
    try {
      withLimits({ ...DEFAULT_LIMITS, steps: 10_000 }, () => execute(parse(source), DATA));
      outcomes.add('text');
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
      outcomes.add(error.code);
      expect(error.offset).toBeGreaterThanOrEqual(0);
      expect(error.offset).toBeLessThanOrEqual(source.length);
    }
  });
  fc.assert(property, { seed: 19, numRuns: 4000 });
  expect([...outcomes]).toEqual(expect.arrayContaining(['text', 'syntax', 'runtime']));
});

test('text without an action is its own output', () => {
  const property = fc.property(fc.string({ unit: 'binary' }), (text) => {
    fc.pre(!text.includes('{{'));
    expect(execute(parse(text), DATA)).toBe(text);
  });
  fc.assert(property, { seed: 19, numRuns: 300 });
});
