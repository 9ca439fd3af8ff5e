import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { serve } from '../service/serving.js';

let text = '';
beforeAll(async () => {
  const server = await serve({ SALTERN_WORKERS: '1' });
  await server.post('/render', { source: 'a: 1' });
  text = (await server.get('/metrics')).text;
});

test('counters, and only they, end in _total, and docs/operations.md names ours', () => {
  const types = [...text.matchAll(/^# TYPE (\w+) (\w+)$/gm)];
  expect(types.length).toBeGreaterThan(20);
  expect(types.filter(([, name, type]) => name.endsWith('_total') !== (type === 'counter'))).toEqual([]);
  const page = readFileSync('docs/operations.md', 'utf8');
  const ours = types.map(([, name]) => name).filter((name) => name.startsWith('saltern_'));
  expect(ours.filter((name) => !page.includes(`\`${name}\``))).toEqual([]);
});

test.skipIf(spawnSync('promtool', ['--version']).error)('promtool accepts the metrics', () => {
  const { status, stderr } = spawnSync('promtool', ['check', 'metrics'], { input: text, encoding: 'utf8' });
  expect([status, stderr]).toEqual([0, '']);
});
