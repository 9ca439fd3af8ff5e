import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { tempFolder } from '../roots/fixtures.js';

test.for([
  ['mixed', 'wrong or mixed replies'],
  ['diverge', 'contents with two revisions'],
])('the soak fails on the planted fault %s', { timeout: 180_000 }, ([fault, finding]) => {
  const { status, stderr } = spawnSync(
    process.execPath,
    ['scripts/soak.mjs', '--seconds=10', `--sabotage=${fault}`],
    {
      env: { ...process.env, TMPDIR: tempFolder() },
      encoding: 'utf8',
    },
  );
  expect(stderr).toContain(`FAILED: ${finding}`);
  expect(status).toBe(1);
});
