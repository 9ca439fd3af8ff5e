import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Dict } from '../../src/semantics/values/dict.js';
import { JoinedDict } from '../../src/semantics/values/joined.js';

const key = fc.oneof(
  fc.nat(40).map((n) => `key ${n}`),
  fc.nat(5),
  fc.constant(null),
);
const step = fc.record({
  verb: fc.constantFrom('set', 'set', 'set', 'set', 'delete', 'delete', 'pop', 'copy', 'thin'),
  which: fc.nat(),
  key,
});

test('dicts and their copies behave as Maps do, whether they are searched or indexed', () => {
  const property = fc.property(fc.array(step, { minLength: 150 }), (steps) => {
    const pairs = [{ dict: new Dict(), map: new Map() }];
    const wrong = [];
    for (const [value, { verb, which, key }] of steps.entries()) {
      const { dict, map } = pairs[which % pairs.length];
      if (verb === 'set') for (const each of [dict, map]) each.set(key, value);
      if (verb === 'delete' && dict.delete(key) !== map.delete(key)) wrong.push(key);
      if (verb === 'pop' && dict.size > 0) for (const each of [map, dict]) each.delete(dict.lastKey());
      if (verb === 'copy' && value > 60 && pairs.length < 3)
        pairs.push({ dict: dict.copy(), map: new Map(map) });
      if (verb === 'thin' && value > 130) {
        dict.each((item, name) => item % 5 > 0 && dict.delete(name));
        map.forEach((item, name) => void (item % 5 > 0 && map.delete(name)));
      }
      for (const pair of pairs) if (pair.dict.get(key) !== pair.map.get(key)) wrong.push(key);
    }
    expect(wrong).toEqual([]);
    for (const { dict, map } of pairs) {
      const keys = [...map.keys()];
      expect([dict.entries(), dict.size]).toEqual([[...map], map.size]);
      expect([dict.firstKey(), dict.lastKey()]).toEqual([keys[0], keys.at(-1)]);
      expect(keys.map((name) => dict.get(name))).toEqual(dict.values());
    }
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test('each origin stays with its key, through deleting, copying and joining', () => {
  const originsOf = (dict) => dict.keys().map((name) => dict.originOf(name)?.key);
  const property = fc.property(fc.array(step, { minLength: 150 }), (steps) => {
    const pairs = [{ dict: new Dict(), map: new Map() }];
    for (const [value, { verb, which, key: given }] of steps.entries()) {
      const { dict, map } = pairs[which % pairs.length];
      const key = String(given);
      if (verb === 'set') {
        map.set(key, value % 3 > 0 ? `step ${value}` : undefined);
        dict.set(key, value);
        if (map.get(key)) dict.setOrigin(key, { source: 'pillar', key: map.get(key) });
      }
      if (verb === 'delete') for (const each of [map, dict]) each.delete(key);
      if (verb === 'pop' && dict.size > 0) for (const each of [map, dict]) each.delete(dict.lastKey());
      if (verb === 'thin' && value > 100)
        for (const name of dict.keys().slice(2, -2)) for (const each of [map, dict]) each.delete(name);
      if (verb === 'copy' && value > 60 && pairs.length < 3)
        pairs.push({ dict: value % 2 ? dict.copy() : dict.copy().lazyCopy(), map: new Map(map) });
    }
    const head = Dict.of({ gone: 1, plain: 2, last: 3 });
    head.setOrigin('last', { source: 'pillar', key: 'head' });
    head.delete('gone');
    for (const { dict, map } of pairs) {
      expect(originsOf(dict)).toEqual([...map.values()]);
      const joined = new JoinedDict([{ entries: head }, { entries: dict }]).set('new', 1);
      expect(originsOf(joined)).toEqual([undefined, 'head', ...map.values(), undefined]);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});

test('a dict of pairs is that of setting them one by one, however alike or many the keys are', () => {
  const alike = fc.nat(999).map((n) => `a${n}z`);
  const keys = fc.oneof(
    fc.array(fc.oneof(key, fc.constantFrom('', true)), { maxLength: 5 }),
    fc.array(alike, { maxLength: 200, size: 'max' }),
    fc.uniqueArray(alike, { maxLength: 200, size: 'max' }),
  );
  const property = fc.property(keys, (keys) => {
    const entries = keys.map((key, value) => [key, value]);
    const [dict, expected] = [Dict.ofPairs(entries.flat()), Dict.from(entries)];
    expect([dict.entries(), dict.size]).toEqual([expected.entries(), expected.size]);
    expect(dict.pairsForReading()).toEqual(expected.entries().flat());
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test.each([0, 100])(
  'after %i others, a lazy copy finds its own keys, and not those of its siblings',
  (before) => {
    const source = Dict.from(Array.from({ length: 20 }, (_, n) => [`key ${n}`, n])).lazyCopy();
    for (let n = 0; n < before; n++) source.lazyCopy();
    const [one, other] = [source.lazyCopy(), source.lazyCopy()];
    one.delete('key 3');
    one.set('key 3', 'again').set('mine', 1);
    expect([one.get('key 3'), other.get('key 3'), source.get('key 3')]).toEqual(['again', 3, 3]);
    expect([one.has('mine'), other.has('mine'), source.has('mine')]).toEqual([true, false, false]);
  },
);
