import fc from 'fast-check';
import { load } from 'js-yaml';
import { expect, test } from 'vitest';
import { Chance } from '../../scripts/differential/chance.js';
import { randomDocument } from '../../scripts/differential/yaml-documents.js';
import { Fault } from '../../src/base/fault.js';
import { DEFAULT_LIMITS, withLimits } from '../../src/base/limits.js';
import { repr } from '../../src/semantics/operations/print.js';
import { fromPlain, toPlain } from '../../src/semantics/values/plain.js';
import { dumpReply, dumpYaml } from '../../src/yaml/dump.js';
import { loadFully, loadYaml } from '../../src/yaml/load.js';
import { loadQuickly } from '../../src/yaml/quick.js';

const SEEDED = { seed: 1, numRuns: 500 };

const chance = new Chance(1);
const DOCUMENTS = Array.from({ length: 3000 }, () => randomDocument(chance));

const text = fc.oneof(
  fc.string({
    unit: fc.constantFrom(...' \n\t:-#\'"\\,[{é😀\x85.01e', 'word', 'longer words ', 'no'),
    maxLength: 30,
  }),
  fc.string({ unit: 'binary' }),
);
const { data } = fc.letrec((tie) => ({
  data: fc.oneof(
    { maxDepth: 3 },
    text,
    fc.oneof(fc.integer(), fc.double(), fc.boolean(), fc.constant(null)),
    fc.array(tie('data'), { maxLength: 4 }),
    fc.dictionary(text, tie('data'), { maxKeys: 4 }),
  ),
}));

test('any text gives a value, or a Fault with an offset inside it', () => {
  const faults = DOCUMENTS.flatMap((document) => {
    try {
      loadYaml(document);
      return [];
    } catch (error) {
      return [{ document, error }];
    }
  });
  expect(faults.length).toBeGreaterThan(1000);
  const isPlaced = ({ document, error }) => error instanceof Fault && error.offset <= document.length;
  expect(faults.filter((fault) => !isPlaced(fault))).toEqual([]);
});

test('whatever the quick reader accepts, the full loader reads alike', () => {
  const accepted = DOCUMENTS.filter((document) => loadQuickly(document, true) !== undefined);
  expect(accepted.length).toBeGreaterThan(700);
  for (const document of accepted) {
    expect(repr(loadQuickly(document, true)), document).toBe(repr(loadFully(document, { ordered: true })));
  }
});

test("the same holds by PyYAML's own rules, in which 010 is octal and a date is refused", () => {
  const outcome = (load, document) => {
    try {
      return repr(load(document, { stock: true }));
    } catch (error) {
      return error.message;
    }
  };
  for (const document of [...DOCUMENTS, 'a: 010', '010: [09, 0_7]', 'a: 2020-01-02', '{a: 1, a: 2}'])
    expect(outcome(loadYaml, document), document).toBe(outcome(loadFully, document));
});

test('it tells an observer of the same scalars and places', () => {
  const heard = (load, document) => {
    const [scalars, entries] = [[], []];
    const scalar = (value, ...rest) => scalars.push([repr(value), ...rest].join());
    const entry = (_, key, ...extents) =>
      entries.push([repr(key), ...extents.flatMap(({ start, end }) => [start, end])].join());
    load(document, { observer: { scalar, entry } });
    return { scalars, entries: entries.sort() };
  };
  const accepted = DOCUMENTS.filter((document) => (loadQuickly(document, true) ?? null) !== null);
  for (const document of accepted)
    expect(heard(loadYaml, document), document).toEqual(heard(loadFully, document));
});

test('the quick reader takes the anchors of scalars as the full loader does', () => {
  const starts = ['k: ', 'l:\n  ', 'm:\n- ', 'n:\n  o: ', 'p:\n', '- ', ''];
  const nodes = [
    '&a 1',
    '&a "x"',
    '&b y\n    z',
    '&a',
    '&a\n  v',
    '&a k: v',
    '&a [1]',
    '&a &b 1',
    '&a *b',
    '&a.b 1',
  ];
  const lines = starts.flatMap((start) =>
    [...nodes, '*a', '*b # c', '*a x', '*a: 1', '*a : 1', '*a\n    x'].map((node) => `${start}${node}\n`),
  );
  const documents = lines.flatMap((first) => lines.map((second) => first + second));
  const accepted = documents.filter((document) => loadQuickly(document, true) !== undefined);
  expect(accepted.filter((document) => document.includes('*')).length).toBeGreaterThan(30);
  for (const document of accepted) {
    expect(repr(loadQuickly(document, true)), document).toBe(repr(loadFully(document, { ordered: true })));
  }
  const twice = 'a: &x 1\nb: *x\nc: *x\n';
  expect(() => withLimits({ ...DEFAULT_LIMITS, aliases: 1 }, () => loadYaml(twice))).toThrow('"aliases"');
});

test('a dumped value loads back, in every style', () => {
  const options = fc.record({
    flowStyle: fc.constantFrom(true, false, null),
    style: fc.constantFrom('', '', '', '"', "'", '|'),
    width: fc.constantFrom(10, 80),
    sortKeys: fc.constant(false),
  });
  const returns = (plain, chosen) => {
    const value = fromPlain(plain);
    const dumped = dumpYaml(value, chosen);
    expect(repr(loadYaml(dumped))).toBe(repr(value));
    expect(repr(loadFully(dumped))).toBe(repr(value));
  };
  fc.assert(fc.property(data, options, returns), SEEDED);
});

test('a reply reads alike as YAML 1.1 and 1.2', () => {
  const readsAlike = (plain) => {
    const value = fromPlain(plain);
    expect(repr(loadYaml(dumpReply(value)))).toBe(repr(value));
    expect(load(dumpReply(value))).toEqual(toPlain(value));
  };
  fc.assert(fc.property(data, readsAlike), SEEDED);
});
