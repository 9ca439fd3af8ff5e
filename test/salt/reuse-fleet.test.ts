/** What a fleet shares: passages of an SLS that names its host, stencils, and stretches of their chunks. */
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { compareMinion, planOf } from '../../src/project/preview/diff/tasks.js';
import { compareFiles } from '../../src/project/preview/ledger.js';
import { upgradeOf, upgradePlanOf } from '../../src/project/preview/upgrade/tasks.js';
import { SharedStore } from '../../src/salt/files/reuse/store.js';
import { loadJson } from '../../src/semantics/json/index.js';
import { ask } from '../site.js';
import { BODIES, checked, edit, FILES, managed, minion, sealed, siteOf, TEMPLATE } from './faulty-trees.js';

vi.setConfig({ testTimeout: 180_000 });

const ID = '{{ grains.id }}';

/** Entries of an SLS. Most name the host, in ways that lowering or a rule can or cannot tell. */
const ENTRIES = [
  `own:\n${managed('/etc/own', `contents: ${ID}`)}`,
  `own:\n${managed('/etc/b', `contents: ${ID}`, 'watch_in: [{test: a0}]')}`,
  `own:\n${managed('/etc/own.json', ...TEMPLATE, `context: {given: ${ID} }`)}`,
  `own:\n${managed('/etc/own', `source: salt://${ID}.txt`, 'require: [gone]')}`,
  `own:\n${managed(`/etc/${ID}`, 'contents_grains: id')}`,
  `own:\n  file.accumulated: [{filename: /etc/a.json}, {text: ${ID} }]`,
  `own:\n  cmd.run:\n    - {{ "nmae" if grains.id > "web7" else "cwd" }}: ${ID}\n    - context:\n      a: 1`,
  `own:\n{% if grains.id > "web7" %}  test.nop: [{require: [gone]}]{% else %}  test.nop: [{require: [gone]}]{% endif %}`,
  `own: {test.nop: [{require: &list [a0]}, {v: *list}, {w: ${ID} }]}`,
  `own: {test.nop: [{v: {{ grains.id[3:] }}.10 }, {w: {{ salt.cmd.run(grains.id) }} }]}`,
  `own: {test.nop: [{v: "{{ pillar.word }}-${ID}"}, {require: ["{{ pillar.word }}"]}]}`,
  `${ID}: {test.nop: [{require_in: [{test: a0}]}]}`,
  `{{ "a0" if grains.id == "web9" else "rare" }}: {test.nop: [{v: ${ID} }]}`,
  `{% if grains.id == "web9" %}c0: test.nop{% endif %}`,
  `{% if grains.id == "web9" %}broken: [{% endif %}`,
  `{% if grains.id == "web9" %}...{% endif %}`,
  `host: {test.nop: [{v: ${ID} }]}\nseeker: {test.nop: [{require_in: [{test: web9}]}]}`,
  `lender: {file.managed: [{user: ${ID} }, {use_in: [{file: c0}]}]}`,
  'user: {file.managed: [{use: [{file: own}]}]}',
  'ring: {test.nop: [{require: [own]}, {require_in: [own]}]}',
  'early: {test.nop: [{prereq: [own]}]}',
  'mode:\n  test.nop:\n    - v: 010\n    - text: |+\n        kept\n\n# comment',
  '"quoted\nkey": test.nop',
  `extend: {a0: {test: [{v: ${ID} }]}}`,
  'extend: {own: {file: [{group: g}]}, gone: 1}',
  'exclude: [{id: c0}]',
  'include: [b]',
  '1: test.nop',
  'grain: {test.nop: [{v: "{{ grains.get("fqdn", "") }}{{ pillar.get("wrod") }}"}]}',
  'fails: {{ pillar.by[grains.os].x if grains.id > "web8" else "test.nop" }}',
];

const personal = fc
  .tuple(
    fc.constantFrom(
      '',
      '',
      '# note\n---\n',
      '{% import "macros.j2" as m %}',
      '{% set u = salt.cmd.run("x") %}',
    ),
    fc.array(fc.constantFrom(...BODIES), { minLength: 1, maxLength: 3 }),
    fc.uniqueArray(fc.constantFrom(...ENTRIES), {
      minLength: 1,
      maxLength: 3,
      selector: (text) => text.slice(0, 4),
    }),
    // A name in a comment gets no placeholder, so the file is rendered for each minion.
    fc.constantFrom(`# ${ID}\n`, `# ${ID}\n`, ''),
  )
  .chain(([head, bodies, entries, tail]) => {
    const all = [...bodies.map((body, n) => `c${n}:\n${body}`), ...entries];
    return fc
      .shuffledSubarray(all, { minLength: all.length })
      .map((some) => `${head}${some.join('\n')}\n${tail}`);
  });

const TREES = fc.record({
  ...FILES,
  'c.sls': personal,
  'top.sls': fc.constantFrom(
    "base: {'*': [a, c, b]}",
    "base: {'*': [c, a], 'web1* and': [b], 'not db1': [b, gone]}",
  ),
});

/** The first minions only fill the cache. The last one may be of another kind. */
const WARMING = 8;
const fleet = fc
  .tuple(minion, minion, fc.constantFrom({}, {}, { platform: 'debian-12' }))
  .map(([kind, other, more]) => [
    ...Array.from({ length: WARMING + 3 }, (_, n) => ({
      ...kind,
      ...more,
      id: `web${n < WARMING ? `0${n}` : n}`,
    })),
    other,
  ]);

/** Holds each later minion's `outcome` to the uncached one. `start` gives the function that works it out. */
function holdsForFleets(numRuns, start) {
  const seen = { fleets: 0, passages: 0, stencils: 0, stretches: 0 };
  const property = fc.property(TREES, edit, fleet, (files, change, minions) => {
    const store = new SharedStore(8 * 1024 * 1024);
    const [find, get] = [vi.spyOn(store, 'find'), vi.spyOn(store, 'get')];
    const outcome = start([siteOf(files, store), siteOf({ ...files, ...change }, store)]);
    minions.forEach((fields, n) => {
      const cached = JSON.stringify(outcome(fields), null, 1);
      if (n >= WARMING) expect(cached).toBe(JSON.stringify(outcome({ ...fields, cache: false }), null, 1));
    });
    const served = ({ mock }, pattern) =>
      mock.calls.some(([key], n) => pattern.test(key) && typeof mock.results[n].value === 'object');
    seen.fleets++;
    seen.passages += served(get, /^passage /);
    seen.stencils += served(find, /\]stencil /);
    seen.stretches += served(find, /\]\d+-\d+ /);
  });
  fc.assert(property, {
    endOnFailure: true,
    seed: Number(process.env.SEED ?? 1),
    numRuns: Number(process.env.RUNS ?? numRuns),
  });
  return seen;
}

/** The property would hold if nothing were ever shared. */
function expectShared({ fleets, passages, stencils, stretches }) {
  for (const count of [passages, stencils, stretches]) expect(count).toBeGreaterThan(fleets / 5);
}

/** Without the fields that only a check takes. */
const ofStates = ({ show_needs, mask, ...fields }) => fields;
const json = (value) => loadJson(JSON.stringify(value));

test('a check of a fleet gives what `cache: false` gives', () => {
  expectShared(
    holdsForFleets(
      30,
      ([site]) =>
        (fields) =>
          checked(fields, site),
    ),
  );
});

test("a fleet's highstates are those that `cache: false` gives", () => {
  const { fleets, passages } = holdsForFleets(
    30,
    ([site]) =>
      (fields) =>
        ask('states', { on_unanswered: 'unknown', ...ofStates(fields) }, site),
  );
  expect(passages).toBeGreaterThan(fleets / 5);
});

test('a diff of a fleet gives what `cache: false` gives', () => {
  const seen = holdsForFleets(15, (sites) => (fields) => {
    const { question, minions } = planOf(
      json({ from: {}, to: {}, mask: fields.mask, minions: [ofStates(fields)] }),
    );
    return compareMinion(question, minions[0], sites, {
      edits: compareFiles(question, minions, sites, false).edits,
    });
  });
  expectShared(seen);
});

test('an upgrade of a fleet gives what `cache: false` gives', () => {
  const seen = holdsForFleets(5, ([site]) => (fields) => {
    const { profile, ...own } = ofStates(fields);
    const { question, minions } = upgradePlanOf(json({ from: 3006, to: 3008, minions: [own] }));
    return upgradeOf(question, minions[0], site, compareFiles(question, minions, [site, site], true).edits);
  });
  expectShared(seen);
});

/** A site whose cache has seen enough minions to keep all that they share. */
function warmSite(files) {
  const tree = { 'top.sls': "base: {'*': [a, c]}", 'pillar/a.sls': 'word: hunter22', ...files };
  const site = siteOf(tree, new SharedStore(8 * 1024 * 1024));
  for (let n = 0; n < WARMING; n++) checked({ id: `warm${n}` }, site);
  return site;
}

const many = (name) =>
  Array.from({ length: 30 }, (_, n) => `${name}${n}:\n${managed(`/${name}${n}`, 'source: salt://gone')}\n`);

test.each([
  ['its own file and its own state', '{{ grains.id | upper }}', 2],
  ['its own state, if its name is only printed', ID, 1],
])('a new minion of a known kind makes anew only %s', (_, contents, made) => {
  const own = `own:\n${managed('/etc/own', `contents: ${contents}`)}\n`;
  const site = warmSite({ 'a.sls': many('a').join(''), 'c.sls': many('c').with(15, own).join('') });
  const { misses } = site.store;
  expect(checked({ id: 'new' }, site).data).toHaveLength(59);
  expect(site.store.misses - misses).toBe(made);
});

test('nothing is kept for the chunks of a minion whose name is in an ID', () => {
  const site = warmSite({ 'a.sls': many('a').join(''), 'c.sls': `${ID}: test.nop` });
  const add = vi.spyOn(site.store, 'add');
  expect(checked({ id: 'new' }, site).data).toHaveLength(30);
  expect(add.mock.calls.filter(([key]) => / chunks /.test(key))).toEqual([]);
});

test('a pillar that cannot be decrypted is kept, and a change of its ciphertext still shows for each minion', () => {
  const store = new SharedStore(8 * 1024 * 1024);
  const sites = ['old', 'new'].map((text) =>
    siteOf(
      {
        'top.sls': "base: {'*': [a]}",
        'a.sls': `a:\n${managed('/a', 'contents_pillar: word')}`,
        'pillar/a.sls': `#!yaml|gpg\nword: ${sealed(text)}`,
        'pillar/b.sls': '',
      },
      store,
    ),
  );
  const [first, later] = ['db2', 'db3'].map((id) => {
    const { question, minions } = planOf(json({ from: {}, to: {}, minions: [{ id }] }));
    const { edits } = compareFiles(question, minions, sites, false);
    return JSON.stringify(compareMinion(question, minions[0], sites, { edits }));
  });
  expect(first).toContain('differs in a secret that cannot be decrypted here');
  expect(later.replaceAll('db3', 'db2')).toBe(first);

  checked({ id: 'db4' }, sites[0]);
  const find = vi.spyOn(store, 'find');
  checked({ id: 'db5' }, sites[0]);
  const at = find.mock.calls.findIndex(([key]) => key.endsWith('pillar whole'));
  expect(find.mock.results[at].value).toHaveProperty('result');
});

test.each(['all', 'secrets'])('a name that was made from a stand-in is not shown at the level %s', (mask) => {
  const store = new SharedStore(8 * 1024 * 1024);
  const sites = ['old', 'new'].map((text) =>
    siteOf(
      {
        'top.sls': "base: {'*': [a]}",
        'a.sls': 'x-{{ pillar.word | md5 }}: test.nop',
        'pillar/a.sls': `#!yaml|gpg\nword: ${sealed(text)}`,
        'pillar/b.sls': '',
      },
      store,
    ),
  );
  for (const id of ['db2', 'db3']) {
    const { question, minions } = planOf(json({ from: {}, to: {}, mask, minions: [{ id }] }));
    const { edits } = compareFiles(question, minions, sites, false);
    const shown = JSON.stringify(compareMinion(question, minions[0], sites, { edits }));
    expect(shown).toMatch(/x-(\*\*\*|<pillar)/);
    expect(shown).not.toMatch(/x-[\da-f]/);
  }
});

test.each([
  [
    'a requisite finds a state by the value that tells minions apart',
    `host: {test.nop: [{v: ${ID} }]}\nseeker: {test.nop: [{require_in: [{test: new}]}]}`,
    [],
  ],
  [
    'two states write one path, and differ for this minion alone',
    `x:\n${managed('/x', 'contents: old')}\ny:\n${managed('/x', 'contents: {{ "new" if grains.id == "new" else "old" }}')}`,
    ['conflict'],
  ],
  [
    'its passages repeat an ID',
    'x: test.nop\ny: test.nop\n{{ "x" if grains.id == "new" else grains.id }}: test.nop',
    ['yaml'],
  ],
])('a new minion is judged by itself where %s', (_, sls, codes) => {
  const site = warmSite({ 'a.sls': 'a: test.nop', 'c.sls': `${sls}\n` });
  expect(checked({ id: 'new' }, site).data.map(({ code }) => code)).toEqual(codes);
});

test('a render that fails is kept, with its place', () => {
  const site = warmSite({ 'a.sls': 'a: test.nop', 'c.sls': '\n{{ nothing }}' });
  const { misses } = site.store;
  expect(checked({ id: 'new' }, site).data).toMatchObject([{ code: 'undefined', file: 'c.sls', line: 2 }]);
  expect(site.store.misses).toBe(misses);
});
