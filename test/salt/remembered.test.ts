import { expect, test } from 'vitest';
import { LONGEST_NAME, remembered } from '../../src/salt/files/remembered.js';

test('a result is made once, but neither long names nor endless ones are kept', () => {
  const make = remembered((name) => ({ name }));
  const first = make('a');
  expect(make('a')).toBe(first);
  const long = 'a'.repeat(LONGEST_NAME + 1);
  expect(make(long)).not.toBe(make(long));
  for (let n = 0; n < 5000; n++) make(`${n}`);
  expect(make('a')).not.toBe(first);
  expect(make('a')).toEqual({ name: 'a' });
});
