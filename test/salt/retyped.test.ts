import { expect, test } from 'vitest';
import { ask } from '../site.js';

function findings(argument, v) {
  const files = { 'a.sls': `x:\n  test.nop:\n    - ${argument}\n` };
  return ask('check', { sls: ['a'], files, pillar: { v } }).data.map(({ code, line }) => `${code}:${line}`);
}

test.each([
  ['k: {{ pillar.v }}', '3006.10'],
  ['k: {{ pillar.v }}', '22:22'],
  ['k: {{ pillar.v }}', null],
  ['k: {{ pillar.v }}', 'no'],
  ['k: {{ pillar.v }}', '01234'],
  ['k: {{ pillar.v }}:{{ pillar.v }}', 22],
  ['k: {{ pillar.v }}', { quota: null }],
  ['k: {{ pillar.v * 1.0e20 }}', 1],
  ['pin: 0123', 0],
])('%s with %j is retyped', (argument, value) => {
  expect(findings(argument, value)).toEqual(['retyped:3']);
});

test.each([
  ['k: {{ pillar.v }}', '80'],
  ['k: {{ pillar.v }}', 'true'],
  ['k: {{ pillar.v }}', 1.5],
  ['k: {{ pillar.v }}', { a: [true, 1] }],
  ['k: "{{ pillar.v }}"', '3006.10'],
  ['k: {{ pillar.v | json }}', null],
  ['k: {{ pillar.v | yaml_encode }}', null],
  ['mode: {{ pillar.v }}', '0644'],
  ['k: 3006.10', 0],
  ['mode: 0644', 0],
  ['minute: 05', 0],
  ["pin: '0123'", 0],
])('%s with %j is not', (argument, value) => {
  expect(findings(argument, value)).toEqual([]);
});
