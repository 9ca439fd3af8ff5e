/** The results that span many files: a whole pillar, a top file's names, and stretches of a highstate. */
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SharedStore } from '../../src/salt/files/reuse/store.js';
import { loadJson } from '../../src/semantics/json/index.js';
import { answer } from '../../src/service/answer.js';
import { memorySite } from '../site.js';
import { formsOf } from './reply-forms.js';

const NAMES = ['a', 'b', 'c', 'd', 'e', 'f'];

const siteOf = (states, pillar, store) => ({
  ...memorySite({ roots: { base: states }, pillarRoots: { base: pillar } }),
  store,
});
const replyOf = (route, fields, site) => answer(route, () => loadJson(JSON.stringify(fields)), site);

/** The reply, which in every form must be the one that `cache: false` gives, and the number of lookups that it took. */
function checked(route, fields, site) {
  const before = site.store.hits + site.store.misses;
  const reply = replyOf(route, fields, site);
  const lookups = site.store.hits + site.store.misses - before;
  const uncached = replyOf(route, { ...fields, cache: false }, site);
  const forms = formsOf(reply);
  expect(forms).toEqual(formsOf(uncached));
  return { text: forms.json, typed: forms.typed, lookups };
}

/** Lines of the SLS `own`, which may concern the SLS `other`. */
const linesOf = (own, other) => [
  `${own}1: {test.nop: [{v: {{ grains.id }}}]}`,
  `${own}2: {test.nop: [{v: {{ grains.os }}}]}`,
  `${own}3: {test.nop: [{v: {{ pillar.get('p') | json }}}]}`,
  `${own}4: {test.nop: [{v: {{ rendered_sls | list | json }}}]}`,
  `${own}5: {test.nop: &shared [{v: 1}]}\n${own}6: {test.nop: [{w: *shared}]}`,
  `${own}7: {test.nop: [{order: 1}]}`,
  `${own}8: {test.nop: [{require_in: [{test: ${other}}]}]}`,
  `${own}9: {test.nop: [{v: {{ salt['match.glob']('db*') }}}]}`,
  `{% if grains.os == 'Arch' %}${own}0: test.nop{% endif %}`,
  `{% if grains.os == 'Arch' %}twice: test.nop{% endif %}`,
  `{% if grains.os == 'Arch' %}same: {test.nop: [{order: 1}], __sls__: x}{% endif %}`,
  `{% if grains.os == 'Arch' %}exclude: [{id: ${other}}]{% endif %}`,
  `{% if grains.os == 'Arch' %}state: {test.nop: [{require: [{test: ${other}}]}]}{% endif %}`,
  `{% if grains.rack %}include: [${other}]{% endif %}`,
  `{% if grains.rack %}extend: {${other}: {test: [{more: ${own}}]}}{% endif %}`,
  `{% if grains.rack %}{% do rendered_sls.add('base:${other}') %}{% endif %}`,
  `{% if grains.rack %}{% do rendered_sls.add(1) %}{% endif %}`,
  `{% if grains.rack %}{% do rendered_sls.clear() %}{% endif %}`,
  `{% if grains.rack %}{% do pillar.update(p=grains.os) %}{% endif %}`,
  `{% do salt.log.info('${own}') %}`,
];

const sls = (own) =>
  fc.constantFrom(...NAMES.filter((name) => name !== own)).chain((other) =>
    fc.oneof(
      {
        weight: 8,
        arbitrary: fc
          .tuple(
            fc.uniqueArray(fc.constantFrom(...linesOf(own, other)), { maxLength: 2 }),
            fc.constantFrom('', '', `{% if grains.os == 'Arch' %}{require: [{test: ${other}}]}{% endif %}`),
          )
          .map(([lines, requisite]) => [`${own}: {test.nop: [${requisite}]}`, ...lines].join('\n')),
      },
      fc.constantFrom('', `#!yaml\n${own}: test.nop`, `include: [${other}]\n${own}: test.nop`),
    ),
  );

const TARGETS = ["'web*'", "'E@db\\d'", "'L@web1,db2'", "'G@os:Arch'", "'not web2'", "'I@p:1'"];
const top = (names) =>
  fc
    .tuple(
      fc.shuffledSubarray(names, { minLength: names.length - 1 }),
      fc.constantFrom(...TARGETS),
      fc.constantFrom(...names),
    )
    .map(([common, target, more]) => `base:\n  '*': [${common}]\n  ${target}: [${more}]`);

const STATES = {
  'top.sls': top(NAMES),
  ...Object.fromEntries(NAMES.map((name) => [`${name}.sls`, sls(name)])),
};
const pillarFile = fc.constantFrom(
  ...['p: 1', 'p: [1]', 'q: &x [2]\np: *x', 'p: {{ grains.os }}', 'p: {{ grains.id }}', 'include: [z]'],
  ...['p: {{ opts.id }}', "p: {{ salt['match.list']('db1') }}", 'p: {{ 1 // grains.rack }}'],
);
const PILLAR = {
  'top.sls': top(['x', 'y']),
  'x.sls': pillarFile,
  'y.sls': pillarFile,
  'z.sls': fc.constant('p: 3'),
};

const editOf = (files) =>
  fc.constantFrom(...Object.keys(files)).chain((path) => files[path].map((text) => ({ [path]: text })));
const seldom = (arbitrary, usual) => fc.oneof({ arbitrary: fc.constant(usual), weight: 9 }, arbitrary);

const step = fc.record({
  id: fc.constantFrom('web1', 'web2', 'web3', 'db1', 'db2'),
  grains: fc.record({ os: fc.constantFrom('Debian', 'Debian', 'Arch'), rack: fc.constantFrom(0, 0, 1) }),
  more: seldom(
    fc.constantFrom(
      { format: 'low' },
      { show_top: true },
      { sls: ['b', 'a'] },
      { sls: ['a'] },
      { sls: ['c'], format: 'low' },
      { saltenv: 'base' },
      { profile: 'salt-3008' },
      { opts: { state_auto_order: false } },
      { pillar_override: { p: 9 } },
      { pillar_files: { 'x.sls': 'p: 8' } },
      { files: { 'c.sls': 'own: test.nop' } },
      { files: { 'c.sls': 'other: test.nop' } },
      { files: { 'top.sls': "base: {'*': [c]}" } },
    ),
    {},
  ),
  edits: seldom(seldom(fc.tuple(editOf(STATES), editOf(PILLAR)), undefined), undefined),
});

test('any fleet, in any order and across edits, gets the replies that `cache: false` gives', () => {
  const seen = { all: 0, sound: 0, quick: 0 };
  const steps = fc.array(step, { minLength: 40, maxLength: 40 });
  const property = fc.property(fc.record(STATES), fc.record(PILLAR), steps, (states, pillar, steps) => {
    let site = siteOf(states, pillar, new SharedStore(8 * 1024 * 1024));
    for (const { id, grains, more, edits } of steps) {
      if (edits) site = siteOf({ ...states, ...edits[0] }, { ...pillar, ...edits[1] }, site.store);
      const { text, lookups } = checked('states', { id, grains, ...more }, site);
      seen.all++;
      if (!text.startsWith('{"status"')) seen.sound++;
      if (lookups < NAMES.length) seen.quick++;
    }
  });
  fc.assert(property, {
    endOnFailure: true,
    seed: Number(process.env.SEED ?? 1),
    numRuns: Number(process.env.RUNS ?? 40),
  });
  // The property would hold for a cache that never spanned files, or for trees that never rendered.
  expect(seen.quick).toBeGreaterThan(seen.all / 10);
  expect(seen.sound).toBeGreaterThan(seen.all / 2);
});

test('the same holds where files differ for more minions than are kept', () => {
  const personal = (own) =>
    sls(own).map((text) => `${text}\nits-${own}: {test.nop: [{v: {{ grains.id | lower }}}]}\n`);
  const trees = fc.record({ ...STATES, 'a.sls': personal('a'), 'c.sls': personal('c') });
  const property = fc.property(trees, fc.array(step, { minLength: 30, maxLength: 30 }), (states, steps) => {
    const site = siteOf(states, SECRET, new SharedStore(8 * 1024 * 1024));
    for (let n = 0; n < 70; n++)
      replyOf('states', { id: `web-${n}`, grains: { os: 'Debian', rack: 0 } }, site);
    for (const [n, { grains, more }] of steps.entries())
      checked('states', { id: `web${n}`, grains, ...more }, site);
  });
  const numRuns = Number(process.env.RUNS ?? 20);
  fc.assert(property, { endOnFailure: true, seed: Number(process.env.SEED ?? 1), numRuns });
});

const COMMON = Object.fromEntries(NAMES.map((name) => [`${name}.sls`, `${name}: test.nop`]));
const TOP = { 'top.sls': `base: {'*': [${NAMES}]}` };
const SECRET = { 'top.sls': "base: {'web*': [x]}", 'x.sls': 'password: hunter2hunter2' };

/** A site whose cache has seen enough minions to keep all that they share. */
function warmSite(states) {
  const site = siteOf({ ...TOP, ...COMMON, ...states }, SECRET, new SharedStore(1024 * 1024));
  for (let n = 0; n < 8; n++) checked('states', { id: `web${n}` }, site);
  return site;
}

test('minions in a row that send the same files share what others do, and one that sends others does not', () => {
  const site = warmSite({});
  const usual = checked('states', { id: 'web8' }, site).lookups;
  const send = (text) => checked('states', { id: 'web1', files: { 'c.sls': text } }, site);
  for (let n = 0; n < 8; n++) send('own: test.nop');
  expect(send('own: test.nop').lookups).toBe(usual);
  expect(send('other: test.nop').text).toContain('"other"');
});

test('a new minion costs one lookup for its pillar, its top file, each stretch and each file of its own', () => {
  const site = warmSite({ 'c.sls': 'c: {test.nop: [{v: {{ grains.id | lower }}}]}' });
  const { text, lookups } = checked('states', { id: 'web99' }, site);
  expect(text).toContain('{"v":"web99"}');
  expect(lookups).toBe(5);
});

test('an SLS that renders to nothing does not end a stretch', () => {
  expect(checked('states', { id: 'web99' }, warmSite({ 'c.sls': '' })).lookups).toBe(3);
});

test('the high data of one SLS is a plain dict in typed JSON, kept or not', () => {
  const site = warmSite({});
  for (let n = 0; n < 4; n++) expect(checked('states', { sls: ['a'] }, site).typed).toContain('"data":{"a":');
});

test('the lists of `extend` and `exclude` stand before the SLS whose include has them', () => {
  const site = warmSite({
    'c.sls': 'include: [x]\nc: test.nop',
    'x.sls': 'exclude: [{id: f}]\nextend: {a: {test: [{v: 1}]}}\nx: test.nop',
  });
  const { data } = JSON.parse(checked('states', { id: 'web99' }, site).text);
  expect(Object.keys(data)).toEqual(['a', 'b', '__extend__', '__exclude__', 'c', 'x', 'd', 'e', 'f']);
});

test.each([
  ['a ring of two', 'c: {test.nop: [{require: [{test: a}]}]}', 'require one another'],
  [
    'the ring that Salt sees in the ID `state`',
    'state: {test.nop: [{require: [{test: b}]}]}',
    'require one another',
  ],
  ['an ID of a kept stretch', 'e: test.nop', 'IDs must be unique'],
])("%s is found between a kept stretch and a minion's own file", (_, faulty, detail) => {
  const site = warmSite({
    'a.sls': 'a: {test.nop: [{require: [{test: c}]}]}',
    'b.sls': 'b: {test.nop: [{require: [{test: a}]}]}',
    'c.sls': `{% if grains.id == 'web99' %}${faulty}{% else %}c: test.nop{% endif %}`,
  });
  expect(checked('states', { id: 'web99' }, site).text).toContain(detail);
});

test('a kept stretch does not serve a minion whose own file has included more', () => {
  const site = warmSite({
    'c.sls': "c: test.nop\n{% if grains.id == 'web99' %}include: [x]{% endif %}",
    'e.sls': "e: {test.nop: [{v: {{ 'base:x' in rendered_sls }}}]}",
    'x.sls': 'x: {test.nop: [{order: 1}]}',
  });
  const { data } = JSON.parse(checked('states', { id: 'web99' }, site).text);
  expect(data.e.test[0]).toEqual({ v: true });
});

test("a kept pillar's values are still masked in a warning", () => {
  const site = warmSite({ 'top.sls': "base: {'{{ pillar.password }} and': [a]}" });
  const { text } = checked('states', { id: 'web99' }, site);
  expect(text).toContain('cannot be parsed');
  expect(text).not.toContain('hunter2');
});

test('once a read has no room for more values, few of its misses are kept', () => {
  const site = warmSite({ 'c.sls': 'c: {test.nop: [{v: {{ grains.id | lower }}}]}' });
  for (let n = 0; n < 100; n++) replyOf('states', { id: `web-${n}` }, site);
  const missed = () => {
    const { misses } = site.store;
    replyOf('states', { id: 'web-new' }, site);
    return site.store.misses > misses;
  };
  const tries = Array.from({ length: 40 }, missed);
  expect(tries.slice(0, 2)).toEqual([true, true]);
  expect(tries.at(-1)).toBe(false);
});
