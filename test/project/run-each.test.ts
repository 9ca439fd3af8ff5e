import { afterEach, expect, test, vi } from 'vitest';
import { runEach } from '../../src/project/project.js';

afterEach(() => vi.restoreAllMocks());

/** The most processes that are asked for, if item `n` of 1,000 takes `cost(n)` milliseconds. */
async function processesFor(cost) {
  let now = 0;
  vi.spyOn(performance, 'now').mockImplementation(() => now);
  const sizes = [1];
  const runner = {
    size: 1,
    grow: (size) => sizes.push(size),
    async runSome(_name, _shared, [item]) {
      now += cost(item);
      return [item];
    },
  };
  const items = Array.from({ length: 1000 }, (_, n) => n);
  await runEach({ runner, config: { settings: { workers: 2 } } }, 'task', { items, shared: {} }, () => {});
  return Math.max(...sizes);
}

test('minions that are slow only while the cache learns get no second process', async () => {
  expect(await processesFor((n) => (n < 40 ? 20 : 1))).toBe(1);
});

test.each([10, 500])('minions that each take %i ms get one', async (cost) => {
  expect(await processesFor(() => cost)).toBeGreaterThan(1);
});
