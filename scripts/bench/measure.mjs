// What the parts of the benchmark share.
import { mkdtempSync, rmSync } from 'node:fs';
import { Agent, request as httpRequest } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { writePythonTree } from './python-tree.mjs';
import { withSaltern } from './servers.mjs';
import { SMALL, writeTree } from './tree.mjs';

export const HEADERS = { 'content-type': 'application/json' };

export const scratch = mkdtempSync(join(tmpdir(), 'saltern-bench-'));
const agent = new Agent({ keepAlive: true });

export function cleanUp() {
  agent.destroy();
  rmSync(scratch, { recursive: true, force: true });
}

export function report(what, figure, met = true) {
  console.log(`${what.padEnd(52)} ${figure}${met ? '' : '   MISSED'}`);
  if (!met) process.exitCode = 1;
}

export const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

/** Gives the reply's bytes. A `sink` takes them instead, as they come. */
export function post(url, body, sink, status = 200) {
  return new Promise((resolve, reject) => {
    const chunks = [];
    const call = httpRequest(url, { method: 'POST', headers: HEADERS, agent }, (response) => {
      response.on('data', sink ?? ((chunk) => chunks.push(chunk))).on('end', () => {
        if (response.statusCode === status) resolve(Buffer.concat(chunks));
        else reject(new Error(`${response.statusCode} ${Buffer.concat(chunks)}`));
      });
    });
    call.on('error', reject).end(body);
  });
}

export async function milliseconds(work) {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

/** The median of uncached requests, one at a time, after as many to warm up. */
export async function roundTrip(url, request, runs = 100) {
  const body = JSON.stringify({ ...request, cache: false });
  const times = [];
  for (let i = 0; i < 2 * runs; i++) times.push(await milliseconds(() => post(`${url}/states`, body)));
  return median(times.slice(runs));
}

/** A fresh tree, cache folder and server. `use` also gets the time from the start to the first render. */
export function withSite(sizes, use) {
  const folder = mkdtempSync(join(scratch, 'site-'));
  const root = join(folder, 'states');
  writeTree(root, sizes);
  if (sizes.python) writePythonTree(root);
  const began = performance.now();
  return withSaltern(
    root,
    join(folder, 'cache'),
    async (server) => {
      await post(`${server.url}/states`, JSON.stringify(SMALL));
      return use({ ...server, root, startUp: performance.now() - began });
    },
    sizes.python && { SALTERN_PYTHON: 'true' },
  );
}

export async function batchTime(url, { minions: count }) {
  const minions = Array.from({ length: count }, (_, i) => ({ id: `web${i}` }));
  const body = JSON.stringify({ route: '/states', request: SMALL, minions });
  let sound = 0;
  let partial = '';
  const sink = (chunk) => {
    const lines = (partial + chunk).split('\n');
    partial = lines.pop();
    sound += lines.filter((line) => line.includes('"status":200')).length;
  };
  await post(`${url}/batch`, body, sink);
  const time = await milliseconds(() => post(`${url}/batch`, body, sink));
  if (sound !== 2 * count) throw new Error('the batch had failures');
  return time;
}

/** The median of what each of `measures` gives. They take turns, since a host's speed drifts. */
export async function inTurns(rounds, measures) {
  const figures = measures.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, measure] of measures.entries()) figures[index].push(await measure());
  }
  return figures.map(median);
}
