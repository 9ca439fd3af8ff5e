import fc from 'fast-check';
import { load } from 'js-yaml';
import { expect, test } from 'vitest';
import { loadJson } from '../../src/semantics/json/index.js';
import { Dict } from '../../src/semantics/values/dict.js';
import { Bytes, Markup, Tuple, Unknown } from '../../src/semantics/values/types.js';
import { dumpReply, dumpYaml } from '../../src/yaml/dump.js';
import { loadYaml } from '../../src/yaml/load.js';

test('a reply is in block style, in its own order, with text as a literal block', () => {
  const reply = loadJson('{"text": "a:\\n  b\\n", "data": {"z": [1.0, {}], "a": null}}');
  expect(dumpReply(reply)).toBe('text: |\n  a:\n    b\ndata:\n  z:\n  - 1.0\n  - {}\n  a: null\n');
});

test('rendered text is a block, though it starts blank, has tabs or ends its lines in spaces', () => {
  expect(dumpReply(Dict.of({ text: '\n\na: \n\tb\n' }))).toBe('text: |2\n\n\n  a: \n  \tb\n');
});

test('any text in a reply reads back the same in YAML 1.1 and 1.2', () => {
  const text = fc.string({ unit: fc.constantFrom('a', ' ', '\n', '\t', '\r', '#', '---', '...', ': ') });
  fc.assert(
    fc.property(text, (given) => {
      const reply = dumpReply(Dict.of({ a: given, b: [given, Dict.of({ c: given })], d: given }));
      expect(load(reply)).toEqual({ a: given, b: [given, { c: given }], d: given });
      expect(dumpReply(loadYaml(reply))).toBe(reply);
      expect(load(dumpReply(given))).toBe(given);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test.each(['1e3', '0o7', '08', '-.5', '0644', '22:22', 'y', 'no', '2001-01-01', '~', '<<'])(
  'a reply quotes the text %s',
  (text) => {
    expect(dumpReply([text])).toBe(`- '${text}'\n`);
  },
);

test('a reply has no tags or anchors', () => {
  const shared = [1];
  const odd = [new Markup('m'), new Bytes(Buffer.from('b')), new Unknown('f'), '\ud800', shared, shared];
  const text = dumpReply(Dict.from([[new Tuple([1, 2]), odd]]));
  expect(text).not.toMatch(/[!&*]/);
  expect(load(text)).toEqual({ '(1, 2)': ['m', 'b', '<computed>', '\ufffd', [1], [1]] });
});

test('a list that contains itself is an alias for Salt, and a fault in a reply', () => {
  const list = [];
  list.push(list);
  expect(dumpYaml(list)).toBe('&id001\n- *id001\n');
  expect(() => dumpReply(list)).toThrow('contains itself');
});

test('what only the minion knows is dumped as its text', () => {
  expect(dumpYaml([new Unknown('cmd.run')])).toBe('[<computed>]\n');
});
