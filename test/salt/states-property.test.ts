import fc from 'fast-check';
import { expect, test } from 'vitest';
import { replyOf } from './states-fixture.js';

const WORDS =
  `a b main * . ..a base include extend exclude __extend__ __exclude__ __sls__ test test.nop file.managed
  file.recurse file.append name names order last require require_in prereq prereq_in use use_in listen listen_in onfail
  sls id match grain compound subfilter ignore_missing defaults key context source salt://a.sls template jinja contents
  contents_pillar`.split(/\s+/);

const word = fc.constantFrom(...WORDS);
const mapOf = (key, value) => fc.array(fc.tuple(key, value), { maxLength: 3 }).map(Object.fromEntries);
const listOf = (item) => fc.array(item, { maxLength: 3 });
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(null, 0, -1.5, true, ''),
    word,
    listOf(tie('value')),
    mapOf(word, tie('value')),
  ),
}));
const args = listOf(mapOf(word, value));
const body = mapOf(fc.constantFrom('test.nop', 'file.managed', 'file.recurse', 'file.append'), args);
const sls = fc.oneof(
  mapOf(fc.constantFrom('a', 'b'), body),
  mapOf(word, fc.oneof(value, body, mapOf(word, body))),
);
const top = fc.oneof(
  fc.constant({ base: { '*': ['a', 'main'] } }),
  mapOf(fc.constantFrom('base', 'include'), mapOf(word, value)),
);
const strategy = fc.constantFrom('merge', 'same', 'merge_all');

test('data of any shape gives a result or a problem, and never an exception', () => {
  const statuses = new Set();
  const property = fc.property(top, sls, sls, strategy, (topFile, a, main, top_file_merging_strategy) => {
    const data = Object.entries({ 'top.sls': topFile, 'a.sls': a, 'main.sls': main });
    const under = (prefix) =>
      Object.fromEntries(data.map(([name, it]) => [prefix + name, JSON.stringify(it)]));
    statuses.add(replyOf('pillar', under('pillar:')).status);
    statuses.add(replyOf('states', under(''), { format: 'low' }, { top_file_merging_strategy }).status);
    expect(replyOf('check', under('')).status).toBe(200);
  });
  fc.assert(property, { seed: 4, numRuns: 300 });
  expect(statuses).toEqual(new Set([200, 422]));
});
