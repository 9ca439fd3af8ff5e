import { expect, test } from 'vitest';
import { tempFolder } from '../roots/fixtures.js';
import { saltern } from './running.js';

const FILES = {
  'a.sls': 'include: [b]\none:\n  test.nop:\n    - watch: [two]\n',
  'b.sls': 'two: test.nop\n',
  'broken.sls': '{{ nothing }}\n',
};

test('graph prints DOT, or Mermaid', async () => {
  const cwd = tempFolder(FILES);
  const dot = await saltern(cwd, 'graph a.sls');
  expect(dot).toMatchObject({
    code: 0,
    err: '',
    out: expect.stringMatching(/^digraph .*n3 -> n2 \[label="watch"\];\n}\n$/s),
  });
  expect((await saltern(cwd, 'graph a --format mermaid')).out).toMatch(
    /^flowchart LR\n.*n0 -\.->\|"include"\| n1/s,
  );
});

test('graph says which SLS failed, and refuses a format that it lacks', async () => {
  const cwd = tempFolder(FILES);
  const { out, err } = await saltern(cwd, 'graph a broken');
  expect([out, err]).toEqual([
    expect.stringContaining('broken\\n(fails)'),
    expect.stringContaining('broken.sls:1'),
  ]);
  expect((await saltern(cwd, 'graph a --format svg')).code).toBe(2);
});
