import { expect, test } from 'vitest';
import { TREE } from '../cli/running.js';
import { startEditor } from './client.js';

test('the minions are listed, and one can be chosen', async () => {
  const editor = await startEditor(TREE);
  const { minions, chosen } = await editor.request('saltern/minions');
  expect(minions.length).toBeGreaterThan(1);
  expect(chosen).toBeUndefined();
  const { name } = minions[1];
  expect((await editor.request('saltern/chooseMinion', { name })).chosen).toBe(name);
});
