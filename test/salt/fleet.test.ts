import { describe, expect, test } from 'vitest';
import { inventoryOf } from '../../src/salt/files/inventory.js';
import { withPillarFiles } from '../../src/salt/files/pillar-files.js';
import { SharedStore } from '../../src/salt/files/reuse/store.js';
import { fromPlain } from '../../src/semantics/values/plain.js';
import { ask, memorySite } from '../site.js';

const real = (address, more = {}) => ({ ipv4: [address], ip4_interfaces: { eth0: [address] }, ...more });
const MINIONS = [
  { id: 'web2', grains: real('10.0.0.2', { role: 'web' }) },
  { id: 'Web3', grains: real('10.1.0.3', { role: 'web' }) },
  { id: 'db1', grains: real('10.0.0.9', { role: 'db' }), answers: [{ fun: 'cmd.run', result: 'from db1' }] },
];
const COMMON = `
team: {{ grains.role }}-team
mine_functions:
  network.ip_addrs: []
  team: [{mine_function: pillar.get}, team]
  uptime: {mine_function: cmd.run, cmd: uptime}
  broken: {mine_function: grains.get}
  private: {mine_function: grains.get, key: role, allow_tgt: 'role:db', allow_tgt_type: grain}
`;

function siteOf({ minions = MINIONS, pillar = COMMON, ...rest } = {}) {
  const pillarRoots = { base: { 'top.sls': "base: {'*': [all]}", 'all.sls': pillar } };
  const site = memorySite({ pillarRoots, opts: { nodegroups: { back: 'db*' } }, ...rest });
  const inventory = inventoryOf(fromPlain(minions), 'the test');
  site.snapshot.inventory = () => inventory;
  return { ...site, store: new SharedStore(1024 * 1024) };
}

const render = (source, site = siteOf(), fields = { id: 'web2' }) =>
  ask('render', { source: `{{ ${source} }}`, renderer: 'jinja', ...fields }, site);

describe('a request by id', () => {
  test("gets the minion's grains and answers, under its own", () => {
    const source = "grains.role, salt.cmd.run('a'), salt.cmd.run('b'), pillar.team";
    const answers = [{ fun: 'cmd.run', args: ['b'], result: 'own' }];
    expect(render(source, siteOf(), { id: 'db1', answers }).text).toBe(
      "('db', 'from db1', 'own', 'db-team')",
    );
  });

  test('with grains of its own takes nothing from the inventory, and needs no scope', () => {
    const site = siteOf({ mayReadPillar: false });
    expect(render('grains', site, { id: 'db1', grains: {}, pillar: {} }).text).toBe("{'id': 'db1'}");
    expect(render('grains', site, { id: 'db1', pillar: {} }).code).toBe('forbidden');
    const own = { grains: {}, pillar: {} };
    expect(render("salt.mine.get('*', 'team')", site, own).code).toBe('needs_answer');
  });

  test('that is mistyped is refused', () => {
    expect(render('1', siteOf(), { id: 'wbe2' })).toMatchObject({ status: 404, suggestions: ['web2'] });
  });

  test("cannot change the next request's minion or mine", () => {
    const site = siteOf();
    const mine = "salt.mine.get('db1', 'network.ip_addrs').db1";
    expect(render(`grains.ipv4.append(1), ${mine}.append(1)`, site).status).toBe(200);
    expect(render(`grains.ipv4, ${mine}`, site).text).toBe("(['10.0.0.2'], ['10.0.0.9'])");
  });
});

describe('mine.get', () => {
  const site = siteOf();

  test.each([
    ["'*'", 'db1 web2 Web3'],
    ["'db1'", 'db1'],
    ["['web2', 'gone', 'db1'], tgt_type='list'", 'web2 db1'],
    ["'[wW]eb', tgt_type='pcre'", 'web2 Web3'],
    ["'role:w*', tgt_type='grain'", 'web2 Web3'],
    ["'role:d.', tgt_type='grain_pcre'", 'db1'],
    ["'team:db-team', tgt_type='pillar'", 'db1'],
    ["'team:db*', tgt_type='pillar'", ''],
    ["'team:db.*', tgt_type='pillar_pcre'", 'db1'],
    ["'10.0.0.0/16', tgt_type='ipcidr'", 'db1 web2'],
    ["'back', tgt_type='nodegroup'", 'db1'],
    ["'N@back or G@role:web and not S@10.1.0.0/16', tgt_type='compound'", 'db1 web2'],
    ["'I@team:db* or J@team:.*', tgt_type='compound'", ''],
    ["'*', exclude_minion=True", 'db1 Web3'],
  ])('of %s finds "%s"', (target, ids) => {
    expect(render(`salt.mine.get(${target}, fun='team') | join(' ')`, site).text).toBe(ids);
  });

  test('of several names is by name, and lacks what failed or may not be read', () => {
    const source = "salt.mine.get('db1', ['team', 'broken', 'private', 'network.ip_addrs'])";
    expect(render(source, site).text).toBe(
      "{'team': {'db1': 'db-team'}, 'network.ip_addrs': {'db1': ['10.0.0.9']}}",
    );
    expect(render("salt.mine.get('web2', 'private')", site, { id: 'db1' }).text).toBe("{'web2': 'web'}");
  });

  test('is rendered once for all who may read the same', () => {
    const site = siteOf();
    const rendersFor = (id, name) => {
      const { misses } = site.store;
      const { text } = render(`salt.mine.get('db1', '${name}')`, site, { id, pillar: {} });
      return [text, site.store.misses - misses];
    };
    // The first to ask also gathers the mine.
    for (const id of ['web2', 'Web3']) rendersFor(id, 'network.ip_addrs');
    expect(rendersFor('db1', 'network.ip_addrs')).toEqual(["{'db1': ['10.0.0.9']}", 0]);
    const restricted = ['db1', 'db1', 'web2'].map((id) => rendersFor(id, 'private')[0]);
    expect(restricted).toEqual(["{'db1': 'db'}", "{'db1': 'db'}", '{}']);
  });

  test("follows the master's mine_get", () => {
    const limited = siteOf({ opts: { mine_get: { 'web.*': ['net.*'] } } });
    expect(render("salt.mine.get('db1', 'team,network.ip_addrs')", limited).text).toBe(
      "{'network.ip_addrs': {'db1': ['10.0.0.9']}}",
    );
  });

  test('needs an answer unless every minion that it means has one', () => {
    expect(render("salt.mine.get('db1', 'uptime')", site).text).toBe("{'db1': 'from db1'}");
    expect(render("salt.mine.get('*', 'uptime')", site).needs).toEqual([
      { fun: 'mine.get', args: ['*', 'uptime'], kwargs: {} },
    ]);
  });

  test('needs an answer where a pillar fails, unless the mine is recorded', () => {
    const minions = [MINIONS[0], { ...MINIONS[2], mine: { key: 'abc' }, withheld: { mine: ['team'] } }];
    const failing = siteOf({ minions, pillar: '{{ nope }}' });
    const get = (args) => render(`salt.mine.get(${args})`, failing, { id: 'db1', pillar: {} });
    expect(get("'db1', 'key,other'").text).toBe("{'key': {'db1': 'abc'}}");
    for (const args of ["'*', 'key'", "'db1', 'team'", "'team:x', 'key', 'pillar'"])
      expect(get(args).code).toBe('needs_answer');
  });

  test("takes what is recorded only where it cannot be worked out, or comes from the minion's config", () => {
    const mine = { uptime: 'long', team: 'old', 'network.ip_addrs': ['configured'] };
    const minions = [{ ...MINIONS[0], mine, mine_config: { 'network.ip_addrs': {} } }];
    expect(render("salt.mine.get('*', 'uptime,team,network.ip_addrs')", siteOf({ minions })).text).toBe(
      "{'uptime': {'web2': 'long'}, 'team': {'web2': 'web-team'}, 'network.ip_addrs': {'web2': ['configured']}}",
    );
  });

  test('says when no pillar defines the name, and when a grain behind it is made up', () => {
    expect(render("salt.mine.get('*', 'nope')", site)).toMatchObject({
      text: '{}',
      warnings: [{ code: 'inventory_gap' }],
    });
    const pillar = 'mine_functions: {mem: [{mine_function: grains.get}, mem_total]}';
    const madeUp = siteOf({ minions: [{ id: 'web2', platform: 'debian-12' }], pillar });
    expect(render("salt.mine.get('*', 'mem')", madeUp)).toMatchObject({
      text: "{'web2': 4096}",
      warnings: [{ code: 'stand_in' }],
    });
  });

  test("keeps another minion's pillar out of an error", () => {
    const { code, detail } = render("{}[salt.mine.get('db1', 'team').db1].x", site);
    expect(code).toBe('undefined');
    expect(detail).not.toContain('db-team');
  });

  test('compiles each pillar once for all requests', () => {
    const minions = Array.from({ length: 30 }, (_, n) => ({
      id: `m${n}`,
      grains: real('10.0.0.1', { role: 'a' }),
    }));
    const counted = { ...siteOf({ minions }), store: undefined };
    const { pillarRoots } = counted.snapshot;
    let reads = 0;
    counted.snapshot.pillarRoots = { ...pillarRoots, tree: (name) => ++reads && pillarRoots.tree(name) };
    const get = (id, target) =>
      render(`salt.mine.get('${target}', 'team') | length`, counted, { id, pillar: {} }).text;
    expect(get('m0', '*')).toBe('30');
    expect(reads).toBeGreaterThanOrEqual(30);
    reads = 0;
    for (const { id } of minions) expect([get(id, 'm*'), get(id, id)]).toEqual(['30', '1']);
    expect(reads).toBe(0);
  });
});

describe('an argument without a name in mine_functions', () => {
  const pillar = `
mine_functions:
  network.ip_addrs: [eth0]
  named: [{mine_function: network.ip_addrs}, {interface: eth0}]
  network.interface_ip: [eth0]
  grains.get: [role, none]
  grains.item: [role, id]
  cmd.run: [uptime, /tmp]
  own.sum: [1, 2]
`;
  const roots = { base: { 'a.sls': 'a: test.nop', '_modules/own.py': 'def sum(a, b=0):\n  return a + b\n' } };
  const site = siteOf({ pillar, roots });

  test('leaves no entry if its parameter has a default', () => {
    const names = 'network.ip_addrs,named,network.interface_ip,grains.get,grains.item,cmd.run';
    expect(render(`salt.mine.get('db1', '${names}') | join(' ')`, site).text).toBe(
      'named network.interface_ip grains.item',
    );
  });

  test("leaves none for such a function of the tree's either", () => {
    const minions = [{ ...MINIONS[0], answers: [{ fun: 'own.sum', result: 3 }] }];
    expect(render("salt.mine.get('*', 'own.sum')", siteOf({ pillar, roots, minions })).text).toBe('{}');
  });

  test('is a warning of the check, at its line', () => {
    const warning = (line, parameter) => ({
      code: 'mine_function',
      severity: 'warning',
      root: 'pillar',
      file: 'all.sls',
      line,
      detail: expect.stringContaining(`write '- ${parameter}: VALUE'`),
    });
    expect(ask('check', { id: 'web2', sls: ['a'] }, site).data).toMatchObject([
      warning(3, 'interface'),
      warning(6, 'default'),
      warning(8, 'cwd'),
      warning(9, 'b'),
    ]);
  });
});

describe('the mine of each release', () => {
  const on = (release, args, more = {}) =>
    render(`salt.mine.get(${args}) | dictsort`, siteOf(), {
      id: 'web2',
      profile: `salt-${release}`,
      ...more,
    });

  test.each([
    ["'db1', 'team'", "[('db1', 'db-team')]", "[('db1', '**********')]"],
    ["'db1,gone', 'network.ip_addrs'", '[]', "[('db1', ['10.0.0.9'])]"],
    ["'d*,web* and G@role:db', 'network.ip_addrs', 'compound'", '[]', "[('db1', ['10.0.0.9'])]"],
  ])('gives for %s %s, and on 3008 %s', (args, before, since) => {
    expect([3006, 3007, 3008].map((release) => on(release, args).text)).toEqual([before, before, since]);
  });

  test('needs an answer on 3008 for a pillar target, if the minions have a pillarenv', () => {
    const args = "'team:db-team', 'network.ip_addrs', 'pillar'";
    expect(on(3007, args, { pillarenv: 'base' }).text).toBe("[('db1', ['10.0.0.9'])]");
    expect(on(3008, args, { pillarenv: 'base' }).code).toBe('needs_answer');
  });
});

describe('with minion_data_cache off', () => {
  const opts = { minion_data_cache: false };

  test('there is no mine, so no inventory is needed either', () => {
    for (const site of [siteOf({ opts }), memorySite({ opts })])
      expect(render("salt.mine.get('*', 'team')", site).text).toBe('{}');
  });

  test('enforce_mine_cache keeps it for targets by id', () => {
    const site = siteOf({ opts: { ...opts, enforce_mine_cache: true } });
    expect(render("salt.mine.get('db*', 'team')", site).text).toBe("{'db1': 'db-team'}");
    for (const args of ["'role:db', 'team', 'grain'", "'*', 'private'"])
      expect(render(`salt.mine.get(${args})`, site).code).toBe('needs_answer');
  });
});

describe("saltutil.runner('mine.get') in the pillar", () => {
  const runner = (args) => `salt.saltutil.runner('mine.get', ${args})`;

  test('settles, also where one entry is made from another', () => {
    const pillar = `
peers: {{ ${runner("tgt='*', fun='network.ip_addrs'")} | length }}
seen: {{ ${runner("arg=['role:db', 'peers'], kwarg={'tgt_type': 'grain'}")} | json }}
mine_functions:
  network.ip_addrs: []
  peers: [{mine_function: pillar.get}, peers]
`;
    expect(ask('pillar', { id: 'web2' }, siteOf({ pillar })).data).toMatchObject({
      peers: 3,
      seen: { db1: 3 },
    });
  });

  test('needs an answer where the mine never settles', () => {
    const pillar = `
n: {{ ${runner("tgt='db1', fun='n'")}.get('db1', 0) + 1 }}
mine_functions: {n: [{mine_function: pillar.get}, n]}
`;
    expect(ask('pillar', { id: 'web2' }, siteOf({ pillar })).code).toBe('needs_answer');
  });

  test('is asked by the master, which may read no restricted entry', () => {
    const pillar = `${COMMON}seen: {{ ${runner("tgt='db1', fun='team,private'")} | json }}`;
    expect(ask('pillar', { id: 'db1' }, siteOf({ pillar })).data.seen).toEqual({ team: { db1: 'db-team' } });
  });

  test('is not the same call on a minion, nor is mine.get in the pillar', () => {
    expect(render(runner("tgt='*', fun='team'")).code).toBe('needs_answer');
    const pillar = "a: {{ salt.mine.get('*', 'team') }}";
    expect(ask('pillar', { id: 'web2' }, siteOf({ pillar })).code).toBe('needs_answer');
  });
});

describe('a minion with a platform', () => {
  const on = (source, more = {}) =>
    render(source, memorySite(), { id: 'web1', platform: 'debian-12', ...more });

  test.each([
    'grains.mem_total',
    "salt['grains.get']('mem_total')",
    "grains.get('mem_total')",
    'opts.grains.mem_total',
  ])('has a stand-in for %s, and says so', (source) => {
    expect(on(source)).toMatchObject({
      text: '4096',
      warnings: [{ code: 'stand_in', detail: expect.stringContaining("'mem_total'"), line: 1 }],
    });
  });

  test('keeps the grains that it is given, and its other names follow them', () => {
    const grains = { fqdn: 'a.b.org', mem_total: 1 };
    expect(on('grains.os, grains.fqdn, grains.mem_total', { grains }).warnings).toEqual([]);
    expect(on('grains.host, grains.domain', { grains }).text).toBe("('a', 'b.org')");
  });

  test('passes a strict check with them', () => {
    const files = { 'a.sls': 'a{{ grains.num_cpus }}: test.nop' };
    const reply = ask('check', { sls: ['a'], files, platform: 'rocky-9' });
    expect(reply).toMatchObject({ data: [], warnings: [{ code: 'stand_in' }] });
  });
});

test('a check lists the calls that the real minion would make', () => {
  const source = `
{% set a = salt.cmd.run('first') %}{% do salt.cmd.run(a) %}{% do salt.cmd.run('second') %}
{% if not a %}{% do salt.cmd.run('perhaps') %}{% endif %}`;
  const { needs } = ask('check', { show_needs: true, sls: ['a'], files: { 'a.sls': source } });
  expect(needs.map(({ args }) => args[0])).toEqual(['first', 'second']);
});

test('minions that send the same pillar_files share one mine, and other files get their own', () => {
  const site = siteOf();
  const sent = (team) => ({ 'all.sls': COMMON.replace('-team', team) });
  const teams = (id, team) =>
    render("salt.mine.get('db1', 'team')", site, { id, pillar_files: sent(team) }).text;
  expect([teams('web2', '-a'), teams('db1', '-b'), teams('db1', '-a')]).toEqual(
    ['a', 'b', 'a'].map((team) => `{'db1': 'db-${team}'}`),
  );
  const snapshotOf = (team) => withPillarFiles(site, 'base', fromPlain(sent(team))).snapshot;
  expect(snapshotOf('-a')).toBe(snapshotOf('-a'));
});
