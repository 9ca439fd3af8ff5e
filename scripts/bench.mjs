// The figures of docs/performance.md. Exits with 1 if one misses its target.
//
//   node scripts/bench.mjs [salt] [from-salt] [start] [python] [hits] [latency] [batch] [scaling] [mine] [memory]

import { deepStrictEqual } from 'node:assert';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { Agent, request as httpRequest } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import autocannon from 'autocannon';
import { CLUSTER_SIZE, writeClusters } from './bench/clusters.mjs';
import { startTimes } from './bench/commands.mjs';
import { timesFromSalt, writeMastersFiles } from './bench/from-salt.mjs';
import { GROWING } from './bench/growing.mjs';
import { writePythonTree } from './bench/python-tree.mjs';
import { withBareFastify, withSaltern } from './bench/servers.mjs';
import { requestOf, USUAL, writeTree } from './bench/tree.mjs';

const HEADERS = { 'content-type': 'application/json' };
const CONNECTIONS = 64;
const SECONDS = 5;
const TURNS = 5;
/** These requests have almost no fixed cost, so even linear work takes ten times as long, give or take the noise. */
const MOST_GROWTH = 13;
const SMALL = { sls: ['chrony'], id: 'web1', platform: 'debian-12', pillar: {} };

const scratch = mkdtempSync(join(tmpdir(), 'saltern-bench-'));
const agent = new Agent({ keepAlive: true });

function report(what, figure, met = true) {
  console.log(`${what.padEnd(52)} ${figure}${met ? '' : '   MISSED'}`);
  if (!met) process.exitCode = 1;
}

const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

/** Gives the reply's bytes. A `sink` takes them instead, as they come. */
function post(url, body, sink, status = 200) {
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

async function milliseconds(work) {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

/** The median of uncached requests, one at a time, after as many to warm up. */
async function roundTrip(url, request, runs = 100) {
  const body = JSON.stringify({ ...request, cache: false });
  const times = [];
  for (let i = 0; i < 2 * runs; i++) times.push(await milliseconds(() => post(`${url}/states`, body)));
  return median(times.slice(runs));
}

async function load(url, options) {
  const result = await autocannon({
    url,
    method: 'POST',
    headers: HEADERS,
    connections: CONNECTIONS,
    ...options,
  });
  if (result.non2xx + result.errors > 0) throw new Error(`${result.non2xx + result.errors} requests failed`);
  return result;
}

/** A fresh tree, cache folder and server. `use` also gets the time from the start to the first render. */
function withSite(sizes, use) {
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

/** Reports the ratio of Salt's time to ours, once both have given the same data. They take turns, since a host's speed drifts. */
async function besideSalt(what, { url, root }, request, target = 0) {
  const script = fileURLToPath(new URL('bench/salt_states.py', import.meta.url));
  const { data } = JSON.parse(await post(`${url}/states`, JSON.stringify(request)));
  const turns = [];
  for (let i = 0; i < TURNS; i++) {
    const ours = await roundTrip(url, request, i === 0 ? 100 : 25);
    const theirs = JSON.parse(
      execFileSync(process.env.SALT_PYTHON, [script, root], { input: JSON.stringify(request) }),
    );
    deepStrictEqual(data, theirs.data);
    turns.push([ours, theirs.milliseconds]);
  }
  const [ours, theirs] = [0, 1].map((side) => median(turns.map((turn) => turn[side])));
  const ratio = theirs / ours;
  const figure = `${ours.toFixed(2)} ms, ${theirs.toFixed(0)} ms, ${ratio.toFixed(1)}x`;
  report(`${what}: ours, Salt, ratio`, figure, ratio >= target);
}

async function salt() {
  if (!process.env.SALT_PYTHON) return report('beside Salt', 'skipped: SALT_PYTHON is not set');
  await withSite(USUAL, (site) => besideSalt('the usual request', site, requestOf(USUAL)));
}

async function fromSalt() {
  if (!process.env.SALT_PYTHON) return report('from Salt', 'skipped: SALT_PYTHON is not set');
  const folder = mkdtempSync(join(scratch, 'site-'));
  const [states, pillar, config] = ['states', 'pillar', 'master'].map((name) => join(folder, name));
  writeTree(states, USUAL);
  writeMastersFiles(states, pillar);
  writeFileSync(config, JSON.stringify({ pillar_roots: { base: [pillar] } }));
  const grains = { id: 'web1', os: 'Debian', os_family: 'Debian', kernel: 'Linux' };
  const measure = ({ url }) => timesFromSalt({ url, states, pillar, grains });
  const times = await withSaltern(states, join(folder, 'cache'), measure, { SALTERN_CONFIG: config });
  const targets = { highstate: 10, pillar: 3 };
  for (const [what, [own, served]] of Object.entries(times)) {
    const figure = `${served.toFixed(1)} ms, ${own.toFixed(0)} ms, ${(own / served).toFixed(1)}x`;
    report(`in Salt, the ${what}: ours, Salt, ratio`, figure, own / served >= (targets[what] ?? 0));
  }
}

function start() {
  const [[, bare], ...commands] = Object.entries(startTimes(join(scratch, 'cache')));
  for (const [name, times] of commands) {
    const ratio = median(times) / median(bare);
    const figure = `${median(times).toFixed(0)} ms, ${median(bare).toFixed(0)} ms, ${ratio.toFixed(1)}x`;
    report(`${name}, node -e 0, ratio`, figure, ratio <= 3);
  }
}

async function python() {
  const request = requestOf(USUAL);
  const withPython = (use) => withSite({ ...USUAL, python: true }, use);
  await withSite(USUAL, (off) =>
    withPython(async (on) => {
      const ratios = [];
      for (let i = 0; i < 9; i++)
        ratios.push((await roundTrip(on.url, request, 30)) / (await roundTrip(off.url, request, 30)));
      report('a request that calls no Python: on over off', median(ratios).toFixed(2), median(ratios) < 1.1);
    }),
  );
  if (!process.env.SALT_PYTHON) return report('Python beside Salt', 'skipped: SALT_PYTHON is not set');
  await withPython(async (site) => {
    await besideSalt('100 calls and the usual request', site, { ...request, sls: ['app', 'accounts'] }, 8);
    await besideSalt('100 calls and little else', site, { ...request, sls: ['accounts'] });
  });
}

async function hits() {
  const body = JSON.stringify(SMALL);
  const replyFile = join(scratch, 'reply.json');
  const rate = async ({ url }) => (await load(`${url}/states`, { body, duration: SECONDS })).requests.average;
  await withSite(USUAL, async (ours) => {
    writeFileSync(replyFile, await post(`${ours.url}/states`, body));
    await withBareFastify(replyFile, async (bare) => {
      const rounds = [];
      for (let i = 0; i < 3; i++) rounds.push([await rate(ours), await rate(bare)]);
      const [cached, fixed] = [0, 1].map((side) => median(rounds.map((round) => round[side])));
      const figure = `${cached.toFixed(0)}, ${fixed.toFixed(0)}, ${(cached / fixed).toFixed(2)}`;
      report('cache hits a second: ours, bare Fastify, ratio', figure, cached >= fixed / 2);
    });
  });
}

async function latency() {
  await withSite(USUAL, async ({ url, startUp }) => {
    report('from the start to the first render', `${startUp.toFixed(0)} ms`);
    for (const [name, request] of Object.entries({ small: SMALL, usual: requestOf(USUAL) })) {
      const options = { body: JSON.stringify({ ...request, cache: false }), duration: SECONDS };
      await load(`${url}/states`, options);
      const {
        latency: { p50, p99 },
        requests,
      } = await load(`${url}/states`, options);
      report(
        `${name}, uncached, ${CONNECTIONS} connections: p50, p99, rate`,
        `${p50} ms, ${p99} ms, ${requests.average.toFixed(0)}/s`,
      );
    }
  });
}

async function batchTime(url, { minions: count }) {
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

async function batch() {
  await withSite(USUAL, async ({ url }) => {
    const oneByOne = async () => {
      for (let i = 0; i < USUAL.minions; i++) {
        await post(`${url}/states`, JSON.stringify({ ...SMALL, id: `web${i}`, cache: false }));
      }
    };
    await oneByOne();
    const singly = await milliseconds(oneByOne);
    const together = await batchTime(url, USUAL);
    const figure = `${together.toFixed(0)} ms, ${singly.toFixed(0)} ms, ${(singly / together).toFixed(1)}x`;
    report(`${USUAL.minions} minions: a batch, one by one, ratio`, figure, singly >= 1.5 * together);
  });
}

/** Single requests that bring their own files, each at two sizes. */
async function growth({ url }) {
  const timeOf = async ({ route, status, bodyOf, verify }, size) => {
    const body = JSON.stringify(bodyOf(size));
    verify(JSON.parse(await post(url + route, body, undefined, status)), size);
    const times = [];
    for (let i = 0; i < 10; i++)
      times.push(await milliseconds(() => post(url + route, body, undefined, status)));
    return median(times.slice(3));
  };
  for (const [name, one] of Object.entries(GROWING)) {
    const [time, moreTime] = [await timeOf(one, one.size), await timeOf(one, 10 * one.size)];
    const figure = `${time.toFixed(1)} -> ${moreTime.toFixed(1)} ms (${(moreTime / time).toFixed(1)}x)`;
    report(`${name}: ${one.size} -> ${10 * one.size}`, figure, moreTime <= MOST_GROWTH * time);
    if (!one.unmasked) continue;
    const bare = await timeOf(one.unmasked, 10 * one.size);
    const cost = `${moreTime.toFixed(1)} ms, ${bare.toFixed(1)} ms, ${(moreTime / bare).toFixed(1)}x`;
    report('the same: masked, unmasked, ratio', cost, moreTime <= 2 * bare);
  }
}

/** A fresh server's first batch, so that working out the mine counts too. */
function clustersTime(count) {
  const folder = mkdtempSync(join(scratch, 'clusters-'));
  const variables = writeClusters(folder, count);
  const timed = async ({ url }) => {
    let reply = '';
    const body = JSON.stringify({ route: '/states', target: '*' });
    const time = await milliseconds(async () => {
      reply = String(await post(`${url}/batch`, body));
    });
    deepStrictEqual(reply.split(`{"count":${CLUSTER_SIZE}}`).length - 1, count);
    return time;
  };
  return withSaltern(join(folder, 'states'), join(folder, 'cache'), timed, variables);
}

async function mine() {
  const [time, moreTime] = [await clustersTime(USUAL.minions), await clustersTime(10 * USUAL.minions)];
  report(
    `minions that ask the mine: ${USUAL.minions} -> ${10 * USUAL.minions}`,
    `${time.toFixed(0)} -> ${moreTime.toFixed(0)} ms (${(moreTime / time).toFixed(1)}x)`,
    moreTime <= 10 * time,
  );
}

async function scaling() {
  const oneRequest = ({ url }, sizes) => roundTrip(url, requestOf(sizes), 40);
  const measures = {
    pillarKeys: oneRequest,
    states: oneRequest,
    files: ({ startUp }) => startUp,
    minions: ({ url }, sizes) => batchTime(url, sizes),
  };
  for (const [dimension, measure] of Object.entries(measures)) {
    const run = (sizes) => withSite(sizes, async (site) => [await measure(site, sizes), site.megabytes()]);
    const [time, memory] = await run(USUAL);
    const [moreTime, moreMemory] = await run({ ...USUAL, [dimension]: 10 * USUAL[dimension] });
    const times = `${time.toFixed(1)} -> ${moreTime.toFixed(1)} ms (${(moreTime / time).toFixed(1)}x)`;
    const figure = `${times}, ${memory.toFixed(0)} -> ${moreMemory.toFixed(0)} MB`;
    report(
      `${dimension}: ${USUAL[dimension]} -> ${10 * USUAL[dimension]}`,
      figure,
      moreTime <= 10 * time && moreMemory <= 10 * memory,
    );
  }
  await withSite(USUAL, growth);
}

/** Every body is new, so the result cache and the template cache both fill and evict. */
function mixedRequests() {
  let n = 0;
  const bodies = {
    '/states': () => ({ ...SMALL, id: `web${n}` }),
    '/render': () => ({ source: `n${n}: {{ range(${n % 50}) | list | json }}` }),
    '/map': () => ({ path: 'chrony/map.jinja', explain: true, id: `web${n}` }),
    '/context': () => ({ sls: 'chrony.config', id: `web${n}` }),
    '/check': () => ({ sls: ['a'], files: { 'a.sls': `x${n}: {{ missing }}` } }),
  };
  return Object.entries(bodies).map(([path, bodyOf]) => ({
    path,
    setupRequest(request) {
      n++;
      return { ...request, body: JSON.stringify(bodyOf()) };
    },
  }));
}

async function memory() {
  await withSite(USUAL, async ({ url, megabytes }) => {
    const requests = mixedRequests();
    const samples = [];
    for (let i = 0; i < 5; i++) {
      await load(url, { requests, amount: 20_000, connections: 16 });
      samples.push(megabytes());
    }
    const flat = samples[4] <= 1.1 * Math.max(samples[2], samples[3]);
    const figure = `${samples.map((sample) => sample.toFixed(0)).join(', ')} MB`;
    report('memory after each 20,000 of 100,000 mixed requests', figure, flat && Math.max(...samples) < 500);
  });
}

const PARTS = new Map(
  Object.entries({ salt, 'from-salt': fromSalt, start, python, hits, latency, batch, scaling, mine, memory }),
);
try {
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : PARTS.keys()) {
    if (!PARTS.has(name)) throw new Error(`the parts are ${[...PARTS.keys()].join(', ')}`);
    await PARTS.get(name)();
  }
} finally {
  agent.destroy();
  rmSync(scratch, { recursive: true, force: true });
}
