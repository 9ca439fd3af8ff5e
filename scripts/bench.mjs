// The figures of docs/performance.md. Exits with 1 if one misses its target.
//
//   node scripts/bench.mjs [salt] [from-salt] [start] [features] [python] [hits] [latency] [batch] [scaling] [tests] [editor] [kitchen] [mine] [memory]

import { deepStrictEqual } from 'node:assert';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import autocannon from 'autocannon';
import { CLUSTER_SIZE, writeClusters } from './bench/clusters.mjs';
import { start } from './bench/commands.mjs';
import { editor } from './bench/editor.mjs';
import { features } from './bench/features.mjs';
import { timesFromSalt, writeMastersFiles } from './bench/from-salt.mjs';
import { kitchen } from './bench/kitchen.mjs';
import {
  batchTime,
  cleanUp,
  HEADERS,
  median,
  milliseconds,
  post,
  report,
  roundTrip,
  scratch,
  withSite,
} from './bench/measure.mjs';
import { scaling } from './bench/scaling.mjs';
import { withBareFastify, withSaltern } from './bench/servers.mjs';
import { tests } from './bench/tests.mjs';
import { requestOf, SMALL, USUAL, writeTree } from './bench/tree.mjs';

const CONNECTIONS = 64;
const SECONDS = 5;
const TURNS = 5;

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
  Object.entries({
    salt,
    'from-salt': fromSalt,
    start,
    kitchen,
    features,
    python,
    hits,
    latency,
    batch,
    scaling,
    tests,
    editor,
    mine,
    memory,
  }),
);
try {
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : PARTS.keys()) {
    if (!PARTS.has(name)) throw new Error(`the parts are ${[...PARTS.keys()].join(', ')}`);
    await PARTS.get(name)();
  }
} finally {
  cleanUp();
}
