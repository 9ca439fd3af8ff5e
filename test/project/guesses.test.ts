import { describe, expect, test } from 'vitest';
import { saltern } from '../cli/running.js';
import { repository, tempFolder } from '../roots/fixtures.js';

const printing = (expression) => `{{ sls }}:\n  cmd.run:\n    - name: echo {{ ${expression} }}\n`;
const managing = (argument) => `/{{ sls }}:\n  file.managed:\n    - ${argument}\n`;
const topOf = (names) => `base:\n  'web*':\n${names.map((name) => `    - ${name}\n`).join('')}`;

/** The severities of each file's findings. */
async function check(folder, options = '') {
  const { data } = (await saltern(folder, `check --json ${options}`.trim())).json();
  const severities = {};
  for (const { file, severity } of data)
    severities[file] = [...new Set([...(severities[file] ?? []), severity])].join();
  return { severities, details: data.map(({ detail }) => detail).join('\n') };
}

test('what rests on a made-up minion is a warning, and an error for a real one', async () => {
  const guessed = {
    'grain.sls': printing('grains.datacenter'),
    'stop.sls': "{% if not salt.grains.has_value('vm') %}{{ error_needs_a_vm }}{% endif %}",
    'unset.sls': `{% if salt['match.glob']('db*') %}{% set peer = 1 %}{% endif %}\n${printing('peer')}`,
    'source.sls': managing('source: salt://keys/{{ grains.id }}.pub'),
    'script.sls': printing('pillar.tarball'),
  };
  const own = {
    'slip.sls': printing('grains.os_famly'),
    'typo.sls': "{% if not salt.grains.has_value('vm') %}{{ hostnmae }}{% endif %}",
    'system.sls': `{% if grains.os == 'Arch' %}{% set tool = 1 %}{% endif %}\n${printing('tool')}`,
    'folder.sls': managing('source: salt://kyes/{{ grains.id }}.pub'),
    'key.sls': printing('pillar.unwritten'),
  };
  const names = Object.keys({ ...guessed, ...own });
  const folder = tempFolder({
    ...guessed,
    ...own,
    'top.sls': topOf(names.map((name) => name.replace('.sls', ''))),
    'keys/web7.pub': '',
    'bin/prepare.sh': 'echo "tarball: $URL" >> "$PILLAR/base.sls"\r\n',
    'fleet.yaml': 'web1:\n  platform: debian-12\n',
  });
  const all = (files, severity) => Object.fromEntries(Object.keys(files).map((name) => [name, severity]));

  const madeUp = await check(folder);
  expect(madeUp.severities).toEqual({ ...all(guessed, 'warning'), ...all(own, 'error') });
  expect(madeUp.details).toContain('a real one may have that grain: give the real minions with --minions');
  expect(madeUp.details).toContain('bin/prepare.sh writes that key');
  const real = await check(folder, '--minions fleet.yaml');
  expect(real.severities).toEqual(all({ ...guessed, ...own }, 'error'));
});

test('an SLS that is named after a made-up grain may be missing, and one that is written out may not', async () => {
  const files = {
    'salt/top.sls': "base:\n  'G@role:db':\n    - a\n",
    'salt/a.sls': 'a: test.nop\n',
    'pillar/roles/web.sls': '',
  };
  const naming = (name) =>
    check(tempFolder({ ...files, 'pillar/top.sls': `base:\n  'G@role:db':\n    - ${name}\n` }));
  expect((await naming("roles.{{ grains.get('role') }}")).severities).toEqual({ 'top.sls': 'warning' });
  expect((await naming('roles.db')).severities).toEqual({ 'top.sls': 'error' });
});

test("a library's test pillar need not serve each state, unless a top file gives it that state", async () => {
  const files = {
    'pillar/top.sls': "base:\n  '*':\n    - test\n",
    'pillar/test.sls': 'nginx: {port: 80}\n',
    'salt/cloud.sls': `{% set cloud = pillar.get('cloud', {}) %}\n${printing('cloud.site')}`,
    'salt/slip.sls': `{% set web = pillar.get('ngnix', {}) %}\n${printing('web.port')}`,
    'salt/sound.sls': 'sound: test.nop\n',
  };
  const roots = '--root salt --pillar-root pillar';
  const library = await check(tempFolder(files), roots);
  expect(library.severities).toEqual({ 'cloud.sls': 'warning', 'slip.sls': 'error' });
  const tree = await check(
    tempFolder({ ...files, 'salt/top.sls': topOf(['cloud', 'slip', 'sound']) }),
    roots,
  );
  expect(tree.severities).toEqual({ 'cloud.sls': 'error', 'slip.sls': 'error' });
});

test('pillar.example may name a part of the pillar that its users are to bring', async () => {
  const { severities } = await check(
    tempFolder({
      'pillar.example': 'users:\n  keys_from: "vault"\n',
      'users/init.sls': managing('contents_pillar: {{ pillar.users.keys_from }}:private'),
      'users/motd.sls': managing('contents_pillar: banner'),
    }),
  );
  expect(severities).toEqual({ 'users/init.sls': 'warning', 'users/motd.sls': 'error' });
});

test('an ID in an SLS that failed is not also missing, though a call of several lines writes its body', async () => {
  const extending = (id) => `include: [broken]\nextend:\n  ${id}:\n    file:\n      - mode: '0600'\n`;
  const { severities } = await check(
    tempFolder({
      'top.sls': topOf(['sound', 'slip']),
      'body.jinja': '{% macro body(path) %}file.managed: [name: {{ path }}]{% endmacro %}',
      'broken.sls':
        "{% from 'body.jinja' import body %}\n{% set path = pillar.app.path %}\nsettings:\n  {{ body(path\n  ) }}\n",
      'sound.sls': `${extending('settings')}sound: test.nop\n`,
      'slip.sls': extending('other'),
    }),
  );
  expect(severities).toEqual({ 'broken.sls': 'error', 'slip.sls': 'error' });
});

describe("a key that the pillar's top file gives to another target", () => {
  const site = (ofStates, ofPillar) =>
    tempFolder({
      'salt/top.sls': `base: {'${ofStates}': [a]}`,
      'salt/a.sls': printing('pillar.db.user'),
      'pillar/top.sls': `base: {'${ofPillar}': [db]}`,
      'pillar/db.sls': 'db: {user: x}',
    });

  test.each([
    ['*', 'db1', 'warning'],
    ['web*', 'G@role:web', 'warning'],
    ['G@role:web', 'web*', 'warning'],
    ['web*', 'db*', 'error'],
    ['G@role:web', 'G@role:db', 'error'],
    ['web*', 'G@os:Arch', 'error'],
    ['web*', 'web.example.com', undefined],
  ])('for states on %s and a pillar on %s: %s', async (ofStates, ofPillar, severity) => {
    expect((await check(site(ofStates, ofPillar))).severities['a.sls']).toBe(severity);
  });
});

test('a source that the pillar names after a made-up host is a warning, and its name stays masked', async () => {
  const { severities, details } = await check(
    tempFolder({
      'salt/top.sls': topOf(['a']),
      'salt/a.sls': managing('source: salt://sites/{{ pillar.site }}.conf'),
      'salt/sites/web.example.org.conf': '',
      'pillar/top.sls': topOf(['site']),
      'pillar/site.sls': 'site: {{ grains.id }}.hidden-domain',
    }),
  );
  expect(severities).toEqual({ 'a.sls': 'warning' });
  expect(details).not.toContain('hidden-domain');
});

test("a listed minion's failure is a warning where it follows a made-up grain, and none in a pillar seen in part", async () => {
  const folder = tempFolder({
    'salt/top.sls': topOf(['disk', 'port', 'nodes', 'own']),
    'salt/disk.sls': `{% if grains.manufacturer == 'Hetzner' %}{% set disk = 1 %}{% endif %}\n${printing('disk')}`,
    'salt/nodes.sls': `{% set nodes = salt['pillar.get']('cluster:nodes') %}\n${printing('nodes.items() | list')}`,
    'salt/port.sls': printing('grains.ip4_interfaces.eth1'),
    'salt/own.sls': printing('pillar.other.port'),
    'pillar/top.sls': topOf(['cluster']),
    'pillar/cluster.sls':
      "{% set up = [] %}{% if salt.saltutil.runner('manage.up') %}{% do up.append('web1') %}{% endif %}\n" +
      'cluster:\n  nodes:\n{% for name in up %}    {{ name }}: 1\n{% endfor %}',
    'fleet.yaml': 'web1:\n  platform: debian-12\n',
  });
  expect((await check(folder, '--minions fleet.yaml')).severities).toEqual({
    'disk.sls': 'warning',
    'port.sls': 'warning',
    'own.sls': 'error',
  });
});

test('a made-up minion whose only SLS lives elsewhere is no error, unless no other has a state', async () => {
  const files = { '.gitignore': '/basic\n', 'web.sls': 'a: test.nop' };
  const severitiesFor = async (top) =>
    (await check(repository({ main: { ...files, 'top.sls': top } }))).severities;
  expect(await severitiesFor("base: {'*': [basic], 'web*': [web]}")).toEqual({});
  expect(Object.values(await severitiesFor("base: {'*': [basic]}"))).toEqual(['error']);
});
