import fc from 'fast-check';
import { expect, test } from 'vitest';
import { merge, update } from '../../src/salt/data/merge.js';
import { traverse } from '../../src/salt/data/traverse.js';
import { loadJson } from '../../src/semantics/json/index.js';
import { repr } from '../../src/semantics/operations/print.js';
import { Dict } from '../../src/semantics/values/dict.js';

/** A dict whose entries, at every depth, have the origin `source`. */
function traced(source, json) {
  const mark = (dict, path) =>
    dict.each((value, key) => {
      dict.setOrigin(key, { source, key: [...path, key].join(':') });
      if (value instanceof Dict) mark(value, [...path, key]);
    });
  const dict = loadJson(json);
  mark(dict, []);
  return dict;
}

test.each(['recurse', 'overwrite', 'aggregate', 'list'])('%s keeps what each entry overrode', (strategy) => {
  const merged = merge(traced('grains', '{"a": 1, "b": 1}'), traced('pillar', '{"a": 2}'), strategy);
  expect(merged.originOf('a')).toMatchObject({ source: 'pillar', key: 'a', overrode: { source: 'grains' } });
  expect(merged.originOf('b')).toEqual({ source: 'grains', key: 'b' });
});

test("merging two dicts leaves the outer entry's origin alone", () => {
  const merged = update(traced('grains', '{"a": {"x": 1}}'), traced('pillar', '{"a": {"y": 2}}'));
  expect(merged.originOf('a')).toEqual({ source: 'grains', key: 'a' });
  expect(merged.get('a').originOf('y')).toEqual({ source: 'pillar', key: 'a:y' });
});

const key = fc.constantFrom('a', 'b', 'c');
const { tree } = fc.letrec((tie) => ({
  tree: fc.dictionary(key, fc.oneof({ maxDepth: 3 }, fc.nat(), fc.array(fc.nat()), tie('tree'))),
}));

test('a merge changes neither argument, and every number of the newer one wins', () => {
  const property = fc.property(tree, tree, fc.array(key, { minLength: 1, maxLength: 3 }), (x, y, path) => {
    const [a, b] = [x, y].map((plain) => loadJson(JSON.stringify(plain)));
    const before = repr([a, b]);
    const merged = merge(a, b, 'recurse', 'yaml', true);
    expect(repr([a, b])).toBe(before);
    const newer = traverse(b, path.join(':'));
    if (typeof newer === 'number') expect(traverse(merged, path.join(':'))).toBe(newer);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
