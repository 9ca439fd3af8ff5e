/** `saltern.describe` on real minions, and our mine beside their real master's. Needs SALT_PYTHON, with ZeroMQ. */
import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { saltern } from '../cli/running.js';
import { SALT_PYTHON, saltRelease } from '../pillar/real-salt.js';
import { folderOf } from '../service/serving.js';
import { PACKAGE, serveWithToken, TOKEN } from './service.js';

const ROLES = { web1: 'web', Web2: 'web', db1: 'db' };

/** Where the master gives a set, the order is not its own. */
const CALLS = [
  "'*', 'team'",
  "'*', 'network.ip_addrs'",
  "['web1', 'gone', 'db1'], 'role', 'list'",
  "'[wW]eb*', ['role', 'broken', 'from_config']",
  // 3008 holds a regex against a set of ids.
  `'[wW]eb', 'role', 'pcre'${SALT_PYTHON && saltRelease() >= 3008 ? ') | dictsort(' : ''}`,
  "'*', 'for_web'",
  "'*', 'for_db'",
  "'*', 'role', exclude_minion=True",
  "'*', 'echo'",
  "'db1', ['by_position', 'by_name', 'with_default', 'many']",
  "'db1,web*', 'role'",
  "'db1,web1', 'role'",
  ...[
    "'role:W*', 'role', 'grain'",
    "'role:d.', 'role', 'grain_pcre'",
    "'team:db-team', 'role', 'pillar'",
    "'team:db*', 'role', 'pillar'",
    "'team:db.*', 'role', 'pillar_pcre'",
    "'127.0.0.0/8', 'role', 'ipcidr'",
    "'back', 'role', 'nodegroup'",
    "'db1,Web* and G@role:*', 'role', 'compound'",
    "'N@back or G@role:web not L@web1', 'role', 'compound'",
    "'I@team:db* or J@team:web-team', 'role', 'compound'",
  ].map((args) => `${args}) | dictsort(`),
];

const TREE = {
  'states/top.sls': "base: {'*': [mine, host]}",
  'states/mine.sls': CALLS.map(
    (args, n) =>
      `call${n}:\n  test.nop:\n    - got: {{ salt['mine.get'](${args}) | json(sort_keys=False) | json }}\n`,
  ).join(''),
  'states/host.sls': `
host:
  test.nop:
    - plain: {{ salt['cmd.run']('echo ' ~ salt['cmd.run']('echo one')) }}
    - names: {{ [salt['network.get_hostname'](), salt['network.ip_addrs6'](include_loopback=True)] | json }}
    - runner: {{ pillar.runner | json(sort_keys=False) | json }}
`,
  'states/risky.sls': `
{% do salt['file.touch'](grains.marker) %}{% do salt['cmd.run']('echo ' ~ pillar.password) %}
/tmp/never-applied:
  file.managed: [{source: 'salt://risky.j2'}, {template: jinja}]
`,
  'states/risky.j2': "{{ salt['cmd.run']('echo in a file') }}",
  'pillar/top.sls': "base: {'*': [all]}",
  'pillar/all.sls': `
team: {{ grains.role }}-team
password: hunter2-of-{{ grains.id }}
runner: {{ salt.saltutil.runner('mine.get', tgt='*', fun=['role', 'for_web', 'for_db']) | json(sort_keys=False) }}
mine_functions:
  network.ip_addrs: {include_loopback: true}
  team: [{mine_function: pillar.get}, team]
  role: {mine_function: grains.get, key: role}
  by_position: [{mine_function: network.ip_addrs}, lo, {include_loopback: true}]
  by_name: [{mine_function: network.ip_addrs}, {interface: lo}, {include_loopback: true}]
  with_default: [{mine_function: grains.get}, role, none]
  many: [{mine_function: grains.item}, role]
  broken: {mine_function: grains.get}
  echo: [{mine_function: cmd.run}, 'printf %s 123 | rev']
  from_config: [{mine_function: test.echo}, overruled]
  for_web: {mine_function: grains.get, key: id, allow_tgt: 'w*'}
  for_db: {mine_function: grains.get, key: id, allow_tgt: 'role:db', allow_tgt_type: grain}
`,
};

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await promisify(server.close.bind(server))();
  return port;
}

describe.skipIf(!SALT_PYTHON)('beside a real master', { timeout: 300_000 }, () => {
  const folder = folderOf(TREE);
  const marker = join(folder, 'touched');
  const master = {
    file_roots: { base: [join(folder, 'states')] },
    pillar_roots: { base: [join(folder, 'pillar')] },
    nodegroups: { back: 'db*' },
  };
  const daemons: ChildProcess[] = [];
  let masterRoot: string;

  const script = (name) => ['-c', `from salt.scripts import ${name}; ${name}()`];

  /** Starts a master or a minion in a root of its own. */
  function start(kind, options) {
    const root = folderOf({});
    const common = {
      root_dir: root,
      user: userInfo().username,
      enable_gpu_grains: false,
      enable_fqdns_grains: false,
    };
    writeFileSync(join(root, kind), JSON.stringify({ ...common, ...options }));
    daemons.push(
      spawn(SALT_PYTHON, [...script(`salt_${kind}`), '-c', root], { detached: true, stdio: 'ignore' }),
    );
    return root;
  }

  async function salt(...args) {
    const words = [...script('salt_main'), '-c', masterRoot, '--out=json', '-t', '60', ...args];
    return (await promisify(execFile)(SALT_PYTHON, words)).stdout;
  }

  const call = async (id, ...args) => JSON.parse(await salt(id, ...args))[id];

  beforeAll(async () => {
    const service = await serveWithToken(master);
    const [publish_port, ret_port] = [await freePort(), await freePort()];
    const own = { interface: '127.0.0.1', publish_port, ret_port, auto_accept: true, worker_threads: 3 };
    masterRoot = start('master', { ...master, ...own });
    for (const [id, role] of Object.entries(ROLES)) {
      const options = {
        ...{
          id,
          master: '127.0.0.1',
          master_port: ret_port,
          grains: { role, marker },
          acceptance_wait_time: 1,
        },
        mine_functions: { from_config: [{ mine_function: 'test.echo' }, 'set in the config'] },
        module_dirs: [join(PACKAGE, 'integrations/salt')],
        ...{ 'saltern.url': service.url, 'saltern.token': TOKEN, 'saltern.allow': ['cmd.run'] },
      };
      start('minion', options);
    }
    // Each minion fills its mine as it starts.
    const filled = async () =>
      expect(Object.keys(await call('db1', 'mine.get', '*', 'role'))).toHaveLength(3);
    await vi.waitFor(filled, { timeout: 150_000, interval: 2000 });
  }, 300_000);

  afterAll(() => {
    for (const { pid } of daemons) if (pid) process.kill(-pid, 'SIGKILL');
  });

  test("the inventory gives a minion's real highstate, and holds no pillar", async () => {
    const text = await salt('*', 'saltern.describe');
    expect(text).not.toMatch(/hunter2|-team/);
    expect(text.match(/"saltern_format": 1/g)).toHaveLength(3);
    writeFileSync(join(folder, 'minions.json'), text);
    writeFileSync(join(folder, 'saltern.yaml'), JSON.stringify(master));
    const [theirs, ours] = await Promise.all([
      call('web1', 'state.show_highstate'),
      saltern(folder, 'states --id web1 -m minions.json --profile minion --json'),
    ]);
    expect(ours.json()).toMatchObject({ warnings: [] });
    expect(ours.json().data).toEqual(theirs);
  });

  test('only allowed calls run, also those of managed files, and one with a pillar value is withheld', async () => {
    const { answers, withheld } = await call('db1', 'saltern.describe', 'risky');
    expect(answers).toEqual([{ fun: 'cmd.run', args: ['echo in a file'], kwargs: {}, result: 'in a file' }]);
    expect(withheld.answers).toEqual(['cmd.run']);
    expect(existsSync(marker)).toBe(false);
  });
});
