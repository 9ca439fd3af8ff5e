// Two replicas of one git remote behind nginx, under load, while commits land, processes are killed,
// a log stalls, callers hang up and a cache is damaged.
// Exits with 1 on a wrong or mixed reply, or if the replicas disagree. See CONTRIBUTING.md.
//
//   node scripts/soak.mjs [--seconds 60] [--connections 8] [--sabotage mixed|diverge]
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { InvalidArgumentError, Option, program } from 'commander';
import { Cluster, waitFor } from './soak/cluster.mjs';
import { abandonRequests, damageCache, stallLog } from './soak/faults.mjs';
import { commitRelease, releaseOf } from './soak/states.mjs';

const COMMIT_INTERVAL = 700;
const KILL_INTERVAL = 4000;
const REQUEST_DEADLINE = 30_000;
const MOST_UNSERVED_SHARE = 0.01;
const FEWEST_REVISIONS = 5;

const within = (least, most) => (text) => {
  if (!(Number(text) >= least && Number(text) <= most))
    throw new InvalidArgumentError(`Give ${least} to ${most}.`);
  return Number(text);
};
const { seconds, connections, sabotage } = program
  .option('--seconds <n>', 'how long the load lasts', within(10, 600), 60)
  .option('--connections <n>', 'requests in flight', within(1, 64), 8)
  .addOption(
    new Option('--sabotage <fault>', 'plant a fault that the checks must find').choices(['mixed', 'diverge']),
  )
  .parse()
  .opts();

const folder = mkdtempSync(join(tmpdir(), 'saltern-soak-'));
const repo = join(folder, 'states');
const cluster = new Cluster(folder);
const counts = { requests: 0, right: 0, cacheHits: 0, pinned: 0, pinsUnknown: 0, unserved: 0, retried: 0 };
const events = { commits: 0, renderProcessesKilled: 0, replicasKilled: 0 };
const failures = new Map();
const latencies = [];
const revisionOfRelease = new Map();
const releaseOfRevision = new Map();
const servedBy = new Map();
let end = Infinity;

function fail(kind, example) {
  failures.set(kind, { example, ...failures.get(kind), count: (failures.get(kind)?.count ?? 0) + 1 });
}

async function post(url, body) {
  const response = await fetch(url, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(REQUEST_DEADLINE),
  });
  return { status: response.status, headers: response.headers, text: await response.text() };
}

/** Checks a reply by itself, then against every other, and gives its revision and release. */
function check(request, text) {
  const { data = {}, revision } = JSON.parse(text);
  const release = releaseOf(data, request.id);
  if (release === undefined) return fail('wrong or mixed replies', text);
  if ((request.revision ?? revision) !== revision) return fail('pins ignored', text);
  if ((releaseOfRevision.get(revision) ?? release) !== release)
    return fail('revisions with two contents', text);
  if ((revisionOfRelease.get(release) ?? revision) !== revision)
    return fail('contents with two revisions', text);
  releaseOfRevision.set(revision, release);
  revisionOfRelease.set(release, revision);
  return { revision, release };
}

/** Half of the requests skip the result cache, and one in ten pins the connection's last revision. */
async function load(front, connection) {
  let last;
  for (let round = 0; Date.now() < end; round++) {
    const revision = round % 10 === 9 ? last : undefined;
    const request = {
      sls: ['app'],
      id: `web${(round * 7 + connection) % 25}`,
      cache: round % 2 === 1,
      revision,
    };
    const began = performance.now();
    const { status, headers, text } = await post(`${front}/states`, request);
    latencies.push(performance.now() - began);
    const upstreams = headers.get('x-upstream')?.split(', ') ?? [];
    counts.requests++;
    if (upstreams.length > 1) counts.retried++;
    if (status === 502 || status === 503) counts.unserved++;
    // A replica can step over a commit, and then never has its revision.
    else if (status === 404 && revision && text.includes(revision)) counts.pinsUnknown++;
    else if (status !== 200) fail(`replies with status ${status}`, text);
    else {
      last = check(request, text)?.revision;
      if (!last) continue;
      counts.right++;
      if (revision) counts.pinned++;
      if (/\bhit\b/.test(headers.get('cache-status'))) counts.cacheHits++;
      if (!revision) servedBy.set(last, (servedBy.get(last) ?? new Set()).add(upstreams.at(-1)));
    }
  }
}

async function landCommits() {
  while (Date.now() + COMMIT_INTERVAL < end) {
    await delay(COMMIT_INTERVAL);
    await commitRelease(repo, events.commits + 1, sabotage === 'mixed' && events.commits % 4 >= 2);
    events.commits++;
  }
}

async function killRenderProcesses(replicas) {
  for (let turn = 0; Date.now() + KILL_INTERVAL < end; turn++) {
    await delay(KILL_INTERVAL);
    const [pid] = await cluster.renderProcesses(replicas[turn % replicas.length]);
    if (pid === undefined) continue;
    try {
      process.kill(pid, 'SIGKILL');
      events.renderProcessesKilled++;
    } catch {
      // It ended with its replica.
    }
  }
}

async function killReplica(replica) {
  await delay((seconds * 1000) / 3);
  const children = await cluster.renderProcesses(replica);
  replica.child.kill('SIGKILL');
  await once(replica.child, 'exit');
  events.replicasKilled++;
  await delay(2000);
  await cluster.start(replica);
  const allGone = async () => !(await cluster.anyRuns(children));
  await waitFor("the killed replica's render processes to end", allGone, 15_000);
}

/** These go to the replica that is never killed, so that its metrics count them. */
function troubles(replica, otherIsBack) {
  const note = (name) => (count) => Object.assign(events, { [name]: count });
  return [
    stallLog(replica, end).then(note('logLinesDropped')),
    abandonRequests(replica, end).then(note('requestsAbandoned')),
    // A replica refuses renders until it has rebuilt its cache, so the other must be there to take them.
    otherIsBack.then(() => damageCache(replica)).then(note('packsRebuilt')),
  ];
}

/** Once the commits stop, each replica must come to the last one by itself. */
async function converge(replicas) {
  const request = { sls: ['app'], id: 'last' };
  for (const replica of replicas) {
    const isCurrent = async () =>
      check(request, (await post(`${replica.url}/states`, request)).text)?.release === events.commits;
    await waitFor('', isCurrent, 10_000).catch(() => fail('replicas not at the last commit', replica.name));
  }
}

async function soak() {
  await commitRelease(repo, 0);
  const master = { gitfs_remotes: [`${await cluster.startGit()}/states`], gitfs_update_interval: 0.5 };
  mkdirSync(join(folder, 'stray'));
  writeFileSync(join(folder, 'stray', 'file'), '');
  const stray = sabotage === 'diverge' ? { file_roots: { base: ['stray'] } } : {};
  const replicas = [
    await cluster.addReplica('one', master),
    await cluster.addReplica('two', { ...master, ...stray }),
  ];
  const front = await cluster.startNginx(replicas);
  end = Date.now() + seconds * 1000;
  const clients = Array.from({ length: connections }, (_, connection) => load(front, connection));
  const jobs = [
    ...clients,
    landCommits(),
    killRenderProcesses(replicas),
    ...troubles(replicas[0], killReplica(replicas[1])),
  ];
  for (const { reason } of await Promise.allSettled(jobs))
    if (reason) fail('steps that broke off', reason.message);
  await converge(replicas);
}

function report() {
  const shared = [...servedBy.values()].filter((upstreams) => upstreams.size > 1).length;
  if (shared < FEWEST_REVISIONS) fail('too few revisions served by both replicas', shared);
  if (events.renderProcessesKilled === 0) fail('no render process killed', '');
  if (counts.unserved > counts.requests * MOST_UNSERVED_SHARE)
    fail('too many requests unserved', counts.unserved);
  latencies.sort((a, b) => a - b);
  const percentile = (share) => Number(latencies[Math.floor(latencies.length * share)]?.toFixed(1));
  const revisions = { revisions: servedBy.size, revisionsFromBoth: shared };
  console.table({ ...counts, ...events, ...revisions, p50ms: percentile(0.5), p99ms: percentile(0.99) });
  for (const [kind, { count, example }] of failures) console.error(`FAILED: ${kind} (${count}): ${example}`);
}

for (const signal of ['SIGINT', 'SIGTERM'])
  process.once(signal, () => cluster.stop().then(() => process.exit(1)));
await soak().catch((error) => fail('steps that broke off', error.message));
await cluster.stop();
report();
if (failures.size > 0) {
  console.error(`The logs are in ${folder}`);
  process.exitCode = 1;
} else {
  rmSync(folder, { recursive: true });
  console.log('No wrong or mixed reply, and the replicas agree.');
}
