// Optional: it needs root, buildah and the image node:$SALTERN_IMAGE_NODE-slim. See CONTRIBUTING.md.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { folderOf } from '../service/serving.js';

const NODE = process.env.SALTERN_IMAGE_NODE;
const NAME = `saltern-test-${process.pid}`;

async function buildah(...args) {
  const env = { ...process.env, STORAGE_DRIVER: 'vfs', BUILDAH_ISOLATION: 'chroot' };
  return (await promisify(execFile)('buildah', args, { env, maxBuffer: Infinity })).stdout.trim();
}

// `buildah run` cannot make the root read-only, so this does what a runtime would. Only the cache is writable.
const ENTER = `set -e; root=$1 user=$2; shift 2
  mount --bind "$root" "$root"
  mount -o remount,bind,ro "$root"
  mount --rbind /dev "$root/dev"
  mount --rbind /proc "$root/proc"
  mount -t tmpfs -o "uid=\${user%:*},mode=700" cache "$root/var/cache/saltern"
  exec chroot --userspec="$user" "$root" env -i "$@"`;

describe.skipIf(!NODE)('the image, with a read-only root', () => {
  const image = { root: '', config: {} };

  beforeAll(async () => {
    await buildah(
      'build',
      '--pull-never',
      '--format=docker',
      `--build-arg=NODE_VERSION=${NODE}`,
      `--tag=${NAME}`,
      '.',
    );
    await buildah('from', '--pull-never', `--name=${NAME}`, NAME);
    image.root = await buildah('mount', NAME);
    image.config = JSON.parse(await buildah('inspect', '--type=image', NAME)).Docker.config;
  }, 1_200_000);

  afterAll(async () => {
    await buildah('rm', NAME);
    await buildah('rmi', NAME);
  });

  function enter(command, variables = []) {
    const { User, Env } = image.config;
    const args = [
      '--mount',
      'sh',
      '-c',
      ENTER,
      'sh',
      image.root,
      User,
      ...Env,
      'HOME=/home/node',
      ...variables,
    ];
    const child = spawn('unshare', [...args, ...command], { cwd: folderOf({}) });
    onTestFinished(() => void child.kill());
    return child;
  }

  async function shell(script, variables) {
    const child = enter(['sh', '-ec', script], variables);
    const [out, err, [code]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, 'close'),
    ]);
    return { code, out, err };
  }

  test('serves, passes its health check and stops', { timeout: 300_000 }, async () => {
    expect((await shell('id -u; touch /tmp/x')).err).toContain('Read-only file system');
    const { Entrypoint, Cmd, Healthcheck } = image.config;
    const server = enter(
      [...Entrypoint, ...Cmd],
      ['SALTERN_HOST=127.0.0.1', 'SALTERN_PORT=0', 'TINI_SUBREAPER=1'],
    );
    let log = '';
    for (const stream of [server.stdout, server.stderr]) stream.on('data', (data) => (log += data));
    await expect.poll(() => log, { timeout: 240_000 }).toContain('listening at');
    const url = new URL(/listening at (\S+),/.exec(log)[1]);
    const response = await fetch(new URL('/states', url), {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: '{"id": "web1", "platform": "debian-12"}',
    });
    expect(await response.text()).toContain('"__sls__":"chrony.install"');
    expect((await shell(Healthcheck.Test[1], [`SALTERN_PORT=${url.port}`])).code).toBe(0);
    server.kill();
    expect(await once(server, 'exit')).toEqual([0, null]);
  });

  test("checks and compares a checkout, and runs a tree's Python", { timeout: 300_000 }, async () => {
    const result = await shell(`mkdir /var/cache/saltern/tree; cd /var/cache/saltern/tree
      cp -r /opt/saltern/examples/states /opt/saltern/examples/pillar .
      git init -q; git add .; git -c user.name=Test -c user.email=test@example.com commit -qm First
      saltern check -p debian-12
      echo 'added: test.nop' >> states/chrony/service.sls
      saltern diff -p debian-12
      printf '#!py\\ndef run():\\n    return {"answer": 6 * 7}\\n' > states/own.sls
      saltern render own --python`);
    expect(result).toMatchObject({ code: 0, out: expect.stringMatching(/added.*answer: 42/s) });
  });

  test('decrypts a pillar with gpg', { timeout: 300_000 }, async () => {
    const result = await shell(`mkdir /var/cache/saltern/tree; cd /var/cache/saltern/tree
      mkdir -m 700 gpgkeys states pillar
      gpg="gpg --homedir gpgkeys --batch --quiet"
      $gpg --passphrase '' --quick-generate-key test@example.com future-default
      echo "{file_roots: {base: [states]}, pillar_roots: {base: [pillar]}, gpg_keydir: gpgkeys}" > saltern.yaml
      echo "base: {'*': [db]}" > pillar/top.sls
      { printf '#!yaml|gpg\\npassword: |\\n'; printf sesame | $gpg -ear test@example.com | sed 's/^/  /'; } > pillar/db.sls
      echo 'password: {{ pillar.password }}' > states/db.sls
      gpgconf --homedir gpgkeys --kill all
      trap 'gpgconf --homedir gpgkeys --kill all' EXIT
      saltern render db`);
    expect(result).toMatchObject({ code: 0, out: expect.stringContaining('password: sesame') });
  });
});
