import fc from 'fast-check';
import { expect, test } from 'vitest';
import { repr } from '../../src/semantics/operations/print.js';
import { deepCopy } from '../../src/semantics/values/copy.js';
import { Dict, lazyCopy } from '../../src/semantics/values/dict.js';
import { fromPlain } from '../../src/semantics/values/plain.js';

const CHANGES = [
  (dict) => dict.set('new', 1),
  (dict) => dict.delete(dict.keys()[0] ?? null),
  (dict) => dict.clear(),
  () => {},
];
const WAYS_IN = [
  (dict) => dict.values(),
  (dict) => dict.keys().map((key) => dict.get(key)),
  (dict) => dict.entries().map(([, value]) => value),
  (dict) => dict.copy().values(),
  (dict) => deepCopy(dict).values(),
];

/** Changes a container and some of those inside it, as `choices` says. */
function disturb(value, choices) {
  const choice = choices.pop() ?? 0;
  if (Array.isArray(value)) {
    for (const item of value) disturb(item, choices);
    value.push(choice);
  } else if (value instanceof Dict) {
    for (const item of WAYS_IN[choice % WAYS_IN.length](value)) disturb(item, choices);
    CHANGES[choice % CHANGES.length](value);
  }
}

test('a lazy copy changes as a deep copy does, and its source never', () => {
  const choices = fc.array(fc.nat(19), { minLength: 30 });
  const property = fc.property(fc.object({ maxDepth: 3 }), choices, (plain, chosen) => {
    const source = fromPlain(plain);
    const before = repr(source);
    const [lazy, eager] = [lazyCopy(source), deepCopy(source)];
    const sibling = deepCopy(lazy);
    disturb(lazy, [...chosen]);
    disturb(eager, [...chosen]);
    expect([repr(lazy), repr(source), repr(sibling)]).toEqual([repr(eager), before, before]);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
