import { setImmediate as settled } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Fault } from '../../src/base/fault.js';
import { fanOut } from '../../src/service/fan-out.js';

const ITEMS = Array.from({ length: 5000 }, (_, n) => n);

/** Two processes that give each item back. They hold item 0 until `release`. */
function heldRunner(errorFor = () => undefined) {
  let release = () => {};
  const held = new Promise((resolve) => {
    release = resolve;
  });
  const chunks = [];
  async function runSome(_name, _shared, items) {
    chunks.push(items);
    if (items.includes(0)) await held;
    const error = items.map(errorFor).find(Boolean);
    if (error) throw error;
    return items;
  }
  return { size: 2, runSome, chunks, release };
}

async function readAll(runner, results = []) {
  for await (const chunk of fanOut(runner, 'task', {}, ITEMS))
    for (const { output, fault } of chunk) results.push(output ?? fault.code);
  return results;
}

test('the others go on for a while behind a slow item, and the results keep their order', async () => {
  const runner = heldRunner((item) => item === 70 && new Fault('limit', 'too large'));
  const reading = readAll(runner);
  await settled();
  expect(new Set(runner.chunks.flat()).size).toBeGreaterThan(4);
  expect(new Set(runner.chunks.flat()).size).toBeLessThanOrEqual(16 * 64);
  runner.release();
  expect(await reading).toEqual(ITEMS.with(70, 'limit'));
});

test('nothing more is started while the reader is busy', async () => {
  const runner = heldRunner();
  runner.release();
  await fanOut(runner, 'task', {}, ITEMS).next();
  const started = runner.chunks.length;
  await settled();
  expect(runner.chunks).toHaveLength(started);
});

test('nothing more is started once the caller has left', async () => {
  const [runner, leaving] = [heldRunner(), new AbortController()];
  const results = fanOut(runner, 'task', {}, ITEMS, leaving.signal);
  const first = results.next();
  const started = runner.chunks.length;
  leaving.abort();
  runner.release();
  await first;
  expect((await results.next()).done).toBe(true);
  expect(runner.chunks).toHaveLength(started);
});

test('a bug in a later item is thrown in its turn', async () => {
  const [runner, results] = [heldRunner((item) => item === 2 && new Error('a bug')), []];
  const reading = readAll(runner, results);
  await settled();
  runner.release();
  await expect(reading).rejects.toThrow('a bug');
  expect(results).toEqual([0, 1]);
});
