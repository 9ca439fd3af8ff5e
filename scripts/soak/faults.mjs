// Faults that a replica must serve through. Each fails if it cannot see that it took effect.
import { once } from 'node:events';
import { readdirSync, statSync, truncateSync } from 'node:fs';
import { Agent, get } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { waitFor } from './cluster.mjs';

const ABANDON_INTERVAL = 100;
/** Requests with the longest request id, which together fill a pipe and the log's buffer. */
const FLOOD = 7000;
const SLOW_TEMPLATE = '{% for a in range(999) %}{% for b in range(299) %}{% endfor %}{% endfor %}';

/** The sum of a metric's samples whose labels hold `label`. */
async function metric({ url }, name, label = '') {
  const lines = (await (await fetch(`${url}/metrics`)).text()).split('\n');
  return lines
    .filter((line) => line.startsWith(`saltern_${name}`) && line.includes(label))
    .reduce((sum, line) => sum + Number(line.split(' ').at(-1)), 0);
}

async function counted(replica, name, label) {
  await waitFor(`${name} to count`, async () => (await metric(replica, name, label)) > 0, 15_000);
  return metric(replica, name, label);
}

/** Stops reading the replica's log until `end`. Gives the number of lines dropped. */
export async function stallLog(replica, end) {
  replica.child.stdout.unpipe().pause();
  const options = { agent: new Agent({ keepAlive: true }), headers: { 'x-request-id': 'x'.repeat(100) } };
  const probe = async () =>
    once((await once(get(`${replica.url}/none`, options), 'response'))[0].resume(), 'end');
  try {
    for (let sent = 0; sent < FLOOD; sent += 10) await Promise.all(Array.from({ length: 10 }, probe));
    await delay(Math.max(0, end - Date.now()));
    return await counted(replica, 'log_lines_dropped_total');
  } finally {
    options.agent.destroy();
    replica.child.stdout.pipe(replica.log, { end: false });
  }
}

/** Until `end`, sends slow renders and halves of large bodies, and hangs up. Gives the number that were noticed. */
export async function abandonRequests(replica, end) {
  for (let round = 0; Date.now() < end; round++) {
    const body = JSON.stringify({ source: SLOW_TEMPLATE, seed: round });
    const [length, sent] = round % 10 === 0 ? [body.length, body] : [400_000, ' '.repeat(200_000)];
    const head = `POST /render HTTP/1.1\r\nhost: localhost\r\ncontent-type: application/json\r\ncontent-length: ${length}`;
    const socket = connect(replica.port, '127.0.0.1').on('error', () => {});
    await new Promise((resolve) => socket.write(`${head}\r\n\r\n${sent}`, resolve));
    socket.destroy();
    await delay(ABANDON_INTERVAL);
  }
  await waitFor(
    'abandoned bodies to be let go',
    async () => (await metric(replica, 'body_bytes')) === 0,
    15_000,
  );
  return counted(replica, 'request_duration_seconds_count', 'status="499"');
}

/** Cuts every file of the replica's cache in half, snapshots and git mirror alike. Gives the packs rebuilt. */
export async function damageCache(replica) {
  const cut = (path) => {
    try {
      const stats = statSync(path);
      if (stats.isDirectory()) for (const name of readdirSync(path)) cut(join(path, name));
      else truncateSync(path, stats.size >> 1);
    } catch {
      // A fetch has just removed it.
    }
  };
  cut(replica.cache);
  return counted(replica, 'damaged_packs_total');
}
