/** The two readings of a config beside real Salt on loopback. Needs SALT_PYTHON: a Python that has Salt. */
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, rmSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { write } from '../roots/fixtures.js';
import { folderOf, until } from '../service/serving.js';
import { block, makeKey, openSite } from './fixtures.js';
import { SALT_PYTHON, saltRelease } from './real-salt.js';
import { FILES, GRAINS, masterConfig, recordedOn, sharedConfig } from './site-of-a-master.js';

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

describe.skipIf(!SALT_PYTHON)('beside real Salt', { timeout: 180_000 }, () => {
  let folder: string;
  let master: ReturnType<typeof spawn> | undefined;

  const script = (program) => ['-c', `from salt.scripts import ${program}; ${program}()`];

  /** What `salt-call` gives with the config folder `config`, or nothing if it fails. */
  function call(config, ...args) {
    return new Promise((resolve) => {
      const options = ['-c', join(folder, config), '--out=json', '--retcode-passthrough'];
      execFile(SALT_PYTHON, [...script('salt_call'), ...options, ...args], (error, output) =>
        resolve(error ? undefined : JSON.parse(output).local),
      );
    });
  }

  /** Since 3008 the values are masked unless that is turned off. */
  const pillarOf = (config) =>
    call(config, 'pillar.items', ...(saltRelease() >= 3008 ? ['unmask=True'] : []));

  /** Our side, as the same release. */
  async function ours(file, flag = 'config') {
    const { ask } = await openSite(join(folder, file), flag);
    return (route, fields = {}) =>
      ask(route, { grains: GRAINS, profile: `salt-${saltRelease()}`, ...fields });
  }

  beforeAll(async () => {
    folder = folderOf({});
    const key = makeKey();
    const [publish, ret] = [await freePort(), await freePort()];
    const host = (name) =>
      `user: ${userInfo().username}\nroot_dir: ${folder}/${name}\nenable_fqdns_grains: false\n`;
    const minion = `id: web1\ngrains: ${JSON.stringify(GRAINS)}\nenable_gpu_grains: false\n`;
    const gpg = `gpg_keydir: ${key.folder}\ndecrypt_pillar: ['later:named']\n`;
    const secret = key.encrypt('sécret\n\n');
    write(folder, {
      ...FILES,
      'pillar/top.sls': "base: {'*': [one, two, seen, secret, later, gathered]}",
      'pillar/secret.sls': `#!yaml|gpg\n${block('secret', secret)}${block('twice', `a ${secret}b ${secret}`)}`,
      'pillar/later.sls': `later:\n${block('named', secret, '  ')}${block('other', secret, '  ')}`,
      'pillar/two.sls': `${FILES['pillar/two.sls']}bytes: !!binary aGk=\n`,
      'states/bytes.sls': 'bytes:\n  test.nop:\n    - value: {{ pillar.bytes | string | json }}\n',
      'pillar/gathered.sls': '#!yamlex\ngathered: !aggregate a\ngathered: !aggregate [b, 010]\n',
      'etc/master':
        `${masterConfig(folder)}${gpg}${host('m')}interface: 127.0.0.1\nauto_accept: true\n` +
        `publish_port: ${publish}\nret_port: ${ret}\n`,
      'etc/minion': `${minion}${host('n')}master: 127.0.0.1\nmaster_port: ${ret}\nonly_on_the_minion: 1\n`,
      'alone/minion': `${sharedConfig(folder)}${gpg}${minion}${host('a')}file_client: local\n`,
    });
    rmSync(join(folder, 'tree/hosts/web1/empty/.git'));
    for (const name of ['n', 'a']) mkdirSync(join(folder, name, 'etc/salt/pki/minion'), { recursive: true });
    master = spawn(SALT_PYTHON, [...script('salt_master'), '-c', join(folder, 'etc')], {
      stdio: 'ignore',
      detached: true,
    });
    await until(async () => {
      const socket = connect(ret, '127.0.0.1');
      await once(socket, 'connect');
      socket.destroy();
    });
    // A nodegroup is matched against the grains that the master has kept from an earlier call.
    expect(await call('etc', 'test.ping')).toBe(true);
  }, 180_000);

  afterAll(async () => {
    if (!master) return;
    const exited = once(master, 'exit');
    process.kill(-master.pid, 'SIGKILL');
    await exited;
  });

  test('a master makes the same pillar', async () => {
    const ask = await ours('etc/master', 'master');
    const pillar = await pillarOf('etc');
    expect(pillar).toMatchObject({ secret: 'sécret', ...recordedOn(saltRelease()) });
    expect(ask('pillar', { opts: { only_on_the_minion: 1 } }).data).toEqual(pillar);
  });

  test.each([
    ['master', 'etc', 'master', ['options', 'roots', 'missing', 'bytes'], ['undefined']],
    ['masterless minion', 'alone', 'minion', ['undefined', 'bytes'], ['missing']],
  ])('the states of a %s get the same options', async (_, config, file, sound, failing) => {
    const ask = await ours(join(config, file), file === 'master' ? 'master' : 'config');
    const states = await call(config, 'state.show_sls', sound.join(','));
    expect(Object.keys(states).sort()).toEqual(sound.toSorted());
    expect(ask('states', { sls: sound }).data).toEqual(states);
    expect(await call(config, 'state.show_sls', failing[0])).toBeUndefined();
    expect(ask('states', { sls: failing }).status).toBe(422);
  });

  test('a masterless minion makes the same pillar', async () => {
    const ask = await ours('alone/minion');
    const pillar = await pillarOf('alone');
    expect(pillar).toMatchObject({ secret: 'sécret' });
    // Salt's JSON outputter writes the repr of bytes.
    expect(ask('pillar').data).toEqual({ ...pillar, bytes: expect.any(String) });
  });
});
