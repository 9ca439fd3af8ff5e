import { expect, test } from 'vitest';
import { loadJson } from '../../src/python/json/index.js';
import { compareMinion, planOf } from '../../src/service/diff/tasks.js';
import { siteOf } from '../pillar/fixtures.js';

const TOP = "base: {'*': [a]}";
const STATES = { 'states/top.sls': TOP, 'states/a.sls': 'x: test.nop' };

function diff({ site }, to, more = {}) {
  const plan = planOf(loadJson(JSON.stringify({ from: {}, to, minions: [{ id: 'web1' }], ...more })));
  const { entry, warnings } = compareMinion(plan.question, plan.minions[0], [site, site]);
  return { ...(entry && JSON.parse(entry.json)), warnings: warnings.map((text) => JSON.parse(text)) };
}

test.each([
  ['all', '***', '***'],
  ['secrets', '***', '***'],
  ['none', 'hunter22', 'from-vault'],
])('what a state takes from the mine or a vault, under the mask %s', async (mask, mined, fetched) => {
  const opened = await siteOf(
    {
      ...STATES,
      'pillar/top.sls': "base: {'db*': [a]}",
      'pillar/a.sls': 'pw: hunter22\nmine_functions: {pw: {mine_function: pillar.get, key: pw}}',
      'minions.yaml': '[{id: db1, grains: {}}, {id: web1, grains: {}}]',
    },
    'saltern: {minions: minions.yaml, answers: [{fun: vault.read_secret, result: from-vault}]}',
  );
  const sls =
    "x: {test.nop: [a: {{ salt.mine.get('db1', 'pw').db1 }}, b: {{ salt.vault.read_secret('b') }}]}";
  expect(diff(opened, { files: { 'a.sls': sls } }, { mask }).changes[0].arguments).toEqual([
    { name: 'a', to: mined },
    { name: 'b', to: fetched },
  ]);
});

test.each([
  ['pillar_files', 'a.sls', 'pillar'],
  ['files', '_pillar/own.py', 'states'],
  ['files', '_grains/rack.py', 'states'],
])('an edit in %s to %s, which is not run, is a warning', async (field, file, root) => {
  const files = { ...STATES, 'pillar/top.sls': TOP, 'pillar/a.sls': '#!py\n', 'states/_pillar/own.py': '' };
  const opened = await siteOf(files, 'ext_pillar: [own: {}]');
  const unseen = (edits) => diff(opened, edits).warnings.filter(({ code }) => code === 'unseen_change');
  expect(unseen({ [field]: { [file]: '#!py\nchanged = 1\n' } })).toMatchObject([{ file, root }]);
  expect(unseen({ files: { '_pillar/unused.py': 'changed = 1\n' } })).toEqual([]);
});

test('pillar_files refuses a file of a stack, which it could not change', async () => {
  const files = { 'stack/stack.cfg': 'core.yml', 'stack/core.yml': 'a: 1' };
  const { ask } = await siteOf(files, 'ext_pillar: [stack: stack/stack.cfg]');
  expect(ask('pillar').data).toEqual({ a: 1 });
  expect(ask('pillar', { pillar_files: { 'core.yml': 'a: 2' } })).toMatchObject({
    status: 400,
    detail: expect.stringContaining('stack'),
  });
});
