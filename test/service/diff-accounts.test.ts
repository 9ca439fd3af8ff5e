import { describe, expect, test } from 'vitest';
import { siteOf } from '../pillar/fixtures.js';
import { diffOf, diffText, headings, mounted, sideOf } from './previews.js';

const TOP = "base: {'*': [a]}";

async function edited(files, edits, known = {}, more = {}) {
  const { site } = await siteOf(
    mounted({ 'top.sls': TOP, 'pillar/top.sls': TOP, 'pillar/a.sls': '', ...files }),
  );
  return diffOf(site, { to: sideOf(edits), ...more }, known);
}

describe('a file that a state only names', () => {
  test.each([
    'ssh_auth.present: [user: root, source: salt://d/f]',
    'cron.file: [name: salt://d/f]',
    'archive.extracted: [source: salt://d/f?saltenv=base]',
    'file.patch: [source: [salt://d/f]]',
    'pip.installed: [requirements: salt://d/f]',
    'pkg.installed: [sources: [own: salt://d/f]]',
    'file.managed: [source: https://example.net/f, source_hash: salt://d/f]',
    'module.run: [cp.get_dir: [path: salt://d]]',
    'cmd.run: [name: "salt-call cp.get_file salt://d/f /tmp/f"]',
  ])('has a diff: %s', async (state) => {
    const reply = await edited({ 'a.sls': `x:\n  ${state}`, 'd/f': 'old\n' }, { 'd/f': 'new\n' });
    expect(reply.data[0].changes[0].files).toEqual([
      { name: 'salt://d/f', diff: '--- salt://d/f\n+++ salt://d/f\n@@ -1,1 +1,1 @@\n-old\n+new\n' },
    ]);
    expect(headings(reply)).toEqual({ 'd/f': 'shown' });
  });

  test('is no part of a file whose text mentions it', async () => {
    const sls = '/f: {file.managed: [contents: "# See salt://d/f for more"]}';
    expect((await edited({ 'a.sls': sls, 'd/f': 'old' }, { 'd/f': 'new' })).data).toEqual([]);
  });

  test('gets a note if it is full of NUL bytes', async () => {
    const files = { 'a.sls': '/f: {file.managed: [source: salt://f]}', f: '\0'.repeat(9000) };
    const { data } = await edited(files, { f: '\0'.repeat(9001) });
    expect(data[0].changes[0].files).toEqual([{ name: '/f', note: expect.stringContaining('binary') }]);
  });
});

describe('pillar that no template reads', () => {
  const change = (sls, text, more = { show_pillar: true }) =>
    edited({ 'a.sls': sls, 'pillar/a.sls': text('first') }, { 'pillar/a.sls': text('second') }, {}, more);

  test.each([
    'file.serialize: [dataset_pillar: "app:key"]',
    'file.decode: [contents_pillar: "app:key"]',
    'test.nop: [a: "__slot__:salt:pillar.get(app:key)"]',
  ])('shows where a state names it: %s', async (state) => {
    const text = (value) => `app: {key: ${value}}`;
    const reply = await change(`x:\n  ${state}`, text);
    expect(reply.data[0].changes[0].arguments).toEqual([
      { name: '<pillar>:app:key', from: 'first', to: 'second' },
    ]);
    expect(headings(reply)).toEqual({ 'pillar/a.sls': 'shown' });
    expect(JSON.stringify(await change(`x:\n  ${state}`, text, {}))).not.toMatch(/first|second/);
  });

  test.each(['schedule', 'beacons', 'mine_functions', 'mysql.pass'])('shows if it is %s', async (key) => {
    const text = (value) => `${key}: {job: ${value}}`;
    expect((await change('x: test.nop', text)).data[0].changes).toMatchObject([
      { id: key, arguments: [{ name: `<pillar>:${key}:job`, from: 'first', to: 'second' }] },
    ]);
    expect(JSON.stringify(await change('x: test.nop', text, {}))).not.toMatch(/first|second/);
  });

  test('is otherwise not compared', async () => {
    const reply = await change('x: test.nop', (value) => `other: ${value}`);
    expect([reply.data, headings(reply)]).toEqual([[], { 'pillar/a.sls': 'not_compared' }]);
  });
});

const HIDDEN = "x: test.nop\n{% if salt.cmd.run('a') %}\ny: {file.managed: [source: salt://f]}\n{% endif %}";
const CALLING = (command) => `x: {test.nop: [a: "{{ salt.cmd.run('${command}') }}"]}`;

test.each([
  ['_utils', 'x: test.nop', '_utils/u.py', 'a = 2', 'not_compared'],
  [
    'a module that module.run calls',
    'x: {module.run: [own.f: []]}',
    '_modules/own.py',
    'a = 2',
    'not_compared',
  ],
  [
    'a module that a slot calls',
    'x: {test.nop: [a: "__slot__:salt:own.f()"]}',
    '_modules/own.py',
    'a = 2',
    'not_compared',
  ],
  [
    'a module that `unless` calls',
    'x: {test.nop: [unless: [fun: own.f]]}',
    '_modules/own.py',
    'a = 2',
    'not_compared',
  ],
  ["a module in place of Salt's", 'x: test.nop', '_modules/pkg.py', 'a = 2', 'not_compared'],
  ['a module that nothing calls', 'x: test.nop', '_modules/own.py', 'a = 2', 'unreached'],
  ['other arguments for a call with no answer', CALLING('a'), 'a.sls', CALLING('b'), 'not_compared'],
  [
    'an edit behind such a call',
    HIDDEN,
    'a.sls',
    HIDDEN.replace('x:', 'z:').replace('y:', 'w:'),
    'not_compared',
  ],
  ['an edit before that branch', HIDDEN, 'a.sls', HIDDEN.replace('x:', 'z:'), 'shown'],
  ["a master's module", 'x: test.nop', 'extensions/pillar/own.py', 'a = 2', 'not_compared'],
  ['a source behind such a call', HIDDEN, 'f', 'new', 'not_compared'],
  ['a README beside such a call', HIDDEN, 'README.md', 'new', 'unreached'],
  [
    'an SLS that a schedule applies',
    'x: {schedule.present: [function: state.sls, job_args: [b]]}',
    'b.sls',
    'y: test.nop',
    'not_compared',
  ],
  ['an orchestration', 'x: test.nop', 'b.sls', 'y:\n  salt.state:\n    - tgt: a\n', 'not_compared'],
  ['an SLS of no minion', 'x: test.nop', 'b.sls', 'y: test.nop', 'unreached'],
  ['a comment', 'x: test.nop', 'a.sls', '# Why.\nx: test.nop', 'unreached'],
  ['a new error', 'x: test.nop', 'a.sls', '{{ nothing }}', 'shown'],
  [
    'a file that only a listing has',
    "x: {test.nop: [a: {{ salt.cp.list_master(prefix='d') }}]}",
    'd/f',
    '',
    'shown',
  ],
])('%s', async (_what, sls, path, text, heading) => {
  expect(headings(await edited({ 'a.sls': sls }, { [path]: text }))).toEqual({ [path]: heading });
});

const SCRIPT = 'x: {cmd.script: [source: salt://s.sh]}';

test.each([
  [
    'a template that only the minion renders includes',
    'x: {cron.file: [name: salt://c, template: jinja]}',
    { c: "{% include 'd/f' %}" },
  ],
  [
    'a mako template includes',
    '/x: {file.managed: [source: salt://c, template: mako]}',
    { c: '<%include file="d/f"/>' },
  ],
  ['a script fetches', SCRIPT, { 's.sh': 'salt-call cp.get_file \\\n  salt://d/f /f\n' }],
  ["the tree's Python fetches", 'x: own.present', { '_states/own.py': 'URL = "salt://d/" + name' }],
  ['an SLS uses that a script applies', SCRIPT, { 's.sh': 'salt-call state.apply b test=True\n' }],
  ['an SLS uses that module.run applies', 'x: {module.run: [state.sls: [mods: b]]}', {}],
  [
    'an SLS uses that a schedule applies',
    'x: {schedule.present: [function: state.apply, job_args: [b]]}',
    {},
  ],
])('a file is not compared that %s', async (what, sls, more) => {
  const user = what.startsWith('an SLS') ? { 'b.sls': '/f: {file.managed: [source: salt://d/f]}' } : {};
  const reply = await edited(
    { 'a.sls': sls, 'd/f': 'old', ...user, ...more },
    { 'd/f': 'new', 'README.md': 'new' },
  );
  expect(headings(reply)).toEqual({ 'd/f': 'not_compared', 'README.md': 'unreached' });
});

test.each([
  'x: {schedule.present: [function: state.apply, hours: 1]}',
  'x: {cron.present: [name: salt-call state.apply test=True > /dev/null]}',
  SCRIPT,
])('a later highstate or a comment puts no file in doubt: %s', async (sls) => {
  const files = { 'a.sls': sls, 's.sh': '# salt-call state.sls b\n' };
  expect(headings(await edited(files, { 'b.sls': 'y: test.nop' }))).toEqual({ 'b.sls': 'unreached' });
});

test('an empty file that a folder gains is a change', async () => {
  const reply = await edited(
    { 'a.sls': '/d: {file.recurse: [source: salt://d]}', 'd/f': 'a' },
    { 'd/off': '' },
  );
  expect(reply.data[0].changes[0].files).toEqual([{ name: '/d/off', note: 'is new, and empty' }]);
  expect(headings(reply)).toEqual({ 'd/off': 'shown' });
});

test("another order of a dataset's keys is not compared", async () => {
  const sls = (dataset) => ({ 'a.sls': `/f: {file.serialize: [serializer: toml, dataset: {${dataset}}]}` });
  expect(headings(await edited(sls('a: 1, b: 2'), sls('b: 2, a: 1')))).toEqual({ 'a.sls': 'not_compared' });
});

test('an SLS under a nodegroup that the config lacks is not compared', async () => {
  const files = { 'top.sls': "base: {'*': [a], web: [match: nodegroup, b]}", 'a.sls': 'x: test.nop' };
  expect(headings(await edited(files, { 'b.sls': 'y: test.nop' }))).toEqual({ 'b.sls': 'not_compared' });
});

test('with made-up minions, what shows no effect is not compared', async () => {
  const files = {
    'a.sls': "x: {test.nop: [a: {{ 1 if grains.id == 'web1' else 2 }}]}",
    'b.sls': 'y: test.nop',
  };
  const edits = { 'a.sls': files['a.sls'].replace('2', '3'), 'b.sls': 'z: test.nop', 'README.md': 'new' };
  expect(headings(await edited(files, edits, { madeUp: true }))).toEqual({
    'a.sls': 'not_compared',
    'b.sls': 'not_compared',
    'README.md': 'unreached',
  });
  expect(Object.values(headings(await edited(files, edits)))).toEqual(Array(3).fill('unreached'));
});

test.each([
  ['swapped', 'x: test.nop\ny: test.nop\n', 'y: test.nop\nx: test.nop\n'],
  ['given a late `order`', 'x: test.nop\ny: test.nop\n', 'x: {test.nop: [order: 20000]}\ny: test.nop\n'],
])('states that are only %s are not called unchanged', async (_what, old, now) => {
  const { files } = await edited({ 'a.sls': old }, { 'a.sls': now });
  expect(files.not_compared).toMatchObject([{ file: 'a.sls', reason: expect.stringContaining('order') }]);
});

test("a file that only a tool's settings name is spared the doubt about made-up minions", async () => {
  const files = { 'a.sls': 'x: test.nop', '.pre-commit-config.yaml': 'exclude: docs/a.rst' };
  const reply = await edited(files, { 'docs/a.rst': 'new' }, { madeUp: true });
  expect(headings(reply)).toEqual({ 'docs/a.rst': 'unreached' });
});

test('a blank line or a comment in a text that no made-up minion gets is not compared', async () => {
  const arm = (text) => `{% if grains.id == 'db1' %}\n${text}{% endif %}\n`;
  const inline = (gap) =>
    `include: [b]\n${arm(`/g:\n  file.managed:\n    - contents: |\n        a\n${gap}        b\n`)}`;
  const files = {
    'a.sls': inline(''),
    'b.sls': '/f: {file.managed: [source: salt://f.yaml, template: jinja]}',
    'f.yaml': arm('a: 1\n'),
  };
  const edits = { 'a.sls': inline('\n'), 'f.yaml': arm('# Why.\na: 1\n') };
  expect(headings(await edited(files, edits, { madeUp: true }))).toEqual({
    'a.sls': 'not_compared',
    'f.yaml': 'not_compared',
  });
});

test('so is a blank line in a text that a template includes', async () => {
  const part = (gap) => `{% if grains.id == 'db1' %}\na\n${gap}b\n{% endif %}\n`;
  const files = {
    'a.sls': '/f: {file.managed: [source: salt://f.conf, template: jinja]}',
    'f.conf': "{% include 'part.jinja' %}",
    'part.jinja': part(''),
  };
  const edits = { 'part.jinja': part('\n') };
  expect(headings(await edited(files, edits, { madeUp: true }))).toEqual({ 'part.jinja': 'not_compared' });
});

test("another minion's pillar shows through the mine, also once the mine is kept", async () => {
  const text = (value) => `v: ${value}\nmine_functions: {v: {mine_function: pillar.get, key: v}}`;
  const files = {
    'top.sls': TOP,
    'a.sls': "x: {test.nop: [a: {{ salt.mine.get('db1', 'v').db1 }}]}",
    'pillar/top.sls': "base: {'db*': [db]}",
    'pillar/db.sls': text(1),
  };
  const minions = '[{id: db1, grains: {}}, {id: web1, grains: {}}]';
  const { site } = await siteOf(
    { ...mounted(files), 'minions.yaml': minions },
    'saltern: {minions: minions.yaml}',
  );
  const ask = () => headings(diffOf(site, { to: sideOf({ 'pillar/db.sls': text(2) }) }));
  expect([ask(), ask()]).toEqual(Array(2).fill({ 'pillar/db.sls': 'shown' }));
});

/** An edit replaces a `v0`. Each one of these files reaches some minion. */
const LIVE = {
  'common.sls':
    "{% from 'lib/map.jinja' import app with context %}\ninclude: [keys]\nconf: {file.managed: [name: /etc/app, source: salt://lib/app.j2, template: jinja, context: {{ app | json }}]}\nnote: {test.nop: [a: v0, require: [file: conf], watch_in: [test: key-note]]}\n",
  'keys.sls':
    'key: {ssh_auth.present: [user: root, source: salt://files/id.pub]}\nkey-note: {test.nop: [a: v0]}\n/d: {file.recurse: [source: salt://files/d]}\n',
  'host.sls':
    "name: {test.nop: [a: {{ grains.id }}-v0, b: {{ salt.cp.get_file_str('salt://files/read') }}]}\n/etc/host: {file.managed: [source: salt://lib/host.j2, template: jinja]}\n",
  'web.sls':
    'data: {file.serialize: [dataset_pillar: late]}\njob: {module.run: [own.f: [v0]]}\nextend: {note: {test: [b: v0]}}\n',
  'db.sls':
    "{% if salt.file.file_exists('/v0') %}\nhidden: {file.managed: [source: salt://files/hidden, mode: v0]}\n{% endif %}\ncron: {cron.file: [name: salt://files/cron, template: jinja]}\n",
  'lib/map.jinja': "{% import_yaml 'lib/defaults.yaml' as app %}{% do app.update(pillar.app, own='v0') %}\n",
  'lib/defaults.yaml': 'port: v0\n',
  'lib/app.j2': "{{ port }} {{ user }} {{ own }} v0 {% include 'lib/part.j2' %}\n",
  'lib/part.j2': 'v0\n',
  'lib/host.j2': '{{ grains.id }} {{ pillar.app.user }} v0\n',
  'lib/cron-part.j2': 'v0\n',
  'files/id.pub': 'ssh-ed25519 v0\n',
  'files/d/one': 'v0\n',
  'files/read': 'v0',
  'files/hidden': 'v0\n',
  'files/cron': "v0 {% include 'lib/cron-part.j2' %}\n",
  '_modules/own.py': "def f(a):\n    return 'v0'\n",
  '_utils/u.py': "A = 'v0'\n",
  'pillar/app.sls': "{% import_yaml 'users.yaml' as users %}\napp: {user: {{ users.first }}, group: v0}\n",
  'pillar/users.yaml': 'first: v0\n',
  'pillar/web.sls': 'late: {a: v0}\nschedule: {job: {function: test.ping, name: v0}}\nmodule_option: v0\n',
};
const DEAD = { 'README.md': 'v0\n', 'docs/guide.txt': 'v0\n', 'pillar/old.sls': 'a: v0\n' };
const TOPS = {
  'top.sls': "base: {'*': [common, host], 'web*': [web], 'db*': [db]}",
  'pillar/top.sls': "base: {'*': [app], 'web*': [web]}",
};

test('after random edits the reply names each file, never as harmless if it is not, whatever was kept', async () => {
  const all = { ...LIVE, ...DEAD };
  const { site } = await siteOf(mounted({ ...all, ...TOPS }));
  let seed = 27;
  const below = (count) => {
    seed = (seed * 48271) % 2147483647;
    return seed % count;
  };
  const paths = Object.keys(all);
  const minions = ['web1', 'web2', 'web3', 'db1', 'db2', 'other1'].map((id) => ({ id }));
  const seen = new Set();
  for (let round = 0; round < 100; round++) {
    // Each file is first edited alone.
    const chosen =
      round < paths.length
        ? [paths[round]]
        : Array.from({ length: 1 + below(3) }, () => paths[below(paths.length)]);
    const edits = Object.fromEntries(
      chosen.map((path) => {
        const parts = all[path].split('v0');
        const at = 1 + below(parts.length - 1);
        const text = below(8) === 0 && /\.(sls|j2)$/.test(path) ? '{{ no.such }}' : `v${1 + below(3)}`;
        return [path, parts.slice(0, at).join('v0') + text + parts.slice(at).join('v0')];
      }),
    );
    const ask = (cache) =>
      diffText(site, {
        request: { cache, now: 0 },
        to: sideOf(edits),
        minions,
        mask: round % 2 ? 'all' : 'none',
      });
    const text = ask(true);
    expect(text, JSON.stringify(edits)).toBe(ask(false));
    const reply = JSON.parse(text);
    const found = headings(reply);
    expect(Object.values(reply.files).flat()).toHaveLength(Object.keys(edits).length);
    for (const path of chosen) {
      const isBlind = chosen.length > 1 && reply.summary.newly_fails > 0;
      const allowed =
        path in LIVE ? ['shown', 'not_compared'] : ['unreached', ...(isBlind ? ['not_compared'] : [])];
      expect(allowed, `${path} in ${JSON.stringify(edits)}`).toContain(found[path]);
      if (found[path] === 'shown') expect(reply.data).not.toEqual([]);
      seen.add(found[path]);
    }
  }
  expect(seen.size).toBe(3);
});

test('a made-up grain is told once, wherever it is read', async () => {
  const sls = (id) =>
    `${id}: {test.nop: [a: {{ grains.fqdn }},\n  b: {{ grains.fqdn }}, c: {{ grains.host }}]}`;
  const minions = [{ id: 'web1', platform: 'debian-12' }];
  const files = { 'a.sls': sls('x'), 'pillar/a.sls': 'kind: fqdn' };
  const { warnings } = await edited(files, { 'a.sls': `\n${sls('y')}` }, {}, { minions });
  expect(warnings.map(({ detail }) => /'(.*)' is made up/.exec(detail)[1])).toEqual(['fqdn', 'host']);
});
