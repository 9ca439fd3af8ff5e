import { expect, onTestFinished, test } from 'vitest';
import { loadConfig } from '../../dist/config/load.js';
import { checkProject } from '../../dist/project/check/check.js';
import { discoverConfig } from '../../dist/project/discover/layout.js';
import { openFolder, RENDER_PROGRAM } from '../../dist/project/open.js';
import { Pool } from '../../dist/service/pool/pool.js';
import { OUT_OF_MEMORY } from '../../dist/service/pool/signals.js';
import { tempFolder } from '../roots/fixtures.js';
import { processes } from './serving.js';

function startPool() {
  const pool = new Pool(loadConfig({ settings: { workers: '1' } }), { program: RENDER_PROGRAM });
  onTestFinished(() => pool.close());
  return pool;
}

function killChildren() {
  for (const [pid, parent] of processes()) {
    try {
      if (parent === process.pid) process.kill(pid, 'SIGKILL');
    } catch {
      // One of them was `ps` itself.
    }
  }
}

const listPlatforms = (pool) => pool.run('listCatalog', { name: 'platforms', form: 'json' });

test('a process that is killed while it starts is replaced, and waiting work goes on', async () => {
  const pool = startPool();
  const waiting = listPlatforms(pool);
  killChildren();
  await pool.ready();
  expect([(await waiting).status, pool.restarts.other]).toEqual([200, 1]);
});

test('processes that never get to start fail the start and the waiting work', async () => {
  const pool = startPool();
  const killer = setInterval(killChildren, 20);
  onTestFinished(() => clearInterval(killer));
  const results = await Promise.allSettled([pool.ready(), listPlatforms(pool)]);
  expect(results.map(({ reason }) => reason?.message)).toEqual(
    Array(2).fill('the render processes keep ending'),
  );
});

test('an input that cannot be sent fails alone', async () => {
  const pool = startPool();
  await pool.ready();
  await expect(pool.run('listCatalog', { name() {} })).rejects.toThrow('could not be cloned');
  expect((await listPlatforms(pool)).status).toBe(200);
});

test("a command's task runs again if its process ran out of memory beside earlier results, and fails in a fresh one", async () => {
  const folder = tempFolder({ 'a.sls': '{{ "a" }}: test.nop' });
  const config = discoverConfig({}, folder, { SALTERN_CACHE_DIR: tempFolder(), SALTERN_WORKERS: '1' });
  const project = await openFolder(config, { folder, program: RENDER_PROGRAM, isBrief: true });
  onTestFinished(() => project.close());
  const underTheWatchdog = async () => {
    await project.runner.ready();
    const [{ child }] = project.runner.workers.map((worker) => worker.process);
    child.kill('SIGSTOP');
    const running = listPlatforms(project.runner);
    for (const signal of [OUT_OF_MEMORY, 'SIGCONT']) child.kill(signal);
    return running;
  };
  await checkProject(project, { scope: {} });
  expect((await underTheWatchdog()).status).toBe(200);
  await expect(underTheWatchdog()).rejects.toThrow('too much memory');
});
