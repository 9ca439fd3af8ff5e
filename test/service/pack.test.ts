import { expect, test } from 'vitest';
import { loadJson } from '../../src/semantics/json/index.js';
import { repr } from '../../src/semantics/operations/print.js';
import { pack, packJson, unpack } from '../../src/service/pack.js';
import { loadYaml } from '../../src/yaml/load.js';

test('what YAML holds survives, where JSON would change it', () => {
  const value = loadYaml('{80: 1.0, big: 123456789012345678901, n: .nan, "!dict": {"!set": [1]}, ~: [true]}');
  expect(repr(unpack(pack(value)))).toBe(repr(value));
});

test.each(['{"a": {"!tuple": [1]}}', '{"a": {"\\u0021set": [1]}}', '{"a": 1.0, "b": "!"}'])(
  'plain JSON is never taken for a tag: %s',
  (json) => expect(repr(unpack(packJson(json)))).toBe(repr(loadJson(json))),
);
