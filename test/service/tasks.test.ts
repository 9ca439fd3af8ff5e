import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { loadConfig } from '../../src/config/load.js';
import { TASKS } from '../../src/project/tasks.js';
import { openSnapshot } from '../../src/roots/snapshot.js';
import { Host } from '../../src/service/host.js';
import { setupOf } from '../../src/service/setup.js';
import { runTask } from '../../src/service/tasks.js';
import { openRoots, tempFolder } from '../roots/fixtures.js';

test.each(['states', 'check'])('/%s gives nothing to cache while the cache folder is gone', async (route) => {
  const folder = tempFolder({ 'a.sls': `${route}: test.nop` });
  const { roots, cacheDir } = await openRoots({ file_roots: { base: ['.'] } }, folder);
  const host = new Host(setupOf(loadConfig({}, {})));
  const ref = await roots.current();
  const call = { route, bytes: Buffer.from('{"sls": ["a"]}'), syntax: 'json', form: 'json' };
  const render = () => runTask(TASKS, 'render', { call, ref, chosen: true }, host);
  // The folder's listing is then in memory, and only the file's text is missed.
  openSnapshot(ref).fileRoots.tree('base').paths();
  rmSync(cacheDir, { recursive: true });
  expect(render).toThrow(expect.objectContaining({ code: 'overloaded' }));
  await roots.refresh();
  expect(render()).toMatchObject({ status: 200, reuse: 'store' });
});
