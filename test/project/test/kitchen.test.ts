import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { exactPlatform } from '../../../src/project/discover/systems.js';
import { tempFolder } from '../../roots/fixtures.js';
import { BODIES, FILES, MACROS } from '../../salt/faulty-trees.js';
import { open, SECRET } from './running.js';

const REFERENCES = 'test/integration/default/files/_mapdata';
const CONTROL = 'test/integration/default/controls/_mapdata.rb';

/** `map` is the Jinja of the dumped map. */
function formula(kitchen, map = '{}', more = {}) {
  return {
    'kitchen.yml': kitchen,
    'app/init.sls': 'app: test.nop\n',
    'app/_mapdata/init.sls': `dump:
  file.managed:
    - name: /tmp/salt_mapdata_dump.yaml
    - source: salt://app/_mapdata/dump.jinja
    - template: jinja
    - context: {map: {{ {'values': ${map} } | yaml }} }
`,
    'app/_mapdata/dump.jinja': "{{ salt['slsutil.serialize']('yaml', map, default_flow_style=False) }}",
    ...more,
  };
}

const kitchenOn = (...platforms) => `provisioner: {name: salt_solo, formula: app}
platforms: [${platforms.map((name) => `{name: ${name}}`)}]
suites:
  - name: default
    provisioner: {state_top: {base: {'*': [app._mapdata, app]}}}
`;

async function run(files) {
  const report = await (await open(tempFolder(files))).test({});
  const verdicts = report.data.map(({ name, variant, status, reason }) =>
    [`${name} ${variant}`, status, reason].filter(Boolean).join(': '),
  );
  return { ...report, verdicts };
}

test.each([
  ['debian-12-3007-14', 'debian-12'],
  ['debian-9-master-py3', 'debian-9'],
  ['ubuntu-1804-3004-1-py3', 'ubuntu-18.04'],
  ['salt:saltstack-ubuntu-xenial-salt-stable', 'ubuntu-16.04'],
  ['saltimages/salt-3006.25-py3:rockylinux-8', 'rocky-8'],
  ['centos-stream8-master', 'centos-stream-8'],
  ['centos-8', 'centos-8'],
  ['amazonlinux-2-3007-14', 'amazonlinux-2'],
  ['opensuse-leap-153', 'opensuse-leap-15.3'],
  ['opensuse-leap-156', 'opensuse-leap-15'],
  ['opensuse-tmbl-latest-3007-14', 'opensuse-tumbleweed'],
  ['gentoo-stage3-systemd-master', 'gentoo-systemd'],
  ['arch-base-latest', 'arch'],
  ...['debian-8', 'debian', 'opensuse-leap-154', 'fedora-4', 'rhel-9', 'freebsd-130'].map((name) => [
    name,
    undefined,
  ]),
])('the very platform of %s is %s', (name, platform) => {
  expect(exactPlatform(name)).toBe(platform);
});

test("an instance has the suite's settings over the platform's and the common ones", async () => {
  const kitchen = `driver: {hostname: wrong.example}
provisioner:
  name: salt_solo
  formula: app
  grains: {role: common, site: common}
  pillars_from_directories: [test/pillar, {source: test/extra, dest: srv/salt/extra}]
  pillars: {inline.sls: {mode: 0644}}
  dependencies: [{name: helper, path: test/states}]
platforms:
  - {name: debian-12-3006-25, provisioner: {grains: {role: platform, site: platform}}}
suites:
  - name: default
    driver: {hostname: web.example.net}
    provisioner:
      grains: {role: suite}
      state_top: {base: {'os:Debian': [{match: grain}, app._mapdata, helper, extra]}}
      pillars_from_files: {copied.sls: pillar.example}
`;
  const map = `[grains.role, grains.site, grains.id, grains.domain, grains.saltversion, opts['__cli'], pillar]`;
  const { data } = await run(
    formula(kitchen, map, {
      'pillar.example': 'os: {{ grains.os }}',
      'test/pillar/top.sls': "base: {'*': [inline, copied]}",
      'test/pillar/inline.sls': 'replaced: true',
      'test/states/helper/init.sls': 'helper: test.nop',
      'test/extra/init.sls': 'extra: test.nop',
      [`${REFERENCES}/debian-12.yaml`]:
        "values: [suite, platform, web.example.net, example.net, '3006.25', salt-call, {mode: 420, os: Debian}]",
    }),
  );
  const passed = { failures: [], status: 'pass', at: { path: 'kitchen.yml', line: 12 } };
  expect(data).toMatchObject([
    { name: 'default', ...passed },
    { name: 'map of default', ...passed },
  ]);
});

test('`includes` win over `excludes`, and both take regexes', async () => {
  const { verdicts } = await run(
    formula(`provisioner: {formula: app, state_top: {base: {'*': [app]}}}
platforms: [{name: debian-12}, {name: debian-11}, {name: rockylinux-9}]
suites:
  - {name: a, includes: [/^DEBIAN/i], excludes: [debian-11]}
  - {name: b, excludes: [/debian/]}
  - {name: c, includes: [windows-10]}
`),
  );
  expect(verdicts).toEqual([
    'a debian-12: pass',
    'a debian-11: pass',
    'b rockylinux-9: pass',
    "c : skipped: kitchen.yml has none of the suite's platforms",
  ]);
});

describe('the dumped map', () => {
  test('is held to the file that the control would choose, in types and order but not in layout', async () => {
    const platforms = ['ubuntu-2204', 'rockylinux-9', 'centos-stream9', 'arch-base-latest', 'fedora-41'];
    const { verdicts, data } = await run(
      formula(kitchenOn(...platforms), "{'a': grains.os, 'b': 1}", {
        [`${REFERENCES}/ubuntu-22.yaml`]: '\ufeff# Ubuntu\r\n---\r\nvalues: {a: "Ubuntu", b: 1}',
        [`${REFERENCES}/rockylinux-9.yaml`]: 'values: {a: Rocky, b: 1.0}',
        [`${REFERENCES}/centos-9.yaml`]: 'values: {b: 1, a: CentOS Stream}',
        [`${REFERENCES}/arch-base-latest.yaml`]: 'values: {a: Arch, b: 1}',
        [`${REFERENCES}/centos-6.yaml`]: 'values: {}',
        [`${REFERENCES}/debian-9.yaml`]: 'values: {a: Debian, b: 1}',
        [`${REFERENCES}/fedora-32.yaml`]: 'values: {a: Fedora, b: 2}',
        [`${REFERENCES}/fedora-33.yaml`]: 'values: [',
      }),
    );
    expect(verdicts.filter((verdict) => !/^default .*: pass$/.test(verdict))).toEqual([
      'map of default ubuntu-2204: pass',
      'map of default rockylinux-9: fail',
      'map of default centos-stream9: fail',
      'map of default arch-base-latest: pass',
      `map of default fedora-41: skipped: there is no ${REFERENCES}/fedora-41.yaml`,
      'reference of default centos-6.yaml: skipped: no instance is held to it, and saltern lacks the grains of its system',
      'reference of default debian-9.yaml: pass',
      "reference of default fedora-32.yaml: skipped: no instance is held to it, so it may be stale: the map first differs at 'b: 2'",
      'reference of default fedora-33.yaml: skipped: it is no YAML, but no instance is held to it',
    ]);
    expect(data[3].failures).toMatchObject([
      {
        at: { path: `${REFERENCES}/rockylinux-9.yaml` },
        expected: 'values:\n  a: Rocky\n  b: 1.0\n',
        got: 'values:\n  a: Rocky\n  b: 1\n',
      },
    ]);
  });

  test.each([
    ["output_file_yaml.dig('values', 'app')&.delete('version')", /pass$/],
    ["output_file_yaml['values'].reject! { |key| key == 'app' }", /skipped: .* changes it in Ruby/],
    ["# output_file_yaml.dig('values', 'app')&.delete('version')", /fail$/],
  ])('follows a control with the line %s', async (line, verdict) => {
    const { verdicts } = await run(
      formula(kitchenOn('debian-12'), "{'app': {'version': 2}}", {
        [CONTROL]: `control 'app._mapdata' do\n  ${line}\nend\n`,
        [`${REFERENCES}/debian-12.yaml`]: 'values: {app: {version: 1}}',
      }),
    );
    expect(verdicts).toEqual(['default debian-12: pass', expect.stringMatching(verdict)]);
  });

  test('is not judged where it has the result of a call with no answer', async () => {
    const reference = { [`${REFERENCES}/debian-12.yaml`]: 'values: x' };
    const { verdicts } = await run(formula(kitchenOn('debian-12'), "salt['cmd.run']('id')", reference));
    expect(verdicts[1]).toMatch(/^map of .*: skipped: it depends on .* cmd\.run/);
  });

  test('of a retired system is dumped by the suite of its later releases', async () => {
    const suite = (name) => `{name: ${name}, includes: [/${name}/], provisioner: {grains: {suite: ${name}}}}`;
    const kitchen = `provisioner: {formula: app, state_top: {base: {'*': [app._mapdata]}}}
verifier: {inspec_tests: [test/integration/default]}
platforms: [{name: debian-12}, {name: fedora-41}]
suites: [${suite('debian')}, ${suite('fedora')}]`;
    const reference = { [`${REFERENCES}/fedora-33.yaml`]: 'values: fedora' };
    const { verdicts } = await run(formula(kitchen, 'grains.suite', reference));
    expect(verdicts.at(-1)).toBe('reference of default fedora-33.yaml: pass');
  });

  test('is judged although another SLS fails', async () => {
    const files = { [`${REFERENCES}/debian-12.yaml`]: 'values: {}', 'app/init.sls': '{{ nothing.here }}' };
    const { data } = await run(formula(kitchenOn('debian-12'), '{}', files));
    expect(data.map(({ status }) => status)).toEqual(['fail', 'pass']);
  });
});

test('what cannot be run is skipped with its reason, and a mistake fails on any release', async () => {
  const suite = (name, more = '') =>
    `  - {name: ${name}, includes: [debian-12-3004-1], provisioner: {state_top: {base: {'*': [app.${name}]}}, ${more}}}`;
  const kitchen = `provisioner: {formula: app, state_top: {base: {'*': [app]}}}
<% raise 'ran' %>
platforms: [{name: debian-8}, {name: debian-12-3004-1}, {name: debian-12-3009-0}, {name: ubuntu-1804-3000-9-py2}]
suites:
  - {name: plain}
${suite('erb', 'grains: {a: <%= Time.now %>}')}
${suite('lost', 'pillars_from_files: {a.sls: ../outside.sls}')}
${suite('needs', 'dependencies: [{name: epel, repo: git}]')}
${suite('branch')}
${suite('twice')}
${suite('typo')}
${suite('slip')}
`;
  const { verdicts } = await run(
    formula(kitchen, '{}', {
      'app/needs.sls': 'include: [epel]\na: test.nop',
      'app/branch.sls': "a: test.nop\n{% if salt['file.file_exists']('/a') %}b: test.nop{% endif %}",
      'app/twice.sls': 'a: {pkg.installed: [{pkgs: [b, b]}]}',
      'app/slip.sls': 'a: pkg.instaled',
      'app/typo.sls': '{{ nothing.here }}',
    }),
  );
  expect(verdicts.map((verdict) => verdict.replace(' debian-12-3004-1', ''))).toEqual([
    'plain debian-8: skipped: saltern lacks the grains of this system',
    'plain: pass',
    'plain debian-12-3009-0: skipped: saltern does not know Salt 3009',
    'plain ubuntu-1804-3000-9-py2: skipped: it runs Salt on Python 2',
    'erb: skipped: its grains is made by ERB, which is never run',
    'lost: skipped: ../outside.sls is no file of the checkout that can be read',
    'needs: skipped: it needs the formula epel, which is not here',
    'branch: skipped: app/branch.sls:2 branches on what is not known: give answers for file.file_exists',
    'twice: skipped: Salt 3006 would fail with bad_argument, and saltern does not know whether Salt 3004 does',
    expect.stringMatching(/^typo: fail/),
    expect.stringMatching(/^slip: fail/),
  ]);
});

test.each([
  ['debian-11-3004-1', '3005', 'pass'],
  ['debian-11-3006-9', '3007', 'pass'],
  ['debian-11-3007-1', '3008', 'fail'],
  ['debian-11', '3008', 'fail'],
])('beside %s, master is %s', async (other, release, status) => {
  const files = { 'app/init.sls': 'rake: gem.installed' };
  const { data, notes } = await run(formula(kitchenOn('debian-12-master', other), '{}', files));
  expect(notes.join()).toContain(`master is taken as ${release}`);
  expect(data[0].status).toBe(status);
});

test("the site's own pillar stays masked where a suite copies it", async () => {
  const kitchen = kitchenOn('debian-12').replace(
    'formula: app',
    'formula: app, pillars_from_directories: [pillar]',
  );
  const { data } = await run(
    formula(kitchen, 'pillar', {
      'saltern.yaml': 'file_roots: {base: [.]}\npillar_roots: {base: [pillar]}',
      'pillar/top.sls': "base: {'*': [app]}",
      'pillar/app.sls': `word: ${SECRET}`,
      [`${REFERENCES}/debian-12.yaml`]: 'values: {}',
    }),
  );
  expect(data[1].failures[0].got).toContain('word: ');
  expect(JSON.stringify(data)).not.toContain(SECRET);
});

test('a kitchen.yml with a BOM and CRLF gives the same', async () => {
  const kitchen = `\ufeff# Caf\u00e9\n${kitchenOn('debian-12')}`.trimEnd().replaceAll('\n', '\r\n');
  expect((await run(formula(kitchen))).data).toMatchObject([{ status: 'pass', at: { line: 5 } }]);
});

test('a kitchen.yml that is no YAML is refused at its line', async () => {
  await expect(run(formula('platforms:\n  - name: [a\nsuites: []\n'))).rejects.toThrow(
    /kitchen\.yml: .* line 2/,
  );
});

test("a suite's own file wins over one of that name in the project's roots", async () => {
  const suite = (name) => ({
    name,
    provisioner: { local_salt_root: name, state_top: { base: { '*': ['a'] } } },
  });
  const { verdicts, data } = await run({
    'kitchen.yml': JSON.stringify({ platforms: [{ name: 'debian-12' }], suites: ['one', 'two'].map(suite) }),
    'one/salt/top.sls': "base: {'*': [a]}",
    'one/salt/a.sls': 'a: test.nop',
    'two/salt/a.sls': 'a: test.nopp',
  });
  expect(verdicts).toEqual(['one debian-12: pass', 'two debian-12: fail']);
  expect(data[1].failures[0].finding.path).toBe('two/salt/a.sls');
});

test('a file such as kitchen.windows.yml is laid over kitchen.yml if it is named, and kitchen.local.yml otherwise', async () => {
  const files = formula(kitchenOn('debian-12'), '{}', {
    'kitchen.windows.yml': 'platforms: [{name: windows-2022}]',
  });
  const ran = async (more, paths) => {
    const { data, notes } = await (await open(tempFolder({ ...files, ...more }))).test({ paths });
    return [...data.map(({ variant, status }) => `${variant} ${status}`), ...notes];
  };
  const note = 'kitchen.windows.yml is not run unless you name it';
  const local = { 'kitchen.local.yml': 'platforms: [{name: fedora-41}]' };
  expect(await ran({})).toEqual(['debian-12 pass', note]);
  expect(await ran(local)).toEqual(['fedora-41 pass', note]);
  expect(await ran(local, ['kitchen.windows.yml'])).toEqual(['windows-2022 pass']);
  await expect(ran({ 'kitchen.local.yml': 'a: [' })).rejects.toThrow('kitchen.local.yml');
});

test('a matrix gives the same with no file cache', async () => {
  const systems = 'debian-11 debian-12 ubuntu-2404 arch'.split(' ');
  const platforms = systems.flatMap((system, n) =>
    ['3004-1', '3006-25', '3007-14', '3008-0'].map((salt) => ({
      name: `${system}-${salt}`,
      provisioner: { grains: { n: n % 2 } },
    })),
  );
  const seed = Number(process.env.SEED ?? 1);
  const trees = fc.sample(fc.record(FILES), { seed, numRuns: BODIES.length });
  // Each tree is a suite, so that one process serves them all.
  const suites = trees.map((_, n) => ({
    name: `s${n}`,
    provisioner: { local_salt_root: `s${n}`, state_top: { base: { '*': ['a'] } } },
  }));
  const files = { 'app/init.sls': '', 'kitchen.yml': JSON.stringify({ platforms, suites }) };
  for (const [n, tree] of trees.entries()) {
    const all = {
      'macros.j2': MACROS,
      'pillar/top.sls': "base: {'*': [a]}",
      ...tree,
      'a.sls': `a0:\n${BODIES[n]}`,
    };
    for (const [path, text] of Object.entries(all).filter(([, text]) => text !== undefined))
      files[`s${n}/${path.startsWith('pillar/') ? '' : 'salt/'}${path}`] = text;
  }
  const folder = tempFolder(files);
  const { data } = await (await open(folder)).test({});
  expect(data).toEqual((await (await open(folder, { SALTERN_FILE_CACHE_SIZE: '0' })).test({})).data);
  // It would hold too if nothing ran.
  for (const wanted of ['pass', 'fail', 'skipped'])
    expect(data.filter(({ status }) => status === wanted).length).toBeGreaterThan(10);
}, 120_000);
