/** The index that narrows down a target of the mine. */
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { inventoryOf } from '../../src/salt/files/inventory.js';
import { fromPlain } from '../../src/semantics/values/plain.js';
import { ask, memorySite } from '../site.js';

const PILLAR =
  "data: {{ grains.get('data') | json }}\nmine_functions: {name: [{mine_function: grains.get}, id]}";

function siteOf(minions) {
  const site = memorySite({
    pillarRoots: { base: { 'top.sls': "base: {'*': [all]}", 'all.sls': PILLAR } },
    opts: { nodegroups: { some: 'db* or G@data:b' } },
  });
  const inventory = inventoryOf(fromPlain(minions), 'the test');
  site.snapshot.inventory = () => inventory;
  return site;
}

function found(site, target, type = 'compound') {
  const source = "{{ salt.mine.get(target, 'name', type) | list | join(' ') }}";
  const fields = { source, renderer: 'jinja', context: { target, type }, grains: {}, pillar: {} };
  const reply = ask('render', fields, site);
  return reply.text ?? reply.code;
}

const IDS = ['web1.east', 'web2.west', 'Web3.east', 'db1.east', 'db2', 'db,3'];
const DATA = [
  ...['a', 'A', 'ab', 'b', 'a:b', '', 1, true, null, 1.5, ['a', 'b'], [], [['a']], [{ a: 'b' }]],
  ...[{}, { a: 'b' }, { a: ['B', 'ab'] }, { 'a:b': 1 }, { a: { b: 1 } }, { b: 'a' }],
];
const PATTERNS = [
  'a',
  'B',
  'a*',
  '*b',
  '?b',
  '[ab]',
  'a:b',
  'a:*b',
  'a:b:1',
  '*:b',
  '*',
  '1',
  'true',
  'none',
  '',
];
const word = fc.oneof(
  {
    weight: 3,
    arbitrary: fc.constantFrom(...PATTERNS).chain((p) => fc.constantFrom(`G@data:${p}`, `I@data:${p}`)),
  },
  fc.constantFrom('web*', '*.east', 'w*t', 'db2', 'db[12]*', 'web*,db*', 'N@some', 'G@@data@a:b', 'E@db'),
);
const target = fc.letrec((tie) => ({
  words: fc.oneof(
    { maxDepth: 2 },
    word.map((one) => [one]),
    word.map((one) => ['not', one]),
    fc
      .tuple(tie('words'), fc.constantFrom('and', 'and', 'or', 'not'), tie('words'))
      .map((parts) => parts.flat()),
    fc.tuple(fc.constantFrom([], ['not']), tie('words')).map(([not, words]) => [not, '(', words, ')'].flat()),
  ),
})).words as fc.Arbitrary<string[]>;

test('a target finds whom it finds as a list of words, which is held against every minion', () => {
  const fleet = fc.array(fc.constantFrom(...DATA), { minLength: IDS.length, maxLength: IDS.length });
  const results = new Set();
  const property = fc.property(fleet, fc.array(target, { minLength: 25, maxLength: 25 }), (data, targets) => {
    const site = siteOf(IDS.map((id, n) => ({ id, grains: { data: data[n] } })));
    for (const words of targets) {
      const expected = found(site, words);
      expect(found(site, words.join(' ')), words.join(' ')).toBe(expected);
      results.add(expected);
    }
  });
  fc.assert(property, { endOnFailure: true, seed: 1, numRuns: Number(process.env.RUNS ?? 15) });
  expect(results.size).toBeGreaterThan(20);
});

test('a malformed target is noticed although the index rules every minion out', () => {
  expect(found(siteOf([{ id: 'a', grains: { data: 'a' } }]), 'G@data:b and')).toBe('needs_answer');
});

test.each([
  ['compound', 'G@data:c7'],
  ['compound', 'G@role:db and G@data:c7 and not other'],
  ['compound', 'I@data:c7 or I@data:none'],
  ['grain', 'data:c7'],
  ['pillar', 'data:c7'],
  ['glob', '*.c7'],
])('once the %s target %s has its index, it takes fewer steps than there are minions', (type, text) => {
  const minions = Array.from({ length: 400 }, (_, n) => ({
    id: `m${n % 2}.c${n >> 1}`,
    grains: { role: 'db', data: `c${n >> 1}` },
  }));
  const site = siteOf(minions);
  for (const cluster of ['c0', 'c6']) found(site, text.replace('c7', cluster), type);
  const limited = { ...site, limits: { ...site.limits, steps: 300 } };
  expect(found(limited, text, type)).toBe('m0.c7 m1.c7');
  // No index serves a regex.
  expect(found(limited, 'P@data:c7$')).toBe('limit');
});
