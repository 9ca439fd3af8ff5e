import fc from 'fast-check';
import { expect, test } from 'vitest';
import { encodeReply } from '../../src/semantics/json/index.js';
import { parseExact } from '../../src/workbench/server/exact.js';
import { Typed, toYaml } from '../../src/workbench/server/yaml.js';
import { loadYaml } from '../../src/yaml/load.js';

const asServerReads = (value) => encodeReply(loadYaml(toYaml(value)));

test('numbers and key order come back to the server as it sent them', () => {
  const json = '{"b":1.0,"10":[12345678901234567890,1e+20,-0.0,1e-07,0.5],"2":{"__proto__":null}}';
  expect(asServerReads(parseExact(json))).toBe(json);
});

test('any JSON that the page reads and writes means the same to the server', () => {
  const text = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.string(),
    fc.constantFrom('No', 'a: b', 'a #b', '~', '<<', '\ufeff'),
  );
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      text,
      fc.integer(),
      fc.constantFrom(null, true),
      fc.array(tie('value'), { maxLength: 3 }),
      fc.dictionary(text, tie('value'), { maxKeys: 3 }),
    ),
  }));
  fc.assert(
    fc.property(value, (given) => {
      const json = JSON.stringify({ given });
      expect(JSON.stringify(JSON.parse(asServerReads(parseExact(json))))).toBe(json);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("typed YAML is read by Salt's rules, wherever it stands in a request", () => {
  const typed = new Typed('\ufeff---\n# a comment\nmode: 0644\nenabled: yes\ntext: |\n  a\n');
  expect(JSON.parse(asServerReads({ minions: [{ grains: typed, id: 'a' }] }))).toEqual({
    minions: [{ grains: { mode: 644, enabled: true, text: 'a\n' }, id: 'a' }],
  });
});
