// The part `features`: each feature through each way in, on a small and a large input.
import { ok } from 'node:assert';
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { openProject } from 'saltern/project';
import { saltern, saltLintIn } from './commands.mjs';
import { inTurns, milliseconds, post, report, scratch } from './measure.mjs';
import { CHANGED, gpgIn, stopAgent, writeRepository } from './repository.mjs';
import { withSaltern } from './servers.mjs';

const SIZES = {
  small: { states: 20, minions: 5, users: 20, secrets: 2 },
  large: { states: 200, minions: 20, users: 2000, secrets: 40 },
};
const ROUNDS = { command: 3, route: 5, project: 3 };

const uncached = (route, body) => [route, { ...body, cache: false }];
const accountsIn = (engine) => uncached('/render', { id: 'plain', sls: `accounts.${engine}` });
const PLAIN_PILLAR = uncached('/pillar', { id: 'plain' });
const BATCH = ['/batch', { route: '/states', target: '*' }];

/**
 * For each feature: the `command`'s arguments, the `route` with its body, and the request for `saltern/project`, which
 * only checks. What the first two give must have `shows` in it. A `peer` stands beside one of the ways.
 */
function featuresOf({ folder, minions, users, secrets, ciphertexts, committed }) {
  const lastUser = `user${users - 1}`;
  const decryptAll = () => ciphertexts.map((text) => gpgIn(folder, ['--decrypt'], text));
  const engine = (name) => ({
    command: `render accounts.${name} --id plain`,
    route: accountsIn(name),
    project: { target: 'plain', sls: [`accounts.${name}`] },
    shows: lastUser,
    peer: { name: 'Jinja', route: accountsIn('jinja') },
  });
  return {
    check: {
      command: 'check',
      route: ['/project/check', {}],
      project: {},
      shows: 'app/part1.sls',
      peer: { name: 'salt-lint', command: saltLintIn(folder) },
    },
    diff: {
      command: 'diff HEAD',
      route: ['/diff', { from: { files: { [CHANGED]: committed } }, to: {}, target: '*' }],
      shows: `web${minions - 1}`,
      peer: { name: '/batch', route: BATCH },
    },
    upgrade: {
      command: 'upgrade --from 3007 --to 3008',
      route: ['/upgrade', { from: '3007', to: '3008', target: '*' }],
      shows: 'summary',
      peer: { name: '/batch', route: BATCH },
    },
    'pillar --explain': {
      command: 'pillar --explain --id plain',
      route: uncached('/pillar', { id: 'plain', explain: true }),
      shows: 'users1.sls',
      peer: { name: '/pillar', route: PLAIN_PILLAR },
    },
    graph: {
      command: 'graph --id web1',
      route: uncached('/graph', { id: 'web1' }),
      shows: 'app.part1-9',
      peer: { name: '/states', route: uncached('/states', { id: 'web1' }) },
    },
    gpg: {
      command: 'pillar --id vault',
      route: uncached('/pillar', { id: 'vault' }),
      project: { target: 'vault', sls: ['chrony'] },
      shows: `plaintext-${secrets - 1}`,
      peer: { name: 'gpg', command: decryptAll },
    },
    stack: {
      command: 'pillar --id stacked',
      route: uncached('/pillar', { id: 'stacked' }),
      project: { target: 'stacked', sls: ['accounts.jinja'] },
      shows: lastUser,
      peer: { name: 'pillar roots', route: PLAIN_PILLAR },
    },
    HCL: engine('hcl'),
    Go: engine('go'),
    "the workbench's render": {
      route: uncached('/render', { id: 'plain', sls: 'accounts.jinja', explain: true }),
      shows: lastUser,
      peer: { name: 'no explain', route: accountsIn('jinja') },
    },
  };
}

/** For each way in, what makes a run of a feature's entry. A run fails unless it did its work. */
function waysInto(folder, url, project) {
  const showing = (output, shows = '') =>
    ok(output.includes(shows), `no ${shows} in ${output.slice(0, 500)}`);
  return {
    command: (line, shows) => () =>
      showing(saltern(folder, [...line.split(' '), '--config', 'saltern.yaml', '--json']), shows),
    route:
      ([route, body], shows) =>
      async () =>
        showing(await post(url + route, JSON.stringify(body)), shows),
    project: (request) => async () => {
      const { data, coverage } = await project.check(request);
      ok(coverage.states > 0, JSON.stringify(data));
    },
  };
}

async function timeFeature(label, { shows, peer, ...entries }, ways) {
  const figures = [];
  for (const [way, entry] of Object.entries(entries)) {
    const other = way === 'route' && peer.route ? ways.route(peer.route) : peer[way];
    const runs = [ways[way](entry, shows), other].filter(Boolean);
    const measures = runs.map((run) => () => milliseconds(run));
    // A command is always cold, and the others are timed warm.
    if (way !== 'command') await inTurns(1, measures);
    const [ours, theirs] = await inTurns(ROUNDS[way], measures);
    const ratio = theirs ? ` (${(ours / theirs).toFixed(1)}x ${peer.name})` : '';
    figures.push(`${way} ${ours.toFixed(way === 'command' ? 0 : 1)} ms${ratio}`);
  }
  report(label, figures.join(', '));
}

async function timeSize(size, sizes) {
  const folder = mkdtempSync(join(scratch, `${size}-`));
  let project;
  try {
    const all = featuresOf({ folder, ...sizes, ...writeRepository(folder, sizes) });
    project = await openProject(folder, {
      config: 'saltern.yaml',
      env: { SALTERN_CACHE_DIR: `${folder}-own` },
    });
    const timeAll = async ({ url }) => {
      for (const [name, feature] of Object.entries(all))
        await timeFeature(`${name}, ${size}`, feature, waysInto(folder, url, project));
    };
    const variables = { SALTERN_CONFIG: join(folder, 'saltern.yaml') };
    await withSaltern(join(folder, 'states'), `${folder}-cache`, timeAll, variables);
  } finally {
    await project?.close();
    stopAgent(folder);
  }
}

export async function features() {
  for (const [size, sizes] of Object.entries(SIZES)) await timeSize(size, sizes);
}
