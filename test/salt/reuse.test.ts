import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { SharedStore } from '../../src/salt/files/reuse/store.js';
import { encodeReply, loadJson } from '../../src/semantics/json/index.js';
import { answer } from '../../src/service/answer.js';
import { memorySite } from '../site.js';
import { formsOf } from './reply-forms.js';

/** Each reads something, in its own way. */
const READS = [
  'grains.id',
  'grains.os',
  "grains.get('rack')",
  "'rack' in grains",
  'grains.rack is defined',
  'grains.mem_total | default(0)',
  'grains | length',
  'grains.keys() | list',
  'grains.net',
  'grains.net | length',
  'grains.net.ips',
  'grains.net.ips[0]',
  'grains.net.items() | list',
  "grains.net | yaml ~ ''",
  'grains.net.ips is sameas grains.net.get("more")',
  'grains.weight',
  'opts.grains.os',
  "opts.get('mine')",
  'opts.id',
  "salt['grains.get']('net:ips:0')",
  "salt['grains.filter_by']({'Debian': 1, 'default': 2}, 'os')",
  "salt['config.get']('role')",
  "salt['pillar.get']('p:l', [])",
  "salt['pillar.get']('p', {'d': 1}, merge=True)",
  "salt['pillar.items']()",
  "salt['match.glob']('web*')",
  "salt['match.compound']('G@os:Debian and I@role:db')",
  "salt['cp.list_master']()",
  "salt['cp.get_file_str']('salt://f/lib.jinja')",
  "salt['slsutil.renderer']('salt://f/data.yaml')",
  "salt['slsutil.file_exists']('f/extra')",
  "salt['cmd.run']('x')",
  "salt['network.get_fqdn']() if grains.os == 'Arch' else 0",
  "'site.rack' in salt",
  "'own.fun' in salt",
  "salt['log.info'](grains.os)",
  'pillar',
  "pillar.get('role')",
  "pillar.get('p', {}).get('l')",
  'range(100) | random',
  "None | strftime('%Y')",
  'rendered_sls | default([]) | length',
  'slsfile | default(0)',
  'tpldir | default(0)',
  'given | default(0)',
];
const STATEMENTS = [
  '{% do grains.net.ips.append(1) %}',
  '{% do grains.net.ips.append(1) %}{% do grains.net.ips.pop() %}',
  '{% do grains.update(rack=7) %}',
  '{% do grains.pop("rack", 0) %}',
  '{% do opts.update(mine=grains.os) %}',
  '{% do pillar.get("p", {}).get("l", []).append(3) %}',
  '{% do salt.defaults.merge(pillar.get("p", {}), {"x": 1}) %}',
  '{% include "f/extra" ignore missing %}',
  '{% from "f/lib.jinja" import lib %}# {{ lib }}',
];
const IMPORT = '{% from "f/map.jinja" import m with context %}';
const AFTER_IMPORT = [
  '',
  '{% do m.l.append(sls) %}',
  '{% do m.net.ips.append(2) %}',
  '{% do m.net.update(x=1) %}',
];

const some = (items, maxLength) => fc.array(fc.constantFrom(...items), { maxLength });
const shown = (reads) => `{{ [${reads.join(', ')}] | string | json }}`;
const rarely = (items) => fc.oneof({ arbitrary: fc.constant([]), weight: 3 }, some(items, 1));
const part = fc.tuple(rarely(STATEMENTS), some(READS, 2));

const state = (id) =>
  fc
    .tuple(part, fc.option(fc.constantFrom(...AFTER_IMPORT)), some(['f.a', 'f.b', 'g'], 1))
    .map(([[before, reads], after, includes]) =>
      [
        after === null ? '' : IMPORT + after,
        ...before,
        `include: ${JSON.stringify(includes)}`,
        `${id}: {test.nop: [{v: ${shown(after === null ? reads : [...reads, 'm'])}}]}`,
        `/${id}: {file.managed: [{source: 'salt://f/t.j2'}, {template: jinja}, {context: {given: ${id}}}]}`,
      ].join('\n'),
    );
const pillarFile = (head) =>
  part.map(([before, reads]) => [...before, head, `v: ${shown(reads)}`].join('\n'));

const FILES = {
  'f/a.sls': state('a'),
  'f/b.sls': state('b'),
  'g.sls': state('g'),
  'f/map.jinja': part.map(
    ([before, reads]) => `${before.join('')}{% set m = {'l': [${reads}], 'net': grains.net} %}`,
  ),
  'f/t.j2': part.map(
    ([before, reads]) => `${before.join('')}{{ 1 / 0 if ${shown(reads).slice(2, -2)} | length is odd }}`,
  ),
  'f/lib.jinja': fc.constantFrom('{% set lib = 1 %}', '{% set lib = grains.os %}'),
  'f/data.yaml': fc.constantFrom('a: 1', 'a: {{ grains.os }}'),
  'f/extra': fc.constantFrom(undefined, '# one', '# {{ grains.id }}'),
  '_modules/own.py': fc.constantFrom(undefined, 'def fun():\n  pass\n'),
  'pillar/a.sls': pillarFile(
    'include: [{b: {defaults: {given: {{ grains.os }}}}}]\np: {l: [{{ grains.id | length }}]}',
  ),
  'pillar/b.sls': pillarFile("role: {{ 'db' if grains.id == 'db1' else 'web' }}"),
};

const edit = fc
  .constantFrom(...Object.keys(FILES))
  .chain((path) => FILES[path].map((text) => ({ [path]: text })));

/** As text, since JSON.parse would lose `1.0`. */
const request = fc
  .tuple(
    fc.constantFrom('"id": "web1"', '"id": "web2"', '"id": "db1"', '"id": "web1", "platform": "debian-12"'),
    fc.constantFrom(
      '"os": "Debian"',
      '"os": "Arch", "fqdn": "a.b"',
      '"os": "Debian", "rack": 1',
      '"os": "Debian", "mem_total": 4096',
    ),
    fc.constantFrom('"weight": 1', '"weight": 1.0', '"weight": true', '"weight": "1"'),
    fc.constantFrom(
      '{"ips": [1]}',
      '{"ips": [1], "more": [1]}',
      '{"more": [1], "ips": [1]}',
      '{"ips": ["1"]}',
    ),
    fc.constantFrom('"x"', '"x"', '"y"', undefined),
    fc.constantFrom(
      ...['', '', ', "opts": {"mine": 1}', ', "profile": "salt-3000"', ', "on_unanswered": "unknown"'],
      ...[
        ', "pillar": {"role": "db"}',
        ', "pillar_override": {"p": {"l": [9]}}',
        ', "files": {"f/extra": "# own"}',
      ],
    ),
    fc.constantFrom('"seed": 1, "now": 0', '"seed": 2, "now": 99999999'),
  )
  .map(([id, os, weight, net, result, more, chance]) => {
    const answers = result
      ? `[{"fun": "cmd.run", "result": ${result}}]`
      : '[{"fun": "site.rack", "result": 1}]';
    return `${id}, "grains": {${os}, ${weight}, "net": ${net}}, "answers": ${answers}, ${chance}${more}`;
  });

const ROUTES = [
  ['states', ''],
  ['states', ''],
  ['states', '"format": "low", '],
  ['states', '"sls": ["g"], '],
  ['pillar', ''],
  ['check', ''],
  ['render', '"sls": "f.a", '],
  ['context', '"sls": "f.a", '],
];

function siteOf(files, store, mayReadPillar = true) {
  const present = Object.entries(files).filter(([, text]) => text !== undefined);
  const under = (isPillar) =>
    Object.fromEntries(
      present
        .filter(([path]) => path.startsWith('pillar/') === isPillar)
        .map(([path, text]) => [path.replace('pillar/', ''), text]),
    );
  const roots = {
    base: { 'top.sls': "base: {'*': [f.a], 'web*': [g], 'I@role:db': [f.b]}", ...under(false) },
  };
  const pillarRoots = { base: { 'top.sls': "base: {'*': [a]}", ...under(true) } };
  return { ...memorySite({ roots, pillarRoots, mayReadPillar }), store };
}

const answerOf = (route, fields, site) => answer(route, () => loadJson(`{${fields}}`), site);
const bytesOf = (route, fields, site) => encodeReply(answerOf(route, fields, site).body);

test('any order of minions and edits gives, in every form, the bytes that `cache: false` gives', () => {
  const step = fc.tuple(
    fc.constantFrom(...ROUTES),
    request,
    fc.oneof({ arbitrary: fc.constant(undefined), weight: 4 }, edit),
  );
  const seen = { hits: 0, sound: 0, all: 0 };
  const property = fc.property(
    fc.record(FILES),
    fc.array(step, { minLength: 12, maxLength: 12 }),
    (first, steps) => {
      const store = new SharedStore(8 * 1024 * 1024);
      let files = first;
      let site = siteOf(files, store);
      for (const [[route, own], fields, change] of steps) {
        if (change) {
          files = { ...files, ...change };
          site = siteOf(files, store);
        }
        const uncached = formsOf(answerOf(route, `${own}${fields}, "cache": false`, site));
        expect(formsOf(answerOf(route, own + fields, site))).toEqual(uncached);
        seen.all++;
        if (!uncached.json.startsWith('{"status"')) seen.sound++;
      }
      seen.hits += store.hits;
    },
  );
  fc.assert(property, {
    endOnFailure: true,
    seed: Number(process.env.SEED ?? 1),
    numRuns: Number(process.env.RUNS ?? 50),
  });
  // The property would hold for a cache that never hit, or for trees that never rendered.
  expect(seen.hits).toBeGreaterThan(seen.all);
  expect(seen.sound).toBeGreaterThan(seen.all / 2);
});

const FLEET = {
  'f/a.sls': `${IMPORT}\na: {test.nop: [{v: {{ m.port }}}]}`,
  'g.sls': `${IMPORT}\ng: {test.nop: [{v: {{ grains.id | lower }}}]}`,
  'f/map.jinja': "{% set m = {'port': salt['pillar.get']('port', 1)} %}",
  'pillar/a.sls': 'port: 80',
};

/** The files that ran for one highstate. Each of them adds a result, whose key names it. */
function filesRun(fields, site) {
  const add = vi.spyOn(site.store, 'add');
  expect(bytesOf('states', fields, site)).toContain('"data"');
  const keys = add.mock.calls.map(([key]) => key);
  add.mockRestore();
  return ['top.sls', 'a.sls', 'f/a.sls', 'g.sls', 'f/map.jinja'].filter((path) =>
    keys.some((key) => key.includes(`\0${path}\0`) || (path.endsWith('.jinja') && key.includes(path))),
  );
}

test('only the files that read the name run again, and an edit reaches only those that loaded the file', () => {
  const store = new SharedStore(1024 * 1024);
  const site = siteOf(FLEET, store);
  expect(filesRun('"id": "web1"', site)).toEqual(['top.sls', 'a.sls', 'f/a.sls', 'g.sls', 'f/map.jinja']);
  // g.sls runs, but the map that it imports does not.
  expect(filesRun('"id": "web2"', site)).toEqual(['g.sls']);
  expect(filesRun('"id": "web2"', siteOf({ ...FLEET, 'f/other.jinja': '' }, store))).toEqual([]);
  const edited = siteOf({ ...FLEET, 'f/map.jinja': "{% set m = {'port': 2} %}" }, store);
  expect(filesRun('"id": "web2"', edited)).toEqual(['f/a.sls', 'g.sls', 'f/map.jinja']);
  const lookups = store.hits + store.misses;
  bytesOf('states', '"id": "web2", "cache": false', site);
  expect(store.hits + store.misses).toBe(lookups);
});

test('a caller without the scope gets nothing that was made from the mounted pillar', () => {
  const store = new SharedStore(1024 * 1024);
  expect(bytesOf('states', '"id": "web1"', siteOf(FLEET, store))).toContain('{"v":80}');
  const limited = siteOf(FLEET, store, false);
  expect(bytesOf('states', '"id": "web1"', limited)).toContain('"forbidden"');
  expect(bytesOf('states', '"id": "web1", "pillar": {}', limited)).toContain('{"v":1}');
});

test('the store stays within its size', () => {
  const store = new SharedStore(64 * 1024);
  const site = siteOf(FLEET, store);
  for (let n = 0; n < 300; n++) {
    expect(bytesOf('states', `"id": "web${n}"`, site)).toContain(`"web${n}"`);
    expect(store.size).toBeLessThanOrEqual(64 * 1024);
  }
  expect(store.hits).toBeGreaterThan(1000);
});
