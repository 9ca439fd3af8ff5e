import { relative } from 'node:path';
import { describe, expect, test } from 'vitest';
import { minionsConfig, readInventory } from '../../src/config/inventory.js';
import { discoverConfig } from '../../src/project/discover/layout.js';
import { repr } from '../../src/semantics/operations/print.js';
import { saltern } from '../cli/running.js';
import { commit, repository, tempFolder, write } from '../roots/fixtures.js';

const STATE = '{{ sls }}: test.nop\n';
const TOP = "base:\n  '*':\n    - a\n";

function rootsOf(files) {
  const folder = tempFolder(files);
  const config = discoverConfig({}, folder, {});
  const shown = (roots) =>
    [...roots]
      .flatMap(([name, paths]) => paths.map((path) => `${name}=${relative(folder, path) || '.'}`))
      .join(' ');
  return { config, states: shown(config.roots.fileRoots), pillar: shown(config.roots.pillarRoots) };
}

describe('the roots', () => {
  test('come with a note on the SLS files that lie outside them', () => {
    const tree = { 'states/top.sls': TOP, 'states/a.sls': STATE, 'pillar/top.sls': '', 'tests/b.sls': '' };
    const notesOf = (files) => rootsOf(files).config.notes.filter((note) => note.includes('outside'));
    expect(notesOf(tree)).toEqual([]);
    expect(notesOf({ ...tree, 'bootstrap/c.sls': '', 'bootstrap/more/d.sls': '' })).toEqual([
      'the SLS files in bootstrap lie outside the roots, and are not read; give --root to use them',
    ]);
  });

  test.each([
    ['references', { 'tree/a/init.sls': 'include:\n  - b\n', 'tree/b.sls': '' }, 'base=tree', ''],
    [
      'references in a formula for Salt',
      { 'salt/init.sls': 'include:\n  - salt.b\n', 'salt/b.sls': '' },
      'base=.',
      '',
    ],
    [
      'a Saltfile with a BOM and CRLF',
      { Saltfile: '\ufeffsalt-call:\r\n  file_root: x\r\n  pillar_root: y', 'x/a.sls': '', 'y/top.sls': '' },
      'base=x',
      'base=y',
    ],
    [
      "a master's folder of configs",
      {
        'etc/master.d/roots.conf':
          'file_roots: {base: [/srv/salt, /srv/extra]}\npillar_roots: {base: [/srv/pillar/prod]}',
        'states/top.sls': TOP,
        'extra/b.sls': '',
        'pillar/prod/top.sls': '',
      },
      'base=states base=extra',
      'base=pillar/prod',
    ],
    [
      'saltenvs side by side',
      { 'salt/base/top.sls': `${TOP}dev:\n  '*':\n    - b\n`, 'salt/base/a.sls': '', 'salt/dev/b.sls': '' },
      'base=salt/base dev=salt/dev',
      '',
    ],
    [
      'a formula that it holds',
      { 'salt/top.sls': TOP, 'formulas/a-formula/a/init.sls': '' },
      'base=salt base=formulas/a-formula',
      '',
    ],
  ])('are found by %s', (_, files, states, pillar) => {
    expect(rootsOf(files)).toMatchObject({ states, pillar });
  });

  test('what a found config names beyond the checkout is left out, with a note', () => {
    const outside = tempFolder({ 'a.sls': '', 'more.conf': 'renderer: yaml' });
    const master = [
      `file_roots: {base: [/srv/salt, ${outside}]}`,
      `include: ${outside}/more.conf`,
      'gitfs_remotes: ["https://me:hunter2@example.com/nginx-formula.git"]',
      'gpg_keydir: /etc/salt/gpgkeys',
      'state_top: [1]',
      'nodegroups: {web: web*}',
    ].join('\n');
    const { config, states } = rootsOf({ master, 'salt/top.sls': TOP });
    expect([states, config.opts.keys(), config.roots.gitfsRemotes]).toEqual([
      'base=salt',
      ['nodegroups'],
      [],
    ]);
    expect(config.settings.private_files).toContain('nginx/*');
    const notes = config.notes.join('\n');
    for (const what of [`the root ${outside}`, 'an include of master', 'gitfs_remotes', 'state_top'])
      expect(notes).toContain(what);
    expect(notes).not.toContain('hunter2');
  });

  test('are found again at an earlier revision, with its options', async () => {
    const top = 'base:\n  web:\n    - match: nodegroup\n    - a\n';
    const repo = repository({
      main: { 'old/top.sls': top, 'old/a.sls': STATE, master: 'nodegroups: {web: L@one}' },
    });
    write(repo, { 'old/top.sls': null, 'old/a.sls': null });
    commit(repo, { 'salt/top.sls': top, 'salt/a.sls': STATE, master: 'nodegroups: {web: "L@one,two"}' });
    const { out } = await saltern(repo, 'diff HEAD^ HEAD');
    expect(out).toContain('two');
    expect(out).not.toMatch(/\bone\b/);
  });
});

describe('the minions', () => {
  const check = async (files) => (await saltern(tempFolder(files), 'check --json')).json();
  const BROKEN = '{{ nothing.here }}';

  test('reach every kind of target, though a pillar SLS is missing, and the rest are named', async () => {
    const targets = [
      'E@^db\\d{2}$',
      'I@app:on:true',
      'S@10.1.0.0/16',
      'N@web',
      'a* and *.prod and not G@os:Debian',
      'G@os:RedHat',
      'P@env:(qa|prod)',
      'G@os:Solaris',
    ];
    const { data, notes } = await check({
      master: 'nodegroups: {web: "G@role:web and w*"}',
      'salt/top.sls': `base:\n${targets.map((target, at) => `  '${target}': [s${at}]\n`).join('')}`,
      ...Object.fromEntries(targets.map((_, at) => [`salt/s${at}.sls`, BROKEN])),
      'pillar/top.sls': "base: {'db*': [gone]}",
    });
    const reached = data
      .filter(({ file, minions }) => /^s\d/.test(file) && minions.length > 0)
      .map(({ file }) => file);
    expect([...new Set(reached)]).toEqual(targets.slice(0, -1).map((_, at) => `s${at}.sls`));
    expect(notes.filter((note) => note.startsWith('no minion'))).toEqual([
      expect.stringContaining('G@os:Solaris'),
    ]);
  });

  test('take their ids from the files that the top file names after them', async () => {
    const { data } = await check({
      'salt/top.sls': `${TOP}  'db*':\n    - a\n`,
      'salt/a.sls': BROKEN,
      'pillar/top.sls': "base:\n  '*':\n    - id.{{ grains.id | replace('.', '_') }}\n",
      'pillar/id/web_example_org.sls': 'a: 1',
    });
    expect(data.map(({ minions }) => minions)).toEqual([['web.example.org', 'db1']]);
  });

  test("are a formula's suites, on two platforms of its kitchen, whose ERB is not run", async () => {
    const kitchen = `provisioner:
  formula: a
  state_top: {base: {'*': [a]}}
  pillars: {top.sls: {base: {'*': [a]}}}
<% raise 'ran' %>
platforms:
  - name: <%= ENV['X'] || 'ubuntu-2204' %>
  - name: almalinux-9
  - name: opensuse-leap-156
suites:
  - {name: one, provisioner: {pillars_from_files: {a.sls: test/one.sls}}}
`;
    const { data } = await check({
      'kitchen.yml': kitchen,
      'test/one.sls': 'a: {b: 1}',
      'a/init.sls': '{{ pillar.a.b }}{{ nothing.here }}',
    });
    expect(data).toMatchObject([
      { detail: expect.stringContaining('nothing'), minions: ['one on ubuntu-22.04', 'one on almalinux-9'] },
    ]);
  });

  test("run the system of the tree's own map, and a pillar with no top file is unknown", async () => {
    const { data, notes } = await check({
      Saltfile: 'salt-call: {file_root: salt, pillar_root: pillar}',
      'pillar/a.sls': 'a: 1',
      'salt/top.sls': TOP,
      'salt/a.sls':
        "{% set map = salt['grains.filter_by']({\n  'Suse': {'name': 'x'},\n}) %}\n{{ map.name }}{{ pillar.a }}: test.nop\n",
    });
    expect(data.filter(({ severity }) => severity === 'error')).toEqual([]);
    expect(notes.join('\n')).toContain(
      'the platform is opensuse-leap-15, since a map in a.sls has the key Suse',
    );
  });

  test('run no system that has only an empty entry in a map', async () => {
    const { data } = await check({
      'app/init.sls': "/etc/app:\n  file.managed:\n    - mode: '0440'\n",
      'app/osfamilymap.yaml': 'Debian:\n  pkg: app\nWindows: {}\n',
      'app/_mapdata/init.sls': '{% if grains.os_family == "Windows" %}{% endif %}\n',
    });
    expect(data).toEqual([]);
  });
});

describe('a roster', () => {
  const roster =
    'web: web.example.org\ndb:\n  host: 192.0.2.7\n  passwd: hunter2\n  grains: {os_family: RedHat}\n  minion_opts: {grains: {role: db}, x: 1}\n';

  test('gives its ids, grains and options, and no login is kept', () => {
    const { bytes } = minionsConfig({ minions: '/hosts.yaml' }).admit(Buffer.from(roster));
    expect(bytes.toString()).not.toMatch(/hunter2|192/);
    for (const text of [Buffer.from(roster), bytes]) {
      const entries = readInventory(text, 'hosts.yaml', 'it').minions.map(({ fields }) => fields);
      expect(repr(entries)).toBe(
        "[{'id': 'web'}, {'id': 'db', 'grains': {'role': 'db', 'os_family': 'RedHat'}, 'opts': {'x': 1}}]",
      );
    }
  });

  test("takes the defaults of salt-ssh's config, key by key", async () => {
    const folder = tempFolder({
      Saltfile: 'salt-ssh: {config_dir: .}',
      master: 'roster_defaults: {grains: {role: web}}\nssh_minion_opts: {site: north, grains: {rack: 7}}',
      roster: 'one: 192.0.2.1\ntwo: {host: 192.0.2.2, grains: {zone: a}, minion_opts: {site: south}}',
      'salt/top.sls': TOP,
      'salt/a.sls': "{{ raise([grains.get('role'), grains.rack, opts.site] | join('-')) }}",
    });
    const { data } = (await saltern(folder, 'check --json')).json();
    expect(Object.fromEntries(data.map(({ minions, detail }) => [minions, detail]))).toEqual({
      one: expect.stringContaining('web-7-north'),
      two: expect.stringContaining('None-7-south'),
    });
  });

  test.each(['check --json', 'check --json -m roster'])('gives `%s` minions with a system', async (args) => {
    const folder = tempFolder({ roster, 'salt/top.sls': TOP, 'salt/a.sls': '{{ {}[grains.os] }}' });
    const { data } = (await saltern(folder, args)).json();
    expect(data.map(({ minions, detail }) => [minions, /Debian|Rocky/.exec(detail)?.[0]])).toEqual([
      [['web'], 'Debian'],
      [['db'], 'Rocky'],
    ]);
  });
});
