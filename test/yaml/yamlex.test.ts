import { expect, test } from 'vitest';
import { dumpJson } from '../../src/semantics/json/index.js';
import { loadYamlex } from '../../src/yaml/load.js';

// The values are what salt.serializers.yamlex.deserialize gives.
test.each([
  ['a repeated key replaces the first', 'a: {b: 1}\na: {c: 2}', { a: { c: 2 } }],
  [
    'aggregates join, less what the first has',
    'a: !aggregate [1]\na: !aggregate [1, 2, 2]',
    { a: [1, 2, 2] },
  ],
  ['a scalar is a list of one, and loses its quotes', 'a: !aggregate "1"\na: !aggregate x', { a: [1, 'x'] }],
  ['nothing is an empty list', 'a: !aggregate', { a: [] }],
  [
    'the tag of a key goes to its value',
    '!aggregate a: {x: 1}\n!aggregate a: {y: [2]}',
    { a: { x: 1, y: [2] } },
  ],
  ['both sides must be aggregates', 'a: !aggregate {x: 1}\na: {y: 2}', { a: { y: 2 } }],
  ['!reset drops what came before', 'a: !aggregate [1]\n!reset a: !aggregate [2]', { a: [2] }],
  ['a plain list under a repeated key stays empty', 'a: 1\na: [2, 3]', { a: [] }],
  ['but not inside a tagged node', 'x: !reset {a: 1, a: [2]}', { x: { a: [2] } }],
  [
    'a key repeats one that << brought',
    'x: &x {b: {c: !aggregate 1}}\ny: {<<: *x, b: {c: !aggregate 2}}',
    { x: { b: { c: [1] } }, y: { b: { c: [1, 2] } } },
  ],
  ['numbers are decimal', '[010, -010, 1_000, 09]', [10, -10, 1000, '09']],
])('%s', (_, text, expected) => {
  expect(JSON.parse(dumpJson(loadYamlex(text), {}))).toEqual(expected);
});

test.each([
  ['a: 0x1f', 'yaml'],
  ['a: 1:30', 'yaml'],
  ['a: !other x', 'yaml'],
  ['a: !!omap [{b: 1}]', 'yaml'],
  ['a: 2020-01-01', 'unsupported'],
  ['a: !!set {x}', 'unsupported'],
])('%s fails with %s', (text, code) => {
  expect(() => loadYamlex(text)).toThrow(expect.objectContaining({ code, offset: 3 }));
});
